import pytest
from playwright.sync_api import expect

from tests.browser.phone import SMALL_PHONE, Thumb, settle
from tests.browser.test_accessibility import assert_accessible
from tests.support.rosters import SURGES, ability, as_xml, roster, unit, zipped

GAME = "/games/wh40k-10e"
KEPT = "localStorage.getItem('army:wh40k-10e')"
ROSTER = roster(
    unit("Horn Blowers", abilities=[ability("Instrument of Chaos", SURGES)]),
    unit("<b>Marsh</b> Riders", abilities=[ability("Bog Surge", SURGES)]),
    unit("Pikes"),
)


def upload(page, content):
    file = {"name": "host.rosz", "mimeType": "application/zip", "buffer": content}
    page.get_by_label("Roster file").set_input_files(file)
    page.get_by_role("button", name="Load the army").tap()


def pick(page, name):
    page.get_by_placeholder("Charger").tap()
    page.get_by_role("option", name=name).tap()
    expect(page.locator(".model summary")).to_contain_text(name)
    settle(page)


@pytest.fixture
def page(visit):
    page = visit(f"{GAME}/army", **SMALL_PHONE)
    upload(page, zipped({"host.ros": as_xml(ROSTER)}))
    expect(page.get_by_role("heading", name="<b>Marsh</b> Riders")).to_be_visible()
    return page


def test_an_uploaded_unit_leads_the_picker_and_its_ability_is_counted(page):
    assert_accessible(page)
    page.goto(f"{GAME}/resolve/charge")
    page.get_by_placeholder("Charger").tap()
    expect(page.get_by_role("option").first).to_contain_text("Horn Blowers")
    pick(page, "Horn Blowers")
    Thumb(page).enter("Gap", "9")
    answer = page.locator(".answer-bar")
    expect(answer).to_contain_text("It needs 7 or more")
    expect(answer).not_to_contain_text("Leaving out")

    # The address has no profile in it, and the next unit must not inherit the ability.
    settle(page)
    page.reload()
    expect(answer).to_contain_text("It needs 7 or more")
    pick(page, "Pikes")
    expect(answer).to_contain_text("It needs 8 or more")


def test_an_unknown_ability_is_named_to_the_player_and_not_to_the_site(page):
    page.goto(f"{GAME}/resolve/charge?gap=9")
    page.evaluate("() => { navigator.sendBeacon = (_, names) => { window.told = `${names}`; }; }")
    pick(page, "<b>Marsh</b> Riders")
    expect(page.locator(".answer-bar")).to_contain_text("Leaving out Bog Surge")
    page.wait_for_timeout(1500)
    assert page.evaluate("window.told") is None

    page.reload()
    pick(page, "Pikes")
    expect(page.locator(".answer-bar")).not_to_contain_text("Leaving out")


def test_a_bad_file_leaves_the_army_and_a_pasted_list_replaces_it_until_it_is_forgotten(page):
    kept = page.evaluate(KEPT)
    page.get_by_role("button", name="Replace").tap()
    upload(page, b"<!DOCTYPE roster><roster/>")
    expect(page.get_by_role("alert")).to_contain_text("DOCTYPE")
    assert page.evaluate(KEPT) == kept

    page.get_by_label("Or paste a text list").fill("Eels (80 points)\n• 1x Net")
    page.get_by_role("button", name="Load the army").tap()
    expect(page.locator("#army--report")).to_contain_text("Eels (80 points)")
    page.reload()
    expect(page.get_by_role("heading", name="Eels")).to_be_visible()

    page.get_by_role("button", name="Forget").tap()
    expect(page.get_by_label("Roster file")).to_be_visible()
    assert page.evaluate(KEPT) is None
