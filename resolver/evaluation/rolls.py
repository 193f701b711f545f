"""Checks each entered roll against its dice, which may depend on other facts."""

from resolver.errors import Problem, SituationError
from resolver.evaluation.engine import Evaluation
from resolver.expressions.types import DICE
from resolver.expressions.wording import value_text
from resolver.values import Undecided


def find_impossible_rolls(evaluation: Evaluation) -> list[Problem]:
    """A problem for each roll that its dice cannot make. Dice that are undecided refuse none."""
    problems = []
    for name, roll in evaluation.situation.items():
        dice_expression = evaluation.rulebook.facts[name].dice
        if dice_expression is None or roll is None:
            continue
        dice, _ = evaluation.trace(dice_expression)
        if not isinstance(dice, Undecided) and roll not in dice.ways:
            message = f"The dice cannot make {roll} here: they give {value_text(dice, DICE)}."
            problems.append(Problem((name,), message))
    return problems


def check_rolls(evaluation: Evaluation) -> None:
    """Raises `SituationError` if a roll was entered that its dice cannot make."""
    if problems := find_impossible_rolls(evaluation):
        raise SituationError(problems)
