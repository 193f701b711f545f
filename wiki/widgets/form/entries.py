"""What a player has typed, kept as text so that a mistake comes back as it was made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from resolver.situations.facts import RECORDS, Fact, FactType
from resolver.situations.read import EMPTY
from resolver.situations.url import POSITION, Pairs


@dataclass
class Entry:
    """The texts typed for one fact; for a record its `fields`, and for a list its `rows`."""

    fact: Fact
    texts: list[str]
    fields: "Entries" = field(default_factory=dict)
    rows: list["Entries"] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        if self.texts or self.rows:
            return False
        return not self.fields or all(each.is_blank for each in self.fields.values())

    @property
    def keys(self) -> list[str]:
        return ["".join(row[self.fact.key or ""].texts[:1]) for row in self.rows]


Entries = dict[str, Entry]


def sort_entries(pairs: Pairs, facts: Mapping[str, Fact]) -> tuple[Entries, Pairs]:
    """An entry for every fact, and the pairs that belong to none."""
    under: dict[str, Pairs] = defaultdict(list)
    for key, text in pairs:
        first, _, rest = key.partition(".")
        under[first].append((rest, text))
    entries, strays = {}, []
    for name, fact in facts.items():
        own = under.pop(name, [])
        for alias in fact.aliases:
            own += under.pop(alias, [])
        entries[name], unplaced = _entry(fact, own)
        strays += unplaced and _under(name, unplaced)
    return entries, strays + [pair for first, rest in under.items() for pair in _under(first, rest)]


def _entry(fact: Fact, pairs: Pairs) -> tuple[Entry, Pairs]:
    if not pairs and fact.type not in RECORDS:
        return Entry(fact, []), []
    texts = [text.strip() for key, text in pairs if not key and text.strip()]
    entry, inner = Entry(fact, list(dict.fromkeys(texts))), [pair for pair in pairs if pair[0]]
    if fact.type in RECORDS:
        entry.fields, inner = sort_entries(inner, fact.fields)
    elif fact.type is FactType.POINTS and inner:
        entry.texts, inner = [_points_text(inner)], []
    elif fact.type is FactType.LIST:
        inner = _sort_rows(entry, inner)
    return entry, inner


def _points_text(pairs: Pairs) -> str:
    """A link may number each coordinate, as `polygon.2.0=4`; a form has one box for them all."""
    corners: dict[str, list[str]] = defaultdict(list)
    for key, text in sorted(pairs, key=lambda pair: [p.zfill(6) for p in pair[0].split(".")]):
        corners[key.partition(".")[0]].append(text.strip())
    return " ".join(",".join(corner) for corner in corners.values())


def _sort_rows(entry: Entry, pairs: Pairs) -> Pairs:
    rows: dict[int, Pairs] = {}
    strays = []
    for key, text in pairs:
        position, _, rest = key.partition(".")
        if POSITION.fullmatch(position):
            rows.setdefault(int(position), []).extend([(rest, text)] if rest else [])
        else:
            strays.append((key, text))
    for index, place in enumerate(sorted(rows)):
        row, unplaced = sort_entries(rows[place], entry.fact.fields)
        entry.rows.append(row)
        strays += _under(str(index), unplaced)
    if entry.rows:
        entry.texts = []
    return strays


def _under(prefix: str, pairs: Pairs) -> Pairs:
    return [(f"{prefix}.{key}" if key else prefix, text) for key, text in pairs]


def as_pairs(entries: Entries) -> Pairs:
    pairs = []
    for name, entry in entries.items():
        if entry.texts or entry.fields:
            pairs += [(name, text) for text in entry.texts] + _under(name, as_pairs(entry.fields))
        for index, row in enumerate(entry.rows):
            pairs += _under(f"{name}.{index}", as_pairs(row) or [("", EMPTY)])
    return pairs


def walk(entries: Entries, prefix: str = "") -> Iterator[tuple[str, Entry]]:
    for name, entry in entries.items():
        yield prefix + name, entry
        yield from walk(entry.fields, f"{prefix}{name}.")
        for index, row in enumerate(entry.rows):
            yield from walk(row, f"{prefix}{name}.{index}.")


def add_row(entries: Entries, path: str) -> None:
    """A keyed row starts with a name of its own, so that adding one is not an error."""
    entry = dict(walk(entries)).get(path)
    if entry is None or entry.fact.type is not FactType.LIST:
        return
    row, _ = sort_entries([], entry.fact.fields)
    if entry.fact.key:
        taken = set(entry.keys)
        names = (f"{entry.fact.item} {number}" for number in count(len(taken) + 1))
        row[entry.fact.key].texts = [next(name for name in names if name not in taken)]
    entry.texts = []
    entry.rows.append(row)


def remove_row(entries: Entries, path: str) -> None:
    """Also forgets every mention of the row's name."""
    list_path, _, position = path.rpartition(".")
    everything = dict(walk(entries))
    entry = everything.get(list_path)
    if entry is None or not POSITION.fullmatch(position) or int(position) >= len(entry.rows):
        return
    name = entry.keys[int(position)] if entry.fact.key else None
    del entry.rows[int(position)]
    if not entry.rows:
        entry.texts = [EMPTY]
    if name and name not in entry.keys:
        for other in everything.values():
            if other.fact.of == list_path and name in other.texts:
                other.texts.remove(name)
