"""What a player has typed, sorted into a tree that has the shape of the rulebook's facts.

It stays as text, so that a mistake comes back in the form as it was made.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from resolver.situations.facts import RECORD_TYPES, Fact, FactType
from resolver.situations.read import EMPTY
from resolver.situations.url import ROW_NUMBER, QueryPairs

_POSITION_DIGITS = 6


@dataclass
class FactEntry:
    """The texts typed for one fact. A record has `fields` too, and a list has `rows`."""

    fact: Fact
    texts: list[str]
    fields: "Entries" = field(default_factory=dict)
    rows: list["Entries"] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        if self.texts or self.rows:
            return False
        if not self.fields:
            return True
        return all(entry.is_blank for entry in self.fields.values())

    @property
    def first_text(self) -> str:
        return self.texts[0] if self.texts else ""

    @property
    def row_names(self) -> list[str]:
        """What was typed in each row's key field. The fact must be a list that has a key."""
        key = self.fact.key or ""
        return [row[key].first_text for row in self.rows]


Entries = dict[str, FactEntry]


def sort_entries(pairs: QueryPairs, facts: Mapping[str, Fact]) -> tuple[Entries, QueryPairs]:
    """An entry for every fact, and the stray pairs that belong to no fact."""
    pairs_by_name: dict[str, QueryPairs] = defaultdict(list)
    for key, text in pairs:
        name, _, subpath = key.partition(".")
        pairs_by_name[name].append((subpath, text))

    entries = {}
    strays = []
    for name, fact in facts.items():
        fact_pairs = pairs_by_name.pop(name, [])
        for alias in fact.aliases:
            fact_pairs += pairs_by_name.pop(alias, [])
        entries[name], inner_strays = _sort_entry(fact, fact_pairs)
        if inner_strays:
            strays += _add_prefix(name, inner_strays)

    for unknown_name, unknown_pairs in pairs_by_name.items():
        strays += _add_prefix(unknown_name, unknown_pairs)
    return entries, strays


def _sort_entry(fact: Fact, pairs: QueryPairs) -> tuple[FactEntry, QueryPairs]:
    """One fact's entry, and its strays. Keys are relative to the fact, so its own is blank."""
    if not pairs and fact.type not in RECORD_TYPES:
        return FactEntry(fact, []), []

    texts = []
    inner_pairs = []
    for subpath, text in pairs:
        if subpath:
            inner_pairs.append((subpath, text))
        elif text.strip():
            texts.append(text.strip())
    texts = list(dict.fromkeys(texts))

    if fact.type in RECORD_TYPES:
        field_facts = fact.fields
        if fact.is_sparse:
            names = {subpath.partition(".")[0] for subpath, _ in inner_pairs}
            field_facts = {name: fact.fields[name] for name in sorted(names) if name in fact.fields}
        fields, strays = sort_entries(inner_pairs, field_facts)
        return FactEntry(fact, texts, fields=fields), strays
    if fact.type is FactType.POINTS and inner_pairs:
        return FactEntry(fact, [_join_coordinates(inner_pairs)]), []
    if fact.type is FactType.LIST:
        rows, strays = _sort_rows(fact, inner_pairs)
        if rows:
            texts = []  # Rows overrule a mark that the list is empty or unknown.
        return FactEntry(fact, texts, rows=rows), strays
    return FactEntry(fact, texts), inner_pairs


def _join_coordinates(pairs: QueryPairs) -> str:
    """A polygon's corners as one text.

    A link may number each coordinate, as in `polygon.2.0=4`, but a form has one box for them all.
    """

    def numeric_order(pair: tuple[str, str]) -> list[str]:
        return [position.zfill(_POSITION_DIGITS) for position in pair[0].split(".")]

    corners: dict[str, list[str]] = defaultdict(list)
    for key, text in sorted(pairs, key=numeric_order):
        corner_number = key.partition(".")[0]
        corners[corner_number].append(text.strip())
    return " ".join(",".join(coordinates) for coordinates in corners.values())


def _sort_rows(fact: Fact, pairs: QueryPairs) -> tuple[list[Entries], QueryPairs]:
    """A list's rows, numbered from 0 with no gaps, and its strays."""
    pairs_by_position: dict[int, QueryPairs] = {}
    strays = []
    for key, text in pairs:
        position, _, subpath = key.partition(".")
        if not ROW_NUMBER.fullmatch(position):
            strays.append((key, text))
            continue
        # A bare position only says that the row is there.
        row_pairs = pairs_by_position.setdefault(int(position), [])
        if subpath:
            row_pairs.append((subpath, text))

    rows = []
    for index, typed_position in enumerate(sorted(pairs_by_position)):
        row, row_strays = sort_entries(pairs_by_position[typed_position], fact.fields)
        rows.append(row)
        strays += _add_prefix(str(index), row_strays)
    return rows, strays


def _add_prefix(prefix: str, pairs: QueryPairs) -> QueryPairs:
    return [(f"{prefix}.{key}" if key else prefix, text) for key, text in pairs]


def as_pairs(entries: Entries) -> QueryPairs:
    """The entries as a query's pairs again."""
    pairs = []
    for name, entry in entries.items():
        for text in entry.texts:
            pairs.append((name, text))
        if entry.fields:
            pairs += _add_prefix(name, as_pairs(entry.fields))
        for index, row in enumerate(entry.rows):
            row_pairs = as_pairs(row)
            if not row_pairs:
                row_pairs = [("", EMPTY)]  # Or else a blank row would vanish.
            pairs += _add_prefix(f"{name}.{index}", row_pairs)
    return pairs


def walk(entries: Entries, prefix: str = "") -> Iterator[tuple[str, FactEntry]]:
    """Every entry at every depth, with its path."""
    for name, entry in entries.items():
        path = prefix + name
        yield path, entry
        yield from walk(entry.fields, f"{path}.")
        for index, row in enumerate(entry.rows):
            yield from walk(row, f"{path}.{index}.")


def add_row(entries: Entries, path: str) -> None:
    """Adds a blank row to the list at `path`, if there is such a list.

    A row that needs a name starts with one, so that adding it is not an error.
    """
    entry = dict(walk(entries)).get(path)
    if entry is None or entry.fact.type is not FactType.LIST:
        return
    row, _ = sort_entries([], entry.fact.fields)
    if entry.fact.key:
        row[entry.fact.key].texts = [_unused_row_name(entry)]
    entry.texts = []
    entry.rows.append(row)


def _unused_row_name(entry: FactEntry) -> str:
    taken = set(entry.row_names)
    number = len(taken) + 1
    while f"{entry.fact.item} {number}" in taken:
        number += 1
    return f"{entry.fact.item} {number}"


def remove_rows(entries: Entries, paths: Iterable[str]) -> list[str]:
    """Removes the rows that are at these paths now, and returns what they were called."""
    entries_by_path = dict(walk(entries))
    places = set()
    for path in paths:
        list_path, _, position = path.rpartition(".")
        entry = entries_by_path.get(list_path)
        if entry and ROW_NUMBER.fullmatch(position) and int(position) < len(entry.rows):
            places.add((list_path, int(position)))

    titles: list[str] = []
    # The last goes first, so that the others keep their numbers.
    for list_path, index in sorted(places, reverse=True):
        titles.insert(0, _remove_row(entries_by_path, list_path, index))
    return titles


def _remove_row(entries_by_path: Entries, list_path: str, index: int) -> str:
    """Removes a row and every mention of its name, and returns what it was called."""
    entry = entries_by_path[list_path]
    name = entry.row_names[index] if entry.fact.key else ""
    del entry.rows[index]
    if not entry.rows:
        entry.texts = [EMPTY]

    # Two rows may have had the same name, and then the mentions are of the one that is left.
    if name and name not in entry.row_names:
        for other in entries_by_path.values():
            if other.fact.of == list_path and name in other.texts:
                other.texts.remove(name)
    return name or f"{entry.fact.item} {index + 1}"


def clear_facts(names: Iterable[str], entries: Entries) -> None:
    facts = {name: entries[name].fact for name in names}
    blank_entries, _ = sort_entries([], facts)
    entries.update(blank_entries)
