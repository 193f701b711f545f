"""A fact that a player gives is either used or reported as unused."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.abilities import AbilityStatus
from resolver.situations.facts import FactType
from resolver.values import Status
from resolver.verdicts.answer import answer_question
from resolver.verdicts.usage import Unused, find_usage
from tests.support.rulebooks import GAMES, starter, verdict
from tests.support.strategies import records

QUESTIONS = [(game, question) for game in GAMES for question in starter(game).questions]
MK3 = starter("warmachine-mk3")
LANE = {"spd": 6, "melee_range": 1, "gap": 8}


def outcome(found, question):
    """All that the question tells a player, apart from its wording."""
    names = (*question.findings, *question.odds)
    consequences = [found.evaluation.trace(each.when)[0] is True for each in question.consequences]
    return [(found[name].status, found[name].value) for name in names], consequences


def names_looked_up(book, situation, question):
    """The facts that working out the question takes from the situation, seen from outside."""
    looked_up = set()

    class Watched(dict):
        def get(self, name, default=None):
            looked_up.add(name)
            return super().get(name, default)

    found = verdict(book, **situation)
    found.evaluation.situation = Watched(found.evaluation.situation)
    found.evaluation.readings.clear()
    outcome(found, question)
    return looked_up


@pytest.mark.parametrize(("game", "question_id"), QUESTIONS)
@settings(max_examples=25)
@given(data=st.data(), random=st.integers(0, 10**6).map(Random))
def test_every_given_fact_is_used_or_reported_as_unused(game, question_id, data, random):
    book = starter(game)
    question = replace(book.questions[question_id], premise={})
    full = data.draw(records(book.facts))
    situation = {name: value for name, value in full.items() if random.random() < 0.85}
    if book.table in question.opens_with:
        situation[book.table] = question.opens_with[book.table]
    found = verdict(book, **situation)
    unused = find_usage(found, question).unused
    unused_facts = {each.path for each in unused if not each.choice} & set(situation)

    # What is not reported was really read,
    looked_up = names_looked_up(book, situation, question)
    for name in set(situation) - unused_facts - looked_up:
        assert book.facts[name].abilities_of, name
        for id in situation[name]:
            ability = book.abilities[id]
            is_shown = ability.note or ability.status is AbilityStatus.NOT_COUNTED
            assert is_shown or Unused(name, id) in unused
    # and what is reported makes no difference: nothing that was settled hangs on it.
    other = data.draw(records(book.facts))
    changed = dict(situation)
    for name in unused_facts & set(other):
        if book.facts[name].type not in (FactType.LIST, FactType.NAME, FactType.NAMES):
            changed[name] = other[name]
    for each in unused:
        if each.choice:
            changed[each.path] = [choice for choice in changed[each.path] if choice != each.choice]
    again = verdict(book, **changed)
    for name in (*question.findings, *question.odds):
        if found[name].status is Status.DECIDED:
            assert (name, again[name].value) == (name, found[name].value)
    for consequence in question.consequences:
        holds = consequence.when.run(found.evaluation)
        if isinstance(holds, bool):
            assert consequence.when.run(again.evaluation) is holds, consequence.finding


@pytest.mark.parametrize(
    ("more", "unused"),
    [
        ({"rough_at": 2, "rough_length": 2}, []),
        ({"mat": 7}, [Unused("mat")]),
        ({"has_order": "yes"}, [Unused("has_order")]),
        ({"blocker": "none", "blocker_at": 4}, [Unused("blocker_at")]),
        ({"abilities": ["pathfinder"]}, [Unused("abilities", "pathfinder")]),
        (
            {"abilities": ["flight", "pathfinder"], "rough_at": 2, "rough_length": 2},
            [Unused("rough_at"), Unused("rough_length")],
        ),
    ],
)
def test_what_a_charge_does_not_use(more, unused):
    found = verdict(MK3, **LANE, **more)
    assert sorted(find_usage(found, MK3.questions["charge"]).unused) == unused


def test_a_fact_is_used_if_it_is_why_an_open_rule_would_agree():
    given = {"spd": 6, "melee_range": 1, "gap": 0, "pushed_after": 0, "gap_after_push": 0}
    found = verdict(MK3, **given)
    assert found["charge_succeeds"].value is True
    assert Unused("gap_after_push") not in find_usage(found, MK3.questions["charge"]).unused


def test_a_field_of_a_row_is_reported():
    book = starter("punkapocalyptic")
    found = verdict(book, moves=[{"terrain": "clear", "agility_passed": "yes"}])
    assert find_usage(found, book.questions["assault"]).unused == (
        Unused("moves.0.agility_passed"),
    )


def test_a_typed_fact_that_the_table_replaces_is_reported():
    question = MK3.questions["table"]
    found = verdict(MK3, **question.opens_with, gap=3)
    assert answer_question(found, question).settled
    assert find_usage(found, question).unused == (Unused("gap"),)
