"""Each of today's editions, by thumb on a small phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.phone import SMALL_PHONE, Thumb
from tests.browser.test_accessibility import assert_accessible


@pytest.fixture
def ask(visit):
    def opened(game, question):
        thumb = Thumb(visit(f"/games/{game}", **SMALL_PHONE))
        thumb.follow(question)
        return thumb

    return opened


def assert_says(thumb, text):
    expect(thumb.page.locator(".headline")).to_contain_text(text)


@pytest.mark.parametrize(("game", "needed"), [("wh40k-10e", 7), ("wh40k-11e", 6)])
def test_40k_asks_whether_a_unit_must_climb_to_a_target_on_terrain(ask, game, needed):
    thumb = ask(game, "What do I need to make this charge?")
    thumb.enter("Gap", "5")
    thumb.press("Height")
    thumb.page.get_by_role("textbox", name="Height", exact=True).fill("3")
    assert_says(thumb, "It depends")
    thumb.choose("Yes")
    assert_says(thumb, f"It needs {needed} or more")
    expect(thumb.page.locator(".reason")).to_contain_text("It climbs 3″")


def test_warmachine_mk4_sorts_a_units_troopers_and_is_reached_from_mk3(visit):
    thumb = Thumb(visit("/games/warmachine-mk3", **SMALL_PHONE))
    thumb.follow("Go to Warmachine Mk4")
    thumb.follow("What happens to the rest of my unit?")
    assert_says(thumb, "Charge attacks: A.")
    thumb.page.locator("[name='troopers.1.from_charger'][type=text]").fill("2.1")
    assert_says(thumb, "Charge attacks for A. Destroyed for want of room: B.")


def test_age_of_sigmar_rolls_three_dice_for_an_ability(ask):
    thumb = ask("age-of-sigmar-4e", "What do I need to make this charge?")
    thumb.enter("Gap", "9.1")
    thumb.enter("Add an ability", "inescapable wrath")
    thumb.page.keyboard.press("Enter")
    assert_says(thumb, "It needs 9 or more on 3D6: a chance of 74.1%.")


def test_the_old_worlds_flank_is_tapped_in_a_picture(ask):
    thumb = ask("old-world", "What does my charge gain in combat?")
    assert_says(thumb, "It gains +3 Initiative")
    picture = thumb.page.locator(".picture")
    thumb.tap(picture.get_by_role("button", name="Flank", exact=True).last)
    assert_says(thumb, "It gains +4 Initiative")
    expect(picture.locator("[aria-pressed=true]")).to_have_text(["Flank", "Flank"])
    assert_accessible(thumb.page)


def test_the_horus_heresy_skips_the_roll_after_contact_in_the_set_up_move(ask):
    thumb = ask("horus-heresy-3e", "What do I need to make this charge?")
    assert_says(thumb, "it needs 4 or more: a chance of 75%.")
    thumb.enter("Gap", "3")
    assert_says(thumb, "no roll, and no shooting")


def test_kill_team_pays_an_inch_for_a_door(ask):
    thumb = ask("kill-team-2024", "Can I make this Charge?")
    assert_says(thumb, "The Charge is legal: it takes 8″ of 8″.")
    thumb.press("Door")
    assert_says(thumb, "Too far: it would take 9″, and has 8″.")
