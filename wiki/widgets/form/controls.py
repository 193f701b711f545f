"""Builds the form control for a fact. A control is unset, unknown or a value."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Literal, NamedTuple

from resolver.expressions.wording import value_text
from resolver.situations.circumstances import Circumstance
from resolver.situations.facts import NUMERIC_TYPES, Fact, FactType
from resolver.situations.read import EMPTY, UNKNOWN
from resolver.situations.url import format_value
from resolver.typed_input import TypedInputError, parse_choice, parse_yes_no
from wiki.widgets.form.entries import Entries, FactEntry

ControlKind = Literal["number", "text", "radios", "select", "set", "list", "record"]

_YES_NO = {"yes": "Yes", "no": "No"}
_AS_MEASURED = "as measured"
_MANY_VALUED = (FactType.SET, FactType.NAMES)
# Every row offers every other row, so past this many the names are typed, not picked.
_MOST_NAMES_TO_PICK = 24
# Up to this many choices are each one tap. More are in a menu.
_MOST_RADIOS = 8


class _Choice(NamedTuple):
    value: str
    label: str
    key_path: str = ""


class Option(NamedTuple):
    """One radio button, one option of a select, or one checkbox of a set."""

    value: str
    label: str
    chosen: bool
    # If the option names a row: the path of that row's key, so that it can follow a rename.
    key_path: str = ""
    is_assumed: bool = False


class ControlRow(NamedTuple):
    """The controls of a record, or of one row of a list."""

    path: str
    title: str
    controls: list["Control"]


class Control(NamedTuple):
    """The form control for the fact at `path`."""

    kind: ControlKind
    path: str
    id: str
    fact: Fact
    # What is assumed while the control is unset. It is shown, and never submitted.
    hint: str
    error: str
    texts: list[str]
    is_needed: bool
    is_unknown: bool
    is_in_table: bool
    options: list[Option]
    rows: list[ControlRow]
    is_in_circumstance: bool = False
    # Whether leaving it blank makes the fact unknown, in place of its assumed value.
    is_asked: bool = False

    def within(self, circumstance: Circumstance, entry: FactEntry) -> "Control":
        """The control as a circumstance shows it.

        A link may have left a fact that the circumstance asks for to its assumed value. That
        stands until the player gives the fact.
        """
        is_assumed = entry.is_blank and not self.is_needed
        if self.path not in circumstance.asks or is_assumed:
            return self._replace(is_in_circumstance=True)
        # To have added the circumstance is to have ruled out the assumed choice.
        options = []
        for option in self.options:
            is_choice = option.value != UNKNOWN
            if is_choice and (option.chosen or option.value != format_value(self.fact.assume)):
                options.append(option._replace(is_assumed=False))
        return self._replace(is_in_circumstance=True, is_asked=True, hint="", options=options)

    @property
    def keypad(self) -> str:
        """The `inputmode`. A phone's number pad has no minus sign, so a modifier gets letters."""
        may_be_negative = self.fact.type is FactType.ANGLE or (self.fact.minimum or 0) < 0
        if self.fact.type not in NUMERIC_TYPES or may_be_negative:
            return "text"
        if self.fact.type in (FactType.WHOLE, FactType.ROLL):
            return "numeric"
        return "decimal"

    @property
    def offers_unknown(self) -> bool:
        """Whether a text box has a "Don't know" checkbox beside it."""
        if not self.hint:
            return False  # Where nothing is assumed, blank already means unknown.
        return self.is_unknown or self.is_in_circumstance

    @property
    def summary(self) -> str:
        """The labels of the chosen options."""
        return ", ".join(option.label for option in self.options if option.chosen)


@dataclass(frozen=True)
class ControlBuilder:
    """Builds the controls of one widget, from what was typed and what the verdict made of it."""

    widget_id: str
    entries: Entries
    errors: Mapping[str, str]
    needed: Sequence[str]
    has_table: bool
    # The paths that the verdict read, or None while there is no verdict.
    read: Set[str] | None

    def build(self, entry: FactEntry, path: str) -> Control:
        fact = entry.fact
        is_needed = path in self.needed
        # A blank fact that is needed has lost its assumption.
        hint = "" if is_needed and entry.is_blank else self._hint(fact)
        choices = self._choices(fact)
        kind = _control_kind(fact, choices)
        options = []
        if choices is not None and kind in ("radios", "select", "set"):
            options = _build_options(entry, path, choices, hint)
        top_fact = self.entries[path.partition(".")[0]].fact
        return Control(
            kind=kind,
            path=path,
            id=control_id(self.widget_id, path),
            fact=fact,
            hint=hint,
            error=self.errors.get(path, ""),
            texts=_input_texts(entry, kind),
            is_needed=is_needed,
            is_unknown=UNKNOWN in entry.texts,
            is_in_table=top_fact.type is FactType.TABLE,
            options=options,
            rows=self._build_rows(entry, path, kind),
        )

    def build_fields(self, fields: Entries, path: str) -> list[Control]:
        """The controls for the fields of the record at `path`."""
        return [self.build(entry, f"{path}.{name}") for name, entry in fields.items()]

    def _build_rows(self, entry: FactEntry, path: str, kind: ControlKind) -> list[ControlRow]:
        if entry.fact.is_sparse:
            return [ControlRow(path, "", self.build_fields(self._fields_in_use(entry, path), path))]
        if kind == "record":
            return [ControlRow(path, entry.fact.label, self.build_fields(entry.fields, path))]
        rows = []
        for index, fields in enumerate(entry.rows):
            row_path = f"{path}.{index}"
            title = f"{entry.fact.item} {index + 1}"
            controls = self.build_fields(fields, row_path)
            controls = [each for each in controls if self._matters(each, fields[each.fact.name])]
            rows.append(ControlRow(row_path, title, controls))
        return rows

    def _fields_in_use(self, entry: FactEntry, path: str) -> Entries:
        """Those of a sparse record's fields that are given, and those that are needed."""
        fields = dict(entry.fields)
        for needed_path in self.needed:
            record, _, name = needed_path.partition(".")
            if record == path and name not in fields:
                fields[name] = FactEntry(entry.fact.fields[name], [])
        return dict(sorted(fields.items()))

    def _matters(self, control: Control, entry: FactEntry) -> bool:
        """A row leaves out a blank field that would have to be asked for, until it is read."""
        if self.read is None or control.is_in_table or control.path in self.read:
            return True
        return entry.fact.has_assumption or not entry.is_blank or entry.fact.type is FactType.TEXT

    def _hint(self, fact: Fact) -> str:
        if self.has_table and fact.measure:
            return _AS_MEASURED
        if fact.assume_label or fact.assume is None:
            return fact.assume_label
        return value_text(fact.assume, fact.value_type)

    def _choices(self, fact: Fact) -> list[_Choice] | None:
        """The values to pick from, or None if the fact is typed."""
        # An angle's `of` is the piece that it is taken from, and not a list.
        if fact.of and fact.type is not FactType.ANGLE:
            return self._row_choices(fact.of)
        labels = _YES_NO if fact.type is FactType.YES_NO else fact.choices
        if not labels:
            return None
        return [_Choice(value, label) for value, label in labels.items()]

    def _row_choices(self, list_name: str) -> list[_Choice] | None:
        entry = self.entries[list_name]
        if len(entry.rows) > _MOST_NAMES_TO_PICK:
            return None
        choices = []
        for index, name in enumerate(entry.row_names):
            choices.append(_Choice(name, name, f"{list_name}.{index}.{entry.fact.key}"))
        return choices


def control_id(widget_id: str, path: str) -> str:
    """A control's HTML id. No heading's anchor has two hyphens together, so none can collide."""
    return f"{widget_id}--{path.replace('.', '-')}"


def _control_kind(fact: Fact, choices: list[_Choice] | None) -> ControlKind:
    if fact.type is FactType.LIST:
        return "list"
    if fact.type is FactType.RECORD:
        return "record"
    if choices is None:
        return "number" if fact.type in NUMERIC_TYPES else "text"
    if fact.type in _MANY_VALUED:
        return "set"
    if fact.picture:
        return "select"
    return "select" if fact.of or len(choices) > _MOST_RADIOS else "radios"


def _input_texts(entry: FactEntry, kind: ControlKind) -> list[str]:
    """The value of each of the control's text boxes, or for a list or record its hidden fields."""
    if kind in ("list", "record"):
        return entry.texts
    texts = [text for text in entry.texts if text != UNKNOWN]
    takes_another_name = kind == "text" and entry.fact.type is FactType.NAMES
    if takes_another_name or not texts:
        texts.append("")
    return texts


def _build_options(entry: FactEntry, path: str, choices: list[_Choice], hint: str) -> list[Option]:
    fact = entry.fact
    assumed = format_value(fact.assume) if hint not in ("", _AS_MEASURED) else ""
    chosen = _chosen_values(entry)
    row_path = path.rpartition(".")[0]

    options = []
    for value, label, key_path in choices:
        # A row is not offered its own name, unless that has been typed already.
        names_own_row = bool(key_path) and key_path.rpartition(".")[0] == row_path
        if value in chosen or not names_own_row:
            options.append(Option(value, label, value in chosen, key_path, value == assumed))

    # Where none is assumed, ticking nothing already means none.
    assumes_none = fact.assume == ()
    if fact.type in _MANY_VALUED and (EMPTY in chosen or not assumes_none):
        options.append(Option(EMPTY, "None", EMPTY in chosen))
    # A yes or no that players dispute can be marked unknown, to see both outcomes.
    if hint or UNKNOWN in chosen or fact.type is FactType.YES_NO:
        options.append(Option(UNKNOWN, "Don’t know", UNKNOWN in chosen))

    # A value that is no choice at all stays in the form, beside its error.
    offered = {option.value for option in options}
    for value in chosen:
        if value not in offered:
            options.append(Option(value, value, True))
    return options


def _chosen_values(entry: FactEntry) -> dict[str, None]:
    """The values that were typed, as an ordered set, each spelt as its option spells it."""
    texts = entry.texts
    if entry.fact.type is FactType.SET:
        # A link may give a set as one text, with commas.
        parts = ",".join(texts).split(",")
        texts = [part.strip() for part in parts if part.strip()]
    return dict.fromkeys(_normalise_spelling(text, entry.fact) for text in texts)


def _normalise_spelling(text: str, fact: Fact) -> str:
    try:
        if fact.type is FactType.YES_NO:
            return format_value(parse_yes_no(text))
        if fact.choices and text not in (UNKNOWN, EMPTY):
            return parse_choice(text, fact.choices)
    except TypedInputError:
        return text
    return text
