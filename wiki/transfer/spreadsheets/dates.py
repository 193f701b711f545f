"""Dates as people and spreadsheets write them. What could be two days is never guessed."""

import calendar
import re
from datetime import date, timedelta

from resolver.errors import quoted

DAY_FIRST, MONTH_FIRST = "day", "month"

_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if number}
_TIME = re.compile(
    r"(?:,? +|t)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?$"
)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_SERIAL_ZERO, _SERIALS = date(1899, 12, 30), range(25_569, 73_051)  # From 1970 to 2099.
_CENTURY_TURNS = 69


class DateError(Exception):
    pass


def read_day(text: str, order: str = "") -> date:
    """`order` says which comes first in `03/04/2021`. With full stops it is always the day."""
    plain = _FILLER.sub("", _TIME.sub("", " ".join(text.lower().split())[:60]))
    if re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", plain) and int(plain[:5]) in _SERIALS:
        return _SERIAL_ZERO + timedelta(int(plain[:5]))
    if re.fullmatch(r"(19|20)[0-9]{6}", plain):
        plain = f"{plain[:4]}-{plain[4:6]}-{plain[6:]}"
    parts = re.findall(r"[0-9]+|[^\W\d_年月日]+", plain)
    days = {day for each in _readings(parts, order, plain) if (day := _day(*each))}
    if len(days) > 1:
        both = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
        raise DateError(f"{quoted(text)} could be {both}. Say which order the dates are in.")
    if not days:
        raise DateError(f"{quoted(text)} is not a date. Write it like 2021-06-01.")
    return days.pop()


def _readings(parts: list[str], order: str, text: str) -> list[tuple[str, str, str]]:
    """Each as its year, month and day."""
    if len(parts) != 3:
        return []
    a, b, c = parts
    if len(a) == 4 and a.isdecimal():
        return [(a, b, c)]
    if not (a + b).isdecimal():
        return [(c, b, a) if a.isdecimal() else (c, a, b)]
    both = {DAY_FIRST: (c, b, a), MONTH_FIRST: (c, a, b)}
    if order in both:
        return [both[order]]
    if "." in text and int(b) <= 12:
        return [both[DAY_FIRST]]
    return [*both.values(), *[(a, b, c)] * ("-" in text and len(c) == 2)]


def _day(year: str, month: str, day: str) -> date | None:
    named = [
        number for name, number in _MONTHS.items() if len(month) > 2 and name.startswith(month)
    ]
    try:
        century = {2: 2000 if int(year) < _CENTURY_TURNS else 1900, 4: 0}[len(year)]
        return date(century + int(year), named[0] if named else int(month), int(day))
    except (ValueError, KeyError, OverflowError):
        return None
