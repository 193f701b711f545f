"""Reads numbers, distances, yes/no and choices as players type them."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction

from resolver.errors import quoted, suggestion
from resolver.limits import Limits
from resolver.values import Number, exact


class SpellingError(Exception):
    pass


_YES_NO = {
    **dict.fromkeys(["yes", "true", "on", "1"], True),
    **dict.fromkeys(["no", "false", "off", "0"], False),
}
_INCHES_IN: dict[str, Number] = {
    **dict.fromkeys(['"', "”", "“", "′′", "''", "’’", "in", "in.", "inch", "inches"], 1),
    "cm": Fraction(100, 254),
    "mm": Fraction(10, 254),
}
_QUANTITY = re.compile(
    r"""(?P<sign>[-+]?)\s*
    (?: (?:(?P<whole>\d+)(?:\s+|\s*-\s*))? (?P<over>\d+)\s*/\s*(?P<under>\d+)
      | (?P<decimal>(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,9})?) )
    \s*(?P<unit>\D*)""",
    re.VERBOSE | re.ASCII,
)
_PLAIN = re.compile(r"-?[0-9]+(?:\.([0-9]+))?")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_LISTED_CHOICES = 8


def read_number(raw: object, limits: Limits, *, distance: bool = False) -> Number:
    """An exact number. A distance may carry a unit, and is returned in inches."""
    wanted = "a distance, such as 2.5, 2 1/2 or 6 cm" if distance else "a number"
    if isinstance(raw, bool) or not isinstance(raw, str | int | float | Decimal | Fraction):
        raise SpellingError(f"This must be {wanted}.")
    text = str(raw).strip()
    if len(text) > limits.number_characters:
        raise SpellingError(f"A number may have at most {limits.number_characters} characters.")
    if plain := _PLAIN.fullmatch(text):  # A table has a thousand of these.
        digits, scale = int(text.replace(".", "")), 10 ** len(plain[1] or "")
        if abs(digits) <= limits.number_magnitude * scale:
            return Fraction(digits, scale) if digits % scale else digits // scale
    match = _QUANTITY.fullmatch(_plain_digits(text))
    if match is None or (match["unit"] and not (distance and match["unit"] in _INCHES_IN)):
        raise SpellingError(f"{quoted(text)} is not {wanted}.")
    size = _decimal(match, limits, distance) if match["decimal"] else _fraction(match)
    if size > limits.number_magnitude:
        raise _too_large(limits)
    return exact(size * _INCHES_IN.get(match["unit"], 1) * (-1 if match["sign"] == "-" else 1))


def _plain_digits(text: str) -> str:
    # NFKC alone would run "2½" together as 21/2, and "2²" as 22.
    if any(unicodedata.decomposition(c).startswith(("<super>", "<sub>")) for c in text):
        return text
    spaced = _VULGAR_FRACTION.sub(r" \g<0>", text.replace("˝", '"').replace("−", "-"))
    return unicodedata.normalize("NFKC", spaced).replace("⁄", "/").lower().strip()


def _fraction(match: re.Match[str]) -> Fraction:
    if not int(match["under"]):
        raise SpellingError(f"{quoted(match[0])} divides by zero.")
    return int(match["whole"] or 0) + Fraction(int(match["over"]), int(match["under"]))


def _decimal(match: re.Match[str], limits: Limits, distance: bool) -> Fraction:
    digits = match["decimal"]
    # No table is 2,125 inches long, so there the comma can only be a decimal one.
    plainly_decimal = distance and match["unit"] != "mm" and not digits.endswith("000")
    if _MAYBE_THOUSANDS.fullmatch(digits) and not plainly_decimal:
        raise SpellingError(
            f"{quoted(digits)} could be {digits.replace(',', '')} or {digits.replace(',', '.')}. "
            "Type the one that you mean."
        )
    number = Decimal(digits.replace(",", "."))
    if not number:
        return Fraction(0)
    # Both are checked first because Fraction would work out every digit of 1e999999999.
    if number > limits.number_magnitude:
        raise _too_large(limits)
    if number.adjusted() < -limits.number_characters:
        raise SpellingError(f"A number may have at most {limits.number_characters} decimal places.")
    return Fraction(number)


def _too_large(limits: Limits) -> SpellingError:
    return SpellingError(f"A number may be at most {limits.number_magnitude:,} in size.")


def read_yes_no(raw: object) -> bool:
    answer = _YES_NO.get(str(raw).strip().lower())
    if answer is None:
        raise SpellingError(f"{quoted(raw)} is not yes or no.")
    return answer


def read_choice(raw: object, choices: Mapping[str, str]) -> str:
    """The choice with this name or label, whatever its case, spaces and hyphens."""
    if isinstance(raw, str | int | Decimal) and not isinstance(raw, bool):
        typed = _as_name(str(raw))
        if typed in choices:
            return typed
        for name, label in choices.items():
            if _as_name(label) == typed:
                return name
        if close := suggestion(typed, choices):
            raise SpellingError(f"{quoted(raw)} is not one of the choices.{close}")
    listed = ", ".join(list(choices)[:_LISTED_CHOICES])
    more = ", …" if len(choices) > _LISTED_CHOICES else "."
    raise SpellingError(f"{quoted(raw)} is not one of the choices: {listed}{more}")


def _as_name(text: str) -> str:
    return re.sub(r"[\s_‐-–-]+", "_", text.strip().casefold())


def read_date(raw: object) -> date:
    text = str(raw).strip()
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
    except ValueError:
        pass
    raise SpellingError(f"{quoted(raw)} is not a date written as year-month-day, like 2021-06-01.")
