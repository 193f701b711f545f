"""Compiles a draft, to find its errors."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from resolver.errors import Problem, RulebookError
from resolver.rulebook import Rulebook
from wiki.drafts.documents import SECTIONS, ItemKey, named_items
from wiki.drafts.inherited_rulings import planned_details
from wiki.rulebooks.compiled import compile_text
from wiki.rulebooks.models import Draft
from wiki.rulebooks.operations import document_to_publish

# The YAML reader reports a place as "file:12". A draft has no file, so it is read under this name.
TEXT_FILE_NAME = "Line"


class CheckedDraft(NamedTuple):
    """A draft's compiled rulebook, or else None and the problems that prevent it."""

    rulebook: Rulebook | None
    problems: tuple[Problem, ...]


def check_draft(draft: Draft, document: Mapping[str, Any] | None = None) -> CheckedDraft:
    """Compiles a draft under today's rulings, with any changes that publishing it makes to them.

    `document` is used in place of the saved one.
    """
    if draft.is_unreadable:
        problem = Problem((), "The draft’s text cannot be read. Open it to see where.")
        return CheckedDraft(None, (problem,))
    text = document_to_publish(draft.game, document or draft.data, planned_details(draft))
    try:
        rulebook = compile_text(text)
    except RulebookError as error:
        return CheckedDraft(None, error.problems)
    return CheckedDraft(rulebook, ())


def item_with_problem(document: Mapping[str, Any], problem: Problem) -> ItemKey | None:
    """The item that a problem is in, or None if it is in something that has no form."""
    if len(problem.path) < 2 or problem.path[0] not in SECTIONS:
        return None
    section = str(problem.path[0])
    name_or_index = problem.path[1]
    if isinstance(name_or_index, str):
        return ItemKey(section, name_or_index)
    name, _ = named_items(document, section)[name_or_index]
    return ItemKey(section, name)


def problems_in_item(
    document: Mapping[str, Any], checked: CheckedDraft, item: ItemKey
) -> list[Problem]:
    return [problem for problem in checked.problems if item_with_problem(document, problem) == item]
