import re

import pytest
from playwright.sync_api import expect

from tests.browser.phone import SMALL_PHONE, Thumb
from tests.support.site import WARMACHINE

ASSAULT = f"{WARMACHINE}/articles/assault"
CHARGE = f"{WARMACHINE}/resolve/charge"
FAILS = "You get the Assault shot, but the charge fails."
SUCCEEDS = "You get the Assault shot, then your charge attack."


def first_widget(page):
    widget = page.locator("form.widget").first
    return widget, widget.get_by_label("Gap", exact=True), widget.locator(".headline")


def test_typing_changes_the_verdict_with_no_reload_or_lost_focus_and_the_url_repeats_it(visit):
    page = visit(ASSAULT)
    _, gap, headline = first_widget(page)
    expect(headline).to_have_text(FAILS)
    expect(headline).to_be_in_viewport()
    expect(gap).to_be_in_viewport()
    page.evaluate("window.sameDocument = true")
    gap.fill("")
    gap.press_sequentially("8 1/2", delay=200)
    expect(page).to_have_url(re.compile(r"gap=8\+1%2F2"))
    expect(headline).to_have_text(SUCCEEDS)
    expect(gap).to_be_focused()
    assert page.evaluate("window.sameDocument")
    _, gap, headline = first_widget(visit(page.url))
    expect(headline).to_have_text(SUCCEEDS)
    expect(gap).to_have_value("8 1/2")


def test_it_works_with_javascript_off(visit):
    widget, gap, headline = first_widget(visit(ASSAULT, java_script_enabled=False))
    gap.fill("8")
    widget.get_by_role("button", name="Update the verdict").click()
    expect(headline).to_have_text(SUCCEEDS)
    gap.fill("12")
    gap.press("Enter")
    expect(headline).to_have_text(FAILS)


def test_widgets_on_one_page_are_independent_and_the_url_holds_them_all(visit):
    page = visit(f"{WARMACHINE}/articles/charges")
    speeds = page.locator(".main [name=spd]")
    speeds.nth(0).fill("21")
    expect(page).to_have_url(re.compile("spd=21"))
    speeds.nth(1).fill("22")
    expect(page).to_have_url(re.compile("spd=22"))
    speeds = visit(page.url).locator(".main [name=spd]")
    assert [speeds.nth(0).input_value(), speeds.nth(1).input_value()] == ["21", "22"]
    assert speeds.nth(2).input_value() not in ("21", "22")


def test_a_mistake_is_shown_beside_its_field_and_goes_when_mended(visit):
    widget, gap, headline = first_widget(visit(CHARGE))
    gap.fill("nine")
    expect(gap).to_have_accessible_description(re.compile("“nine” is not a distance"))
    expect(headline).to_have_text("No verdict until this is put right.")
    gap.fill("9")
    expect(headline).to_contain_text("The charge succeeds")
    expect(widget.locator("[aria-invalid]")).to_have_count(0)


def test_the_nearest_change_and_an_assumption_are_each_one_tap(visit):
    widget, gap, headline = first_widget(visit(CHARGE))
    gap.fill("10.4")
    widget.get_by_role("button", name="0.4″ closer").click()
    expect(headline).to_contain_text("The charge succeeds")
    expect(gap).to_have_value("10")
    widget.get_by_text("What it assumes").click()
    widget.locator(".assumptions").get_by_role("button", name="Line of sight").click()
    expect(headline).to_have_text("This model may not charge.")
    expect(widget.get_by_label("Line of sight", exact=True)).to_be_visible()


def test_a_fact_that_comes_to_matter_appears_by_itself(visit):
    widget, _, headline = first_widget(visit(f"{CHARGE}?spd=6&melee_range=1&gap=8&blocker=none"))
    expect(widget.get_by_label("Touches it after")).to_be_hidden()
    widget.get_by_role("radio", name="An obstacle").check()
    widget.get_by_label("Touches it after").fill("2")
    expect(headline).to_have_text("The charge fails.")


def test_a_tap_on_a_number_selects_it(visit):
    page = visit(CHARGE, **SMALL_PHONE)
    Thumb(page).enter("Gap", "5")
    expect(page.get_by_label("Gap", exact=True)).to_have_value("5")


def test_the_first_edit_makes_an_example_the_players_own(visit):
    page = visit(f"{WARMACHINE}/resolve/path")
    widget, gap, headline = first_widget(page)
    widget.get_by_text("Step by step").click()
    expect(widget.locator(".answer")).to_contain_text("An example")
    gap.fill("11")
    expect(headline).to_have_text("The move is legal, but the charge fails.")
    expect(widget.locator(".answer")).not_to_contain_text("An example")


def test_opening_a_fold_fetches_it_and_leaves_an_example_as_it_is(visit):
    page = visit(f"{WARMACHINE}/articles/attack-and-damage-rolls")
    widget, gap, _ = first_widget(page)
    expect(widget.locator(".steps")).to_have_count(0)
    widget.get_by_text("Step by step").click()
    expect(widget.locator(".steps")).to_contain_text("It advances 10″")
    expect(widget.locator(".answer")).to_contain_text("An example")
    expect(widget.get_by_label("MAT", exact=True)).to_have_value("7")
    assert "?" not in page.url
    gap.fill("7")
    expect(widget.locator(".steps")).to_contain_text("It advances 7″")


def test_half_a_circumstance_is_a_question_and_removing_it_can_be_undone(visit):
    page = visit(f"{CHARGE}?spd=6&melee_range=1&gap=9.5")
    widget, _, headline = first_widget(page)
    widget.get_by_role("button", name="Rough terrain", exact=True).click()
    expect(headline).to_have_text("It depends.")
    expect(widget.get_by_label("Rough terrain starts at")).to_be_focused()
    widget.get_by_label("Rough terrain lasts").fill("2")
    expect(widget.locator(".answer-note")).to_have_text("Still to enter: Rough terrain starts at.")
    widget.get_by_label("Rough terrain starts at").fill("2")
    expect(headline).to_have_text("The charge fails.")
    widget.get_by_role("button", name="Remove Rough terrain").click()
    expect(headline).to_contain_text("The charge succeeds")
    widget.get_by_role("button", name="Undo").click()
    expect(headline).to_have_text("The charge fails.")


def test_the_answer_stays_in_sight_and_the_list_stays_put_when_an_assumption_is_tapped(visit):
    page = visit(f"{CHARGE}?spd=6&melee_range=1&gap=8", **SMALL_PHONE)
    widget, _, headline = first_widget(page)
    widget.get_by_text("What it assumes").tap()
    assumption = widget.locator(".assumptions").get_by_role("button", name="Passes through")
    assumption.scroll_into_view_if_needed()
    top = widget.locator(".assumptions").bounding_box()["y"]
    assumption.tap()
    expect(headline).to_contain_text("free strike")
    expect(headline).to_be_in_viewport(ratio=1)
    assert widget.locator(".assumptions").bounding_box()["y"] == pytest.approx(top, abs=1)


def test_something_else_is_named_in_the_answer_and_counted_for_moderators(visit, sign_in):
    page = visit(f"{CHARGE}?spd=6&melee_range=1&gap=8")
    widget, _, headline = first_widget(page)
    widget.get_by_text("Something else applies").click()
    expect(widget.get_by_label("Its name")).to_be_focused()
    with page.expect_response("**/left-out/count"):
        page.keyboard.type("Boundless Charge", delay=60)
    expect(headline).to_contain_text("Leaving out Boundless Charge: The charge succeeds")
    expect(widget.locator(".answer.open")).to_be_visible()
    expect(sign_in(f"{WARMACHINE}/left-out").locator(".rows")).to_contain_text("Boundless Charge")


def test_share_leads_back_to_the_article(visit):
    page = visit(ASSAULT)
    widget, gap, headline = first_widget(page)
    gap.fill("8")
    expect(headline).to_have_text(SUCCEEDS)
    widget.get_by_role("link", name="Share").click()
    page.get_by_role("link", name="Back").click()
    expect(page).to_have_url(re.compile("articles/assault"))
    expect(gap).to_have_value("8")
