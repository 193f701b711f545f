"""Links to a draft's pages, and from each of its problems to the page that mends it."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from resolver.errors import Problem
from wiki.drafts.checking import item_with_problem
from wiki.drafts.documents import RulebookDocument, item_noun
from wiki.rulebooks.models import Draft


class ProblemLink(NamedTuple):
    """A problem in a draft: its place in words, its message, and the page on which to mend it."""

    place: str
    message: str
    url: str


def draft_url(route: str, draft: Draft, *arguments: str) -> str:
    """The address of one of a draft's pages, by the name of its route."""
    return reverse(route, args=[draft.game.slug, draft.pk, *arguments])


def item_url(draft: Draft, section: str, name: str) -> str:
    """The address of an item's form."""
    query = urlencode({"name": name})
    return f"{draft_url('draft-item', draft, section)}?{query}"


def new_rule_url(draft: Draft, **suggested: str) -> str:
    """The address of the form for a new rule, with the hints that `suggest_rule` reads."""
    query = urlencode(suggested)
    return f"{draft_url('draft-item', draft, 'rules')}?{query}"


def link_problems(
    draft: Draft, document: RulebookDocument, problems: Iterable[Problem]
) -> list[ProblemLink]:
    """Links each problem to its item's form, or to the text view if no form covers it."""
    return [_link_problem(draft, document, problem) for problem in problems]


def _link_problem(draft: Draft, document: RulebookDocument, problem: Problem) -> ProblemLink:
    item = item_with_problem(document, problem)
    if item is None:
        place = problem.field or "the text"
        return ProblemLink(place, problem.message, draft_url("draft-text", draft))

    place = f"{item_noun(item.section)} {item.name}"
    path_within_item = problem.path[2:]
    if path_within_item:
        place += f" {path_within_item[0]}"
    return ProblemLink(place, problem.message, item_url(draft, item.section, item.name))
