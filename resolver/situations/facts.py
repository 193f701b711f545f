"""A fact: one typed input."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from resolver.expressions import types
from resolver.expressions.compiler import Expression
from resolver.expressions.types import Kind, PieceShape, Type
from resolver.values import Number, Value


class FactType(StrEnum):
    YES_NO = "yes_no"
    DISTANCE = "distance"
    WHOLE = "whole"
    NUMBER = "number"
    ROLL = "roll"
    CHOICE = "choice"
    SET = "set"
    TEXT = "text"
    NAME = "name"
    NAMES = "names"
    RECORD = "record"
    LIST = "list"
    TABLE = "table"
    ANGLE = "angle"
    POINTS = "points"


NUMERIC = {FactType.DISTANCE, FactType.WHOLE, FactType.NUMBER, FactType.ROLL, FactType.ANGLE}
RECORDS = {FactType.RECORD, FactType.TABLE}


@dataclass(frozen=True)
class Placing:
    """How a record, or each row of a list, stands on the table.

    A `marker` only marks a spot, and may overlap. `look` is a look, or a field that holds one.
    """

    shape: PieceShape
    look: str
    optional: bool = False
    marker: bool = False


@dataclass(frozen=True)
class Measure:
    """What a table makes of a fact. With no `value`, the fact has no meaning on a table."""

    value: Expression | None
    only_if: Expression | None = None
    may_overrule: bool = False


@dataclass(frozen=True, eq=False)
class Fact:
    """One input, or one field of a record.

    `item` is what a list's rows are called, and `of` is the list whose keys a name refers to.
    `less` and `more` word a nearest change. An angle that is left out points from the base `of`,
    or else from its own, `towards` another.
    """

    name: str
    type: FactType
    label: str
    help: str = ""
    group: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    minimum: Number | None = None
    maximum: Number | None = None
    fields: Mapping[str, "Fact"] = field(default_factory=dict)
    key: str | None = None
    item: str = ""
    of: str | None = None
    assume: Value = None
    assume_from: Expression | None = None
    assume_label: str = ""
    dice: Expression | None = None
    aliases: tuple[str, ...] = ()
    less: str = ""
    more: str = ""
    towards: str | None = None
    reserved: tuple[str, ...] = ()
    placing: Placing | None = None
    measure: Measure | None = None

    @property
    def has_assumption(self) -> bool:
        return self.assume is not None or self.assume_from is not None

    @property
    def expressions(self) -> list[Expression]:
        measured = (self.measure.value, self.measure.only_if) if self.measure else ()
        return [each for each in (self.assume_from, self.dice, *measured) if each]

    @property
    def value_type(self) -> Type:
        match self.type:
            case FactType.YES_NO:
                return types.YES_NO
            case FactType.DISTANCE:
                return types.DISTANCE
            case FactType.WHOLE | FactType.NUMBER | FactType.ROLL | FactType.ANGLE:
                return types.NUMBER
            case FactType.POINTS:
                return types.list_of(types.list_of(types.NUMBER))
            case FactType.CHOICE:
                return Type(Kind.TEXT, choices=self.choices)
            case FactType.SET:
                return types.list_of(Type(Kind.TEXT, choices=self.choices))
            case FactType.TEXT | FactType.NAME:
                return types.TEXT
            case FactType.NAMES:
                return types.list_of(types.TEXT)
            case FactType.RECORD | FactType.TABLE | FactType.LIST:
                fields = {name: each.value_type for name, each in self.fields.items()}
                shape = self.placing.shape if self.placing else None
                record = Type(Kind.RECORD, fields=fields, keyed=self.key is not None, shape=shape)
                return types.list_of(record) if self.type is FactType.LIST else record


def fact_at(facts: Mapping[str, Fact], path: str) -> Fact:
    """The fact behind a path such as `moves.1.agility_passed`."""
    first, *rest = path.split(".")
    fact = facts[first]
    for part in rest:
        if not part.isdigit():
            fact = fact.fields[part]
    return fact


def label_at(facts: Mapping[str, Fact], path: str) -> str:
    """A path in words, counting from 1 as players do."""
    within, _, last = path.rpartition(".")
    fact = fact_at(facts, path)
    if last.isdigit():
        return f"{fact.item} {int(last) + 1}"
    if not within or fact_at(facts, within).type is FactType.TABLE:
        return fact.label
    return f"{fact.label} ({label_at(facts, within)})"


def fact_paths(facts: Mapping[str, Fact]) -> set[str]:
    """Every fact and field under each of its names, such as `moves.terrain`."""
    return {
        path
        for fact in facts.values()
        for name in (fact.name, *fact.aliases)
        for path in (name, *(f"{name}.{inner}" for inner in fact_paths(fact.fields)))
    }
