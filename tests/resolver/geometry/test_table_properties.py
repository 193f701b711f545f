from random import Random

import pytest

from resolver.figures.table import draw_fan, lay_out
from resolver.values import Status
from resolver.verdicts.abilities import held_abilities
from tests.support.rulebooks import starter, verdict
from tests.support.tables import (
    STEP,
    random_situation,
    sees_by_sampling,
    simulate,
    tone_of,
    transformed,
)

BOOK = starter("warmachine-mk3")


def aimed(situation, direction):
    return verdict(BOOK, **situation | {"table": situation["table"] | {"direction": direction}})


@pytest.mark.parametrize("seed", range(60))
def test_the_closed_forms_agree_with_stepping_along_the_line(seed):
    situation = random_situation(Random(seed))
    found, stepped = verdict(BOOK, **situation), simulate(situation)
    assert found["direction_legal"].value is (stepped is not None)
    if stepped:
        assert found["advanced"].value == pytest.approx(stepped[0], abs=4 * STEP)
        assert (found["charge_succeeds"].value, list(found["free_strikes"].value)) == stepped[1:]


@pytest.mark.parametrize("seed", range(60))
def test_rotating_mirroring_or_shifting_a_table_changes_nothing(seed):
    random = Random(seed)
    situation = random_situation(random)
    del situation["has_los"]
    shift = random.uniform(-900, 900), random.uniform(-900, 900)
    moved = transformed(situation, random.uniform(0, 360), seed % 2, shift)
    before, after = verdict(BOOK, **situation), verdict(BOOK, **moved)
    for name in BOOK.public_findings:
        wanted = (
            pytest.approx(before[name].value, abs=1e-7)
            if name == "advanced"
            else before[name].value
        )
        assert (name, after[name].status, after[name].value) == (name, before[name].status, wanted)


@pytest.mark.parametrize("turn", range(0, 360, 7))
def test_exactly_three_inches_is_exactly_three_at_any_angle(turn):
    table = {
        "charger": {"x": 0, "y": 0, "base_mm": 30},
        "direction": 0,
        "models": [],
        "terrain": [],
    }
    table["target"] = {"x": 3 + 40 / 25.4, "y": 0, "base_mm": 50}
    situation = transformed({"spd": 6, "melee_range": 1, "table": table}, turn, False, (7.3, -2.1))
    assert verdict(BOOK, **situation)["advanced"].value == 3


@pytest.mark.parametrize("seed", [*range(25), 288])
def test_the_fan_agrees_with_trying_every_half_degree(seed):
    situation = random_situation(Random(1000 + seed), models=7, terrain=4)
    found = verdict(BOOK, **situation)
    fan = draw_fan(BOOK.drawing.fan, found.evaluation)
    for band in fan.bands:
        inside = [band.start + 1e-3, band.end - 1e-3] if band.end - band.start > 2e-3 else []
        for direction in [
            *inside,
            *(n / 2 for n in range(-360, 360) if band.start + 1e-3 < n / 2 < band.end - 1e-3),
        ]:
            tried = aimed(situation, round(direction, 9))
            assert (direction, tone_of(tried)) == (direction, band.shade.tone)
    tones = {band.shade.tone for band in fan.bands}
    assert found["can_succeed"].value is (tones != {"no"})
    assert found["can_get_charge_attack"].value is ("yes" in tones)
    for outside in (fan.bands[0].start - 1e-3, fan.bands[-1].end + 1e-3):
        assert aimed(situation, round(outside, 9))["direction_legal"].value is False
    if fan.better:
        assert fan.better[1].when.run(aimed(situation, fan.better[0]).evaluation) is True


def test_line_of_sight_agrees_with_trying_many_lines():
    outcomes = []
    for seed in range(40):
        situation = random_situation(Random(seed), models=14, terrain=14) | {"abilities": []}
        del situation["has_los"]
        outcomes.append(verdict(BOOK, **situation).measured()["has_los"])
        table = situation["table"]
        assert outcomes[-1] is (sees_by_sampling(table, 12) or sees_by_sampling(table, 40)), seed
    assert 5 < sum(outcomes) < 35


def test_a_lane_laid_out_on_the_table_gives_the_same_verdict():
    not_on_a_lane = {"table", "path", "pushed"}
    lanes = [e for e in BOOK.examples if not e.refused and not e.given.keys() & not_on_a_lane]
    compared = 0
    for example in lanes:
        lane = verdict(BOOK, **example.given)
        # A table asks its own conditions, such as whose the models in the way are.
        if any(ability.has_conditions for ability in held_abilities(lane.evaluation)):
            continue
        # With no known move, a table has no directions to try.
        if lane["movement"].status is Status.NOT_COVERED:
            continue
        if laid_out := lay_out(BOOK.drawing, lane.evaluation):
            table, compared = verdict(BOOK, **laid_out), compared + 1
            for name in ("may_charge", "advanced", "charge_succeeds", "assault_shot", "hit_chance"):
                if lane[name].status is Status.DECIDED:
                    assert table[name].value == lane[name].value, (example.name, name)
    assert compared > 80
