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
        ('n > 3"', "inch mark"),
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
