"""Puts values into words."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from resolver.expressions.types import Type, TypeKind, Unit
from resolver.values import Number, Undecided, Value

_EXACT_PLACES = 4
_ROUNDED_PLACES = 2
_SMALLEST_CHANCE_SHOWN = Fraction(1, 1000)


def decimal_text(number: Number, places: int) -> str:
    """A number as a decimal of at most this many places, with no trailing zeros."""
    scaled, remainder = divmod(number.numerator * 10**places, number.denominator)
    if remainder:
        scaled = round(number * 10**places)
    text = f"{Decimal(scaled).scaleb(-places):f}"
    if "." in text:
        return text.rstrip("0").rstrip(".")
    return text


def number_text(number: Number) -> str:
    """A number written exactly where that is short, and otherwise marked as rounded.

    A rounded number never poses as a round one: 2.99999 is "just under 3".
    """
    if type(number) is int:
        return str(number)
    is_short_decimal = 10**_EXACT_PLACES % number.denominator == 0
    if is_short_decimal:
        return decimal_text(number, _EXACT_PLACES)

    rounded = round(Fraction(number), _ROUNDED_PLACES)
    text = decimal_text(rounded, _ROUNDED_PLACES)
    is_whole_or_half = rounded.denominator <= 2
    if not is_whole_or_half:
        return f"about {text}"
    if number > rounded:
        return f"just over {text}"
    return f"just under {text}"


def chance_text(chance: Number) -> str:
    """A chance as a percentage, which is never rounded to impossible or to certain."""
    if 0 < chance < _SMALLEST_CHANCE_SHOWN:
        return "under 0.1%"
    if 1 - _SMALLEST_CHANCE_SHOWN < chance < 1:
        return "over 99.9%"
    return f"{decimal_text(chance * 100, 1)}%"


def join_words(words: Iterable[str]) -> str:
    """Words joined as in "a, b and c", or "none" if there are no words."""
    words = list(words)
    if not words:
        return "none"
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"


def value_text(value: Value, of_type: Type) -> str:
    """Any value of the rule language, as a sentence shows it."""
    if isinstance(value, Undecided):
        return "(not known)"
    match of_type.kind:
        case TypeKind.YES_NO:
            return "yes" if value else "no"
        case TypeKind.NUMBER if of_type.unit is Unit.CHANCE:
            return chance_text(value)
        case TypeKind.NUMBER if of_type.unit is Unit.INCHES:
            return f"{number_text(value)}″"
        case TypeKind.NUMBER:
            return number_text(value)
        case TypeKind.LIST:
            item_type = of_type.item or of_type
            return join_words(value_text(item, item_type) for item in value)
        case TypeKind.RECORD:
            return value.key or "an entry"
        case TypeKind.DICE:
            least, greatest = value.ways.min_outcome(), value.ways.max_outcome()
            return f"{number_text(least)} to {number_text(greatest)}"
        case TypeKind.TEXT:
            labels = of_type.choices or {}
            return str(labels.get(value, value))
