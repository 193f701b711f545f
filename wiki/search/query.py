"""Parses what a player typed into query terms, each with the phrases that would match it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wiki.search import index
from wiki.search.spelling import guess_terms
from wiki.search.sql import Phrase
from wiki.text.folding import fold
from wiki.text.words import IDEOGRAPHS, Token, stem, tokenize

MAX_CHARACTERS = 300

_MAX_QUERY_TERMS = 12
_MAX_SHORTHAND_WORDS = 5
# Bounds on splitting a word that may be two run together.
_MAX_LETTERS_TO_SPLIT = 24
_MIN_LETTERS_PER_HALF = 3
STOP_WORDS = """
a able about allowed am an and any are as at be been but by can can't could did do does doesn't
don't for from get gets got had happen happens has have he how i i'm if in into is isn't it it's
its may me must my of on or our she should so still than that the their them then there they
this to use was we were what when where which while who why will with would you your
actually again also anyone didn't even ever guy guys he's him his just like now ok only really
some that's there's these they're those too very what's
"""
STOP_TERMS = frozenset(stem(word) for word in STOP_WORDS.split())
# A mark that follows a digit is an inch mark, and opens no phrase.
_QUOTED = re.compile(r'(?<!\S)["“„](?P<words>[^"“”„]+)["”“]')
_SIGNED = re.compile(r"(?P<sign>plus|minus)\d.*")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_HIRAGANA = re.compile("[\u3041-\u309f]+")

# Phrases that mean the same.
Synonyms = tuple[Phrase, ...]


@dataclass(frozen=True)
class QueryTerm:
    """One thing that the player is looking for. An entry matches if it has any of the phrases."""

    phrases: Synonyms
    frequency: int  # The number of entries that match.
    is_quoted: bool = False  # A result must have it, just as it was typed.


class _Unit(NamedTuple):
    """One or more words at the start of a query that stand for one thing."""

    word_count: int
    phrases: Synonyms

    @property
    def is_stop_word(self) -> bool:
        if self.word_count > 1 or len(self.phrases) > 1:
            return False
        return " ".join(self.phrases[0]) in STOP_TERMS


def phrase_of(text: str) -> Phrase:
    """Returns all of a text's terms as one phrase."""
    return _terms_of(tokenize(text))


def _terms_of(words: Iterable[Token]) -> Phrase:
    terms: list[str] = []
    for word in words:
        terms.extend(word.terms)
    return tuple(terms)


def parse_query(text: str, shorthand: list[Synonyms]) -> list[QueryTerm]:
    """Returns a query's terms. Stop words are left out, unless the query has nothing else."""
    text = unicodedata.normalize("NFC", text[:MAX_CHARACTERS])
    query_terms = [term for words in _QUOTED.findall(text) for term in _look_up_quoted(words)]
    query_terms = query_terms[:_MAX_QUERY_TERMS]
    text = _QUOTED.sub(" ", text)
    words = list(tokenize(text))
    stop_words = []
    while words and len(query_terms) < _MAX_QUERY_TERMS:
        unit = _match_shorthand(words, shorthand) or _match_ideographs(words)
        if unit is None:
            unit = _match_word(words, text)
        typed = text[words[0].start : words[unit.word_count - 1].end]
        words = words[unit.word_count :]
        if unit.is_stop_word:
            stop_words.append(unit.phrases)
        else:
            query_terms.extend(_look_up_or_guess(unit.phrases, typed, is_last=not words))

    if not query_terms:
        query_terms = [_look_up(phrases) for phrases in stop_words[:_MAX_QUERY_TERMS]]
    return list(dict.fromkeys(query_terms))


def _look_up_quoted(text: str) -> list[QueryTerm]:
    """The phrase, and each of its signs and units, which the index keeps apart from its words."""
    words = list(tokenize(text))
    numbers = [word for word in words if len(word.terms) == 1]
    marks = [(spelling,) for number in numbers for spelling in number.joined]
    phrases = filter(None, [_terms_of(words), *marks])
    return [QueryTerm((phrase,), index.frequency([phrase]), is_quoted=True) for phrase in phrases]


def _match_shorthand(words: list[Token], shorthand: list[Synonyms]) -> _Unit | None:
    """Takes the longest run of words that is shorthand, or that some shorthand stands for."""
    longest = min(len(words), _MAX_SHORTHAND_WORDS)
    for word_count in range(longest, 0, -1):
        typed = _terms_of(words[:word_count])
        phrases: list[Phrase] = []
        for synonyms in shorthand:
            if typed in synonyms:
                phrases.extend(phrase for phrase in synonyms if phrase)
        if phrases:
            return _Unit(word_count, tuple(dict.fromkeys(phrases)))
    return None


def _match_ideographs(words: list[Token]) -> _Unit | None:
    """Takes an unbroken run of Chinese or Japanese characters as one phrase."""
    run: list[Token] = []
    for word in words:
        follows_a_gap = bool(run) and word.start != run[-1].end
        if follows_a_gap or not _IDEOGRAPH.match(word.terms[0]):
            break
        run.append(word)
    if not run:
        return None
    phrase = tuple(word.terms[0] for word in run)
    return _Unit(len(run), (phrase,))


def _match_word(words: list[Token], text: str) -> _Unit:
    """Takes the next word with its other spellings, or two words that are also written as one."""
    word = words[0]
    if word.joined:
        joined_phrase = word.joined[:1]
        if len(word.terms) > 1:
            # “re-roll” also finds “reroll”.
            return _Unit(1, (joined_phrase, word.terms))
        if signed := _SIGNED.fullmatch(joined_phrase[0]):
            # “+3” also finds “plus 3”.
            return _Unit(1, (joined_phrase, (stem(signed["sign"]), *word.terms)))
        # A distance finds only distances, and a sign only its own: 3″ does not find every 3.
        return _Unit(1, (joined_phrase,))
    if len(words) > 1 and (compound := _match_compound(word, words[1], text)):
        return compound
    return _Unit(1, (word.terms,))


def _match_compound(first: Token, second: Token, text: str) -> _Unit | None:
    """Takes “counter charge” as one thing, if some entry has “countercharge”."""
    two_words = first.terms + second.terms
    if second.joined or not STOP_TERMS.isdisjoint(two_words):
        return None
    compound = stem(text[first.start : first.end] + text[second.start : second.end])
    # The stemmer may take the second word for an ending, and cut it off again.
    if not compound.isalpha() or len(compound) <= len(first.terms[0]):
        return None
    one_word = (compound,)
    if not index.frequency([one_word]):
        return None
    return _Unit(2, (one_word, two_words))


def _look_up(phrases: Synonyms) -> QueryTerm:
    return QueryTerm(phrases, index.frequency(phrases))


def _look_up_or_guess(phrases: Synonyms, typed: str, *, is_last: bool) -> list[QueryTerm]:
    """Looks phrases up in the index. If no entry has them, it guesses what was meant."""
    as_typed = _look_up(phrases)
    if as_typed.frequency:
        return [as_typed]
    if pieces := _split_at_particles(typed):
        return [_look_up((phrase,)) for phrase in pieces]
    if halves := _split_in_two(typed):
        as_two_words = _look_up(halves)
        if as_two_words.frequency:
            return [as_two_words]

    word = fold(typed).replace("-", "")
    if _IDEOGRAPH.match(word):
        return [as_typed]
    guesses = guess_terms(word, word_stem=phrases[0][0], is_last=is_last)
    if not guesses:
        return [as_typed]
    return [_look_up(tuple((guess,) for guess in guesses))]


def _split_at_particles(typed: str) -> list[Phrase]:
    """Splits a Japanese sentence at its hiragana, which mostly spell particles and endings."""
    if not _IDEOGRAPH.match(typed) or not _HIRAGANA.search(typed):
        return []
    phrases = [phrase_of(piece) for piece in _HIRAGANA.split(typed)]
    return [phrase for phrase in phrases if phrase]


def _split_in_two(word: str) -> Synonyms:
    """Returns every way to read a word as two, so that “freestrike” finds “free strike”."""
    if not word.isalpha() or len(word) > _MAX_LETTERS_TO_SPLIT:
        return ()
    cuts = range(_MIN_LETTERS_PER_HALF, len(word) - _MIN_LETTERS_PER_HALF + 1)
    return tuple((stem(word[:cut]), stem(word[cut:])) for cut in cuts)
