from fractions import Fraction
from itertools import product

import pytest

from resolver.errors import RulebookError
from resolver.limits import OutOfStepsError
from resolver.values import Status
from tests.support.rulebooks import rule, small, verdict

FACTS = {
    "mood": {"type": "choice", "choices": ["calm", "angry"]},
    "roll": {"type": "roll", "dice": "dice(2, 6)", "min": 2, "max": 12},
    "rows": {
        "type": "list",
        "key": "name",
        "fields": {
            "name": {"type": "text", "label": "Name"},
            "ok": {"type": "yes_no", "label": "OK"},
        },
    },
}


def worked_out(expression, kind="number", **given):
    book = small(rule("only", expression), result={"type": kind}, facts=FACTS)
    return verdict(book, **given)["result"]


def rows(*oks):
    return [{"name": f"R{index}", "ok": ok} for index, ok in enumerate(oks)]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1 / 3 * 3", 1),
        ("max(1, 5, 2) - min([4, 3])", 2),
        ("diagonal(7.2, 9.6)", 12),
        ("ceil(diagonal(12, 0.00001))", 13),
        ("ceil(diagonal(5, 3))", 6),
        ("ceil(8.1) + floor(-0.5) + abs(-2)", 10),
        ("mean(dice(3, 6))", Fraction(21, 2)),
        ("mean(dice(30, 6))", 105),
        ("at_least(highest(2, 6), 5)", Fraction(20, 36)),
        ("chance(roll + 1 >= 8, roll)", Fraction(21, 36)),
        ("count(linked('a', [['a', 'b'], ['c', 'd'], ['b', 'e']]))", 3),
    ],
)
def test_numbers_and_chances_are_exact(expression, value):
    assert worked_out(expression).value == value


def test_dice_agree_with_counting_every_roll():
    rolls = [max(0, a + b + c - 9) for a, b, c in product(range(1, 7), repeat=3)]
    assert worked_out("mean(max(0, dice(3, 6) - 9))").value == Fraction(sum(rolls), len(rolls))


def test_a_loop_asks_only_for_what_could_matter():
    assert worked_out("any(r.ok for r in rows)", "yes_no", rows=rows(None, True)).value is True
    assert worked_out("all(r.ok for r in rows)", "yes_no", rows=rows(True, None)).needs == (
        "rows.1.ok",
    )
    assert worked_out("run_at_end(r.ok for r in rows)", rows=rows(None, False, True)).value == 1


@pytest.mark.parametrize(
    ("expression", "reason"),
    [("1 / n", "divides by zero"), ("mean(dice(31, 6))", "1 to 30 dice"), ("[1][3]", "entry")],
)
def test_a_sum_with_no_answer_is_not_covered(expression, reason):
    found = worked_out(expression, n=0)
    assert found.status is Status.NOT_COVERED
    assert reason in found.because


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("n = 1", "“==”"),
        ("a && b", "“and”"),
        ("a # note", "comment"),
        ("mod == 'calm'", "Did you mean “mood”?"),
        ("mood == 'clam'", "Did you mean “calm”?"),
        ("mood == calm", "in quotes"),
        ("n", "where yes or no is needed"),
        ("a < 2", "Only numbers have an order"),
        ("n.__class__ == 1", "no field"),
        ("__import__('os')", "no function"),
        ("2 ** 99999 > n", "not part of the rule language"),
        ("(lambda: a)()", "not part of the rule language"),
        ("n > 1e999999999", "at most 1,000,000"),
        ("not " * 40 + "a", "nest at most"),
        ("chance(chance(a, roll) > 0, roll) > 0", "inside another"),
    ],
)
def test_a_bad_expression_is_refused_with_advice(expression, advice):
    with pytest.raises(RulebookError) as refusal:
        worked_out(expression, "yes_no")
    assert advice in str(refusal.value)
    assert refusal.value.problems[0].path == ("rules", 0, "then")


def test_curly_quotes_and_line_breaks_are_forgiven():
    assert worked_out("mood ==\n ‘calm’", "yes_no", mood="calm").value is True


def test_nested_loops_run_out_of_steps():
    nested = "count([1 for w in rows for x in rows for y in rows for z in rows])"
    with pytest.raises(OutOfStepsError, match="2,000,000 steps"):
        worked_out(nested, rows=rows(*[True] * 200))


@pytest.mark.parametrize(
    ("as_players_write", "value"),
    [
        ('n > 3" AND n < 5"', True),
        ("n > 3.5″ and Not No", True),
        ("n >= 4.5” or mood == ‘calm’", False),
        ("mean(2D6) == 7 and mean(2d6 + D3) == 9", True),
        ("count(distinct(['2D6', 'dice(2, 6)', 'No', 'no'])) == 4", True),
    ],
)
def test_dice_inches_and_capitals_are_read_as_players_write_them(as_players_write, value):
    assert worked_out(as_players_write, "yes_no", n=4, mood="angry").value is value


def test_a_fact_called_d6_is_no_die():
    book = small(rule("only", "d6 > 3"), facts={"d6": {"type": "whole"}})
    assert verdict(book, d6=4)["result"].value is True


POOLS = [
    ("2D6", 2, sum),
    ("1 + 3D6 - 3", 3, lambda faces: sum(faces) - 2),
    ("highest(3, 6, 2)", 3, lambda faces: sum(sorted(faces)[1:])),
    ("lowest(3, 6, 2) + 1", 3, lambda faces: sum(sorted(faces)[:2]) + 1),
    ("lowest(2, 6)", 2, min),
]


@pytest.mark.parametrize(("dice", "count", "total"), POOLS)
@pytest.mark.parametrize("needed", [1, 5, 9, 12, 19])
def test_re_rolls_agree_with_counting_every_roll_and_every_choice(dice, count, total, needed):
    rolls = list(product(range(1, 7), repeat=count))
    once = Fraction(sum(total(faces) >= needed for faces in rolls), len(rolls))

    def after_the_best_re_roll(faces):
        if total(faces) >= needed:
            return 1
        return max(
            Fraction(
                sum(total((*faces[:i], new, *faces[i + 1 :])) >= needed for new in range(1, 7)), 6
            )
            for i in range(count)
        )

    def chance(rolled):
        return worked_out(f"at_least({rolled}, n)", n=needed).value

    assert chance(dice) == once
    assert chance(f"reroll_all({dice}, n)") == 1 - (1 - once) ** 2
    assert chance(f"reroll_one({dice}, n)") * len(rolls) == sum(map(after_the_best_re_roll, rolls))


@pytest.mark.parametrize(
    ("dice", "reason"),
    [("reroll_one(D6 + D3, 5)", "all alike"), ("highest(2, 6, 3)", "no more than it rolls")],
)
def test_dice_that_make_no_sense_are_not_covered(dice, reason):
    assert reason in worked_out(f"mean({dice})").because


def test_re_rolling_one_of_a_great_many_dice_runs_out_of_steps():
    with pytest.raises(OutOfStepsError):
        worked_out("mean(reroll_one(20D20, 200))")
