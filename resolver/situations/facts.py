"""Facts, which are a rulebook's typed inputs, and the dotted paths that name their fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from resolver.abilities import Role
from resolver.expressions import types
from resolver.expressions.compiler import Expression
from resolver.expressions.types import PieceShape, Type, TypeKind
from resolver.situations.phrases import FactPhrase
from resolver.values import Number, Value


class FactType(StrEnum):
    """The kinds of input, as a rulebook spells them."""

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


NUMERIC_TYPES = {FactType.DISTANCE, FactType.WHOLE, FactType.NUMBER, FactType.ROLL, FactType.ANGLE}
WHOLE_NUMBERS = {FactType.WHOLE, FactType.ROLL}
RECORD_TYPES = {FactType.RECORD, FactType.TABLE}


@dataclass(frozen=True)
class PieceDeclaration:
    """How a record, or each row of a list, stands on the table.

    `look` names the style that it is drawn in, or the field that holds that name. A `marker` only
    marks a spot, and may overlap a base.
    """

    shape: PieceShape
    look: str
    optional: bool = False
    marker: bool = False


@dataclass(frozen=True)
class Measure:
    """How a fact is measured from the table, in place of being typed.

    With no `value`, the fact has no meaning on a table. With `may_overrule`, a typed value wins.
    """

    value: Expression | None
    only_if: Expression | None = None
    may_overrule: bool = False


@dataclass(frozen=True, eq=False)
class Fact:
    """One input, or one field of a record.

    `item` is what a list's rows are called, and `of` is the list whose keys a name refers to.
    `less` and `more` are the words for a nearest change in each direction. Nothing is assumed
    once the situation has any of the facts in `ask_once_given`.

    An angle that is left out is assumed to point `towards` a base. It points from the base that
    `of` names, or else from the record that it belongs to.
    """

    name: str
    type: FactType
    label: str
    help: str = ""
    group: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    # For a choice: rows of cells to tap. A cell that is not one of the choices is a caption.
    picture: tuple[tuple[str, ...], ...] = ()
    # For a set of abilities: whose they are, and each one's id by the `name_key` of any spelling.
    abilities_of: Role | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)
    # For a record with a great many fields, of which a situation gives a few.
    is_sparse: bool = False
    minimum: Number | None = None
    maximum: Number | None = None
    fields: Mapping[str, "Fact"] = field(default_factory=dict)
    key: str | None = None
    item: str = ""
    of: str | None = None
    assume: Value = None
    assume_from: Expression | None = None
    assume_label: str = ""
    # As a player would type it: what is filled in when the charger is picked by name.
    assume_if_named: str = ""
    ask_once_given: tuple[str, ...] = ()
    dice: Expression | None = None
    aliases: tuple[str, ...] = ()
    # For reading a typed situation: "charger", "target", "either", or blank to go by the label.
    whose: str = ""
    said: tuple[FactPhrase, ...] = ()
    less: str = ""
    more: str = ""
    towards: str | None = None
    reserved: tuple[str, ...] = ()
    placing: PieceDeclaration | None = None
    measure: Measure | None = None

    @property
    def has_assumption(self) -> bool:
        return self.assume is not None or self.assume_from is not None

    def allows(self, number: Number) -> bool:
        """Whether a number is within the fact's bounds."""
        is_too_low = self.minimum is not None and number < self.minimum
        is_too_high = self.maximum is not None and number > self.maximum
        return not (is_too_low or is_too_high)

    @property
    def expressions(self) -> list[Expression]:
        """The expressions that assume, roll or measure the fact."""
        expressions = [self.assume_from, self.dice]
        if self.measure:
            expressions += [self.measure.value, self.measure.only_if]
        return [expression for expression in expressions if expression]

    @property
    def value_type(self) -> Type:
        """The type that the fact has in the rule language."""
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
                return Type(TypeKind.TEXT, choices=self.choices)
            case FactType.SET:
                return types.list_of(Type(TypeKind.TEXT, choices=self.choices))
            case FactType.TEXT | FactType.NAME:
                return types.TEXT
            case FactType.NAMES:
                return types.list_of(types.TEXT)
            case FactType.RECORD | FactType.TABLE:
                return self._record_type()
            case FactType.LIST:
                return types.list_of(self._record_type())

    def _record_type(self) -> Type:
        field_types = {name: fact.value_type for name, fact in self.fields.items()}
        shape = self.placing.shape if self.placing else None
        return Type(TypeKind.RECORD, fields=field_types, keyed=self.key is not None, shape=shape)


def fact_at(facts: Mapping[str, Fact], path: str) -> Fact:
    """Returns the fact or field that a path such as `moves.1.agility_passed` names."""
    name, *inner_path = path.split(".")
    fact = facts[name]
    for part in inner_path:
        if not part.isdigit():
            fact = fact.fields[part]
    return fact


def label_at(facts: Mapping[str, Fact], path: str) -> str:
    """Puts a path into words, counting rows from 1 as players do."""
    parent_path, _, last_part = path.rpartition(".")
    fact = fact_at(facts, path)
    if last_part.isdigit():
        return f"{fact.item} {int(last_part) + 1}"
    if not parent_path:
        return fact.label
    parent = fact_at(facts, parent_path)
    if parent.type is FactType.TABLE or parent.is_sparse:
        return fact.label
    return f"{fact.label} ({label_at(facts, parent_path)})"


def fact_paths(facts: Mapping[str, Fact]) -> set[str]:
    """Returns the path of every fact and field, such as `moves.terrain`, under every alias too."""
    paths = set()
    for fact in facts.values():
        field_paths = fact_paths(fact.fields)
        for name in (fact.name, *fact.aliases):
            paths.add(name)
            paths.update(f"{name}.{field_path}" for field_path in field_paths)
    return paths
