import re

import pytest
from playwright.sync_api import expect


def test_40k_3rd_edition_gives_the_odds_and_then_follows_the_roll(visit):
    page = visit("/games/wh40k-3e/resolve/contact")
    expect(page.locator(".headline")).to_have_text("Roll for it: the chance is 55.6%.")
    page.get_by_text("The odds").click()
    page.get_by_text("As a table").click()
    expect(page.get_by_role("row", name="5 25% Yes")).to_be_visible()
    page.get_by_label("Higher die", exact=True).fill("4")
    expect(page.locator(".headline")).to_have_text("It moves, but there is no combat.")


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_punkapocalyptic_moves_are_added_and_removed_by_keyboard(visit, scripts):
    page = visit("/games/punkapocalyptic/resolve/assault", java_script_enabled=scripts)
    headline = page.locator(".headline")
    expect(headline).to_have_text("It is an Assault, at +1 Combat.")
    page.get_by_role("button", name="Add move").press("Enter")
    expect(headline).to_have_text("It is an Assault, at +2 Combat.")
    if scripts:
        expect(page.locator("[name='moves.2.had_los']").first).to_be_focused()
    expect(visit(page.url).locator(".row")).to_have_count(3)
    page.get_by_role("button", name="Remove Move 2").press("Enter")
    expect(headline).to_have_text("It is an Assault, at +1 Combat.")
    expect(page.locator(".row")).to_have_count(2)


def test_renaming_a_miniature_keeps_its_contacts(visit):
    page = visit("/games/punkapocalyptic/resolve/mass-combat")
    page.locator("[name='models.1.name']").fill("Brute")
    expect(page.locator(".headline")).to_have_text(
        "A Mass combat. Ganger may attack: Brute and Turtle."
    )


def test_the_drop_pod_assault_is_one_procedure_that_says_who_acts(visit):
    page = visit("/games/horus-heresy-2e/resolve/drop")
    expect(page.locator(".step-name small")).to_have_count(12)
    page.get_by_text("Step by step").click()
    page.locator("[data-finding=disordered]").get_by_role("button", name="Disorder roll").click()
    page.get_by_label("Disorder roll", exact=True).fill("1")
    expect(page.locator("[data-finding=deployed_by] .line-head b")).to_have_text("The opponent")
    page.get_by_role("radio", name="Kharybdis").check()
    page.locator(".offers").get_by_role("button", name="The charge").click()
    page.get_by_label("Gap to the target").fill("7")
    page.get_by_label("Charge roll").fill("7")
    expect(page.locator(".headline")).to_contain_text("their charge succeeds")


@pytest.mark.parametrize(("game", "needed"), [("wh40k-10e", 8), ("wh40k-11e", 9)])
def test_todays_40k_shows_both_editions_side_by_side(visit, game, needed):
    widget = visit(f"/games/{game}/articles/charges").locator("form.widget").first
    widget.get_by_label("Gap", exact=True).fill("8.5")
    expect(widget.locator(".headline")).to_contain_text(f"It needs {needed} or more")
    widget.get_by_text("Compare the editions").click()
    expect(widget.locator(".comparison")).to_contain_text(re.compile(r"Roll needed\s*8\s*9"))
