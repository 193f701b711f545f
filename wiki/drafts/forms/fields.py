"""What the fields of an item's form are made from. `item_fields` lists the fields."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from wiki.drafts.documents import RulebookDocument
from wiki.drafts.rows.controls import Options
from wiki.drafts.rows.subjects import Subject, Subjects


class InputKind(Enum):
    """How a field is typed in. Every field has a text, and the last five also have rows."""

    LINE = auto()
    TEXT = auto()  # Several lines.
    CHECKBOX = auto()
    SELECT = auto()
    YAML = auto()
    CHOICES = auto()  # A label on each line.
    NAMES = auto()  # A list of names. It has rows if the field has a menu.
    CONDITION = auto()
    VALUE = auto()  # An expression of some type.
    PLAIN_VALUE = auto()  # A value as a player would give it.
    PAIRS = auto()  # Facts or findings, each with a plain value.


@dataclass(frozen=True)
class Entered:
    """What a form holds so far, and the draft around it. Later fields depend on this."""

    texts: Mapping[str, str]
    document: RulebookDocument
    subjects: Subjects
    # The titles of the rulings that can be cited, by id.
    rulings: Mapping[str, str]
    # The item's name in the draft, or None if it is new.
    saved_name: str | None
    # Leads to the entry that a field is in, as "charts.0." does.
    prefix: str = ""

    def text(self, key: str) -> str:
        """The text of a field beside this one."""
        return self.texts.get(self.prefix + key, "")


@dataclass(frozen=True)
class ItemField:
    """One field of an item's form."""

    # Where the value is within the item. Dots lead into mappings and lists: "headlines.0.say".
    key: str
    label: str
    kind: InputKind = InputKind.LINE
    help_text: str = ""
    # The list in the draft's vocabulary that typing completes from.
    words: str = ""
    # What a select, or each row of a list of names, offers.
    menu: Callable[[Entered], Sequence[Options]] | None = None
    # The subjects that a condition or a pair may be about, if not all.
    subjects: Callable[[Entered], Collection[str]] | None = None
    # The type of a value.
    wanted: Callable[[Entered], Subject] | None = None
    # A field that is not shown is left out of the item.
    is_shown: Callable[[Entered], bool] | None = None
    # A rare field is folded away.
    is_rare: bool = False
    # Whether it is a key of the item. If not, the form itself acts on it.
    is_stored: bool = True
    may_be_blank: bool = True


@dataclass(frozen=True)
class EntryList:
    """A list within an item, such as a question's charts. Each entry has the same fields."""

    key: str
    noun: str
    help_text: str
    fields: Sequence[ItemField]
    is_rare: bool = False
