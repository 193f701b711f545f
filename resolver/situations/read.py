"""Parses a situation from JSON, a URL or a file, and reports every defect at once."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from resolver.errors import Path, Problem, SituationError, no_such_message, quoted
from resolver.expressions.wording import number_text
from resolver.limits import Limits
from resolver.names import name_key
from resolver.situations.facts import NUMERIC_TYPES, WHOLE_NUMBERS, Fact, FactType
from resolver.situations.table import find_table_problems
from resolver.typed_input import TypedInputError, parse_choice, parse_number, parse_yes_no
from resolver.values import Corner, Number, Value

# Parsed values by their facts' names. None is "I don't know". A record is a mapping of the same
# kind, and a list is a tuple.
Situation: TypeAlias = Mapping[str, Value]

# How text spells "I don't know", and a list or a record with nothing in it.
UNKNOWN = "?"
EMPTY = "[]"

_SPACED_COMMA = re.compile(r", +| ,")
_MIN_CORNERS = 3
_MAX_TEXT_CHARACTERS = 100
_MAX_PROBLEMS = 200
# Unicode's categories for control characters and for surrogates.
_FORBIDDEN_CATEGORIES = ("Cc", "Cs")


def parse_situation(raw: object, facts: Mapping[str, Fact], limits: Limits) -> Situation:
    """Parses a mapping of facts' names to raw values, or raises `SituationError`.

    A blank value counts as left out, as it does in a form.
    """
    parser = _Parser(limits)
    situation = parser.parse_fields(raw, facts, ())
    parser.check_references()
    if parser.problems:
        raise SituationError(parser.problems)
    return situation


def parse_value(raw: object, fact: Fact, limits: Limits) -> Value:
    """Parses one fact's value, with no check of the names that it refers to."""
    parser = _Parser(limits)
    value = parser.parse_value(raw, fact, ())
    if parser.problems:
        raise SituationError(parser.problems)
    return value


class _Reference(NamedTuple):
    """A name, typed at `path`, that must be the key of a row in another list."""

    path: Path
    list_name: str
    key: str


class _Parser:
    """Parses raw values by their facts' types, and collects the problems that it meets."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.problems: list[Problem] = []
        # A name may come before the list that it refers to, so references are checked last.
        self.references: list[_Reference] = []
        self.keys_by_list: dict[Path, set[str]] = {}

    def refuse(self, path: Path, message: str) -> None:
        """Notes a problem. Gives up on the whole situation once there are too many."""
        self.problems.append(Problem(path, message))
        if len(self.problems) >= _MAX_PROBLEMS:
            raise SituationError(self.problems)

    def parse_fields(self, raw: object, facts: Mapping[str, Fact], path: Path) -> dict[str, Value]:
        """Parses a whole situation, a record or a row. The result is in the rulebook's order."""
        if not isinstance(raw, Mapping):
            self.refuse(path, "This must be a set of named facts.")
            return {}

        values: dict[str, Value] = {}
        for name, raw_value in raw.items():
            fact = facts.get(name) or _find_by_alias(name, facts)
            if fact is None:
                self.refuse((*path, name), no_such_message("fact", str(name), facts))
            elif _is_word(raw_value, ""):
                continue
            elif fact.name in values:
                self.refuse((*path, name), f"This is given twice, once as {quoted(fact.name)}.")
            else:
                values[fact.name] = self.parse_value(raw_value, fact, (*path, fact.name))
        return {name: values[name] for name in facts if name in values}

    def parse_value(self, raw: object, fact: Fact, path: Path) -> Value:
        """Parses a value of any type. Returns None if it is unknown, or is refused."""
        if raw is None or _is_word(raw, UNKNOWN):
            return None
        try:
            match fact.type:
                case FactType.RECORD:
                    return self.parse_record(raw, fact, path)
                case FactType.TABLE:
                    return self.parse_table(raw, fact, path)
                case FactType.POINTS:
                    return _parse_corners(raw, self.limits)
                case FactType.LIST:
                    return self.parse_rows(raw, fact, path)
                case FactType.SET | FactType.NAMES:
                    return self.parse_set(raw, fact, path)
                case _:
                    return self.parse_scalar(raw, fact, path)
        except TypedInputError as error:
            self.refuse(path, str(error))
            return None

    def parse_record(self, raw: object, fact: Fact, path: Path) -> dict[str, Value]:
        if _is_word(raw, EMPTY):
            return {}
        return self.parse_fields(raw, fact.fields, path)

    def parse_table(self, raw: object, fact: Fact, path: Path) -> dict[str, Value]:
        earlier_problem_count = len(self.problems)
        table = self.parse_record(raw, fact, path)
        # Where the pieces stand can be checked only if all of them could be read.
        if len(self.problems) == earlier_problem_count:
            for problem in find_table_problems(fact, table, self.limits):
                self.refuse(problem.path, problem.message)
        return table

    def parse_scalar(self, raw: object, fact: Fact, path: Path) -> Value:
        """Parses a number, a yes or no, a choice or a text."""
        if isinstance(raw, list | tuple | Mapping):
            raise TypedInputError("This takes one value, not several.")
        if fact.type in NUMERIC_TYPES:
            return _parse_number(raw, fact, self.limits)
        if fact.type is FactType.YES_NO:
            return parse_yes_no(raw)
        if fact.abilities_of:
            return _parse_ability(raw, fact)
        if fact.choices:
            return parse_choice(raw, fact.choices)
        text = _parse_text(raw)
        if fact.of:
            self.references.append(_Reference(path, fact.of, text))
        return text

    def parse_set(self, raw: object, fact: Fact, path: Path) -> tuple[str, ...]:
        """Parses several choices or names, without repeats.

        Choices come out in the rulebook's order, abilities by id, and names in the order typed.
        """
        # An ability's own name may have a comma in it.
        if isinstance(raw, str) and fact.choices and name_key(raw) not in fact.spellings:
            raw = raw.split(",")
        chosen = []
        for item in _list_items(raw, self.limits):
            if _is_word(item, ""):
                continue
            try:
                chosen.append(self.parse_scalar(item, fact, path))
            except TypedInputError as error:
                self.refuse(path, str(error))
        if fact.abilities_of:
            return tuple(sorted(set(chosen)))
        if fact.choices:
            return tuple(choice for choice in fact.choices if choice in chosen)
        return tuple(dict.fromkeys(chosen))

    def parse_rows(self, raw: object, fact: Fact, path: Path) -> tuple[Situation, ...]:
        """Parses a list of records."""
        items = _list_items(raw, self.limits)
        if fact.minimum is not None and len(items) < fact.minimum:
            raise TypedInputError(f"This list needs at least {fact.minimum}.")
        if fact.maximum is not None and len(items) > fact.maximum:
            raise TypedInputError(f"This list may have at most {fact.maximum}.")

        rows = []
        for index, item in enumerate(items):
            rows.append(self.parse_fields(item, fact.fields, (*path, index)))
        if fact.key:
            self.check_keys(rows, fact.key, path)
        for name, field in fact.fields.items():
            if field.type is FactType.TEXT and name != fact.key:
                _unify_capitals(rows, name)
        return tuple(rows)

    def check_keys(self, rows: list[dict[str, Value]], key_field: str, path: Path) -> None:
        """Checks that every row has a key of its own, and notes the keys for `check_references`."""
        keys = set()
        for index, row in enumerate(rows):
            key = row.get(key_field)
            row_path = (*path, index)
            key_path = (*row_path, key_field)
            if key in keys:
                message = f"Two entries are called {quoted(key)}. Give each its own name."
                self.refuse(key_path, message)
            elif key is not None:
                keys.add(key)
            elif not self.has_refused(row_path) and not self.has_refused(key_path):
                self.refuse(key_path, "Every entry needs a name.")
        self.keys_by_list[path] = keys

    def has_refused(self, path: Path) -> bool:
        return any(problem.path == path for problem in self.problems)

    def check_references(self) -> None:
        """Checks each name against the list that it refers to, if that list was given."""
        for reference in self.references:
            keys = self.keys_by_list.get((reference.list_name,))
            if keys is not None and reference.key not in keys:
                self.refuse(reference.path, no_such_message("entry", reference.key, keys))


def _is_word(raw: object, word: str) -> bool:
    return isinstance(raw, str) and raw.strip() == word


def _find_by_alias(name: str, facts: Mapping[str, Fact]) -> Fact | None:
    for fact in facts.values():
        if name in fact.aliases:
            return fact
    return None


def _list_items(raw: object, limits: Limits) -> list[object]:
    """Returns a raw list's items. A lone value counts as a list of one."""
    items = raw if isinstance(raw, list | tuple) else [raw]
    if len(items) > limits.list_items:
        raise TypedInputError(f"A list may have at most {limits.list_items} items.")
    return [item for item in items if not _is_word(item, EMPTY)]


def _unify_capitals(rows: list[dict[str, Value]], field_name: str) -> None:
    """Respells texts that differ only in case, as the first of them is spelt.

    A phone capitalises at whim, and "orks" must not become the enemy of "Orks".
    """
    first_spellings: dict[str, str] = {}
    for row in rows:
        text = row.get(field_name)
        if text:
            row[field_name] = first_spellings.setdefault(text.casefold(), text)


def _parse_corners(raw: object, limits: Limits) -> tuple[Corner, ...]:
    """Parses a polygon from a list of pairs, or from text such as `0,0 2,0 2,1.5`."""
    if isinstance(raw, str):
        text = _SPACED_COMMA.sub(",", raw).replace(";", " ")
        raw = [pair.split(",") for pair in text.split()]
    pairs = raw if isinstance(raw, list | tuple) else ()
    if len(pairs) > limits.vertices:
        raise TypedInputError(f"A table may have at most {limits.vertices} vertices.")
    if len(pairs) < _MIN_CORNERS or not all(_is_pair(pair) for pair in pairs):
        raise TypedInputError("This needs three or more corners, each an x and a y: 0,0 2,0 2,1.")

    corners = []
    for raw_x, raw_y in pairs:
        x = parse_number(raw_x, limits, distance=True)
        y = parse_number(raw_y, limits, distance=True)
        corners.append(Corner(x, y))
    return tuple(corners)


def _is_pair(raw: object) -> bool:
    return isinstance(raw, list | tuple) and len(raw) == 2


def _parse_ability(raw: object, fact: Fact) -> str:
    """The id of the ability that has this id, name or other spelling."""
    text = _parse_text(raw)
    if text in fact.choices:
        return text
    if ability_id := fact.spellings.get(name_key(text)):
        return ability_id
    raise TypedInputError(no_such_message("ability", text, fact.choices.values()))


def _parse_text(raw: object) -> str:
    if raw is None or isinstance(raw, bool):
        raise TypedInputError("This must be text.")
    single_spaced = " ".join(str(raw).split())
    text = unicodedata.normalize("NFC", single_spaced)
    if len(text) > _MAX_TEXT_CHARACTERS:
        raise TypedInputError(f"A name may have at most {_MAX_TEXT_CHARACTERS} characters.")
    categories = {unicodedata.category(character) for character in text}
    if text in (UNKNOWN, EMPTY) or not categories.isdisjoint(_FORBIDDEN_CATEGORIES):
        raise TypedInputError(f"{quoted(text)} cannot be used as a name.")
    return text


def _parse_number(raw: object, fact: Fact, limits: Limits) -> Number:
    """Parses a numeric fact, and checks it against the fact's bounds."""
    if fact.type is FactType.ANGLE and isinstance(raw, str):
        raw = raw.strip().removesuffix("°")
    number = parse_number(raw, limits, distance=fact.type is FactType.DISTANCE)
    if fact.type in WHOLE_NUMBERS and number.denominator != 1:
        raise TypedInputError("This must be a whole number.")
    if fact.minimum is not None and number < fact.minimum:
        if fact.minimum == 0:
            raise TypedInputError("This cannot be negative.")
        raise TypedInputError(f"This must be at least {number_text(fact.minimum)}.")
    if fact.maximum is not None and number > fact.maximum:
        raise TypedInputError(f"This must be at most {number_text(fact.maximum)}.")
    return number
