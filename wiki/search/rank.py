"""Finds and ranks pages for what is wanted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wiki.search import index
from wiki.search.index import Filters, Match
from wiki.search.models import Entry
from wiki.search.query import QueryTerm
from wiki.search.snippets import Marked, marked, snippet
from wiki.text.words import folded

# The strongest matches are ranked again, by how much of the question they answer.
_RANKED_AGAIN = 60
_ENOUGH = 10
_LEAST_SHARE = 0.4


@dataclass(frozen=True)
class Hit:
    entry: Entry
    title: Marked
    snippet: Marked


@dataclass(frozen=True)
class Results:
    count: int
    hits: list[Hit]


def find(
    text: str, wanted: Sequence[QueryTerm], filters: Filters, offset: int, limit: int
) -> Results:
    """Pages with all that is wanted. A whole question may also find those with most of it."""
    known = [each for each in wanted if each.pages]
    if not known or (len(known) < len(wanted) and len(known) * 2 <= len(wanted) < 3):
        return Results(0, [])
    phrases = [each.phrases for each in known]
    most = max(offset + limit, _RANKED_AGAIN)
    found = index.matches(phrases, filters, most, every=True)
    unseen = 0
    if len(found) == most:
        is_counted = len(known) == 1 and not filters.given
        unseen = (known[0].pages if is_counted else index.count(phrases, filters)) - most
    if len(known) > 1 and len(found) < (_ENOUGH if len(known) > 2 else 1):
        whole = {each.id for each in found}
        partial = index.matches(phrases, filters, _RANKED_AGAIN, every=False)
        found += [each for each in partial if each.id not in whole][: _RANKED_AGAIN - len(found)]
    # A long page is a weak match for a common word, even where that word is its title.
    best = {each.id: each for each in found[:_RANKED_AGAIN]}
    if len(found) >= _RANKED_AGAIN:
        weakest = found[_RANKED_AGAIN - 1].strength
        best = {id: Match(id, weakest) for id in index.titled(phrases, filters, _ENOUGH)} | best
    ids = _ranked(list(best.values()), known) + [each.id for each in found if each.id not in best]
    count = len(ids) - len(best.keys() - {each.id for each in found}) + unseen
    entries = Entry.objects.in_bulk({*ids[:_ENOUGH], *ids[offset : offset + limit]})
    first = (entries[id] for id in ids[:_ENOUGH] if id in entries)
    titled = {each.id for each in first if folded(each.title).split() == folded(text).split()}
    ids.sort(key=lambda id: id not in titled)
    shown = ids[offset : offset + limit]
    hits = [
        Hit(entry, marked(entry.title, known), snippet(entry.text, known))
        for id in shown
        if (entry := entries.get(id))
    ]
    return Results(count, hits)


def _ranked(found: list[Match], wanted: list[QueryTerm]) -> list[int]:
    if not found:
        return []
    pages = index.size() if len(wanted) > 1 else wanted[0].pages
    weights = [math.log(2 + pages / each.pages) for each in wanted]
    needles = [[f" {' '.join(phrase)} " for phrase in each.phrases] for each in wanted]
    weighed, whole = list(zip(weights, needles, strict=True)), sum(weights)
    strongest = max(each.strength for each in found) or 1

    def share(*columns: str) -> float:
        has = "".join(columns).__contains__
        return sum([weight for weight, each in weighed if any(map(has, each))]) / whole

    def exactness(name: str) -> float:
        """1 where a title says all that was asked and nothing else."""
        if not (part := share(name)):
            return 0
        said = sum(
            max((n.count(" ") - 1 for n in each if n in name), default=0) for each in needles
        )
        return part * min(said / max(len(name.split()), 1), 1)

    terms, scores = index.terms_of([each.id for each in found]), {}
    for id, strength in found:
        title, names, own, included = terms.get(id, [""] * 4)
        if (anywhere := share(title, names, own, included)) >= _LEAST_SHARE:
            named = 2 * share(title, names) + 2 * max(exactness(title), 0.9 * exactness(names))
            scores[id] = 2 * anywhere + share(title, names, own) + named + 2 * strength / strongest
    return sorted(scores, key=lambda id: -scores[id])
