"""Reads a situation from JSON, a URL or a file, and reports every defect at once."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeAlias

from resolver.errors import Path, Problem, SituationError, no_such, quoted
from resolver.expressions.wording import number_text
from resolver.limits import Limits
from resolver.situations.facts import NUMERIC, Fact, FactType
from resolver.situations.table import table_problems
from resolver.typed_input import SpellingError, read_choice, read_number, read_yes_no
from resolver.values import Corner, Number, Value

# None is "I don't know". A record is a mapping of the same kind, and a list is a tuple.
Situation: TypeAlias = Mapping[str, Value]

UNKNOWN = "?"
EMPTY = "[]"

_AROUND_COMMA = re.compile(r", +| ,")
_MAX_TEXT = 100
_MAX_PROBLEMS = 200


def read_situation(raw: object, facts: Mapping[str, Fact], limits: Limits) -> Situation:
    """A blank value counts as left out, as it does in a form."""
    reader = _Reader(limits)
    situation = reader.record(raw, facts, ())
    reader.check_references()
    if reader.problems:
        raise SituationError(reader.problems)
    return situation


def read_value(raw: object, fact: Fact, limits: Limits) -> Value:
    """One value, with no check of the names that it refers to."""
    reader = _Reader(limits)
    value = reader.value(raw, fact, ())
    if reader.problems:
        raise SituationError(reader.problems)
    return value


def _is_word(raw: object, word: str) -> bool:
    return isinstance(raw, str) and raw.strip() == word


class _Reader:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.problems: list[Problem] = []
        self.references: list[tuple[Path, str, str]] = []
        self.keys: dict[Path, set[str]] = {}

    def refuse(self, path: Path, message: str) -> None:
        self.problems.append(Problem(path, message))
        if len(self.problems) >= _MAX_PROBLEMS:
            raise SituationError(self.problems)

    def record(self, raw: object, facts: Mapping[str, Fact], path: Path) -> dict[str, Value]:
        if not isinstance(raw, Mapping):
            self.refuse(path, "This must be a set of named facts.")
            return {}
        found: dict[str, Value] = {}
        for name, given in raw.items():
            fact = facts.get(name) or next((f for f in facts.values() if name in f.aliases), None)
            if fact is None:
                self.refuse((*path, name), no_such("fact", str(name), facts))
            elif _is_word(given, ""):
                continue
            elif fact.name in found:
                self.refuse((*path, name), f"This is given twice, once as {quoted(fact.name)}.")
            else:
                found[fact.name] = self.value(given, fact, (*path, fact.name))
        return {name: found[name] for name in facts if name in found}

    def value(self, raw: object, fact: Fact, path: Path) -> Value:
        if raw is None or _is_word(raw, UNKNOWN):
            return None
        try:
            match fact.type:
                case FactType.RECORD:
                    return self.record({} if _is_word(raw, EMPTY) else raw, fact.fields, path)
                case FactType.TABLE:
                    return self.table(raw, fact, path)
                case FactType.POINTS:
                    return self.points(raw)
                case FactType.LIST:
                    return self.records(self.items(raw), fact, path)
                case FactType.SET | FactType.NAMES:
                    return self.several(raw, fact, path)
            return self.single(raw, fact, path)
        except SpellingError as error:
            self.refuse(path, str(error))
            return None

    def table(self, raw: object, fact: Fact, path: Path) -> Value:
        before = len(self.problems)
        table = self.record({} if _is_word(raw, EMPTY) else raw, fact.fields, path)
        if len(self.problems) == before:
            for problem in table_problems(fact, table, self.limits):
                self.refuse(problem.path, problem.message)
        return table

    def points(self, raw: object) -> Value:
        """Pairs in a list, or as text: `0,0 2,0 2,1.5`."""
        if isinstance(raw, str):
            raw = [
                pair.split(",") for pair in _AROUND_COMMA.sub(",", raw).replace(";", " ").split()
            ]
        pairs = raw if isinstance(raw, list | tuple) else ()
        if len(pairs) > self.limits.vertices:
            raise SpellingError(f"A table may have at most {self.limits.vertices} vertices.")
        if len(pairs) < 3 or not all(isinstance(p, list | tuple) and len(p) == 2 for p in pairs):
            raise SpellingError("This needs three or more corners, each an x and a y: 0,0 2,0 2,1.")
        return tuple(
            Corner(*(read_number(n, self.limits, distance=True) for n in p)) for p in pairs
        )

    def single(self, raw: object, fact: Fact, path: Path) -> Value:
        if isinstance(raw, list | tuple | Mapping):
            raise SpellingError("This takes one value, not several.")
        if fact.type in NUMERIC:
            if fact.type is FactType.ANGLE and isinstance(raw, str):
                raw = raw.strip().removesuffix("°")
            number = read_number(raw, self.limits, distance=fact.type is FactType.DISTANCE)
            return _in_bounds(number, fact)
        if fact.type is FactType.YES_NO:
            return read_yes_no(raw)
        if fact.choices:
            return read_choice(raw, fact.choices)
        text = _text(raw)
        if fact.of:
            self.references.append((path, fact.of, text))
        return text

    def items(self, raw: object) -> list[object]:
        items = list(raw) if isinstance(raw, list | tuple) else [raw]
        if len(items) > self.limits.list_items:
            raise SpellingError(f"A list may have at most {self.limits.list_items} items.")
        return [item for item in items if not _is_word(item, EMPTY)]

    def several(self, raw: object, fact: Fact, path: Path) -> Value:
        if isinstance(raw, str) and fact.choices:
            raw = raw.split(",")
        chosen = []
        for item in self.items(raw):
            try:
                if not _is_word(item, ""):
                    chosen.append(self.single(item, fact, path))
            except SpellingError as error:
                self.refuse(path, str(error))
        order = fact.choices or dict.fromkeys(chosen)
        return tuple(name for name in order if name in chosen)

    def records(self, items: list[object], fact: Fact, path: Path) -> Value:
        if fact.minimum is not None and len(items) < fact.minimum:
            raise SpellingError(f"This list needs at least {fact.minimum}.")
        if fact.maximum is not None and len(items) > fact.maximum:
            raise SpellingError(f"This list may have at most {fact.maximum}.")
        records = tuple(self.record(item, fact.fields, (*path, i)) for i, item in enumerate(items))
        if fact.key:
            self.check_keys(records, fact.key, path)
        for name, field in fact.fields.items():
            if field.type is FactType.TEXT and name != fact.key:
                _respell(records, name)
        return records

    def check_keys(self, records: tuple[Situation, ...], key: str, path: Path) -> None:
        seen = set()
        for index, record in enumerate(records):
            name, place = record.get(key), (*path, index, key)
            if name in seen:
                self.refuse(
                    place, f"Two entries are called {quoted(name)}. Give each its own name."
                )
            elif name is not None:
                seen.add(name)
            elif not any(problem.path in (place, place[:-1]) for problem in self.problems):
                self.refuse(place, "Every entry needs a name.")
        self.keys[path] = seen

    def check_references(self) -> None:
        for path, list_name, name in self.references:
            known = self.keys.get((list_name,))
            if known is not None and name not in known:
                self.refuse(path, no_such("entry", name, known))


def _respell(records: tuple[dict[str, Value], ...], field: str) -> None:
    """A phone capitalises at whim, and "orks" must not become the enemy of "Orks"."""
    first_spelling: dict[str, str] = {}
    for record in records:
        if text := record.get(field):
            record[field] = first_spelling.setdefault(text.casefold(), text)


def _text(raw: object) -> str:
    if raw is None or isinstance(raw, bool):
        raise SpellingError("This must be text.")
    text = unicodedata.normalize("NFC", " ".join(str(raw).split()))
    if len(text) > _MAX_TEXT:
        raise SpellingError(f"A name may have at most {_MAX_TEXT} characters.")
    if any(unicodedata.category(c) in ("Cc", "Cs") for c in text) or text in (UNKNOWN, EMPTY):
        raise SpellingError(f"{quoted(text)} cannot be used as a name.")
    return text


def _in_bounds(number: Number, fact: Fact) -> Number:
    if fact.type in (FactType.WHOLE, FactType.ROLL) and number.denominator != 1:
        raise SpellingError("This must be a whole number.")
    if fact.minimum is not None and number < fact.minimum:
        least = f"must be at least {number_text(fact.minimum)}"
        raise SpellingError(f"This {least if fact.minimum else 'cannot be negative'}.")
    if fact.maximum is not None and number > fact.maximum:
        raise SpellingError(f"This must be at most {number_text(fact.maximum)}.")
    return number
