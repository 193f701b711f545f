"""The types of the rule language, and the checks that one type may stand for another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from resolver.errors import did_you_mean, quoted


class ExpressionError(Exception):
    """A mistake in an expression, with a message for the moderator who wrote it."""


class TypeKind(Enum):
    """The broad sort of a value. Each member's value is how error messages name it."""

    YES_NO = "yes or no"
    NUMBER = "a number"
    TEXT = "a name or a choice"
    LIST = "a list"
    RECORD = "a record"
    DICE = "a roll of dice"


class PieceShape(Enum):
    """The shape that a record has on the table."""

    BASE = "base"
    POLYGON = "polygon"
    EITHER = "piece"


class Unit(Enum):
    """The unit of a number. It decides how the number is shown, and nothing else."""

    NONE = "number"
    INCHES = "distance"
    CHANCE = "chance"


@dataclass(frozen=True)
class Type:
    """The type of an expression. Which attributes matter depends on the `kind`."""

    kind: TypeKind
    unit: Unit = Unit.NONE
    # Text: the label of each choice, or None for free text.
    choices: Mapping[str, str] | None = None
    # Text: whether it is written out in the expression, and so could be a misspelt choice.
    literal: bool = False
    # A list: the type of its items, or None for any list.
    item: "Type | None" = None
    # A record: its fields, whether a list of them can be indexed by name, and its shape.
    fields: Mapping[str, "Type"] = field(default_factory=dict)
    keyed: bool = False
    shape: PieceShape | None = None

    def __str__(self) -> str:
        if self.shape:
            return f"a {self.shape.value}"
        if self.item:
            return f"a list (each {self.item})"
        return self.kind.value


YES_NO = Type(TypeKind.YES_NO)
NUMBER = Type(TypeKind.NUMBER)
DISTANCE = Type(TypeKind.NUMBER, Unit.INCHES)
CHANCE = Type(TypeKind.NUMBER, Unit.CHANCE)
TEXT = Type(TypeKind.TEXT)
DICE = Type(TypeKind.DICE)
ANY_LIST = Type(TypeKind.LIST)
BASE = Type(TypeKind.RECORD, shape=PieceShape.BASE)
ANY_PIECE = Type(TypeKind.RECORD, shape=PieceShape.EITHER)
NAMED_PIECE = Type(TypeKind.RECORD, fields={"name": TEXT}, shape=PieceShape.EITHER)


def list_of(item: Type | None) -> Type:
    return Type(TypeKind.LIST, item=item)


def fits(actual: Type, wanted: Type) -> bool:
    """Whether a value of the `actual` type may be used where the `wanted` type is needed."""
    if actual.kind is not wanted.kind or not _shape_fits(actual.shape, wanted.shape):
        return False
    if wanted.choices is not None:
        return actual.choices is not None and actual.choices.keys() <= wanted.choices.keys()
    if actual.item and wanted.item:
        return fits(actual.item, wanted.item)
    for name, wanted_field in wanted.fields.items():
        if name not in actual.fields or not fits(actual.fields[name], wanted_field):
            return False
    return True


def _shape_fits(actual: PieceShape | None, wanted: PieceShape | None) -> bool:
    if wanted is None:
        return True
    if wanted is PieceShape.EITHER:
        return actual is not None
    return actual is wanted


def require(actual: Type, wanted: Type, source: str) -> None:
    """Refuses the expression `source` unless its type fits the wanted type."""
    if fits(actual, wanted):
        return
    if actual.kind is TypeKind.TEXT and wanted.kind is TypeKind.TEXT:
        _require_choices(actual, wanted)
        raise ExpressionError(f"{quoted(source)} is free text, where a choice is needed.")
    raise ExpressionError(f"{quoted(source)} is {actual}, where {wanted} is needed.")


def require_comparable(left: Type, right: Type) -> None:
    """Refuses a comparison that could never hold, such as one with a misspelt choice."""
    if left.kind is not right.kind or left.kind is TypeKind.DICE:
        raise ExpressionError(f"This compares {left} with {right}.")
    if left.item and right.item:
        require_comparable(left.item, right.item)
    elif left.literal and not right.literal:
        _require_choices(left, right)
    elif right.literal and not left.literal:
        _require_choices(right, left)
    elif left.choices and right.choices and left.choices.keys().isdisjoint(right.choices):
        raise ExpressionError("This compares two things that have no choice in common.")


def _require_choices(actual: Type, wanted: Type) -> None:
    """Refuses any choice of the `actual` type that the `wanted` type does not offer."""
    if actual.choices is None or wanted.choices is None:
        return
    for name in actual.choices:
        if name in wanted.choices:
            continue
        hint = did_you_mean(name, wanted.choices)
        if not hint:
            hint = f" They are: {', '.join(wanted.choices)}."
        raise ExpressionError(f"{quoted(name)} is not one of the choices.{hint}")


def common_unit(types: Sequence[Type]) -> Unit:
    """The first unit that any of the types has: a distance plus a number is a distance."""
    for number_type in types:
        if number_type.unit is not Unit.NONE:
            return number_type.unit
    return Unit.NONE


def common_type(types: Sequence[Type]) -> Type:
    """The one type that covers every branch of a conditional, or every item of a list."""
    if all(member.shape for member in types):
        return _common_piece(types)
    first = types[0]
    for other in types:
        if other.kind is not first.kind or other.fields.keys() != first.fields.keys():
            raise ExpressionError(f"This mixes {first} with {other}.")
    match first.kind:
        case TypeKind.RECORD:
            return _common_record(types)
        case TypeKind.LIST:
            return _common_list(types)
        case TypeKind.TEXT:
            return _common_text(types)
    return replace(first, unit=common_unit(types))


def _common_piece(pieces: Sequence[Type]) -> Type:
    """Pieces of any kind may share a list, which keeps the fields that they all have."""
    first = pieces[0]
    fields = {}
    for name, field_type in first.fields.items():
        if all(piece.fields.get(name) == field_type for piece in pieces):
            fields[name] = field_type
    same_shape = all(piece.shape is first.shape for piece in pieces)
    shape = first.shape if same_shape else PieceShape.EITHER
    return Type(TypeKind.RECORD, fields=fields, shape=shape)


def _common_record(records: Sequence[Type]) -> Type:
    fields = {}
    for name in records[0].fields:
        fields[name] = common_type([record.fields[name] for record in records])
    keyed = all(record.keyed for record in records)
    return Type(TypeKind.RECORD, fields=fields, keyed=keyed)


def _common_list(lists: Sequence[Type]) -> Type:
    items = [list_type.item for list_type in lists if list_type.item]
    if not items:
        return ANY_LIST
    return list_of(common_type(items))


def _common_text(texts: Sequence[Type]) -> Type:
    choices: dict[str, str] = {}
    # A literal has no label of its own, so the literals come first and are overwritten.
    for text in sorted(texts, key=lambda text: not text.literal):
        if text.choices is None:
            return TEXT
        choices.update(text.choices)
    literal = all(text.literal for text in texts)
    return Type(TypeKind.TEXT, choices=choices, literal=literal)
