"""The widget and search, with the network cut or its replies a second late."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.table import query as random_table
from tests.browser.phone import SMALL_PHONE, cut_network, delay_replies, restore_network, settle
from tests.browser.test_table import FAILS as TABLE_FAILS
from tests.browser.test_table import TABLE, by_mouse, centre, piece
from tests.browser.test_widget import ASSAULT, CHARGE, SUCCEEDS, first_widget
from tests.support.site import WARMACHINE

ENEMIES = "/games/horus-heresy-2e/resolve/enemies"
PROXY_LIMIT = 8000
BAD_NETWORKS = pytest.mark.parametrize("spoil", [cut_network, delay_replies])


def test_a_verdict_is_marked_stale_until_the_network_returns(visit):
    page = visit(ASSAULT)
    widget, gap, headline = first_widget(page)
    page.route("**/resolve/**", lambda route: route.abort())
    gap.fill("8")
    expect(widget.locator(".stale-note")).to_contain_text("Out of date")
    page.unroute("**/resolve/**")
    expect(headline).to_have_text(SUCCEEDS)
    expect(widget.locator(".stale-note")).to_be_empty()


def test_a_situation_too_long_to_send_says_so(visit):
    page = visit(ASSAULT)
    widget, gap, headline = first_widget(page)
    page.route("**/resolve/**", lambda route: route.fulfill(status=414))
    gap.fill("9")
    expect(widget.locator(".stale-note")).to_contain_text("too large to send")
    page.unroute("**/resolve/**")
    gap.fill("8")
    expect(headline).to_have_text(SUCCEEDS)


def test_a_verdict_that_is_rate_limited_says_so_and_comes_when_it_may(visit):
    page = visit(ASSAULT)
    widget, gap, headline = first_widget(page)
    limited = {"status": 429, "headers": {"Retry-After": "3"}}
    page.route("**/resolve/**", lambda route: route.fulfill(**limited))
    gap.fill("8")
    expect(widget.locator(".stale-note")).to_contain_text("Trying again in 3 s")
    page.unroute("**/resolve/**")
    expect(headline).to_have_text(SUCCEEDS)


def test_a_login_page_from_the_venues_wifi_is_not_taken_for_a_verdict(visit):
    page = visit(ASSAULT)
    widget, gap, _ = first_widget(page)
    page.route("**/resolve/**", lambda route: route.fulfill(body="<p>Welcome, guest</p>"))
    gap.fill("8")
    expect(widget.locator(".stale-note")).to_contain_text("Out of date")
    expect(widget).not_to_contain_text("Welcome")


def test_a_late_reply_never_overwrites_a_newer_one(visit):
    page = visit(ASSAULT)
    _, gap, headline = first_widget(page)
    page.route("**/resolve/*gap=12*", lambda route: None)
    with page.expect_request("**/resolve/*gap=12*"):
        gap.fill("12")
    with page.expect_event("requestfailed", lambda request: "gap=12" in request.url):
        gap.fill("8")
    expect(headline).to_have_text(SUCCEEDS)


@pytest.mark.parametrize("status", [400, 404, 413])
def test_a_refusal_is_named_and_not_sent_again(visit, status):
    page = visit(CHARGE)
    widget, gap, _ = first_widget(page)
    requests = []

    def refuse(route):
        requests.append(route.request.url)
        route.fulfill(status=status)

    page.route("**/resolve/**", refuse)
    gap.fill("9")
    expect(widget.locator(".stale-note")).to_contain_text("Out of date")
    page.wait_for_timeout(1500)
    assert len(requests) == 1
    expect(widget.locator(".stale-note")).not_to_contain_text("again")


@pytest.mark.parametrize("leave", ["reload", "back"])
def test_what_was_typed_after_a_cut_is_what_comes_back(visit, leave):
    page = visit(CHARGE)
    _, gap, headline = first_widget(page)
    gap.fill("1")
    expect(headline).to_contain_text("succeeds")
    cut_network(page)
    gap.press("2")
    restore_network(page)
    if leave == "reload":
        page.reload()
    else:
        page.goto("/")
        page.go_back()
    expect(gap).to_have_value("12")
    expect(headline).to_have_text("The charge fails.")


def test_contents_back_and_reload_keep_a_widgets_values(visit):
    page = visit(f"{WARMACHINE}/articles/charges")
    _, gap, headline = first_widget(page)
    page.locator(".contents summary").click()
    page.locator(".contents details").get_by_role("link", name="Moving").click()
    gap.fill("7")
    expect(headline).to_contain_text("succeeds")
    page.go_back()
    expect(page).to_have_url(re.compile("gap=7"))
    page.reload()
    expect(gap).to_have_value("7")


@BAD_NETWORKS
def test_no_press_is_lost_or_repeated(visit, spoil):
    page = visit(ENEMIES)
    spoil(page)
    page.get_by_role("button", name="Remove Unit 1").click()
    for _ in range(2):
        page.get_by_role("button", name="Add unit").click()
    page.get_by_label("From the nearest pod").last.fill("3")
    restore_network(page)
    settle(page)
    names = [field.input_value() for field in page.get_by_label("Name", exact=True).all()]
    assert names == ["Seekers", "Unit 2", "Unit 3"]
    expect(page.get_by_label("From the nearest pod").first).to_have_value("3")


def test_a_double_tap_removes_one_row_and_undo_brings_it_back(visit):
    page = visit(ENEMIES, **SMALL_PHONE)
    names = page.get_by_label("Name", exact=True)
    page.get_by_role("button", name="Remove Unit 1").scroll_into_view_if_needed()
    x, y = centre(page, "[name=_remove][value='enemies.0']")
    page.touchscreen.tap(x, y)
    page.wait_for_timeout(150)
    page.touchscreen.tap(x, y)
    settle(page)
    expect(names).to_have_count(1)
    page.wait_for_timeout(500)
    page.get_by_role("button", name="Undo").tap()
    expect(names).to_have_count(2)
    expect(page.locator(".headline")).to_contain_text("Tacticals. May intercept: Seekers.")


def test_undo_on_the_table_needs_no_network(visit):
    page = visit(TABLE)
    cut_network(page)
    start = centre(page, piece("target"))
    by_mouse(page, start, (start[0] - 100, start[1]))
    page.get_by_role("button", name="Undo").click()
    assert centre(page, piece("target")) == pytest.approx(start, abs=1)
    restore_network(page)
    settle(page)
    expect(page.locator(".headline")).to_have_text(TABLE_FAILS)


def test_share_on_a_stale_widget_shares_what_is_typed(visit):
    page = visit(CHARGE)
    widget, gap, _ = first_widget(page)
    delay_replies(page)
    gap.fill("8")
    widget.get_by_role("link", name="Share").click()
    expect(page.get_by_label("For a forum")).to_have_value(re.compile("Gap: 8\n.*succeeds"))


def test_a_link_to_the_table_waits_for_the_verdict(visit):
    page = visit(CHARGE)
    widget, gap, headline = first_widget(page)
    delay_replies(page)
    gap.fill("8")
    widget.get_by_role("link", name="Open it on the table").click()
    expect(page.locator(".board")).to_be_visible()
    expect(headline).to_contain_text("succeeds")


def test_search_marks_its_old_results_and_tries_again(visit):
    page = visit("/search?q=thresher")
    page.route("**/search?*", lambda route: route.abort())
    page.get_by_label("Words").fill("drag")
    expect(page.locator(".results-note")).to_contain_text("for the earlier search")
    expect(page.locator("#search--results")).to_have_class("out-of-date")
    page.unroute("**/search?*")
    expect(page.locator("#search--results li").first).to_contain_text("Drag")
    expect(page.locator(".results-note")).to_be_empty()


def test_a_table_of_sixty_models_fits_within_a_proxys_limits(visit):
    page = visit(f"{TABLE}?{random_table(1, 48)}")
    page.get_by_label("SPD").fill("7")
    settle(page)
    with page.expect_request("**/resolve/**") as asked:
        page.get_by_label("SPD").fill("8")
    headers = asked.value.all_headers()
    assert len(asked.value.url) + sum(len(k + v) for k, v in headers.items()) < PROXY_LIMIT
    settle(page)
    assert len(page.url) < PROXY_LIMIT / 2
    opened = visit(page.url)
    expect(opened.locator(".piece")).to_have_count(80)
    expect(opened.get_by_label("SPD")).to_have_value("8")
