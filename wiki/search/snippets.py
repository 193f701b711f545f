"""Picks the part of an article that shows why it was found, and marks the matching words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString

from wiki.search.query import QueryTerm
from wiki.search.sql import Phrase
from wiki.text.folding import fold
from wiki.text.words import Token, tokenize

# Lengths are in characters.
_SNIPPET_LENGTH = 220
_LEAD_IN_LENGTH = 50
_MIN_PARAGRAPH_LENGTH = 50  # A shorter line is probably a heading.
_MAX_WORD_LENGTH = 30
_MIN_PREFIX_LENGTH = 3
_MAX_PARAGRAPHS_TRIED = 8
_ELLIPSIS = "…"
_SIGN = re.compile(r"^(?:plus|minus)(?=\d)")


@dataclass(frozen=True)
class HighlightedText:
    """Plain text in parts, each with whether it matches the query."""

    parts: list[tuple[str, bool]]

    def __str__(self) -> str:
        return "".join(text for text, _ in self.parts)

    @property
    def html(self) -> SafeString:
        return SafeString("".join(_mark_part(text, is_match) for text, is_match in self.parts))


def _mark_part(text: str, is_match: bool) -> str:
    return f"<mark>{escape(text)}</mark>" if is_match else escape(text)


class _Span(NamedTuple):
    start: int
    end: int


def highlight(text: str, terms: Sequence[QueryTerm]) -> HighlightedText:
    return _mark(text, _find_spans(text, terms))


def make_snippet(text: str, terms: Sequence[QueryTerm]) -> tuple[HighlightedText, int]:
    """Returns an excerpt from the paragraph with most of the terms, and that paragraph's index."""
    paragraphs = text.split("\n")
    for paragraph in _likeliest_paragraphs(paragraphs, terms):
        if spans := _find_spans(paragraph, terms):
            return _excerpt(paragraph, spans), paragraphs.index(paragraph)
    return _excerpt(paragraphs[0], []), 0


def _likeliest_paragraphs(paragraphs: list[str], terms: Sequence[QueryTerm]) -> Iterator[str]:
    """Yields the paragraphs that seem to match best. Comparing prefixes saves stemming them all."""
    prefix_groups = []
    for term in terms:
        prefix_groups.append([_word_prefix(phrase[0]) for phrase in term.phrases])

    def count_terms(paragraph: str) -> int:
        text = fold(paragraph)
        count = 0
        for prefixes in prefix_groups:
            if any(prefix in text for prefix in prefixes):
                count += 1
        return count

    def sort_key(paragraph: str) -> tuple[int, bool]:
        is_short = len(paragraph) < _MIN_PARAGRAPH_LENGTH
        return -count_terms(paragraph), is_short

    # Usually one paragraph has every term, and the rest need not be read.
    for paragraph in paragraphs:
        if len(paragraph) >= _MIN_PARAGRAPH_LENGTH and count_terms(paragraph) == len(terms):
            yield paragraph
            break
    yield from sorted(paragraphs, key=sort_key)[:_MAX_PARAGRAPHS_TRIED]


def _word_prefix(term: str) -> str:
    """Returns how a term's words start. Stemming may change the last letter, and 3″ is `3in`."""
    term = _SIGN.sub("", term)
    length = max(len(term) - 1, _MIN_PREFIX_LENGTH)
    return term.removesuffix("in")[:length]


def _find_spans(text: str, query_terms: Sequence[QueryTerm]) -> list[_Span]:
    """Returns where the query's phrases are in a text, in order. Spans may overlap."""
    phrases: set[Phrase] = set()
    for query_term in query_terms:
        phrases.update(query_term.phrases)

    spans = []
    terms: list[str] = []
    tokens: list[Token] = []  # The token of each term. A hyphenated word has several terms.
    for token in tokenize(text):
        if any((spelling,) in phrases for spelling in token.joined):
            spans.append(_Span(token.start, token.end))
        for term in token.terms:
            terms.append(term)
            tokens.append(token)

    first_terms = {phrase[0] for phrase in phrases}
    for first, term in enumerate(terms):
        if term not in first_terms:
            continue
        for phrase in phrases:
            end = first + len(phrase)
            if tuple(terms[first:end]) == phrase:
                spans.append(_Span(tokens[first].start, tokens[end - 1].end))
    return sorted(spans)


def _excerpt(paragraph: str, spans: list[_Span]) -> HighlightedText:
    """Cuts a paragraph down to a snippet, between words where it can."""
    start = _excerpt_start(paragraph, spans)
    text = paragraph[start : start + _SNIPPET_LENGTH]
    is_cut_short = start + _SNIPPET_LENGTH < len(paragraph)
    if is_cut_short and " " in text[-_MAX_WORD_LENGTH:]:
        text = text.rpartition(" ")[0]
    end = start + len(text)

    shift = -start
    if start:
        text = _ELLIPSIS + text
        shift += len(_ELLIPSIS)
    if is_cut_short:
        text += _ELLIPSIS
    visible = [_Span(span.start + shift, span.end + shift) for span in spans if span.end <= end]
    return _mark(text, visible)


def _excerpt_start(paragraph: str, spans: list[_Span]) -> int:
    """Returns 0 if all the matches fit, and otherwise a place shortly before the first match."""
    if not spans or spans[-1].end <= _SNIPPET_LENGTH:
        return 0
    first_match = spans[0].start
    start = first_match - _LEAD_IN_LENGTH
    if start <= 0:
        return 0
    if " " in paragraph[start:first_match]:
        return paragraph.index(" ", start) + 1
    return start


def _mark(text: str, spans: list[_Span]) -> HighlightedText:
    parts = []
    position = 0
    for span in spans:
        if span.end <= position:
            continue
        start = max(span.start, position)
        parts.append((text[position:start], False))
        parts.append((text[start : span.end], True))
        position = span.end
    parts.append((text[position:], False))
    return HighlightedText([(part, is_match) for part, is_match in parts if part])
