from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.situations.url import decode, encode
from resolver.values import Status
from tests.support.rulebooks import GAMES, document, otherwise, rule, small, starter, verdict
from tests.support.strategies import records, with_unknowns

SETTLED = (Status.DECIDED, Status.NOT_APPLICABLE)
SEEDS = st.integers(0, 10**6).map(Random)


def assert_refines(partial, full, names):
    """A finding that is settled while some facts are unknown is the same once they are known."""
    for name in names:
        if partial[name].status in SETTLED:
            before, after = partial[name], full[name]
            assert (name, after.status, after.value) == (name, before.status, before.value)


def told(conclusion):
    """Returns all that a player is told about a finding."""
    cited = [ruling.id for ruling in conclusion.rulings]
    return conclusion.status, conclusion.value, conclusion.because, conclusion.needs, cited


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), random=SEEDS)
def test_filling_in_an_unknown_never_changes_a_settled_finding(game, data, random):
    book = starter(game)
    full = data.draw(records(book.facts))
    partial = with_unknowns(full, book.facts, random)
    assert_refines(verdict(book, **partial), verdict(book, **full), book.public_findings)


@pytest.mark.parametrize("game", GAMES)
def test_shuffling_the_rules_changes_nothing(game):
    book, written = starter(game), document(game)
    rules = Random(7).sample(written["rules"], len(written["rules"]))
    shuffled = load_rulebook({**written, "rules": rules}, Limits())
    assert rules != written["rules"]

    @settings(max_examples=30)
    @given(records(book.facts), SEEDS)
    def check(full, random):
        situation = with_unknowns(full, book.facts, random)
        one, other = verdict(book, **situation), verdict(shuffled, **situation)
        for name in book.public_findings:
            assert told(one[name]) == told(other[name])

    check()


@pytest.mark.parametrize("game", GAMES)
@given(data=st.data(), random=SEEDS)
def test_starter_rules_never_disagree_and_always_explain_themselves(game, data, random):
    book = starter(game)
    full = data.draw(records(book.facts))
    for situation in (full, with_unknowns(full, book.facts, random)):
        found = verdict(book, **situation)
        for name in book.public_findings:
            conclusion = found[name]
            assert conclusion.status is not Status.DISPUTED, conclusion.finding.name
            assert "(not known)" not in conclusion.because, conclusion.finding.name
            assert "No rule in force" not in conclusion.because, conclusion.finding.name
            assert conclusion.rulings or conclusion.status is not Status.DECIDED
            assert conclusion.needs or conclusion.status is not Status.NEEDS_FACTS


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=25)
@given(data=st.data(), random=SEEDS)
def test_a_situation_survives_its_url(game, data, random):
    book = starter(game)
    given_facts = with_unknowns(data.draw(records(book.facts)), book.facts, random)
    situation = verdict(book, **given_facts).evaluation.situation
    assert decode(encode(situation), book.facts, book.limits) == situation


CONDITIONS = st.recursive(
    st.sampled_from(["a", "b", "c", "n > 1", "true"]),
    lambda inner: (
        inner.map("not ({})".format)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner)
        | st.builds("({}) if ({}) else ({})".format, inner, inner, inner)
    ),
    max_leaves=4,
)


@st.composite
def tangles(draw):
    """Rules of every kind for one finding, each overriding some of those before it."""
    rules = []
    for index in range(draw(st.integers(1, 5))):
        effect = draw(
            st.sampled_from([{"then": "1"}, {"then": "n"}, {"add": "2"}, {"not_covered": True}])
        )
        # A modifier may override only other modifiers.
        below = [each["id"] for each in rules if "add" in each or "add" not in effect]
        beats = [id for id in below if draw(st.booleans())]
        rules.append(rule(f"r{index}", when=draw(CONDITIONS), overrides=beats, **effect))
    return rules, {"type": "number", "only_if": draw(CONDITIONS), "otherwise": otherwise("0")}


@settings(max_examples=250)
@given(tangles(), st.tuples(*[st.booleans()] * 3, st.integers(0, 2)), SEEDS)
def test_both_properties_hold_for_any_tangle_of_rules(tangle, values, random):
    rules, result = tangle
    book = small(*rules, result=result)
    shuffled = small(*random.sample(rules, len(rules)), result=result)
    full = dict(zip("abcn", values, strict=True))
    known_or_unknown = [(value, None) for value in values]
    for partial_values in product(*known_or_unknown):
        partial = dict(zip("abcn", partial_values, strict=True))
        found = verdict(book, **partial)
        assert_refines(found, verdict(book, **full), ["result"])
        assert told(found["result"]) == told(verdict(shuffled, **partial)["result"])
