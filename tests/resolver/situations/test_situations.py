from fractions import Fraction
from urllib.parse import parse_qsl

import pytest

from resolver.errors import SituationError
from resolver.situations.read import parse_situation
from resolver.situations.url import decode
from tests.support.rulebooks import starter


def read(game="warmachine-mk3", **raw):
    return parse_situation(raw, starter(game).facts, starter(game).limits)


def decoded(query, game="warmachine-mk3"):
    return decode(
        parse_qsl(query, keep_blank_values=True), starter(game).facts, starter(game).limits
    )


def problems(game="warmachine-mk3", **raw):
    with pytest.raises(SituationError) as refusal:
        read(game, **raw)
    return {each.field: each.message for each in refusal.value.problems}


@pytest.mark.parametrize(
    "typed",
    ["2.5", "2,5", '2.5"', "2.5”", "2.5″", "2.5 in", "2 1/2", "2½", "6.35 cm", "63.5mm", " 2.5\xa0",
     "2-1/2", "5/2", "２．５", 2.5],
)  # fmt: skip
def test_every_spelling_of_a_distance_is_exact(typed):
    assert read(gap=typed) == {"gap": Fraction(5, 2)}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("-1", "cannot be negative"),
        ("NaN", "is not a distance"),
        (float("inf"), "is not a distance"),
        (True, "must be a distance"),
        ("2²", "is not a distance"),
        ("1/0", "divides by zero"),
        ("3 feet", "is not a distance"),
        ("1,000", "could be 1000 or 1.000"),
        ("1e999999999", "at most 1,000,000"),
        ("1" * 31, "at most 30 characters"),
        ([1, 2], "one value"),
    ],
)
def test_a_bad_distance_is_refused_and_never_guessed(typed, message):
    assert message in problems(gap=typed)["gap"]


def test_choices_and_switches_ignore_case_and_spacing():
    found = read(abilities=["Weapon Master", "brutal-charge"], has_los="OFF", frenzy=1)
    assert found == {
        "abilities": ("brutal_charge", "weapon_master"),
        "frenzy": True,
        "has_los": False,
    }


def test_every_error_comes_at_once_with_a_suggestion():
    found = problems(gpa=1, abilities=["asault"], mat="6.5")
    assert "Did you mean “gap”?" in found["gpa"]
    assert "Did you mean “Assault”?" in found["abilities"]
    assert "whole number" in found["mat"]


def test_names_in_a_list_are_unique_and_references_exist():
    models = [{"name": "Ash", "touching": ["Blot"]}, {"name": "Bolt"}, {"name": "Ash"}]
    found = problems("punkapocalyptic", models=models)
    assert "Did you mean “Bolt”?" in found["models.0.touching"]
    assert "Two entries" in found["models.2.name"]


def test_a_list_may_reach_its_limit_but_not_pass_it():
    assert len(read("punkapocalyptic", moves=[{}] * 200)["moves"]) == 200
    assert "at most 200" in problems("punkapocalyptic", moves=[{}] * 201)["moves"]


def test_a_url_tells_blank_from_unknown_from_empty():
    assert decoded("spd=&gap=?&abilities=[]") == {"gap": None, "abilities": ()}


def test_a_url_repeats_a_key_for_a_set_and_numbers_the_rows_of_a_list():
    assert decoded("abilities=drag&abilities=assault") == {"abilities": ("assault", "drag")}
    assert decoded("moves.10.had_los=no&moves.9=[]", "punkapocalyptic") == {
        "moves": ({}, {"had_los": False})
    }


def test_an_oversized_url_is_refused():
    with pytest.raises(SituationError, match="at most 64 KB"):
        decoded("abilities=drag&" * 5000)
