"""What a moderator has said about a game's charge, and the same in words."""

from dataclasses import dataclass
from enum import StrEnum

from resolver.expressions.wording import number_text
from resolver.values import Number


class Keeping(StrEnum):
    ALL = "all"
    HIGHEST = "highest"
    LOWEST = "lowest"


class Reroll(StrEnum):
    ALL = "all"
    ONE = "one"


class Failure(StrEnum):
    """What a charger does when it falls short."""

    UNSAID = ""
    STAYS = "stays"
    FULL_MOVE = "full_move"
    HALF_MOVE = "half_move"
    ONLY_THE_ROLL = "only_the_roll"
    ONLY_ITS_MOVE = "only_its_move"


@dataclass(frozen=True)
class ChargeDice:
    count: int
    sides: int
    keeping: Keeping
    kept: int

    @property
    def words(self) -> str:
        dice = f"{self.count}D{self.sides}"
        if self.keeping is Keeping.ALL:
            return dice
        if self.kept == 1:
            return f"the {self.keeping} die of {dice}"
        return f"the {self.keeping} {self.kept} dice of {dice}"


@dataclass(frozen=True)
class ChargeAnswers:
    """Distances are in inches. The texts have no curly brackets, so a sentence can quote them.

    `move_label` is blank if the model's move plays no part, and `reach` is None if each model has
    its own. `forbidden` has what stops a charge, as labels such as "Ran this turn".
    """

    move_label: str
    move_times: Number
    bonus: Number
    dice: ChargeDice | None
    reach: Number | None
    furthest: Number | None
    forbidden: tuple[str, ...]
    rerolls: tuple[Reroll, ...]
    always_rerolls: bool
    failure: Failure

    @property
    def fixed_words(self) -> str:
        """The distance that is not rolled, such as "its Move plus 3″". It may be blank."""
        parts = []
        if self.move_label and self.move_times == 1:
            parts.append(f"its {self.move_label}")
        elif self.move_label:
            parts.append(f"{number_text(self.move_times)} times its {self.move_label}")
        if self.bonus:
            parts.append(inches(self.bonus))
        return " plus ".join(parts)

    @property
    def distance_words(self) -> str:
        rolled = f"{self.dice.words} inches" if self.dice else ""
        return " plus ".join(filter(None, [self.fixed_words, rolled]))

    @property
    def reach_words(self) -> str:
        """Where the charger must end."""
        if self.reach is None:
            return "with the target within its reach"
        if self.reach == 0:
            return "touching the target"
        return f"within {inches(self.reach)} of the target"


REROLL_WORDS = {Reroll.ALL: "all the dice", Reroll.ONE: "one die"}
FAILURE_WORDS = {
    Failure.STAYS: "does not move",
    Failure.FULL_MOVE: "moves the whole distance anyway",
    Failure.HALF_MOVE: "moves half the distance",
    Failure.ONLY_THE_ROLL: "moves only what it rolled",
    Failure.ONLY_ITS_MOVE: "makes only its usual move",
}


def inches(distance: Number) -> str:
    return f"{number_text(distance)}″"
