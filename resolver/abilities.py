"""Abilities, and the kinds of effect that they are made of.

A rulebook's rules read kinds of effect, such as "adds to the charge move". An ability only says
which effects it has, so adding one changes no rule.
"""

from dataclasses import dataclass
from enum import StrEnum

from resolver.values import Number

# The fact that holds a player's answers to abilities' conditions. The loader declares it.
CONDITIONS = "conditions"


class Role(StrEnum):
    """Which side of a charge a model is on."""

    CHARGER = "charger"
    TARGET = "target"


class Affects(StrEnum):
    """Whether an ability works on the model that has it, or is put on others, as a spell is."""

    HOLDER = "holder"
    OTHERS = "others"


class AbilityStatus(StrEnum):
    COUNTED = "counted"
    IRRELEVANT = "irrelevant"
    NOT_COUNTED = "not_counted"


class Combining(StrEnum):
    """How several amounts of one kind make one value."""

    SUM = "sum"
    GREATEST = "greatest"
    LEAST = "least"


@dataclass(frozen=True)
class Effect:
    """One thing that an ability does: an effect of some `kind`, or else it `grants` an ability.

    `condition` is in words, and blank if the effect always holds.
    """

    kind: str
    amount: Number | None
    grants: str
    condition: str


@dataclass(frozen=True, eq=False)
class Ability:
    """Anything named that is on a model. `condition` is in words, and applies to every effect.

    `note` is a reminder of what it does that no rule works out. `cites` has the ids of rulings.
    `not_counted_on` has the sides on which it does more to a charge than its effects say.
    """

    id: str
    name: str
    spellings: tuple[str, ...]
    affects: Affects
    condition: str
    effects: tuple[Effect, ...]
    note: str
    is_irrelevant: bool
    cites: tuple[str, ...]
    not_counted_on: tuple[Role, ...] = ()

    @property
    def status(self) -> AbilityStatus:
        if self.not_counted_on and not self.effects:
            return AbilityStatus.NOT_COUNTED
        if self.effects or self.note:
            return AbilityStatus.COUNTED
        return AbilityStatus.IRRELEVANT if self.is_irrelevant else AbilityStatus.NOT_COUNTED

    @property
    def has_conditions(self) -> bool:
        return bool(self.condition) or any(effect.condition for effect in self.effects)

    def is_left_out_on(self, role: Role) -> bool:
        """Whether a verdict must name it as not counted when it is on that side."""
        if self.not_counted_on:
            return role in self.not_counted_on
        return self.status is AbilityStatus.NOT_COUNTED
