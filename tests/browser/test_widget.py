import re

from playwright.sync_api import expect

from tests.support.site import WARMACHINE

ASSAULT = f"{WARMACHINE}/articles/assault"
CHARGE = f"{WARMACHINE}/resolve/charge"
FAILS = "You get the Assault shot, but the charge fails."
SUCCEEDS = "You get the Assault shot, then your charge attack."


def first_widget(page):
    widget = page.locator("form.widget").first
    return widget, widget.get_by_label("Gap", exact=True), widget.locator(".headline")


def test_typing_changes_the_verdict_with_no_reload_or_lost_focus_and_the_url_repeats_it(visit):
    page = visit(ASSAULT)
    _, gap, headline = first_widget(page)
    expect(headline).to_have_text(FAILS)
    expect(headline).to_be_in_viewport()
    expect(gap).to_be_in_viewport()
    page.evaluate("window.sameDocument = true")
    gap.fill("")
    gap.press_sequentially("8 1/2", delay=200)
    expect(page).to_have_url(re.compile(r"gap=8\+1%2F2"))
    expect(headline).to_have_text(SUCCEEDS)
    expect(gap).to_be_focused()
    assert page.evaluate("window.sameDocument")
    _, gap, headline = first_widget(visit(page.url))
    expect(headline).to_have_text(SUCCEEDS)
    expect(gap).to_have_value("8 1/2")


def test_it_works_with_javascript_off(visit):
    widget, gap, headline = first_widget(visit(ASSAULT, java_script_enabled=False))
    gap.fill("8")
    widget.get_by_role("button", name="Update the verdict").click()
    expect(headline).to_have_text(SUCCEEDS)
    gap.fill("12")
    gap.press("Enter")
    expect(headline).to_have_text(FAILS)


def test_widgets_on_one_page_are_independent_and_the_url_holds_them_all(visit):
    page = visit(f"{WARMACHINE}/articles/charges")
    speeds = page.locator(".in-view [name=spd]")
    speeds.nth(0).fill("21")
    expect(page).to_have_url(re.compile("spd=21"))
    speeds.nth(1).fill("22")
    expect(page).to_have_url(re.compile("spd=22"))
    speeds = visit(page.url).locator(".in-view [name=spd]")
    assert [speeds.nth(0).input_value(), speeds.nth(1).input_value()] == ["21", "22"]
    assert speeds.nth(2).input_value() not in ("21", "22")


def test_a_mistake_is_shown_beside_its_field_and_goes_when_mended(visit):
    widget, gap, headline = first_widget(visit(CHARGE))
    gap.fill("nine")
    expect(gap).to_have_accessible_description(re.compile("“nine” is not a distance"))
    expect(headline).to_have_text("No verdict until this is put right.")
    gap.fill("9")
    expect(headline).to_contain_text("The charge succeeds")
    expect(widget.locator("[aria-invalid]")).to_have_count(0)


def test_the_nearest_change_and_an_assumption_are_each_one_tap(visit):
    widget, gap, headline = first_widget(visit(CHARGE))
    widget.get_by_role("button", name="0.3″ closer").click()
    expect(headline).to_contain_text("The charge succeeds")
    expect(gap).to_have_value("10")
    widget.locator(".assumptions").get_by_role("button", name="Line of sight").click()
    expect(headline).to_have_text("This model may not charge.")
    expect(widget.get_by_label("Line of sight", exact=True)).to_be_visible()


def test_a_fact_that_comes_to_matter_appears_by_itself(visit):
    widget, _, headline = first_widget(visit(f"{CHARGE}?spd=6&melee_range=1&gap=8&blocker=none"))
    expect(widget.get_by_label("Touches it after")).to_be_hidden()
    widget.get_by_label("In the lane").select_option("obstacle")
    widget.get_by_label("Touches it after").fill("2")
    expect(headline).to_have_text("The charge fails.")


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
    expect(widget.locator(".stale-note")).to_contain_text("over the size limit")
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
