"""Parses numbers, distances, yes/no, choices and dates as players type them."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from fractions import Fraction

from resolver.errors import did_you_mean, quoted
from resolver.limits import Limits
from resolver.values import Number, simplify_number

_YES_WORDS = {"yes", "true", "on", "1"}
_NO_WORDS = {"no", "false", "off", "0"}

_INCH_SPELLINGS = ['"', "”", "“", "′′", "''", "’’", "in", "in.", "inch", "inches"]
_INCHES_PER_UNIT: dict[str, Number] = {
    **dict.fromkeys(_INCH_SPELLINGS, 1),
    "cm": Fraction(100, 254),
    "mm": Fraction(10, 254),
}

# A fraction such as 2 1/2 or a decimal such as 2,5, with perhaps a sign and a unit.
_QUANTITY = re.compile(
    r"""(?P<sign>[-+]?)\s*
    (?: (?:(?P<whole>\d+)(?:\s+|\s*-\s*))? (?P<numerator>\d+)\s*/\s*(?P<denominator>\d+)
      | (?P<decimal>(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,9})?) )
    \s*(?P<unit>\D*)""",
    re.VERBOSE | re.ASCII,
)
_SIMPLE_DECIMAL = re.compile(r"-?[0-9]+(?:\.(?P<places>[0-9]+))?")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_WORD_SEPARATORS = re.compile(r"[\s_‐-–-]+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")

_MAX_CHOICES_LISTED = 8


class TypedInputError(Exception):
    """A typed value cannot be read. The message is written for the person who typed it."""


def parse_number(raw: object, limits: Limits, *, distance: bool = False) -> Number:
    """Parses an exact number. A distance may carry a unit, and is returned in inches."""
    expected = "a distance, such as 2.5, 2 1/2 or 6 cm" if distance else "a number"
    if isinstance(raw, bool) or not isinstance(raw, str | int | float | Decimal | Fraction):
        raise TypedInputError(f"This must be {expected}.")
    text = str(raw).strip()
    if len(text) > limits.number_characters:
        raise TypedInputError(f"A number may have at most {limits.number_characters} characters.")

    simple = _parse_simple_decimal(text, limits)
    if simple is not None:
        return simple

    match = _QUANTITY.fullmatch(_normalise_digits(text))
    if match is None or not _is_allowed_unit(match["unit"], distance):
        raise TypedInputError(f"{quoted(text)} is not {expected}.")
    size = _parse_decimal(match, limits, distance) if match["decimal"] else _parse_fraction(match)
    if size > limits.number_magnitude:
        raise _too_large(limits)

    if match["unit"]:
        size *= _INCHES_PER_UNIT[match["unit"]]
    if match["sign"] == "-":
        size = -size
    return simplify_number(size)


def _parse_simple_decimal(text: str, limits: Limits) -> Number | None:
    """Parses the likes of -2.5 quickly, since a table has a thousand such numbers.

    Returns None for any other spelling, and for a number that is too large.
    """
    match = _SIMPLE_DECIMAL.fullmatch(text)
    if match is None:
        return None
    digits = int(text.replace(".", ""))
    scale: int = 10 ** len(match["places"] or "")
    if abs(digits) > limits.number_magnitude * scale:
        return None
    if digits % scale == 0:
        return digits // scale
    return Fraction(digits, scale)


def _normalise_digits(text: str) -> str:
    """Respells full-width digits, the likes of ½, and typographic signs in ASCII."""
    # NFKC would run "2²" together as 22. Left as it is, the text is refused.
    for character in text:
        if unicodedata.decomposition(character).startswith(("<super>", "<sub>")):
            return text
    text = text.replace("˝", '"').replace("−", "-")
    # Without this space, NFKC would run "2½" together as 21/2.
    text = _VULGAR_FRACTION.sub(r" \g<0>", text)
    text = unicodedata.normalize("NFKC", text)
    return text.replace("⁄", "/").lower().strip()


def _is_allowed_unit(unit: str, distance: bool) -> bool:
    if not unit:
        return True
    return distance and unit in _INCHES_PER_UNIT


def _parse_fraction(match: re.Match[str]) -> Fraction:
    denominator = int(match["denominator"])
    if denominator == 0:
        raise TypedInputError(f"{quoted(match[0])} divides by zero.")
    whole = int(match["whole"] or 0)
    return whole + Fraction(int(match["numerator"]), denominator)


def _parse_decimal(match: re.Match[str], limits: Limits, distance: bool) -> Fraction:
    """Parses digits with a decimal point or comma. Refuses a comma that might mark thousands."""
    digits = match["decimal"]
    with_point = digits.replace(",", ".")
    # No table is 2,125 inches long, so there the comma can only be a decimal one.
    is_plainly_decimal = distance and match["unit"] != "mm" and not digits.endswith("000")
    if _MAYBE_THOUSANDS.fullmatch(digits) and not is_plainly_decimal:
        as_thousands = digits.replace(",", "")
        raise TypedInputError(
            f"{quoted(digits)} could be {as_thousands} or {with_point}. Type the one that you mean."
        )

    number = Decimal(with_point)
    if number == 0:
        return Fraction(0)
    # Both are checked first because Fraction would work out every digit of 1e999999999.
    if number > limits.number_magnitude:
        raise _too_large(limits)
    if number.adjusted() < -limits.number_characters:
        raise TypedInputError(
            f"A number may have at most {limits.number_characters} decimal places."
        )
    return Fraction(number)


def _too_large(limits: Limits) -> TypedInputError:
    return TypedInputError(f"A number may be at most {limits.number_magnitude:,} in size.")


def parse_yes_no(raw: object) -> bool:
    word = str(raw).strip().lower()
    if word in _YES_WORDS:
        return True
    if word in _NO_WORDS:
        return False
    raise TypedInputError(f"{quoted(raw)} is not yes or no.")


def parse_choice(raw: object, choices: Mapping[str, str]) -> str:
    """Finds the choice with this name or label, whatever its case, spaces and hyphens."""
    if isinstance(raw, bool) or not isinstance(raw, str | int | Decimal):
        raise _not_a_choice(raw, choices)

    typed_name = _normalise_name(str(raw))
    if typed_name in choices:
        return typed_name
    for name, label in choices.items():
        if _normalise_name(label) == typed_name:
            return name

    hint = did_you_mean(typed_name, choices)
    if hint:
        raise TypedInputError(f"{quoted(raw)} is not one of the choices.{hint}")
    raise _not_a_choice(raw, choices)


def _normalise_name(text: str) -> str:
    return _WORD_SEPARATORS.sub("_", text.strip().casefold())


def _not_a_choice(raw: object, choices: Mapping[str, str]) -> TypedInputError:
    first_choices = ", ".join(list(choices)[:_MAX_CHOICES_LISTED])
    ending = ", …" if len(choices) > _MAX_CHOICES_LISTED else "."
    return TypedInputError(f"{quoted(raw)} is not one of the choices: {first_choices}{ending}")


def parse_date(raw: object) -> date:
    """Parses a date that is written as year-month-day, and in no other way."""
    text = str(raw).strip()
    # `fromisoformat` alone would also take 20210601 and 2021-W22-2.
    if _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    raise TypedInputError(
        f"{quoted(raw)} is not a date written as year-month-day, like 2021-06-01."
    )
