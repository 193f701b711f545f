from playwright.sync_api import expect

from tests.support.site import PASSWORD, WARMACHINE


def test_signing_in_keeps_what_was_typed_into_a_widget(visit):
    page = visit(f"{WARMACHINE}/resolve/charge")
    page.locator("input[name=gap]").fill("7.25")
    page.wait_for_url("**gap=7.25**")
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill("moderator")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("input[name=gap]")).to_have_value("7.25")
