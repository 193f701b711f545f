"""Builds a widget's form from the rulebook's facts. A control is unset, unknown or a value."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from resolver.expressions.wording import value_text
from resolver.situations.facts import NUMERIC, Fact, FactType
from resolver.situations.read import EMPTY, UNKNOWN
from resolver.situations.url import typed
from resolver.typed_input import SpellingError, read_choice, read_yes_no
from wiki.widgets.form.entries import Entries, Entry

_YES_NO = {"yes": "Yes", "no": "No"}
# Every row offers every other row, so past this many the names are typed, not picked.
_MOST_NAMES_TO_PICK = 24


@dataclass(frozen=True)
class Option:
    """`row` is the path of the key that the option stands for, so that it can follow a rename."""

    value: str
    label: str
    chosen: bool
    row: str = ""


@dataclass(frozen=True)
class Row:
    path: str
    title: str
    controls: list["Control"]


@dataclass
class Control:
    """`hint` shows the assumption, which is never submitted."""

    kind: str
    path: str
    id: str
    fact: Fact
    hint: str
    error: str
    texts: list[str]
    needed: bool = False
    unknown: bool = False
    in_table: bool = False
    options: list[Option] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @property
    def keypad(self) -> str:
        """A phone's number pad has no minus sign, so a modifier gets the whole keyboard."""
        signed = self.fact.type is FactType.ANGLE or (self.fact.minimum or 0) < 0
        if self.fact.type not in NUMERIC or signed:
            return "text"
        return "numeric" if self.fact.type in (FactType.WHOLE, FactType.ROLL) else "decimal"

    @property
    def offers_unknown(self) -> bool:
        """Blank already means unknown where nothing is assumed. A table shows what it knows."""
        return self.unknown if self.in_table else bool(self.hint)

    @property
    def summary(self) -> str:
        return ", ".join(option.label for option in self.options if option.chosen)


@dataclass(frozen=True)
class Controls:
    widget_id: str
    entries: Entries
    errors: Mapping[str, str]
    needed: Collection[str]
    on_table: bool

    def of(self, entry: Entry, path: str) -> Control:
        fact = entry.fact
        texts = [text for text in entry.texts if text != UNKNOWN]
        control = Control(
            "number" if fact.type in NUMERIC else "text",
            path,
            control_id(self.widget_id, path),
            fact,
            "as measured" if self.on_table and fact.measure else assumption_text(fact),
            self.errors.get(path, ""),
            texts or [""],
            needed=path in self.needed,
            unknown=UNKNOWN in entry.texts,
            in_table=self.entries[path.partition(".")[0]].fact.type is FactType.TABLE,
        )
        choices = self._choices(fact)
        if fact.type is FactType.LIST:
            control.kind, control.texts = "list", entry.texts
            control.rows = [
                self._row(row, f"{path}.{index}", f"{fact.item} {index + 1}")
                for index, row in enumerate(entry.rows)
            ]
        elif fact.type is FactType.RECORD:
            control.kind, control.texts = "record", entry.texts
            control.rows = [self._row(entry.fields, path, fact.label)]
        elif choices is not None:
            control.kind = "set" if fact.type in (FactType.SET, FactType.NAMES) else "select"
            control.options = self._options(entry, path, choices)
        elif fact.type is FactType.NAMES:
            control.texts = [*texts, ""]
        return control

    def _row(self, entries: Entries, path: str, title: str) -> Row:
        return Row(path, title, [self.of(each, f"{path}.{name}") for name, each in entries.items()])

    def _choices(self, fact: Fact) -> list[tuple[str, str, str]] | None:
        """Each choice's value, label and row."""
        if fact.of and fact.type is not FactType.ANGLE:
            listed = self.entries[fact.of]
            if len(listed.rows) > _MOST_NAMES_TO_PICK:
                return None
            return [(k, k, f"{fact.of}.{i}.{listed.fact.key}") for i, k in enumerate(listed.keys)]
        choices = _YES_NO if fact.type is FactType.YES_NO else fact.choices
        return [(value, label, "") for value, label in choices.items()] or None

    def _options(
        self, entry: Entry, path: str, choices: list[tuple[str, str, str]]
    ) -> list[Option]:
        fact = entry.fact
        texts = entry.texts
        if fact.type is FactType.SET:
            texts = [part.strip() for text in texts for part in text.split(",") if part.strip()]
        chosen = dict.fromkeys(_canonical(text, fact) for text in texts)
        own_row = path.rpartition(".")[0]
        options = [
            Option(value, label, value in chosen, row)
            for value, label, row in choices
            if not row or row.rpartition(".")[0] != own_row or value in chosen
        ]
        several = fact.type in (FactType.SET, FactType.NAMES)
        if several and (fact.assume != () or EMPTY in chosen):
            options.append(Option(EMPTY, "None", EMPTY in chosen))
        options.append(Option(UNKNOWN, "Don’t know", UNKNOWN in chosen))
        offered = {option.value for option in options}
        return options + [Option(text, text, True) for text in chosen if text not in offered]


def _canonical(text: str, fact: Fact) -> str:
    with suppress(SpellingError):
        if fact.type is FactType.YES_NO:
            return typed(read_yes_no(text))
        if fact.choices and text not in (UNKNOWN, EMPTY):
            return read_choice(text, fact.choices)
    return text


def control_id(widget_id: str, path: str) -> str:
    """A heading's anchor never has two hyphens together, so this cannot collide with one."""
    return f"{widget_id}--{path.replace('.', '-')}"


def assumption_text(fact: Fact) -> str:
    if fact.assume_label or fact.assume is None:
        return fact.assume_label
    return value_text(fact.assume, fact.value_type)
