"""Parses dates as people and spreadsheets write them. An ambiguous date is never guessed."""

import calendar
import re
from collections.abc import Iterable
from datetime import date, timedelta

from django import forms

from resolver.errors import quoted

DAY_FIRST = "day"
MONTH_FIRST = "month"

# Django's input formats, for a date whose punctuation has been replaced by spaces.
_UNAMBIGUOUS_FORMATS = ["%Y %m %d", "%Y %B %d", "%d %B %Y", "%d %B %y", "%B %d %Y", "%B %d %y"]
_FORMATS_BY_ORDER = {
    DAY_FIRST: ["%d %m %Y", "%d %m %y"],
    MONTH_FIRST: ["%m %d %Y", "%m %d %y"],
}
_SHORT_ISO_FORMATS = ["%y %m %d"]

_MAX_LENGTH = 60
_TIME_OF_DAY = re.compile(
    r"(?:,? +|t)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?$"
)
# An ordinal's ending, “of”, or the day of the week.
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_COMPACT_DATE = re.compile(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})")
_NUMBER_OR_WORD = re.compile(r"[0-9]+|[^\W\d_年月日]+")
_EXTRA_ZEROS = re.compile(r"^0+(?=\d\d$)")
_MIN_MONTH_LETTERS = 3

# A spreadsheet stores a date as a count of days, and saves that if the cell has no date format.
_SERIAL_NUMBER = re.compile(r"(?P<days>[0-9]{5})(\.[0-9]+)?")
_SERIAL_EPOCH = date(1899, 12, 30)
_SERIAL_RANGE = range(25_569, 73_051)  # From 1970 to 2099.


class DateError(Exception):
    """A text is not a date, or could be more than one."""


def parse_sheet_date(text: str, order: str = "") -> date:
    """Parses a date. `order` says whether the day or the month comes first in `03/04/2021`."""
    bare_date = _strip_time_and_filler(text)
    serial = _SERIAL_NUMBER.fullmatch(bare_date)
    if serial and int(serial["days"]) in _SERIAL_RANGE:
        return _SERIAL_EPOCH + timedelta(days=int(serial["days"]))

    dates = _possible_dates(bare_date, order)
    if not dates:
        raise DateError(f"{quoted(text)} is not a date. Write it like 2021-06-01.")
    if len(dates) > 1:
        choices = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(dates))
        raise DateError(f"{quoted(text)} could be {choices}. Say which order the dates are in.")
    return dates.pop()


def is_date(text: str, order: str) -> bool:
    try:
        parse_sheet_date(text, order)
    except DateError:
        return False
    return True


def proven_order(texts: Iterable[str]) -> str:
    """The one order in which all these dates can be read, as `13/04/2021` shows. Or else blank."""
    orders = set()
    for text in set(texts):
        possible = [order for order in _FORMATS_BY_ORDER if is_date(text, order)]
        if len(possible) == 1:
            orders.update(possible)
    return orders.pop() if len(orders) == 1 else ""


def _strip_time_and_filler(text: str) -> str:
    text = " ".join(text.lower().split())[:_MAX_LENGTH]
    text = _TIME_OF_DAY.sub("", text)
    return _FILLER.sub("", text)


def _possible_dates(text: str, order: str) -> set[date]:
    parts = _split_date(text)
    if len(parts) != 3:
        return set()
    normalised = _normalise(parts)
    dates = set()
    for input_formats in _conventions(text, parts, order):
        field = forms.DateField(input_formats=_UNAMBIGUOUS_FORMATS + input_formats)
        try:
            dates.add(field.clean(normalised))
        except forms.ValidationError:
            continue
    return dates


def _split_date(text: str) -> list[str]:
    if compact := _COMPACT_DATE.fullmatch(text):
        return list(compact.groups())
    return _NUMBER_OR_WORD.findall(text)


def _conventions(text: str, parts: list[str], order: str) -> list[list[str]]:
    """Returns the input formats of each convention that the writer may have followed."""
    if order in _FORMATS_BY_ORDER:
        return [_FORMATS_BY_ORDER[order]]
    day_first = _FORMATS_BY_ORDER[DAY_FIRST]
    month_first = _FORMATS_BY_ORDER[MONTH_FIRST]
    if "." in text:
        # Full stops mean that the day comes first, unless that is impossible, as in 6.13.2021.
        return [day_first + month_first]
    may_be_short_iso = "-" in text and len(parts[0]) == 2 and len(parts[2]) == 2
    if may_be_short_iso:
        return [day_first, month_first, _SHORT_ISO_FORMATS]
    return [day_first, month_first]


def _normalise(parts: list[str]) -> str:
    """Spells a date's parts as the input formats need: `013 sept 21` is `13 September 21`."""
    year_position = 0 if len(parts[0]) == 4 and parts[0].isdecimal() else 2
    normalised = []
    for position, part in enumerate(parts):
        if position != year_position:
            part = _EXTRA_ZEROS.sub("", part)
        normalised.append(_expand_month(part))
    return " ".join(normalised)


def _expand_month(word: str) -> str:
    if len(word) >= _MIN_MONTH_LETTERS:
        for month in calendar.month_name:
            if month.lower().startswith(word):
                return month
    return word
