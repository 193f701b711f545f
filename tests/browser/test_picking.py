"""The type-aheads, by thumb and by keyboard."""

import json
from dataclasses import asdict

from playwright.sync_api import expect

from tests.browser.phone import (
    BETWEEN_TAPS_MS,
    SMALL_PHONE,
    Thumb,
    cut_network,
    restore_network,
    settle,
)
from tests.browser.test_one_screen import assert_on_screen
from tests.support.profiles import RIDERS
from tests.support.site import WARMACHINE

CHARGE = f"{WARMACHINE}/resolve/charge"


def pick(thumb, box, typed, name):
    thumb.enter(box, typed)
    thumb.tap(thumb.page.get_by_role("option", name=name).first)
    expect(thumb.page.locator(".picked").first).to_contain_text(name)
    thumb.page.wait_for_timeout(BETWEEN_TAPS_MS)


def test_names_and_the_gap_settle_a_charge_on_one_screen(visit):
    page = visit("/", **SMALL_PHONE)
    thumb = Thumb(page)
    thumb.first_question("Warmachine Mk3")
    pick(thumb, "Charger", "strom lan", "Storm Lances")
    pick(thumb, "Add an ability", "boundless", "Boundless Charge")
    pick(thumb, "Target", "halberd", "Houseguard Halberdiers")
    thumb.enter("Gap", "14")
    settle(page)
    expect(page.locator(".answer.yes .headline")).to_contain_text("The charge succeeds")
    expect(page.locator(".reason")).to_contain_text("Boundless Charge")
    badge = page.locator(".deciding .badge", has_text="Boundless Charge")
    for part in (page.locator(".answer"), page.locator(".reason"), badge):
        assert_on_screen(page, part)

    page.reload()
    thumb.tap(page.get_by_role("checkbox", name="Boundless Charge"))
    expect(page.locator(".headline")).to_contain_text("The charge fails")


def test_the_keyboard_picks_and_recent_picks_come_first_next_time(visit):
    page = visit(CHARGE)
    charger = page.get_by_label("Charger", exact=True).first
    charger.press_sequentially("jugg")
    expect(page.get_by_role("option", name="Juggernaut")).to_be_visible()
    charger.press("ArrowDown")
    charger.press("Enter")
    expect(page.get_by_label("SPD", exact=True)).to_have_value("4")
    charger.press_sequentially("ironclad")
    charger.press("Tab")
    expect(page.get_by_label("SPD", exact=True)).to_have_value("5")

    page.goto(CHARGE)
    charger.focus()
    expect(page.get_by_role("option")).to_contain_text(["Ironclad", "Juggernaut"])
    charger.press("Escape")
    expect(page.get_by_role("option")).to_have_count(0)


def test_the_army_leads_and_only_other_names_that_are_left_out_reach_the_moderators(sign_in):
    page = sign_in(CHARGE, **SMALL_PHONE)
    army = json.dumps({"name": "Mine", "units": [None, asdict(RIDERS)]})
    page.evaluate("(army) => localStorage.setItem('army:warmachine-mk3', army)", army)
    thumb = Thumb(page)
    thumb.enter("Charger", "m")
    expect(page.get_by_role("option", name="Mangler")).to_be_visible()
    expect(page.get_by_role("option").first).to_contain_text("Marsh Riders")
    page.keyboard.type("arsh riders")
    page.keyboard.press("Tab")
    page.get_by_label("Gap", exact=True).fill("12.5")
    settle(page)
    thumb.press("Reed Spear")
    headline = page.locator(".answer.open .headline")
    expect(headline).to_contain_text("Leaving out Bog Surge: The charge succeeds")
    with page.expect_response("**/left-out/count"):
        thumb.enter("Add an ability", "Zzyzx")
        page.keyboard.press("Enter")
    page.goto(f"{WARMACHINE}/left-out")
    expect(page.locator("main")).to_contain_text("Zzyzx")
    expect(page.locator("main")).not_to_contain_text("Bog Surge")


def test_a_name_is_entered_without_scripts(visit):
    page = visit(CHARGE, java_script_enabled=False)
    page.get_by_label("Charger", exact=True).first.fill("jugernaut")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Juggernaut").click()
    expect(page.get_by_label("SPD", exact=True)).to_have_value("4")


def test_with_no_network_a_pick_waits_in_view_and_spares_a_number_typed_after_it(visit):
    page = visit(CHARGE)
    charger = page.get_by_label("Charger", exact=True).first
    cut_network(page)
    page.get_by_label("Melee range", exact=True).fill("3")
    charger.press_sequentially("storm lances")
    expect(page.locator(".options .help").first).to_contain_text("No connection")
    charger.press("Enter")
    expect(page.get_by_text("storm lances…")).to_be_visible()
    page.get_by_label("SPD", exact=True).fill("5")
    restore_network(page)
    expect(page.locator(".model")).to_contain_text("Storm Lances")
    expect(page.get_by_label("SPD", exact=True)).to_have_value("5")
    expect(page.get_by_label("Melee range", exact=True)).not_to_have_value("3")
    expect(page.get_by_text("storm lances…")).to_have_count(0)


def test_a_name_typed_in_full_comes_before_a_recent_pick_that_holds_it(visit):
    page = visit(CHARGE)
    recent = json.dumps([{"name": "Great Ironclad", "detail": "", "value": "great"}])
    page.evaluate("(picks) => localStorage.setItem('recent:warmachine-mk3:models', picks)", recent)
    page.get_by_label("Charger", exact=True).first.press_sequentially("ironclad")
    expect(page.get_by_role("option").nth(1)).to_contain_text("Great Ironclad")
