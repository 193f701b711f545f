"""A judge makes a game and publishes an exception, with no expression and no text view.

With MANUAL_PICTURES=static/manual, these tests also take the pictures of the moderator's guide.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.drafting import add_game, enter, picture, press, publish, settle
from tests.browser.test_accessibility import assert_accessible


@pytest.fixture
def page(sign_in):
    page = sign_in("/new-game")
    page.set_default_timeout(90_000)
    return page


def count_pages(page):
    pages = []
    page.on("load", lambda _: pages.append(page.url))
    return pages


def test_a_dice_game_with_a_re_roll_a_lane_and_a_chart_takes_under_15_pages(page, visit):
    pages = count_pages(page)
    add_game(page, Name="Mud and Pikes", Address="mud-and-pikes")
    page.get_by_label("Its move, plus what it rolls").check()
    settle(page)
    enter(
        page,
        {
            "How near to the target must it end?": '1"',
            "What forbids a charge?": "Ran this turn",
            "Can a failed roll be re-rolled?": "Yes, all the dice",
            "Where is this written?": "An invented game, page 1.",
        },
    )
    assert_accessible(page)
    picture(page, "wizard", page.locator("h1"), page.get_by_label("What forbids a charge?"))
    press(page, "Make the rules")
    expect(page.locator("main .error, main .warning")).to_have_count(0)
    forbidden = page.get_by_role("listitem").filter(has_text="Forbidden: Ran this turn")
    expect(forbidden).to_contain_text("May charge: No")
    assert_accessible(page)
    publish(page)

    page.goto("/games/mud-and-pikes/resolve/charge?move=5&gap=15")
    expect(page.locator(".headline")).to_have_text("It needs 9 or more: a chance of 27.8%.")
    page.get_by_role("button", name="Re-rolls all the dice").click()
    expect(page.locator(".headline")).to_have_text("It needs 9 or more: a chance of 47.8%.")
    expect(page.locator(".lane")).to_contain_text("Must get here")
    picture(page, "new-game", page.locator("form.widget").first, page.locator(".lane"))
    page.locator("[data-fold=odds] > summary").click()
    expect(page.locator(".chart").filter(has_text="Chance by distance")).to_be_visible()
    assert len(pages) <= 15, pages

    ran = visit("/games/mud-and-pikes/resolve/charge?move=5&gap=9&ran_this_turn=yes&charge_roll=10")
    expect(ran.locator(".headline")).to_have_text("It may not charge.")


def test_an_exception_with_its_clash_settled_takes_at_most_5_pages(page, visit):
    pages = count_pages(page)
    page.goto("/games/warmachine-mk3/rules/warjack-pays")
    press(page, "Add an exception")
    settle(page)
    enter(
        page,
        {
            "When: row 2": "The charger",
            "When: row 2, value": "Overclocked",
            "Its value: value": "Nothing",
            "Because": "An Overclocked warjack charges for nothing.",
        },
    )
    picture(page, "rows", page.locator("h1"), page.get_by_label("Because", exact=True))
    clash = page.locator(".disagreement").filter(has_text="A warjack spends one focus")
    expect(clash).to_contain_text("Overclocked")
    assert_accessible(page)
    picture(page, "clash", clash)
    clash.get_by_role("button", name="This rule", exact=True).click()
    settle(page)
    expect(page.locator(".disagreement")).to_have_count(0)
    enter(
        page, {"Or write a ruling": "Overclocked warjacks charge free.", "Its source": "Invented."}
    )
    press(page, "Save and review")

    expect(page.locator("main .error, main .warning")).to_have_count(0)
    rule = page.get_by_role("listitem").filter(has_text="With each other rule")
    expect(rule).to_contain_text("Overclocked")
    assert_accessible(page)
    picture(page, "review", page.get_by_role("heading", name="Other situations"), rule)
    publish(page)
    assert len(pages) <= 5, pages

    question = "/games/warmachine-mk3/resolve/charge?spd=6&melee_range=1&gap=8"
    no_focus = f"{question}&model_type=warjack&can_pay=no"
    expect(visit(no_focus).locator(".headline")).to_contain_text("not charge")
    overclocked = visit(f"{no_focus}&abilities=overclocked")
    expect(overclocked.locator(".headline")).to_contain_text("succeeds")


def test_a_rule_is_written_without_javascript(sign_in):
    page = sign_in("/games/wh40k-10e/rules/too-far-to-declare", java_script_enabled=False)
    press(page, "Change this rule")
    page.get_by_label("When: row 1, value", exact=True).fill('10"')
    press(page, "Save and review")
    expect(page.locator(".notice.warning").first).to_contain_text("still says 12")
