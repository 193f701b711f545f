from playwright.sync_api import expect

from tests.support.site import WARMACHINE


def test_from_the_home_page_to_a_verdict_that_survives_a_reload(visit):
    page = visit(f"{WARMACHINE}/resolve/charge")
    page.goto("/")
    expect(page.get_by_role("region", name="Your game")).to_contain_text("Warmachine Mk3")
    page.get_by_role("search", name="Ask").get_by_role("searchbox").fill("spd 6, 1 inch reach, 12")
    page.get_by_role("button", name="Ask").click()
    page.get_by_role("link", name="Gap", exact=True).click()
    expect(page.locator(".answer-bar")).to_contain_text("fails")

    page.get_by_role("button", name="Gap: 12″").click()
    expect(page.locator("[name=gap]")).to_be_focused()
    page.keyboard.type("9")
    expect(page.locator(".answer-bar")).to_contain_text("succeeds")
    page.reload()
    expect(page.locator("[name=gap]")).to_have_value("9")


def test_only_the_words_that_were_left_standing_are_counted_as_a_miss(visit, sign_in):
    page = visit("/search?game=warmachine-mk3")
    with page.expect_response("**/search/missed"):
        page.get_by_label("Words, or a question").press_sequentially("qqzzxk", delay=250)
    misses = sign_in(f"{WARMACHINE}/missed-searches")
    expect(misses.locator(".rows b")).to_have_text(["qqzzxk"])
