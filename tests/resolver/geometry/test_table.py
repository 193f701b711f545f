import pytest

from resolver.errors import SituationError
from resolver.figures.table import draw_fan
from resolver.situations.url import decode, encode
from resolver.values import Status
from tests.support.rulebooks import starter, verdict

BOOK = starter("warmachine-mk3")


def base(x, y, name=None, mm=25.4, **more):
    return {"x": x, "y": y, "base_mm": mm, **({"name": name} if name else {}), **more}


def box(name, left, bottom, right, top, kind="obstruction"):
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return {"name": name, "kind": kind, "polygon": corners}


def charge(facts=None, **table):
    table = {"charger": base(0, 0), "target": base(9, 0), **table}
    return verdict(BOOK, **{"spd": 6, "melee_range": 1, "table": table, **(facts or {})})


@pytest.mark.parametrize(
    ("table", "advanced", "stopped_by"),
    [
        ({"terrain": [box("Wall", -2, 0.5, 4, 1)]}, 8, "target"),
        ({"terrain": [box("Wall", -2, -2, -0.5, 2)]}, 8, "target"),
        ({"terrain": [box("Wall", 0.5, -2, 1, 2, "obstacle")]}, 0, "Wall"),
        ({"terrain": [box("Wall", 2, 0.5, 4, 1)]}, 2, "Wall"),
        ({"models": [base(0, 1, "Beside")]}, 8, "target"),
        ({"models": [base(4, 1, "Brushed")]}, 4, "Brushed"),
        (
            {
                "terrain": [
                    {
                        "name": "Ell",
                        "kind": "obstacle",
                        "polygon": "-1,0.5 4,0.5 4,-2 5,-2 5,1 -1,1",
                    }
                ]
            },
            3.5,
            "Ell",
        ),
        ({"terrain": [box("Wood", -1, 0.5, 9, 3, "rough")]}, 8, "target"),
        ({"terrain": [box("A", 2, -3, 4, 3, "rough"), box("B", 3, -3, 4, 3, "rough")]}, 6, "none"),
        ({"terrain": [box("Marsh", -20, -20, 20, 20, "rough")]}, 4.5, "none"),
    ],
    ids=[
        "along",
        "away",
        "into",
        "brushing",
        "beside",
        "tangent",
        "concave",
        "skirting",
        "twice",
        "deep",
    ],
)
def test_touching_is_told_apart_from_being_stopped(table, advanced, stopped_by):
    found = charge(**table)
    assert (found["advanced"].value, found["stopped_by"].value) == (advanced, stopped_by)


def test_a_lane_a_thousandth_of_an_inch_wide_is_found():
    def gate(width):
        walls = [
            box("A", 3, 0.2, 3.001, 9, "obstacle"),
            box("B", 3, -9, 3.001, 0.2 - width, "obstacle"),
        ]
        return charge(terrain=walls)

    found = gate(1.006)
    assert (found["charge_succeeds"].value, found["can_succeed"].value) == (False, True)
    heading, _ = draw_fan(BOOK.drawing.fan, found.evaluation).better
    assert charge(terrain=found.evaluation.situation["table"]["terrain"], direction=heading)[
        "charge_succeeds"
    ].value
    assert gate(1.004)["can_succeed"].value is False


def test_the_one_direction_that_works_at_full_stretch_is_found():
    assert charge(target=base(6.6, 8.8), direction=55)["can_succeed"].value is True
    assert charge(target=base(6.6, 8.801), direction=55)["can_succeed"].value is False


def test_the_best_lane_avoids_a_free_strike():
    found = charge(models=[base(4, 1.8, "Guard", melee_range=1, facing=270)])
    assert found["free_strikes"].value == ("Guard",)
    heading, _ = draw_fan(BOOK.drawing.fan, found.evaluation).better
    better = charge(models=found.evaluation.situation["table"]["models"], direction=heading)
    assert (better["free_strikes"].value, better["charge_attack"].value) == ((), True)


@pytest.mark.parametrize(("slit", "seen"), [(0, False), (0.001, True)])
def test_sight_passes_through_a_slit_but_not_a_seam(slit, seen):
    walls = [box("A", 4, 0.1 + slit, 5, 9), box("B", 4, -9, 5, 0.1)]
    assert charge(terrain=walls)["may_charge"].value is seen


def test_can_findings_ignore_impacts_and_the_chosen_advance():
    facts = {"abilities": ["cavalry"], "impacts_clear_lane": True, "advance": 7.5}
    walls = [box("A", 4, 0.6, 6, 9, "obstacle"), box("B", 4, -9, 6, -0.6, "obstacle")]
    found = charge(facts, models=[base(5, 0, "Plug", mm=20)], terrain=walls)
    assert (found["charge_succeeds"].value, found["can_succeed"].value) == (True, False)
    assert charge({"advance": 1})["can_succeed"].value is True


def test_what_is_unknown_on_a_table_is_asked_for():
    assert charge(direction=None)["advanced"].needs == ("table.direction",)
    assert charge(direction=None)["can_succeed"].value is True
    assert charge(terrain=[box("Thing", 3, -1, 4, 1, None)])["advanced"].needs == (
        "table.terrain.0.kind",
    )
    assert verdict(BOOK, spd=6, melee_range=1, gap=8, table=None)["advanced"].needs == ("table",)
    assert verdict(BOOK, spd=6, melee_range=1, gap=8)["can_succeed"].status is Status.NOT_APPLICABLE


def test_a_measured_fact_comes_first_but_sight_may_be_overruled():
    found = charge({"gap": 2, "blocker": "model", "has_los": False})
    assert (found.measured()["gap"], found.ignored()) == (8, {"gap": 2, "blocker": "model"})
    assert found["may_charge"].value is False


RING = [[x, 20 + x * x / 100] for x in range(201)]


@pytest.mark.parametrize(
    ("table", "field", "message"),
    [
        ({"models": [base(9.9, 0, "Pal")]}, "table.models.0", "the target and “Pal” overlap"),
        (
            {"terrain": [{"name": "Bow", "polygon": "2,2 4,5 4,2 2,4"}]},
            "table.terrain.0.polygon",
            "“Bow” crosses itself",
        ),
        (
            {"terrain": [{"name": "Line", "polygon": "2,2 3,3 4,4"}]},
            "table.terrain.0.polygon",
            "“Line”",
        ),
        (
            {"terrain": [{"name": "Two", "polygon": [[1, 2], [3, 4]]}]},
            "table.terrain.0.polygon",
            "three or more",
        ),
        ({"models": [base(3, 3, "target")]}, "table.models.0.name", "reserved"),
        ({"terrain": [box("none", 3, 3, 4, 4)]}, "table.terrain.0.name", "reserved"),
        (
            {"models": [base(3, 3, "A")], "terrain": [box("A", 5, 5, 6, 6)]},
            "table.terrain.0.name",
            "Two things",
        ),
        (
            {"models": [{"name": "Lost", "x": 1, "base_mm": 30}]},
            "table.models.0.y",
            "to place “Lost”",
        ),
        ({"target": None}, "table.target", "needs its target"),
        ({"target": base(9, 0, mm=0)}, "table.target.base_mm", "at least 1"),
        (
            {"terrain": [{"name": n, "polygon": RING} for n in "AB"]},
            "table",
            "at most 400 vertices",
        ),
        ({"models": [base(n * 2, 5, f"M{n}") for n in range(201)]}, "table.models", "at most 200"),
    ],
)
def test_a_table_that_cannot_be_is_refused_by_name(table, field, message):
    with pytest.raises(SituationError) as refusal:
        charge(**table)
    [problem] = refusal.value.problems
    assert (problem.field, message in problem.message) == (field, True)


def test_a_table_at_the_limits_is_answered():
    models = [base(n % 20 * 1.5 - 9.8, n // 20 * 2.2 - 9.9, f"M{n}") for n in range(200)]
    terrain = [
        {"name": n, "kind": "rough", "polygon": [[x / 20, y - 22] for x, y in RING[:200]]}
        for n in "AB"
    ]
    found = charge({"abilities": ["flight"]}, models=models, terrain=terrain)
    assert found["can_get_charge_attack"].value is True
    assert draw_fan(BOOK.drawing.fan, found.evaluation).bands


def test_a_closed_ring_is_one_polygon_and_a_table_survives_its_url():
    ring = {"name": "Ring", "kind": "rough", "polygon": [[2, 2], [3, 2], [3, "1/3"], [2, 2]]}
    situation = charge(terrain=[ring], models=[base(-3, 0.1, "O’Brien & co")]).evaluation.situation
    assert decode(encode(situation), BOOK.facts, BOOK.limits) == situation
