from fractions import Fraction
from random import Random

import pytest

from resolver.authoring.examples import example_verdict
from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import chance_text, number_text
from resolver.figures.chart import plot
from resolver.situations.facts import NUMERIC_TYPES
from resolver.verdicts.answer import answer_question
from resolver.verdicts.nearest_change import find_nearest_change
from tests.support.rulebooks import GAMES, TODAY, rule, small, starter, verdict


@pytest.mark.parametrize(
    ("gap", "change", "then"),
    [
        ("10.3", "0.3″ closer", "The charge succeeds, with a charge attack."),
        ("10", "a hair further away", "The charge fails."),
        ("9.25", "more than 0.75″ further away", "The charge fails."),
        ("2.6", "0.4″ further away", "The charge succeeds, with a charge attack."),
    ],
)
def test_the_nearest_flip_finds_the_boundary_exactly(gap, change, then):
    book = starter("warmachine-mk3")
    question = book.questions["charge"]
    flip = find_nearest_change(verdict(book, spd=6, melee_range=1, gap=gap), question)
    assert (flip.change, flip.answer.text) == (change, then)
    assert (
        answer_question(verdict(book, spd=6, melee_range=1, gap=flip.value), question).text == then
    )


def test_a_flip_inside_a_list_names_its_row():
    book = starter("wh40k-3e")
    found = verdict(book, enemies=[{"name": "Boyz", "distance": "2.25"}])
    assert find_nearest_change(found, book.questions["targets"]).change == "with Boyz 0.25″ closer"


def test_a_chart_of_a_roll_adds_up_to_the_chance():
    book = starter("wh40k-11e")
    found = verdict(book, gap=7, charge_roll=4)
    bars = plot(book.questions["charge"].charts[0], found.evaluation).bars
    assert sum(bar.chance for bar in bars if bar.wins) == found["charge_chance"].value
    assert [bar.at for bar in bars if bar.current] == [4]


def test_rounding_never_poses_as_a_boundary_or_a_certainty():
    assert number_text(Fraction("2.999999")) == "just under 3"
    assert chance_text(Fraction(99999, 100000)) == "over 99.9%"


def public_values(evaluation):
    return [evaluation.read(name).value for name in evaluation.rulebook.public_findings]


@pytest.mark.parametrize("game", GAMES)
def test_a_what_if_gives_every_finding_the_value_that_a_fresh_evaluation_does(game):
    book = starter(game)
    random = Random(8)
    examples = [each for each in book.examples if not each.refused and "table" not in each.given]
    changes = 0
    for example in random.sample(examples, min(len(examples), 12)):
        first = example_verdict(book, example, TODAY).evaluation
        first.read(random.choice(book.public_findings))
        numeric_names = [name for name in first.situation if book.facts[name].type in NUMERIC_TYPES]
        for name in numeric_names:
            previous = None
            for value in random.choices([1, 2, 3, 5, 8, 12, 19], k=5):
                fresh = Evaluation(book, {**first.situation, name: value}, first.as_of)
                expected = public_values(fresh)
                assert public_values(first.what_if(name, value)) == expected
                if previous not in (None, expected):
                    changes += 1
                previous = expected
    assert changes


def test_a_roll_with_no_bounds_is_searched_as_far_as_its_dice_go():
    roll = {"type": "roll", "dice": "2D6", "more": "rolling {by} more"}
    questions = {"charge": {"title": "Charge", "answer": "result"}}
    book = small(rule("only", "roll >= 12"), facts={"roll": roll}, questions=questions)
    nearest = find_nearest_change(verdict(book, roll=7), book.questions["charge"])
    assert nearest.change == "rolling 5 more"
