"""The types of the rule language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from resolver.errors import quoted, suggestion


class ExpressionError(Exception):
    pass


class Kind(Enum):
    YES_NO = "yes or no"
    NUMBER = "a number"
    TEXT = "a name or a choice"
    LIST = "a list"
    RECORD = "a record"
    DICE = "a roll of dice"


class PieceShape(Enum):
    """What a record is on the table."""

    BASE = "base"
    POLYGON = "polygon"
    EITHER = "piece"


class Unit(Enum):
    """Decides how a number is shown, and nothing else."""

    NONE = "number"
    INCHES = "distance"
    CHANCE = "chance"


@dataclass(frozen=True)
class Type:
    """`choices` maps names to labels, and is None for free text. `item` is None for any list."""

    kind: Kind
    unit: Unit = Unit.NONE
    choices: Mapping[str, str] | None = None
    literal: bool = False
    item: "Type | None" = None
    fields: Mapping[str, "Type"] = field(default_factory=dict)
    keyed: bool = False
    shape: PieceShape | None = None

    def __str__(self) -> str:
        if self.shape:
            return f"a {self.shape.value}"
        return f"a list (each {self.item})" if self.item else self.kind.value


YES_NO = Type(Kind.YES_NO)
NUMBER = Type(Kind.NUMBER)
DISTANCE = Type(Kind.NUMBER, Unit.INCHES)
CHANCE = Type(Kind.NUMBER, Unit.CHANCE)
TEXT = Type(Kind.TEXT)
DICE = Type(Kind.DICE)
ANY_LIST = Type(Kind.LIST)
BASE = Type(Kind.RECORD, shape=PieceShape.BASE)
PIECE = Type(Kind.RECORD, fields={"name": TEXT}, shape=PieceShape.EITHER)


def list_of(item: Type | None) -> Type:
    return Type(Kind.LIST, item=item)


def fits(actual: Type, wanted: Type) -> bool:
    if actual.kind is not wanted.kind:
        return False
    if wanted.shape and (
        actual.shape is None or wanted.shape not in (actual.shape, PieceShape.EITHER)
    ):
        return False
    if wanted.choices is not None:
        return actual.choices is not None and actual.choices.keys() <= wanted.choices.keys()
    if actual.item and wanted.item:
        return fits(actual.item, wanted.item)
    return all(
        name in actual.fields and fits(actual.fields[name], wanted_field)
        for name, wanted_field in wanted.fields.items()
    )


def require(actual: Type, wanted: Type, source: str) -> None:
    if fits(actual, wanted):
        return
    if actual.kind is wanted.kind is Kind.TEXT:
        _require_choices(actual, wanted)
        raise ExpressionError(f"{quoted(source)} is free text, where a choice is needed.")
    raise ExpressionError(f"{quoted(source)} is {actual}, where {wanted} is needed.")


def require_comparable(left: Type, right: Type) -> None:
    """Refuses a comparison that could never hold, such as one with a misspelt choice."""
    if left.kind is not right.kind or left.kind is Kind.DICE:
        raise ExpressionError(f"This compares {left} with {right}.")
    if left.item and right.item:
        require_comparable(left.item, right.item)
    elif left.literal != right.literal:
        _require_choices(*((left, right) if left.literal else (right, left)))
    elif left.choices and right.choices and not left.choices.keys() & right.choices.keys():
        raise ExpressionError("This compares two things that have no choice in common.")


def _require_choices(actual: Type, wanted: Type) -> None:
    for name in actual.choices or ():
        if wanted.choices is not None and name not in wanted.choices:
            hint = suggestion(name, wanted.choices) or f" They are: {', '.join(wanted.choices)}."
            raise ExpressionError(f"{quoted(name)} is not one of the choices.{hint}")


def common_unit(types: Sequence[Type]) -> Unit:
    return next((each.unit for each in types if each.unit is not Unit.NONE), Unit.NONE)


def common(types: Sequence[Type]) -> Type:
    """The one type that covers every branch of a conditional, or every item of a list."""
    first = types[0]
    if all(each.shape for each in types):
        return _common_piece(types)
    for other in types:
        if other.kind is not first.kind or other.fields.keys() != first.fields.keys():
            raise ExpressionError(f"This mixes {first} with {other}.")
    if first.kind is Kind.RECORD:
        fields = {name: common([each.fields[name] for each in types]) for name in first.fields}
        return Type(Kind.RECORD, fields=fields, keyed=all(each.keyed for each in types))
    if first.kind is Kind.LIST:
        items = [each.item for each in types if each.item]
        return list_of(common(items) if items else None)
    if first.kind is not Kind.TEXT:
        return replace(first, unit=common_unit(types))
    if any(each.choices is None for each in types):
        return TEXT
    labelled_last = sorted(types, key=lambda each: not each.literal)
    choices = {n: label for each in labelled_last for n, label in (each.choices or {}).items()}
    return Type(Kind.TEXT, choices=choices, literal=all(each.literal for each in types))


def _common_piece(types: Sequence[Type]) -> Type:
    """Pieces of any kind may share a list. It keeps the fields that they all have."""
    first = types[0]
    fields = {n: t for n, t in first.fields.items() if all(o.fields.get(n) == t for o in types)}
    shape = first.shape if all(each.shape is first.shape for each in types) else PieceShape.EITHER
    return Type(Kind.RECORD, fields=fields, shape=shape)
