"""Finds the entries that match a query, and puts them in order."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wiki.search import index
from wiki.search.index import Filters, Match
from wiki.search.models import Entry
from wiki.search.query import STOP_TERMS, QueryTerm
from wiki.search.snippets import HighlightedText, highlight, make_snippet
from wiki.search.sql import NAME_SEPARATOR, TermsRow
from wiki.text.folding import fold
from wiki.text.words import index_terms

# The database's strongest matches are ranked again, by how much of the query they cover.
_RERANKED_COUNT = 60
# A term is very common if more entries than this have it.
_VERY_COMMON = 1000
# The number of results that a player looks at first.
_TOP_COUNT = 10
# A query with this many terms is taken for a sentence, which may match in part.
_SENTENCE_TERMS = 3
_MIN_COVERAGE = 0.4
# A long question has many words that its answer lacks.
_LONG_SENTENCE_TERMS = 4
_MIN_COVERAGE_OF_A_LONG_SENTENCE = 0.2
# An exact match with one of an article's other names counts for a little less than its title.
_OTHER_NAME_FACTOR = 0.9
# An entry with no text of its own, such as an ability, is so short that the database overrates it.
_NAME_ONLY_FACTOR = 0.25


@dataclass(frozen=True)
class Hit:
    """One search result, with the matching words marked."""

    entry: Entry
    title: HighlightedText
    snippet: HighlightedText
    section: str  # The anchor of the heading above the snippet, if the hit should open there.


@dataclass(frozen=True)
class Results:
    """One page of hits. `count` is the number of hits on all pages."""

    count: int
    hits: list[Hit]
    is_partial: bool = False  # No entry has every term.


def find(
    text: str, query_terms: Sequence[QueryTerm], filters: Filters, offset: int, limit: int
) -> Results:
    """Finds the entries that have every term. If they are few, it adds those that have most."""
    terms = [term for term in query_terms if term.frequency]
    # A sentence can spare a word that no entry has. A query of two words cannot.
    has_unknown_term = len(terms) < len(query_terms)
    lacks_quoted = any(term.is_quoted and not term.frequency for term in query_terms)
    if not terms or lacks_quoted or (has_unknown_term and len(query_terms) < _SENTENCE_TERMS):
        return Results(0, [])

    ids, count, is_partial = _rank_entries(terms, filters, max(offset + limit, _RERANKED_COUNT))
    top_ids = ids[:_TOP_COUNT]
    entries = Entry.objects.in_bulk({*top_ids, *ids[offset : offset + limit]})

    # An entry whose title is exactly the query comes first.
    exact_ids = set()
    for entry_id in top_ids:
        if entry_id in entries and _has_same_words(entries[entry_id].title, text):
            exact_ids.add(entry_id)
    ids.sort(key=lambda entry_id: entry_id not in exact_ids)

    hits = []
    for entry_id in ids[offset : offset + limit]:
        if entry := entries.get(entry_id):
            hits.append(_make_hit(entry, terms))
    return Results(count, hits, is_partial)


def _make_hit(entry: Entry, terms: list[QueryTerm]) -> Hit:
    """A page whose title is all that was asked for opens at its top."""
    snippet, line = make_snippet(entry.text, terms)
    anchors = [anchor for start, anchor in entry.sections if start <= line]
    if anchors and _has_every_term(_pad(index_terms(entry.title)), terms):
        anchors = []
    return Hit(entry, highlight(entry.title, terms), snippet, anchors[-1] if anchors else "")


def _has_every_term(text: str, terms: Sequence[QueryTerm]) -> bool:
    return all(any(_pad(" ".join(phrase)) in text for phrase in term.phrases) for term in terms)


def _has_same_words(title: str, text: str) -> bool:
    return fold(title).split() == fold(text).split()


def _rank_entries(
    terms: list[QueryTerm], filters: Filters, limit: int
) -> tuple[list[int], int, bool]:
    """Returns the best entries' ids in order, how many match, and whether none has every term."""
    groups = [term.phrases for term in terms]
    matches = _full_matches(terms, filters, limit)
    is_partial = not matches
    unfetched_count = 0
    if len(matches) == limit:
        unfetched_count = _count_matches(terms, filters) - limit
    if _needs_partial_matches(len(terms), len(matches)):
        matches += _partial_matches(terms, filters, matches)

    candidates = {}
    if len(matches) >= _RERANKED_COUNT:
        # A long article is a weak match for a common word, even where that word is its title.
        weakest = matches[_RERANKED_COUNT - 1].strength
        for entry_id in index.find_in_titles(groups, filters, _TOP_COUNT):
            candidates[entry_id] = Match(entry_id, weakest)
    for match in matches[:_RERANKED_COUNT]:
        candidates[match.id] = match

    ids = _rerank(list(candidates.values()), terms)
    ids.extend(match.id for match in matches if match.id not in candidates)
    # These were found by title alone, and are already counted among the unfetched.
    counted_twice = candidates.keys() - {match.id for match in matches}
    return ids, len(ids) + unfetched_count - len(counted_twice), is_partial


def _full_matches(terms: list[QueryTerm], filters: Filters, limit: int) -> list[Match]:
    """The entries that have every term, strongest first.

    Scoring every page that has a very common word is slow. If enough have it in a name, they would
    come first anyway, and the others are scored only for a later page of results.
    """
    groups = [term.phrases for term in terms]
    named = []
    if min(term.frequency for term in terms) > _VERY_COMMON:
        named = index.find_in_names(groups, filters, _RERANKED_COUNT)
    if len(named) < _RERANKED_COUNT:
        return index.find_matches(groups, filters, limit, require_all=True)
    if limit == _RERANKED_COUNT:
        return named
    named_ids = {match.id for match in named}
    others = index.find_matches(groups, filters, limit, require_all=True)
    return [*named, *(match for match in others if match.id not in named_ids)][:limit]


def _count_matches(terms: list[QueryTerm], filters: Filters) -> int:
    if len(terms) == 1 and not filters.conditions.sql:
        return terms[0].frequency
    return index.count_matches([term.phrases for term in terms], filters)


def _needs_partial_matches(term_count: int, match_count: int) -> bool:
    if term_count >= _SENTENCE_TERMS:
        return match_count < _TOP_COUNT
    return term_count > 1 and match_count == 0


def _partial_matches(
    terms: list[QueryTerm], filters: Filters, full_matches: list[Match]
) -> list[Match]:
    groups = [term.phrases for term in terms]
    full_ids = {match.id for match in full_matches}
    matches = index.find_matches(groups, filters, _RERANKED_COUNT, require_all=False)
    partial_matches = [match for match in matches if match.id not in full_ids]
    return partial_matches[: _RERANKED_COUNT - len(full_matches)]


def _rerank(matches: list[Match], terms: list[QueryTerm]) -> list[int]:
    """Returns the matches' ids with the best first. Those that cover too little are dropped."""
    if not matches:
        return []
    strongest = max(match.strength for match in matches) or 1
    terms_rows = index.fetch_terms([match.id for match in matches])
    scorer = _Scorer(_without_strangers(terms, terms_rows.values()))
    scores = {}
    for match in matches:
        # The row is missing if the article was removed a moment ago.
        row = terms_rows.get(match.id)
        if row is None:
            continue
        score = scorer.score(row, match.strength / strongest)
        if score is not None:
            scores[match.id] = score
    return sorted(scores, key=lambda entry_id: -scores[entry_id])


def _without_strangers(terms: list[QueryTerm], rows: Iterable[TermsRow]) -> list[QueryTerm]:
    """A sentence can spare a word that only other games have, as it can one that none has."""
    if len(terms) < _SENTENCE_TERMS:
        return terms
    text = _pad(" ".join(f"{row.title} {row.names} {row.own} {row.included}" for row in rows))
    return [term for term in terms if term.is_quoted or _has_every_term(text, [term])] or terms


def _pad(terms: str) -> str:
    """Puts a space at each end, so that `in` matches whole terms only."""
    return f" {terms} "


class _Scorer:
    """Scores entries by how much of a query they cover, and where. Rare terms weigh more."""

    def __init__(self, terms: list[QueryTerm]) -> None:
        # A lone term has all the weight, whatever the size of the index.
        entry_count = index.count_entries() if len(terms) > 1 else terms[0].frequency
        self.weighted_phrases: list[tuple[float, list[str]]] = []
        for term in terms:
            weight = math.log(2 + entry_count / term.frequency)
            phrases = [_pad(" ".join(phrase)) for phrase in term.phrases]
            self.weighted_phrases.append((weight, phrases))
        is_long = len(terms) >= _LONG_SENTENCE_TERMS
        self.min_coverage = _MIN_COVERAGE_OF_A_LONG_SENTENCE if is_long else _MIN_COVERAGE
        self.quoted = [term for term in terms if term.is_quoted]
        self.total_weight = sum(weight for weight, _ in self.weighted_phrases)

    def score(self, row: TermsRow, relative_strength: float) -> float | None:
        """Returns an entry's score, or None if the entry covers too little of the query."""
        title = _pad(row.title)
        names = _pad(row.names)
        own_text = title + names + _pad(row.own)
        all_text = own_text + _pad(row.included)
        coverage = self._coverage(all_text)
        if coverage < self.min_coverage or not _has_every_term(all_text, self.quoted):
            return None
        nearest_name = max(map(self._exactness, names.split(NAME_SEPARATOR)))
        exactness = max(self._exactness(title), _OTHER_NAME_FACTOR * nearest_name)
        name_score = 2 * self._coverage(title + names) + 2 * exactness
        if not row.own:
            relative_strength *= _NAME_ONLY_FACTOR
        return 2 * coverage + self._coverage(own_text) + name_score + 2 * relative_strength

    def _coverage(self, text: str) -> float:
        """Returns the share of the query's weight that a text has, from 0 to 1."""
        covered_weight = 0.0
        for weight, phrases in self.weighted_phrases:
            for phrase in phrases:
                if phrase in text:
                    covered_weight += weight
                    break
        return covered_weight / self.total_weight

    def _exactness(self, name: str) -> float:
        """Returns 1 for a name that has all of the query and nothing else, and less otherwise."""
        coverage = self._coverage(name)
        if not coverage:
            return 0
        matched_words = 0
        for _, phrases in self.weighted_phrases:
            lengths = [len(phrase.split()) for phrase in phrases if phrase in name]
            matched_words += max(lengths, default=0)
        name_words = max(sum(word not in STOP_TERMS for word in name.split()), 1)
        return coverage * min(matched_words / name_words, 1)
