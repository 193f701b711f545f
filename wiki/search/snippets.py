"""The part of a page that shows why it was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wiki.search.query import QueryTerm
from wiki.text.words import folded, tokens

_LENGTH, _LEAD_IN = 220, 50


@dataclass(frozen=True)
class Marked:
    """Plain text in parts, each with whether it was wanted."""

    parts: list[tuple[str, bool]]

    def __str__(self) -> str:
        return "".join(text for text, _ in self.parts)


def _spans(text: str, wanted: Sequence[QueryTerm]) -> list[tuple[int, int]]:
    found = list(tokens(text))
    terms = [(term, token) for token in found for term in token.terms]
    words = tuple(term for term, _ in terms)
    phrases = {phrase for each in wanted for phrase in each.phrases}
    firsts = {phrase[0] for phrase in phrases}
    spans = [(token.start, token.end) for token in found if (token.joined,) in phrases]
    for place, word in enumerate(words):
        for phrase in phrases if word in firsts else ():
            if words[place : place + len(phrase)] == phrase:
                spans.append((terms[place][1].start, terms[place + len(phrase) - 1][1].end))
    return sorted(spans)


def marked(text: str, wanted: Sequence[QueryTerm]) -> Marked:
    return _in_parts(text, _spans(text, wanted))


def _in_parts(text: str, spans: list[tuple[int, int]]) -> Marked:
    parts, done = [], 0
    for start, end in spans:
        if end > done:
            parts += [(text[done:start], False), (text[max(start, done) : end], True)]
            done = end
    return Marked([part for part in [*parts, (text[done:], False)] if part[0]])


def snippet(text: str, wanted: Sequence[QueryTerm]) -> Marked:
    """From the paragraph with the most of what is wanted."""
    # A term is nearly the start of its word, which picks a paragraph without stemming them all.
    starts = [
        [p[0].removesuffix("in")[: max(len(p[0]) - 1, 3)] for p in each.phrases] for each in wanted
    ]

    def likely(line: str) -> int:
        plain = folded(line)
        return sum(any(start in plain for start in each) for each in starts)

    lines = text.split("\n")
    perfect = (x for x in lines if len(x) >= _LEAD_IN and likely(x) == len(starts))

    def likeliest() -> Iterator[str]:
        yield from islice(perfect, 1)
        yield from sorted(lines, key=lambda line: (-likely(line), len(line) < _LEAD_IN))[:8]

    line, spans = next(((x, s) for x in likeliest() if (s := _spans(x, wanted))), (lines[0], []))
    start = max(spans[0][0] - _LEAD_IN, 0) if spans and spans[-1][1] > _LENGTH else 0
    if start and " " in line[start : spans[0][0]]:
        start = line.index(" ", start) + 1
    shown = line[start : start + _LENGTH]
    is_cut = start + _LENGTH < len(line)
    shown = shown.rpartition(" ")[0] if is_cut and " " in shown[-30:] else shown
    lead = "…" * bool(start)
    shift, end = len(lead) - start, start + len(shown)
    within = [(a + shift, b + shift) for a, b in spans if b <= end]
    return _in_parts(lead + shown + "…" * is_cut, within)
