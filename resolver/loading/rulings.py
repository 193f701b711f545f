"""Checks and builds a rulebook's copies of the rulings that it cites."""

from collections.abc import Mapping
from datetime import date

from resolver.errors import Path
from resolver.loading.checker import Checker
from resolver.loading.schema import RulingSchema
from resolver.rulebook import Ruling
from resolver.typed_input import parse_date


def build_rulings(schemas: Mapping[str, RulingSchema], checker: Checker) -> dict[str, Ruling]:
    rulings = {}
    for id, schema in schemas.items():
        start = _optional_date(("rulings", id, "from"), schema.start, checker)
        until = _optional_date(("rulings", id, "until"), schema.until, checker)
        if start and until and until <= start:
            checker.refuse(("rulings", id, "until"), "This must be later than “from”.")
        successors = _successors(id, schemas)
        rulings[id] = Ruling(
            id, schema.title, schema.authority, start, until, schema.revision, successors
        )
    return rulings


def _optional_date(path: Path, text: str | None, checker: Checker) -> date | None:
    if text:
        with checker.at(*path):
            return parse_date(text)
    return None


def _successors(id: str, schemas: Mapping[str, RulingSchema]) -> tuple[str, ...]:
    """The ruling that supersedes this one, the ruling that supersedes that, and so on."""
    chain = [id]
    successor = schemas[id].superseded_by
    while successor in schemas and successor not in chain:
        chain.append(successor)
        successor = schemas[successor].superseded_by
    return tuple(chain[1:])
