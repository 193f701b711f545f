from playwright.sync_api import expect

from tests.browser.drafting import add_game, fill, press, publish
from tests.browser.test_accessibility import assert_accessible

GAME = "/games/ability-test"
# Counts the fields that are typed in or picked from, across pages.
COUNT_ENTRIES = """
addEventListener("input", (event) => {
  const fields = new Set(JSON.parse(sessionStorage.fields ?? "[]")).add(event.target.name);
  sessionStorage.fields = JSON.stringify([...fields]);
}, true);
"""


def rename_the_starters_own(page):
    page.goto(f"{GAME}/drafts")
    press(page, "Start a draft")
    page.goto(f"{page.url}/text")
    page.locator("textarea[name=body]").evaluate(
        """field => field.value = field.value
            .replaceAll("boundless_charge", "older_spell")
            .replaceAll("Boundless Charge", "Older Spell")"""
    )
    press(page, "Save")
    press(page, "Review", "link")
    publish(page)


def test_boundless_charge_takes_four_pages_and_ten_entries_with_no_expression(sign_in, visit):
    page = sign_in("/new-game", viewport={"width": 390, "height": 664})
    page.set_default_timeout(90_000)
    add_game(page, Name="Ability test", Address="ability-test", Start_from="Warmachine Mk3")
    rename_the_starters_own(page)
    pages = []
    page.on("load", lambda _: pages.append(page.url))
    page.add_init_script(COUNT_ENTRIES)

    page.goto(GAME)
    press(page, "Add an ability", "link")
    fill(page, Name="Boundless Charge", Whom_it_affects="Others, as a spell or an aura does")
    fill(page, Effect_1="The charge costs nothing", Effect_2="Adds to the charge move")
    page.get_by_role("group", name="Row 2").get_by_label("Amount").fill("+2")
    fill(page, Effect_3="Grants another ability")
    page.get_by_role("group", name="Row 3").get_by_label("Which ability").fill("Pathfinder")
    fill(page, Or_write_a_ruling="A free charge, 2″ longer, with Pathfinder.", Its_source="A card.")
    assert_accessible(page)
    press(page, "Save and review")
    tried = page.get_by_role("listitem").filter(has_text="Boundless Charge").first
    expect(tried).to_contain_text("Adds to the charge move")
    expect(tried.locator("ins").first).to_be_visible()
    expect(tried.locator(".error")).to_have_count(0)
    assert_accessible(page)
    publish(page)

    assert len(pages) == 4, pages
    assert page.evaluate("JSON.parse(sessionStorage.fields).length") == 10
    question = f"{GAME}/resolve/charge?spd=6&melee_range=1&gap=12"
    expect(visit(question).locator(".headline")).to_contain_text("fails")
    player = visit(f"{question}&abilities=boundless_charge")
    expect(player.locator(".headline")).to_contain_text("succeeds")
