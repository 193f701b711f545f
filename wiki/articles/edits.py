"""An edit as it is submitted, and merging it with what others saved meanwhile."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wiki.articles.models import Revision
from wiki.articles.profile_details import PROFILE_LABELS, STAT_PREFIX, detail_in_words
from wiki.text.diff import DiffSpan, diff_words
from wiki.text.merge import merge_texts

# The details that a ruling has beside its text, with their labels.
DETAILS = {
    "about": "Model or ability",
    "authority": "Authority",
    "ruled_by": "Ruled by",
    "source": "Source",
    "source_url": "Link to the source",
    "from": "In force from",
    "until": "In force until",
    "quotation": "Quotation",
    "asked_as": "Other ways in which it is asked",
    "prose_only": "Why no rule encodes it",
    "superseded_by": "Superseded by",
}
_LABELS = {
    "title": "Title",
    "lead": "Description",
    "id": "Id",
    **PROFILE_LABELS,
    **DETAILS,
    "body": "Text",
}


@dataclass(frozen=True)
class Edit:
    """The content of a new revision, with its summary and author.

    Only a ruling or a profile has `details`. They hold its `id`, and leave out what is blank.
    A text that a site has stored before `may_be_long`, as a page from a MediaWiki can be.
    """

    body: str
    lead: str = ""
    summary: str = ""
    author: Any = None  # A user; accounts are a layer above this one.
    details: Mapping[str, str] = field(default_factory=dict)
    may_be_long: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", normalise_newlines(self.body))

    def says_the_same(self, revision: Revision) -> bool:
        """Whether saving this after that revision would change nothing."""
        return (
            self.body == revision.body
            and self.lead == revision.lead
            and self.details == revision.details
        )


class Clash(NamedTuple):
    """A part of an article that two edits changed in different ways."""

    label: str
    mine: str
    theirs: str


class ConflictError(Exception):
    """An edit clashes with the `current` revision.

    `edit` has everything that merged, and both sides of each clash in its text.
    """

    def __init__(self, current: Revision, edit: Edit, clashes: list[Clash]) -> None:
        super().__init__(str(current))
        self.current = current
        self.edit = edit
        self.clashes = clashes


def normalise_newlines(text: str) -> str:
    """The text with plain line ends. A browser's CRLF would make every line look changed."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip("\n")


def edit_of(revision: Revision, summary: str, author: Any) -> Edit:
    """An edit with the content of this revision."""
    return Edit(revision.body, revision.lead, summary, author, revision.details, may_be_long=True)


def merge_edits(
    base: Revision | Edit, mine: Edit, theirs: Revision | Edit
) -> tuple[Edit, list[Clash]]:
    """Merges two changes to one base. A field that clashes takes my value."""
    merged_body = merge_texts(base.body, mine.body, theirs.body)
    clashes = [Clash(_LABELS["body"], *sides) for sides in merged_body.conflicts]

    base_fields = _short_fields(base)
    my_fields = _short_fields(mine)
    their_fields = _short_fields(theirs)
    merged_fields = {}
    for name in my_fields | their_fields:
        base_value = base_fields.get(name, "")
        my_value = my_fields.get(name, "")
        their_value = their_fields.get(name, "")
        if my_value == base_value:
            merged_fields[name] = their_value
            continue
        merged_fields[name] = my_value
        if their_value not in (base_value, my_value):
            sides = [detail_in_words(name, value) for value in (my_value, their_value)]
            clashes.append(Clash(_label(name), *sides))

    lead = merged_fields.pop("lead")
    details = {name: value for name, value in merged_fields.items() if value}
    return replace(mine, body=merged_body.text, lead=lead, details=details), clashes


def rebase(edit: Edit, base: Revision, current: Revision) -> Edit:
    """An edit that began from `base`, brought up to `current`. Raises `ConflictError`."""
    if base == current:
        return edit
    merged, clashes = merge_edits(base, edit, current)
    if clashes:
        raise ConflictError(current, merged, clashes)
    return merged


def compare_revisions(
    old: Revision | None, new: Revision
) -> list[tuple[str, list[list[DiffSpan]]]]:
    """The label and the differences of each part that differs."""
    old_fields = _all_fields(old) if old else {}
    new_fields = _all_fields(new)
    parts = []
    for name in _in_order(old_fields | new_fields):
        old_text = detail_in_words(name, old_fields.get(name, ""))
        new_text = detail_in_words(name, new_fields.get(name, ""))
        if old_text != new_text:
            parts.append((_label(name), diff_words(old_text, new_text)))
    return parts


def labelled_details(revision: Revision) -> list[tuple[str, str]]:
    """The label and the text of each of a revision's details, but for its id."""
    details = revision.details
    names = [name for name in _in_order(details) if name != "id"]
    return [(_label(name), detail_in_words(name, details[name])) for name in names]


def _in_order(fields: Mapping[str, str]) -> list[str]:
    """The fields' names in the order in which pages show them. A profile's stats come last."""
    return [name for name in _LABELS if name in fields] + sorted(fields.keys() - _LABELS.keys())


def _label(name: str) -> str:
    return _LABELS.get(name) or f"Stat: {name.removeprefix(STAT_PREFIX)}"


def _short_fields(content: Revision | Edit) -> dict[str, str]:
    """The fields that are merged whole, and not line by line."""
    return {"lead": content.lead, **content.details}


def _all_fields(revision: Revision) -> dict[str, str]:
    return {"title": revision.title, **_short_fields(revision), "body": revision.body}
