"""Chooses the rulebook's questions to suggest beside search results."""

from functools import lru_cache

from resolver.rulebook import Question, Rulebook
from wiki.articles.models import Kind
from wiki.rulebooks.current import cached_current_rulebook
from wiki.search.models import Entry
from wiki.search.query import QueryTerm
from wiki.text.words import index_terms

_MAX_SUGGESTIONS = 2


def suggest_questions(best_match: Entry, terms: list[QueryTerm]) -> list[Question]:
    """Questions from the game of a search's top result.

    If that result is a ruling that decides a question's answer, the question is suggested alone.
    Otherwise a question is suggested if its wording has more than half of the search's terms.
    """
    current = cached_current_rulebook(best_match.game)
    if current is None or current.newest is None:
        return []
    rulebook = current.newest.rulebook

    def matching_terms(question: Question) -> int:
        return _count_terms_in(f"{question.title} {question.about}", terms)

    ranked = sorted(rulebook.questions.values(), key=matching_terms, reverse=True)
    decided_findings = _findings_decided_by(best_match, rulebook)
    for question in ranked:
        if question.answer in decided_findings:
            return [question]
    closest = ranked[:_MAX_SUGGESTIONS]
    return [question for question in closest if matching_terms(question) > len(terms) / 2]


def _findings_decided_by(entry: Entry, rulebook: Rulebook) -> set[str]:
    """The findings of the rules that cite this search result first, if it is a ruling."""
    if entry.kind != Kind.RULING:
        return set()
    ruling_key = entry.url.rpartition("/")[2]  # The index holds the key only in the address.
    return {rule.finding for rule in rulebook.rules.values() if rule.cites[0].id == ruling_key}


def _count_terms_in(text: str, terms: list[QueryTerm]) -> int:
    """How many of the terms occur in the text, each as any one of its phrases."""
    words = _padded_words(text)
    count = 0
    for term in terms:
        if any(f" {' '.join(phrase)} " in words for phrase in term.phrases):
            count += 1
    return count


@lru_cache(maxsize=256)
def _padded_words(text: str) -> str:
    """The text as it would be indexed, with a space at each end so that whole words can match."""
    return f" {index_terms(text)} "
