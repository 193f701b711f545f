"""Front arcs of any width, against slow checks that sample and step."""

import math
from copy import deepcopy
from functools import cache
from random import Random

import pytest

from resolver.errors import RulebookError
from resolver.figures.table import draw_fan, draw_overlays
from resolver.geometry.arcs import in_front
from resolver.geometry.shapes import Disc
from resolver.geometry.sweeps import Sweep
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.values import Status
from tests.support.rulebooks import document, verdict
from tests.support.tables import (
    STEP,
    has_in_range,
    radius,
    random_situation,
    simulate,
    tone_of,
)
from wiki.widgets.table.labels import Box, LabelPlacer
from wiki.widgets.table.overlays import OverlayPainter

ARCS = [10, 90, 180, 270, 340, 360]


def starter_document():
    return deepcopy(document("warmachine-mk3"))


@cache
def book_with_arc(arc):
    """The starter rulebook, as a moderator would leave it after editing `front_arc`."""
    edited = starter_document()
    edited["findings"]["front_arc"]["otherwise"]["then"] = str(arc)
    return load_rulebook(edited, Limits())


def base(x, y, **more):
    return {"x": x, "y": y, "base_mm": 25.4, **more}


def disc(model):
    return Disc(model["x"], model["y"], radius(model))


def charge(book, **table):
    table = {"charger": base(0, 0), "target": base(9, 0), **table}
    return verdict(book, spd=6, melee_range=1, table=table)


def aimed(book, situation, direction):
    table = situation["table"] | {"direction": round(direction, 9)}
    return verdict(book, **situation | {"table": table})


@pytest.mark.parametrize("arc", ARCS)
def test_in_front_agrees_with_sampling_the_rim(arc):
    random = Random(arc)
    viewer = Disc(0, 0, 0.5)
    for _ in range(300):
        facing = random.uniform(-360, 360)
        other = Disc(random.uniform(-3, 3), random.uniform(-3, 3), random.uniform(0.4, 1.5))
        rim = [other.moved(degrees / 2, other.radius) for degrees in range(720)]
        bearings = [math.degrees(math.atan2(point.y, point.x)) for point in rim]
        nearest = min(abs(math.remainder(bearing - facing, 360)) for bearing in bearings)
        covers_the_viewer = math.hypot(other.x, other.y) <= other.radius
        assert in_front(viewer, facing, other, arc) is (covers_the_viewer or nearest <= arc / 2)


@pytest.mark.parametrize(
    ("arc", "x", "y"), [(90, 2, 2 + math.sqrt(0.5)), (180, -0.5, 2), (270, -2, 2 - math.sqrt(0.5))]
)
def test_touching_the_edge_of_the_arc_is_in_front(arc, x, y):
    viewer = Disc(0, 0, 0.5)
    assert in_front(viewer, 0, Disc(x, y, 0.5), arc)
    assert not in_front(viewer, 0, Disc(x - 1e-6, y, 0.5), arc)


@pytest.mark.parametrize("arc", ARCS)
def test_a_moves_stretches_in_range_agree_with_stepping(arc):
    random = Random(arc)
    for _ in range(200):
        mover = base(0, 0, base_mm=random.choice([30, 50, 120]))
        other = base(random.uniform(-2, 6), random.uniform(-4, 4), base_mm=random.choice([30, 120]))
        heading = random.uniform(-40, 40)
        facing = random.uniform(0, 360)
        reach = random.choice([0.5, 2, 4])
        sweep = Sweep(disc(mover), heading)
        attacking = sweep.in_range(disc(other), reach, arc)
        attacked = sweep.in_range_of(disc(other), facing, reach, arc)
        for tenths in range(150):
            distance = tenths / 10
            x, y = sweep.centre_at(distance)
            moved = mover | {"x": x, "y": y}
            can_attack = attacking is not None and attacking.start <= distance <= attacking.end
            can_be_attacked = any(part.start <= distance <= part.end for part in attacked)
            assert can_attack is has_in_range(moved, heading, reach, other, arc)
            assert can_be_attacked is has_in_range(other, facing, reach, moved, arc)


@pytest.mark.parametrize("arc", [90, 270, 360])
@pytest.mark.parametrize("seed", range(25))
def test_a_charge_agrees_with_stepping_along_the_line(arc, seed):
    situation = random_situation(Random(seed))
    measured = verdict(book_with_arc(arc), **situation)
    stepped = simulate(situation, arc)
    assert measured["direction_legal"].value is (stepped is not None)
    if stepped:
        advanced, succeeds, strikes = stepped
        assert measured["advanced"].value == pytest.approx(advanced, abs=4 * STEP)
        assert measured["charge_succeeds"].value is succeeds
        assert list(measured["free_strikes"].value) == strikes


def close_quarters(random):
    """A target so near that the edge of the arc decides whether the charger moves its 3″."""
    situation = random_situation(random, models=0, terrain=0)
    situation["table"]["target"] |= {"x": round(random.uniform(2, 4.5), 2)}
    return situation


@pytest.mark.parametrize("arc", [10, 90, 180, 270, 360])
@pytest.mark.parametrize("make_situation", [random_situation, close_quarters])
@pytest.mark.parametrize("seed", range(6))
def test_the_fan_agrees_with_trying_every_other_degree(arc, make_situation, seed):
    book = book_with_arc(arc)
    situation = make_situation(Random(2000 + seed))
    bands = draw_fan(book.drawing.fan, verdict(book, **situation).evaluation).bands
    for band in bands:
        first = band.start + 1e-3
        last = band.end - 1e-3
        if first < last:
            for direction in [first, last, *range(math.ceil(first), math.floor(last), 2)]:
                tone = tone_of(aimed(book, situation, direction))
                assert (direction, tone) == (direction, band.shade.tone)
    first = bands[0].start
    last = bands[-1].end
    for inside in (first + 1e-3, last - 1e-3):
        assert aimed(book, situation, inside)["direction_legal"].value is True
    if last - first < 359:
        for outside in (first - 1e-3, last + 1e-3):
            assert aimed(book, situation, outside)["direction_legal"].value is False


def test_cutting_across_the_back_of_a_wide_arc_leaves_it():
    guard = base(4, 1.8, name="Guard", melee_range=9, facing=90)
    assert charge(book_with_arc(270), models=[guard])["free_strikes"].value == ("Guard",)
    assert charge(book_with_arc(360), models=[guard])["free_strikes"].value == ()


def test_editing_the_front_arc_flips_a_verdict():
    glancing = {"target": base(6, 1.9), "direction": 0}
    assert charge(book_with_arc(180), **glancing)["charge_succeeds"].value is True
    assert charge(book_with_arc(90), **glancing)["direction_legal"].value is False

    facing_away = {"target": base(9, 0, facing=0)}
    assert charge(book_with_arc(180), **facing_away).measured()["from_behind"] is True
    assert charge(book_with_arc(360), **facing_away).measured()["from_behind"] is False


@pytest.mark.parametrize(
    ("arc", "classes", "start_of_path"),
    [
        (90, "ring open", "M160 -0L181.21 21.21A"),
        (180, "ring open", "M160 -0L160 30A"),
        (270, "ring open", "M160 -0L138.79 21.21A"),
        (360, "ring whole open", "M190 -0a30 30"),
    ],
)
def test_editing_the_front_arc_redraws_the_ring(arc, classes, start_of_path):
    book = book_with_arc(arc)
    painter = OverlayPainter(LabelPlacer(1, Box(0, 0, 10, 10), []))
    painter.draw_overlays(list(draw_overlays(book.drawing, charge(book).evaluation)))
    chargers_ring = painter.under[-1]
    assert chargers_ring.classes == classes
    assert chargers_ring.d.startswith(start_of_path)


@pytest.mark.parametrize("arc", [0, -90, 360.5])
def test_an_impossible_arc_is_not_covered_and_not_drawn(arc):
    book = book_with_arc(arc)
    result = charge(book)
    assert result["charge_succeeds"].status is Status.NOT_COVERED
    assert "more than 0 degrees, and at most 360" in result["charge_succeeds"].because
    assert "ring" not in [
        overlay.kind for overlay in draw_overlays(book.drawing, result.evaluation)
    ]


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ({"kind": "ring", "heading": "0", "arc": "400"}, "at most 360"),
        ({"kind": "ring", "heading": "0", "arc": "0"}, "more than 0"),
        ({"kind": "ring", "arc": "90"}, "Only a ring with a “heading”"),
        ({"kind": "path", "heading": "0", "arc": "90"}, "Only a ring with a “heading”"),
    ],
)
def test_an_overlays_bad_arc_is_refused_on_loading(overlay, message):
    edited = starter_document()
    edited["drawing"]["overlays"] = [{"each": "[table.target]", "length": "1", **overlay}]
    with pytest.raises(RulebookError, match=message):
        load_rulebook(edited, Limits())
