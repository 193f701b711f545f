"""Real disputes, from the home page of a small phone to a verdict that needs no scrolling."""

import pytest
from playwright.sync_api import expect

from tests.browser.phone import SMALL_PHONE, Thumb, settle
from tests.support.rulebooks import GAMES, starter

MOST_TAPS = 8


def enter_lane(thumb, spd, melee_range, gap):
    thumb.enter("SPD", spd)
    thumb.enter("Melee range", melee_range)
    thumb.enter("Gap", gap)


def through_a_wood(thumb):
    thumb.first_question("Warmachine Mk3")
    enter_lane(thumb, "7", "0.5", "9.5")
    thumb.press("Rough terrain")
    thumb.enter("Rough terrain starts at", "2")
    thumb.enter("Rough terrain lasts", "3")
    return "The charge fails.", "its 10″ carries it 7″", "Each inch of rough terrain costs two"


def a_blocked_lane(thumb):
    thumb.first_question("Warmachine Mk3")
    enter_lane(thumb, "5", "2", "8")
    thumb.press("In the way")
    thumb.choose("An obstacle")
    thumb.enter("Touches it after", "4")
    return "The charge fails.", "touches what is in the lane after 4″", "stops"


def a_gunfighter(thumb):
    thumb.follow("Warmachine Mk3")
    thumb.follow("What do I roll for the first attack?")
    enter_lane(thumb, "7", "0.5", "6")
    thumb.press("Gunfighter’s shot")
    return "No charge attack: it is a shot", "only a melee weapon", "A Gunfighter may shoot"


def a_countercharge(thumb):
    thumb.follow("Warmachine Mk3")
    thumb.follow("What does my Countercharge get?")
    enter_lane(thumb, "4", "2", "5")
    return "with boosted damage. One attack only", "It advanced 5″", "A Countercharge is one attack"


def a_re_roll(thumb):
    thumb.first_question("10th edition")
    thumb.enter("Gap", "9.5")
    thumb.press("Re-roll")
    return "It needs 9 or more: a chance of 47.8%.", "may roll both again", "A re-roll"


def a_drop_pod(thumb):
    thumb.follow("How does the whole drop go?")
    thumb.choose("Kharybdis")
    thumb.enter("Models aboard", "20")
    thumb.enter("Room for", "19")
    headline = "may shoot and charge, but not move. One passenger is lost"
    return headline, "has Assault Vehicle", "Assault Vehicle may charge"


def assert_on_screen(page, target):
    """Wholly within the first screen, with the page not scrolled."""
    box = target.bounding_box()
    assert page.evaluate("scrollY") == 0
    assert box["y"] >= 0
    assert box["y"] + box["height"] <= SMALL_PHONE["viewport"]["height"]


@pytest.mark.parametrize(
    "dispute",
    [through_a_wood, a_blocked_lane, a_gunfighter, a_countercharge, a_re_roll, a_drop_pod],
)
def test_a_dispute_takes_a_few_taps_and_one_screen(visit, dispute):
    page = visit("/", **SMALL_PHONE)
    thumb = Thumb(page)
    headline, reason, ruling = dispute(thumb)
    expect(page.locator(".headline")).to_contain_text(headline)
    settle(page)
    expect(page.locator(".reason")).to_contain_text(reason)
    expect(page.locator(".example-note")).to_have_count(0)
    assert thumb.taps <= MOST_TAPS
    badge = page.locator(".deciding .badge", has_text=ruling).first
    for part in (page.locator(".edition"), page.locator(".answer"), page.locator(".reason"), badge):
        assert_on_screen(page, part)


@pytest.mark.parametrize("game", GAMES)
def test_every_question_opens_on_its_answer_with_no_label_cut_short(visit, game):
    page = visit("/", **SMALL_PHONE)
    find_cut_short = """() =>
        [...document.querySelectorAll(".masthead a, .widget :is(label, button)")]
        .filter((each) => each.checkVisibility() && !each.matches(".skip, .brand"))
        .filter((each) => each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.textContent)"""
    for question in starter(game).questions:
        page.goto(f"/games/{game}/resolve/{question}")
        assert_on_screen(page, page.locator(".answer"))
        expect(page.locator(".answer")).to_contain_text("An example")
        assert page.evaluate(find_cut_short) == [], question
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), question
