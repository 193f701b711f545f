"""The review's search: new rules, facts and choices, first rulebooks, and planted faults."""

from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from benchmarks.faults import KINDS, plant
from benchmarks.review import Result, judge
from resolver.authoring.review import Review
from resolver.authoring.stale_numbers import find_stale_numbers
from resolver.limits import Limits
from resolver.values import Status
from tests.resolver.authoring.test_rule_trials import NO_BY_DEFAULT, warmachine_with_free_spirit
from tests.support.rulebooks import TODAY, document, otherwise, rule, small, starter


def outcomes(differences):
    return [(each.situation, each.changes[0].after.status) for each in differences]


def test_a_warjack_with_a_new_ability_and_no_focus_is_shown_as_disputed():
    review = Review(starter("warmachine-mk3"), warmachine_with_free_spirit(), TODAY)
    no_focus = {"abilities": ("free_spirit",), "model_type": "warjack", "can_pay": False}
    assert (no_focus, Status.DISPUTED) in outcomes(review.troubles)
    assert review.is_complete


def test_a_first_rulebook_is_searched_for_having_run_and_rolled_10():
    facts = {"ran": {"type": "yes_no"}, "roll": {"type": "whole"}}
    rules = rule("ran", "no", when="ran"), rule("far-enough", "yes", when="roll >= 10")
    (trouble,) = Review(None, small(*rules, facts=facts, result=NO_BY_DEFAULT), TODAY).troubles
    assert trouble.situation["ran"] is True
    assert trouble.situation["roll"] >= 10
    assert set(trouble.rules) == {"ran", "far-enough"}


def test_a_new_choice_that_no_rule_covers_is_shown():
    def with_choices(*choices):
        facts = {"kind": {"type": "choice", "choices": {each: each for each in choices}}}
        rules = rule("x", "yes", when="kind == 'foot'"), rule("y", "no", when="kind == 'horse'")
        return small(*rules, facts=facts)

    review = Review(with_choices("foot", "horse"), with_choices("foot", "horse", "wing"), TODAY)
    assert outcomes(review.troubles) == [({"kind": "wing"}, Status.NOT_COVERED)]


def test_a_new_fact_is_tried():
    after = small(
        rule("wet", "yes", when="wet"), facts={"wet": {"type": "yes_no"}}, result=NO_BY_DEFAULT
    )
    (found,) = Review(small(result=NO_BY_DEFAULT), after, TODAY).differences
    assert (found.situation, found.rules) == ({"wet": True}, ("wet",))


def test_a_changed_assumption_and_a_removed_rule_are_shown():
    def assuming(value, *rules):
        return small(*rules, facts={"a": {"type": "yes_no", "assume": value}}, result=NO_BY_DEFAULT)

    when_a = rule("x", "yes", when="a")
    (assumed,) = Review(assuming("no", when_a), assuming("yes", when_a), TODAY).differences
    (removed,) = Review(assuming("no", when_a), assuming("no"), TODAY).differences
    assert (assumed.situation, removed.situation) == ({}, {"a": True})


def test_a_disagreement_that_was_there_before_is_not_blamed_on_the_draft():
    def with_limit(limit):
        return small(rule("x", "yes", when=f"n > {limit}"), rule("y", "no", when="n > 50"))

    assert Review(with_limit(3), with_limit(2), TODAY).troubles == []


def test_a_rule_is_tried_alone_and_with_each_sibling():
    siblings = rule("meets", "no", when="b"), rule("never", "no", when="n < 0")
    added = rule("added", "yes", when="n > 5", overrides=["meets"])
    before = small(*siblings, result=NO_BY_DEFAULT)
    (tried,) = Review(before, small(*siblings, added, result=NO_BY_DEFAULT), TODAY).rules
    assert (tried.rule.id, tried.is_new, tried.fires_alone) == ("added", True, True)
    assert [(each.other.id, each.conclusion.value) for each in tried.meetings] == [("meets", True)]
    assert [other.id for other in tried.never_met] == ["never"]


def test_a_search_that_runs_out_of_steps_says_so():
    review = Review(None, replace(starter("wh40k-10e"), limits=Limits(steps=5_000)), TODAY)
    assert not review.is_complete
    assert not review.rules[-1].is_tried


@pytest.mark.parametrize("kind", KINDS)
def test_planted_faults_that_change_a_verdict_are_shown(kind):
    original = starter("horus-heresy-2e")
    faults = islice(plant(kind, document("horus-heresy-2e"), Random(1)), 4)
    results = [judge(original, fault, Random(1), tries=300) for fault in faults]
    assert Result.SHOWN in results
    assert Result.MISSED not in results


@pytest.mark.parametrize(
    ("id", "when", "because", "stale"),
    [
        ("far", "n > 10", "It must be within 12″.", ["12"]),
        ("copy", "n > 10", "It must be within 12″.", ["12"]),
        ("far", "n > 10", "Twelve inches is the limit.", ["Twelve"]),
        ("far", "n > 10", "It must be within 10″, not 120 or 1.2.", []),
        ("far", "n >= 12", "It must be within 12″.", []),
    ],
)
def test_a_sentence_that_quotes_a_number_which_has_gone_is_flagged(id, when, because, stale):
    result = {"otherwise": otherwise("yes")}
    before = small(
        rule("far", "no", when="n > 12", because="It must be within 12″."), result=result
    )
    after = small(rule(id, "no", when=when, because=because), result=result)
    assert [each.number for each in find_stale_numbers(before, after)] == stale
