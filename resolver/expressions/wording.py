"""Puts values into words."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from resolver.expressions.types import Kind, Type, Unit
from resolver.values import Number, Undecided, Value

_EXACT_PLACES = 4


def decimal_text(number: Number, places: int) -> str:
    scaled, rest = divmod(number.numerator * 10**places, number.denominator)
    digits = Decimal(round(number * 10**places) if rest else scaled).scaleb(-places)
    text = f"{digits:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def number_text(number: Number) -> str:
    """Exact where that is short. A rounded number never poses as a round one: 2.99999 is not 3."""
    if type(number) is int:
        return str(number)
    if not 10**_EXACT_PLACES % number.denominator:
        return decimal_text(number, _EXACT_PLACES)
    rounded = Fraction(round(number * 100), 100)
    if (rounded * 2).denominator == 1:
        return f"just {'over' if number > rounded else 'under'} {decimal_text(rounded, 2)}"
    return f"about {decimal_text(rounded, 2)}"


def chance_text(chance: Number) -> str:
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    return f"{decimal_text(chance * 100, 1)}%"


def listed(words: Iterable[str]) -> str:
    *rest, last = list(words) or ["none"]
    return f"{', '.join(rest)} and {last}" if rest else last


def value_text(value: Value, of_type: Type) -> str:
    if isinstance(value, Undecided):
        return "(not known)"
    match of_type.kind:
        case Kind.YES_NO:
            return "yes" if value else "no"
        case Kind.NUMBER if of_type.unit is Unit.CHANCE:
            return chance_text(value)
        case Kind.NUMBER:
            return number_text(value) + ("″" if of_type.unit is Unit.INCHES else "")
        case Kind.LIST:
            return listed(value_text(item, of_type.item or of_type) for item in value)
        case Kind.RECORD:
            return value.key or "an entry"
        case Kind.DICE:
            return f"{number_text(value.min_outcome())} to {number_text(value.max_outcome())}"
        case Kind.TEXT:
            return str((of_type.choices or {}).get(value, value))
