from functools import cache
from urllib.parse import parse_qsl, urlencode

import pytest

from tests.support.site import WARMACHINE, words
from wiki.widgets.form.state import read_embed

pytestmark = pytest.mark.django_db
TABLE = f"{WARMACHINE}/resolve/table"


@pytest.fixture
def edit(client):
    opening = dict(parse_qsl(client.get(TABLE).context["widget"].state.query))

    def edited(**changes):
        changes = {name.replace("__", "."): value for name, value in changes.items()}
        return client.get(f"{TABLE}?{urlencode(opening | changes)}").context["widget"]

    return edited


def gap_of(widget):
    return dict(widget.details.measurements.readings)["Gap"]


def test_a_typed_distance_moves_a_base_to_match(edit):
    tool = {"_selected": "table.target", "_from": "table.charger", "_place": ""}
    assert gap_of(edit(**tool, _distance="2 1/2")) == "2.5″"
    assert gap_of(edit(**tool, _distance="0")) == "0″"
    refused = edit(**tool, _distance="far")
    assert "is not a distance" in refused.table_editor.tool_error
    assert refused.state.facts == edit().state.facts


@pytest.mark.parametrize(("moved", "fixed"), [("charger", "terrain.0"), ("terrain.0", "charger")])
def test_a_base_and_a_wall_can_be_put_a_distance_apart(edit, moved, fixed):
    widget = edit(_selected=f"table.{moved}", _from=f"table.{fixed}", _distance="5.08cm", _place="")
    labels = widget.table_editor.picture.labels
    assert [label.text for label in labels if label.classes == "of-selected"] == ["2″"]


def test_terrain_is_resized_about_its_middle(edit):
    widget = edit(_selected="table.terrain.0", _length="4", _breadth="1", _resize="")
    corners = dict(widget.state.facts)["table.terrain.0.polygon"].split()
    assert set(corners) == {"3.7,-3.65", "4.7,-3.65", "4.7,0.35", "3.7,0.35"}


@pytest.mark.parametrize("kind", ["models", "terrain"])
def test_a_new_piece_is_clear_of_the_rest_and_in_hand(edit, kind):
    widget = edit(_add=f"table.{kind}")
    assert widget.verdict.answer.settled
    assert widget.table_editor.selected.path == f"table.{kind}.1"


def test_only_what_is_optional_can_be_removed(edit):
    assert "table.models.0" not in edit(_remove="table.models.0").table_editor.table.pieces
    assert "table.target" in edit(_remove="table.target").table_editor.table.pieces


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"table__models__0__x": "0.5", "table__models__0__y": "0"},
            "the charger and “Guard” overlap",
        ),
        ({"table__terrain__0__polygon": "2,2 4,5 4,2 2,4"}, "“Wall” crosses itself"),
        ({"table__models__0__x": "left"}, "Guard, x: “left” is not a distance"),
    ],
)
def test_a_refused_layout_names_the_piece_and_is_kept(edit, change, message):
    widget = edit(**change)
    assert widget.verdict is None
    assert message in widget.errors.general[0]
    assert len(widget.table_editor.picture.pieces) == 4
    assert sum("flawed" in piece.classes for piece in widget.table_editor.picture.pieces) == 1
    assert set(change.values()) <= {value for _, value in widget.table_editor.hidden_fields}


def test_the_snippet_is_the_same_table(edit):
    widget = edit(table__models__0__name="Old Guard")
    question, state = read_embed(widget.snippet.removeprefix("{{resolver").removesuffix("}}"))
    assert (question, state.facts) == ("table", widget.state.facts)


def test_a_lane_that_works_can_be_chosen_with_no_script(edit):
    lane = edit(advance="1").table_editor.better_lane
    assert edit(advance="1", _set=lane.sets).verdict.answer.text.startswith("The charge succeeds")


def test_a_lane_says_when_an_angle_is_better_and_opens_the_table_aimed_that_way(client):
    @cache  # A second response would come from the page cache, with no context.
    def offer(gap):
        query = f"spd=6&melee_range=0.5&gap={gap}"
        widget = client.get(f"{WARMACHINE}/resolve/charge?{query}").context["widget"]
        return widget.verdict.table_offer

    assert [offer(gap).better_outcome for gap in (2.9, 8, 12, 1)] == ["Charge attack", "", "", ""]
    assert "The charge succeeds, with a charge attack." in words(client.get(offer(2.9).url))
    assert gap_of(client.get(offer(8).url).context["widget"]) == "8″"


def test_the_api_lists_what_was_measured_and_ignored(client):
    table = {
        "charger": {"x": 0, "y": 0, "base_mm": 25.4},
        "target": {"x": 9, "y": 0, "base_mm": 25.4},
    }
    body = {"situation": {"spd": 6, "melee_range": 1, "gap": 3, "table": table}}
    reply = client.post(
        f"/api/v1{WARMACHINE}/resolve", body, content_type="application/json"
    ).json()
    assert (reply["measured"]["gap"], reply["ignored"]) == (8, {"gap": 3})


def test_the_tape_to_a_marked_spot_is_the_distance_moved(client):
    pods = {"first_pod.x": 28, "first_pod.y": 1, "moved_to.x": 28, "moved_to.y": 9}
    query = {f"table.{name}": value for name, value in pods.items()}
    query |= {f"table.{name}.base_mm": 100 for name in ("first_pod", "moved_to")}
    query |= {
        "_selected": "table.moved_to",
        "_from": "table.first_pod",
        "_distance": 18,
        "_place": "",
    }
    text = words(client.get("/games/horus-heresy-2e/resolve/table", query))
    assert "The first pod may be moved there." in text
    assert "Opponent moves it by 18″" in text
