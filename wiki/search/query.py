"""Reads what a player typed as the things that are wanted, each with the phrases that say it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wiki.search import index
from wiki.search.sql import Phrase
from wiki.text.words import IDEOGRAPHS, Token, folded, term, tokens

MAX_CHARACTERS = 300
_MOST_WANTED = 12
_MOST_COMPLETIONS = 8
_FILLER_WORDS = """
a able about allowed am an and any are as at be been but by can can't could did do does doesn't
don't for from get gets got had happen happens has have he how i i'm if in into is isn't it it's
its may me must my of on or our she should so still than that the their them then there they
this to use was we were what when where which while who why will with would you your
"""
_FILLERS = frozenset(map(term, _FILLER_WORDS.split()))
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_PARTICLES = re.compile("[\u3041-\u309f]+")


@dataclass(frozen=True)
class QueryTerm:
    phrases: tuple[Phrase, ...]
    pages: int


def phrase_of(text: str) -> Phrase:
    return tuple(each for token in tokens(text) for each in token.terms)


def parse_query(text: str, synonyms: list[tuple[Phrase, ...]]) -> list[QueryTerm]:
    """Each of `synonyms` is a group of phrases that mean the same."""
    text = unicodedata.normalize("NFC", text[:MAX_CHARACTERS])
    words = list(tokens(text))
    telling: list[QueryTerm] = []
    fillers = []
    while words and len(telling) < _MOST_WANTED:
        taken, phrases = _shorthand(words, synonyms) or _ideographs(words) or _compound(words, text)
        spelt = text[words[0].start : words[taken - 1].end]
        is_filler = taken == 1 and len(phrases) == 1 and " ".join(phrases[0]) in _FILLERS
        words = words[taken:]
        if is_filler:
            fillers.append(phrases)
        else:
            telling += _looked_up(phrases, spelt, is_last=not words)
    chosen = telling or [QueryTerm(each, index.frequency(each)) for each in fillers[:_MOST_WANTED]]
    return list(dict.fromkeys(chosen))


Taken = tuple[int, tuple[Phrase, ...]]


def _shorthand(words: list[Token], synonyms: list[tuple[Phrase, ...]]) -> Taken | None:
    """Shorthand finds what it stands for, and the other way round."""
    for count in range(min(len(words), 5), 0, -1):
        typed = tuple(each for word in words[:count] for each in word.terms)
        if same := [phrase for group in synonyms if typed in group for phrase in group if phrase]:
            return count, tuple(dict.fromkeys(same))
    return None


def _ideographs(words: list[Token]) -> Taken | None:
    count = 0
    while count < len(words) and _IDEOGRAPH.match(words[count].terms[0]):
        if count and words[count].start != words[count - 1].end:
            break
        count += 1
    return (count, (tuple(word.terms[0] for word in words[:count]),)) if count else None


def _compound(words: list[Token], text: str) -> Taken:
    """`counter charge` may be written as one word, and `re-roll` without its hyphen."""
    first = words[0]
    if first.joined:
        return 1, ((first.joined,), first.terms) if len(first.terms) > 1 else ((first.joined,),)
    if len(words) > 1 and _FILLERS.isdisjoint(both := first.terms + words[1].terms):
        together = (term("".join(text[each.start : each.end] for each in words[:2])),)
        if (
            together[0].isalpha()
            and len(together[0]) > len(both[0])
            and index.frequency([together])
        ):
            return 2, (together, both)
    return 1, (first.terms,)


def _looked_up(phrases: tuple[Phrase, ...], spelt: str, *, is_last: bool) -> Iterator[QueryTerm]:
    if pages := index.frequency(phrases):
        yield QueryTerm(phrases, pages)
    elif _IDEOGRAPH.match(spelt) and len(parts := _PARTICLES.split(spelt)) > 1 and any(parts):
        for phrase in filter(None, map(phrase_of, parts)):
            yield QueryTerm((phrase,), index.frequency([phrase]))
    elif run_together := _run_together(spelt):
        yield run_together
    elif guesses := tuple((each,) for each in _guesses(spelt, phrases[0][0], is_last=is_last)):
        yield QueryTerm(guesses, index.frequency(guesses))
    else:
        yield QueryTerm(phrases, 0)


def _run_together(word: str) -> QueryTerm | None:
    """`freestrike`, where the pages have `free strike`."""
    splits = range(3, len(word) - 2) if word.isalpha() and len(word) <= 24 else ()
    phrases = tuple((term(word[:place]), term(word[place:])) for place in splits)
    pages = index.frequency(phrases) if phrases else 0
    return QueryTerm(phrases, pages) if pages else None


def _guesses(spelt: str, stem: str, *, is_last: bool) -> list[str]:
    """For a word that no page has: what it is the start of, or else a slip for."""
    word = folded(spelt).replace("-", "")
    if not word.isalnum() or _IDEOGRAPH.match(word) or len(word) < 2:
        return []
    alike = index.vocabulary(word[0])
    common_first = sorted(alike, key=lambda each: -alike[each])
    if (is_last or len(word) > 4) and (longer := [t for t in common_first if t.startswith(word)]):
        return longer[:_MOST_COMPLETIONS]
    if len(word) < 4 or not word.isalpha():
        return []
    # Half-way through an ending: “chargi” is on its way to “charging”, whose term is “charg”.
    cut = [word[:length] for length in range(len(word) - 1, max(len(word) - 4, 3), -1)]
    if shorter := [each for each in cut if each in alike][:1]:
        return [*shorter, *_slips([word, stem], common_first, 1)]
    stem = re.sub("(e[sd]?|ing)$", "", word) if len(stem) == len(word) else stem
    slips = _slips([word, stem], common_first, 1 if len(word) < 8 else 2)
    return slips or _slips([word, stem], list(index.vocabulary("")), 1)


def _slips(spellings: list[str], known: list[str], most: int) -> list[str]:
    near = [
        (distance, place, found)
        for spelling in spellings
        if len(spelling) > 3
        for found, distance, place in process.extract(
            spelling, known, scorer=OSA.distance, score_cutoff=most
        )
    ]
    return list(
        dict.fromkeys(found for distance, _, found in sorted(near) if distance == min(near)[0])
    )[:3]
