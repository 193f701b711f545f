"""The day, which decides the rulings that are in force."""

from datetime import UTC, date, datetime


def today() -> date:
    return datetime.now(UTC).date()
