"""What an editor hands in, and how it is brought up to date with what others saved meanwhile."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wiki.articles.models import Revision
from wiki.text.diff import Span, differences, merge

DETAILS = {
    "authority": "Authority",
    "ruled_by": "Ruled by",
    "source": "Source",
    "source_url": "Link to the source",
    "from": "In force from",
    "until": "In force until",
    "quotation": "Quotation",
    "prose_only": "Why no rule encodes it",
    "superseded_by": "Superseded by",
}
_LABELS = {"title": "Title", "lead": "Description", "id": "Id", **DETAILS, "body": "Text"}


@dataclass(frozen=True)
class Edit:
    """A ruling's `details` hold its `id`, and leave out what is blank."""

    body: str
    lead: str = ""
    summary: str = ""
    author: Any = None  # A user; accounts are a layer above this one.
    details: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", normalise_newlines(self.body))

    def says_the_same(self, revision: Revision) -> bool:
        return (self.body, self.lead, self.details) == (
            revision.body,
            revision.lead,
            revision.details,
        )


def normalise_newlines(text: str) -> str:
    """Browsers send CRLF, which would make every line differ from the starter content."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip("\n")


def edit_of(revision: Revision, summary: str, author: Any) -> Edit:
    return Edit(revision.body, revision.lead, summary, author, revision.details)


class ConflictError(Exception):
    """`edit` has everything that merged, with both sides of each clash in its text."""

    def __init__(self, current: Revision, edit: Edit, clashes: list[tuple[str, str, str]]) -> None:
        super().__init__(str(current))
        self.current = current
        self.edit = edit
        self.clashes = clashes


def merge_edits(
    base: Revision | Edit, mine: Edit, theirs: Revision | Edit
) -> tuple[Edit, list[tuple[str, str, str]]]:
    """Each clash is a label, my side and theirs."""
    text = merge(base.body, mine.body, theirs.body)
    clashes = [(_LABELS["body"], *each) for each in text.conflicts]
    old, own, other = ({"lead": each.lead, **each.details} for each in (base, mine, theirs))
    fields = {}
    for name in {**own, **other}:
        was, a, b = (each.get(name, "") for each in (old, own, other))
        fields[name] = b if a == was else a
        if len({was, a, b}) == 3:
            clashes.append((_LABELS[name], a, b))
    lead = fields.pop("lead")
    details = {name: value for name, value in fields.items() if value}
    return replace(mine, body=text.text, lead=lead, details=details), clashes


def rebase(edit: Edit, base: Revision, current: Revision) -> Edit:
    if base == current:
        return edit
    result, clashes = merge_edits(base, edit, current)
    if clashes:
        raise ConflictError(current, result, clashes)
    return result


def compare_revisions(old: Revision | None, new: Revision) -> list[tuple[str, list[list[Span]]]]:
    """Each part that differs, by its label."""
    before, after = (
        {"title": each.title, "lead": each.lead, **each.details, "body": each.body} if each else {}
        for each in (old, new)
    )
    parts = [(label, before.get(name, ""), after.get(name, "")) for name, label in _LABELS.items()]
    return [(label, differences(a, b)) for label, a, b in parts if a != b]
