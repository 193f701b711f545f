import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support.site import WARMACHINE

TABLE = f"{WARMACHINE}/resolve/table"
FAILS = "The charge fails this way, but another angle works."
SUCCEEDS = "The charge succeeds, with a charge attack."


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def piece(path):
    return f"[data-piece='table.{path}'] > path:first-child"


def steps(start, end):
    return [
        [a + (b - a) * step / 8 for a, b in zip(start, end, strict=True)] for step in range(1, 9)
    ]


def by_mouse(page, start, end, while_held=lambda: None):
    page.mouse.move(*start)
    page.mouse.down()
    for point in steps(start, end):
        page.mouse.move(*point)
    while_held()
    page.mouse.up()


def by_touch(page, start, end, while_held=lambda: None):
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    touch("touchStart", start)
    for point in steps(start, end):
        touch("touchMove", point)
    while_held()
    touch("touchEnd")


@pytest.mark.parametrize("drag", [by_mouse, by_touch])
def test_dragging_a_model_flips_the_verdict_before_it_is_dropped(visit, drag):
    page = visit(TABLE, has_touch=True)
    headline = page.locator(".headline")
    expect(headline).to_have_text(FAILS)
    x, y = centre(page, piece("target"))
    drag(page, (x, y), (x - 150, y - 30), lambda: expect(headline).not_to_have_text(FAILS))
    expect(headline).to_have_text("The charge succeeds, but it is not a charge attack.")
    assert centre(page, piece("target")) == pytest.approx((x - 150, y - 30), abs=2)
    assert page.evaluate("scrollY") == 0
    expect(page).to_have_url(re.compile(r"table.target.x=[23]\."))
    expect(visit(page.url).locator(".headline")).to_have_text(headline.inner_text())
    page.get_by_role("button", name="Undo").click()
    expect(headline).to_have_text(FAILS)


def test_a_piece_follows_the_finger_with_no_network(visit):
    page = visit(TABLE)
    page.route("**/resolve/**", lambda route: route.abort())
    x, y = centre(page, piece("models.0"))
    by_mouse(page, (x, y), (x + 40, y - 20))
    assert centre(page, piece("models.0")) == pytest.approx((x + 40, y - 20), abs=2)
    expect(page.locator(".stale-note")).to_contain_text("Out of date")


def test_a_late_reply_never_moves_a_piece_back(visit):
    page = visit(TABLE)
    x, y = centre(page, piece("models.0"))
    # A slow drag sends several requests, so all of the first drag's are left unanswered.
    is_holding = True
    page.route("**/resolve/**", lambda route: None if is_holding else route.continue_())
    with page.expect_request("**/resolve/**"):
        by_mouse(page, (x, y), (x + 30, y))
    page.wait_for_timeout(500)
    is_holding = False
    with page.expect_event("requestfailed"):
        by_mouse(page, (x + 30, y), (x - 30, y))
    expect(page.locator(".stale-note")).to_be_empty()
    assert centre(page, piece("models.0")) == pytest.approx((x - 30, y), abs=2)


def test_a_finger_on_open_ground_scrolls_the_page(visit):
    page = visit(TABLE, has_touch=True, is_mobile=True)
    board = page.locator(".board").bounding_box()
    x, y = board["x"] + 15, board["y"] + board["height"] - 15
    by_touch(page, (x, y), (x, y - 150))
    expect(page.locator(".masthead")).not_to_be_in_viewport()


def test_aiming_by_handle_and_by_the_best_lane(visit):
    page = visit(TABLE)
    x, y = centre(page, ".aim circle")
    by_mouse(page, (x, y), (x, y - 60))
    expect(page.locator(".headline")).to_have_text("It may not charge that way.")
    page.get_by_role("button", name="Show me a lane that works").click()
    expect(page.locator(".headline")).to_contain_text("The charge succeeds")


def test_the_keyboard_picks_moves_turns_removes_and_undoes(visit):
    page = visit(TABLE)
    board, headline = page.locator(".board"), page.locator(".headline")
    for key in "nnn":
        board.press(key)
    expect(page.get_by_role("group", name="Guard")).to_be_visible()
    board.press("q")
    expect(page).to_have_url(re.compile("models.0.facing=-75"))
    board.press("n")
    board.press("Shift+ArrowDown")
    expect(headline).to_have_text(SUCCEEDS)
    board.press("Delete")
    expect(page.locator(".piece")).to_have_count(3)
    expect(board).to_be_focused()
    board.press("Control+z")
    expect(page.locator(".piece")).to_have_count(4)
    board.press("Control+z")
    expect(headline).to_have_text(FAILS)


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_a_model_is_added_sized_and_put_at_a_measured_distance(visit, scripts):
    page = visit(TABLE, java_script_enabled=scripts)
    page.get_by_role("button", name="Add model").click()
    page.get_by_label("Base, in mm").fill("50")
    page.get_by_label("Put it at").fill("1 1/2")
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator(".board text.of-selected")).to_have_text("1.5″")
    expect(page.get_by_label("Base, in mm")).to_have_value("50")


def test_an_overlap_is_named_and_can_be_dragged_apart(visit):
    page = visit(TABLE)
    page.get_by_label("Piece to edit").select_option(label="Guard")
    page.get_by_label("x", exact=True).fill("0.9")
    page.get_by_label("y", exact=True).fill("0.5")
    expect(page.locator(".answer")).to_contain_text("The bases of the charger and “Guard” overlap.")
    page.evaluate("scrollTo(0, 0)")
    x, y = centre(page, piece("models.0"))
    by_mouse(page, (x, y), (x + 60, y - 60))
    expect(page.locator(".headline")).to_have_text(FAILS)


def test_a_dragged_base_snaps_into_contact(visit):
    page = visit("/games/wh40k-3e/resolve/table")
    x, y = centre(page, piece("enemies.1"))
    by_mouse(page, centre(page, piece("model")), (x - 20, y + 5))
    expect(page.locator(".headline")).to_have_text("It fights, and may attack: Boyz.")


def test_a_mass_combat_breaks_when_a_miniature_steps_away(visit):
    page = visit("/games/punkapocalyptic/resolve/table")
    x, y = centre(page, piece("models.1"))
    by_mouse(page, (x, y), (x, y + 70))
    expect(page.locator(".headline")).to_have_text("Not a Mass combat. Ganger may attack: Mutard.")


def test_a_pod_dragged_to_the_edge_has_strayed(visit):
    page = visit("/games/horus-heresy-2e/resolve/table")
    page.get_by_label("Piece to edit").select_option(label="Further pod")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".headline")).to_contain_text("The first pod stays.")
    page.evaluate("scrollTo(0, 0)")
    x, y = centre(page, piece("first_pod"))
    by_mouse(page, (x, y), (page.locator(".edges").bounding_box()["x"] + 10, y))
    expect(page.locator(".headline")).to_contain_text("The first pod has strayed")
    expect(page.locator(".board text", has_text="18″")).to_have_count(1)


def test_a_lane_opens_on_the_table_in_one_tap_and_its_snippet_works_in_the_editor(sign_in):
    page = sign_in(f"{WARMACHINE}/articles/assault")
    page.get_by_role("link", name="Open it on the table").first.click()
    expect(page.locator(".headline")).to_have_text(
        "You get the Assault shot, but the charge fails."
    )
    page.get_by_text("Put this table in an article").click()
    snippet = page.get_by_label("The snippet for an article").input_value()
    page.goto(f"{WARMACHINE}/new")
    page.get_by_label("Text", exact=True).fill(snippet)
    page.locator(".board").scroll_into_view_if_needed()
    page.locator(".board").press("n")
    page.locator(".board").press("Shift+ArrowRight")
    expect(page.locator(".headline")).to_have_text(
        "You get the Assault shot, then your charge attack."
    )


def test_a_touch_drag_does_not_press_the_last_button_again(visit):
    page = visit(TABLE, has_touch=True)
    page.get_by_role("button", name="Add model").tap()
    expect(page.locator(".piece")).to_have_count(5)
    page.evaluate("scrollTo(0, 0)")
    x, y = centre(page, piece("models.1"))
    with page.expect_request("**/resolve/**") as asked:
        by_touch(page, (x, y), (x + 30, y - 10))
    assert "_add" not in asked.value.url


def test_showing_a_lane_that_works_leaves_undo_where_it_is(visit):
    page = visit(TABLE)
    lane = page.get_by_role("button", name="Show me a lane that works")
    before = centre(page, "[data-do=undo]")
    lane.click()
    expect(page.locator(".headline")).to_contain_text("The charge succeeds")
    assert centre(page, "[data-do=undo]") == pytest.approx(before, abs=1)


def test_new_terrain_on_a_wide_table_is_dragged_whole(visit):
    page = visit("/games/horus-heresy-2e/resolve/table", has_touch=True)
    page.get_by_role("button", name="Add terrain").click()
    expect(page.locator(".corner")).to_have_count(4)
    page.evaluate("scrollTo(0, 0)")
    before = page.locator(piece("terrain.1")).bounding_box()
    x, y = centre(page, piece("terrain.1"))
    by_touch(page, (x + 4, y + 3), (x + 44, y + 33))
    after = page.locator(piece("terrain.1")).bounding_box()
    assert (after["x"], after["width"]) == pytest.approx((before["x"] + 40, before["width"]), abs=2)


def test_each_new_base_is_wholly_in_view_and_no_labels_collide(visit):
    page = visit("/games/punkapocalyptic/resolve/table")
    for count in (5, 6, 7):
        page.get_by_role("button", name="Add miniature").click()
        expect(page.locator(".piece")).to_have_count(count)
        board = page.locator(".board").bounding_box()
        for each in page.locator(".piece").all():
            box = each.bounding_box()
            assert overlap(box, board) == pytest.approx(box["width"] * box["height"], rel=0.01)
        # Playwright's own boxes would take in the halo round each label.
        boxes = "texts => texts.map((text) => text.getBoundingClientRect().toJSON())"
        labels = page.locator(".board text").evaluate_all(boxes)
        assert max(overlap(one, other) for one, other in combinations(labels, 2)) < 40


def overlap(one, other):
    """The area that two boxes share, in square pixels."""
    area = 1
    for start, size in (("x", "width"), ("y", "height")):
        end = min(one[start] + one[size], other[start] + other[size])
        area *= max(end - max(one[start], other[start]), 0)
    return area
