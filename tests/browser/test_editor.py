from playwright.sync_api import expect

from tests.support.site import WARMACHINE


def test_a_moderator_previews_a_live_widget_and_saves_a_revision(sign_in):
    page = sign_in(f"{WARMACHINE}/articles/assault-in-units/edit")
    text, preview = (
        page.get_by_label("Text", exact=True),
        page.get_by_role("region", name="Preview"),
    )
    text.fill("**Fresh** words.\n\n{{resolver charge spd=5 melee_range=1 gap=10}}")
    expect(preview.locator("strong")).to_have_text("Fresh")
    preview.get_by_label("Gap", exact=True).fill("8")
    expect(preview.locator(".headline")).to_contain_text("The charge succeeds")
    text.press("Tab")
    expect(text).not_to_be_focused()
    page.get_by_label("What did you change?").fill("Start again")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("article")).to_contain_text("Fresh words.")
    page.get_by_role("link", name="History").click()
    expect(page.locator("main")).to_contain_text("Start again")


def test_rulings_are_filtered_as_you_type(visit):
    page = visit(f"{WARMACHINE}/rulings")
    page.get_by_label("Words").press_sequentially("thresher")
    expect(page.get_by_role("status")).to_have_text("1 ruling")
    expect(page.get_by_label("Words")).to_be_focused()
