from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.drafting import add_game, enter, fill, press, publish
from tests.browser.test_accessibility import assert_accessible


@pytest.fixture
def page(sign_in):
    return sign_in("/new-game")


def test_errata_that_supersedes_a_ruling_from_a_date(page, visit):
    add_game(
        page, Name="Errata test", Address="errata-test", Start_from="Warhammer 40,000, 11th edition"
    )
    question, start = (
        "/games/errata-test/resolve/declare?gap=11",
        datetime.now(UTC).date() - timedelta(30),
    )
    player = visit(question)
    press(player, "Permalink", "link")
    permalink, headline = player.url, player.locator(".headline")

    page.goto("/games/errata-test/rulings/within-12")
    press(page, "Record a ruling that supersedes it", "link")
    fill(
        page,
        Title="Charges are from within 10″",
        Id="within-10",
        Text="Invented.",
        Authority="errata",
    )
    fill(page, Source="Invented for a test.", In_force_from=start.isoformat())
    press(page, "Save")
    player.goto(question)
    expect(player.locator(".answer")).to_contain_text("may be out of date")

    press(page, "Encode this ruling")
    expect(page.get_by_label("When: row 1, value", exact=True)).to_have_value("12")
    enter(page, {"When: row 1, value": "10"})
    expect(page.locator(".read-back")).to_have_text(
        "When “The direct distance” is more than 10: “May charge” is no."
    )
    assert_accessible(page)
    press(page, "Save and review")
    expect(page.locator(".notice.warning").first).to_contain_text("still says 12")
    flipped = page.get_by_role("listitem").filter(has_text="Exactly 12″ away")
    expect(flipped.locator("del").first).to_have_text("Yes")
    expect(flipped.locator("ins").first).to_have_text("No")
    expect(page.get_by_role("button", name="Publish")).to_have_count(0)
    assert_accessible(page)
    press(page, "Accept the new answers of the ticked examples")
    publish(page)

    player.goto(question)
    expect(headline).to_have_text("This unit may not charge.")
    player.get_by_text("Another day").click()
    player.get_by_label("Under the rulings of").fill((start - timedelta(1)).isoformat())
    expect(headline).to_have_text("This unit may charge.")
    player.goto("/games/errata-test/resolve/declare?gap=9")
    expect(headline).to_have_text("This unit may charge.")
    player.goto(permalink)
    expect(headline).to_have_text("This unit may charge.")
    expect(player.locator(".answer")).to_contain_text(
        "Today’s answer differs: This unit may not charge."
    )
    expect(player.locator(".answer")).not_to_contain_text("corrected")


def test_a_game_is_made_form_by_form_without_the_wizard(page):
    add_game(page, Name="Puddle Jump", Address="puddle-jump")
    page.goto("/games/puddle-jump/new?kind=ruling")
    fill(page, Title="Jumping", Id="jumping", Text="Roll a die.", Authority="rulebook")
    fill(page, Source="Invented.")
    press(page, "Save")
    page.goto("/games/puddle-jump/drafts")
    press(page, "Start a draft")

    def new(noun, answers):
        press(page, f"New {noun}", "link")
        enter(page, answers)
        assert_accessible(page)
        press(page, "Save")
        expect(page.locator("main .error")).to_have_count(0)
        press(page, "Overview", "link")

    new("fact", {"Label": "Width", "Type": "distance"})
    one_d6 = {"Dice: how many dice": "1", "Dice: their sides": "6"}
    new("fact", {"Label": "Roll", "Type": "roll", "Dice: value": "the total of", **one_d6})
    cited = {"Because": "A die is rolled.", "Rulings: 1": "jumping"}
    by_default = {"Where no rule speaks, it is: value": "no"}
    new("finding", {"Label": "It clears", "Type": "yes_no", **by_default, **cited})
    when = {
        "When: row 1": "Roll",
        "When: row 1, test": "is at least",
        "When: row 1, value, from": "Width",
    }
    new("rule", {**when, "Then": "It clears", "Its value: value": "yes", **cited})
    in_view = {"Facts always in view: 1": "Width", "Facts always in view: 2": "Roll"}
    new("question", {"Title": "Jump?", "The finding that answers it": "It clears", **in_view})
    press(page, "Jump?", "link")
    fill(page, Width="4", Roll="5")
    expect(page.locator(".headline")).to_have_text("It clears: yes.")
    press(page, "Save as an example")
    press(page, "Review", "link")
    publish(page)

    page.goto("/games/puddle-jump/new")
    fill(page, Title="Puddles", Text="{{resolver jump width=5}}")
    press(page, "Save")
    fill(page, Roll="2")
    expect(page.locator(".headline")).to_have_text("It clears: no.")
