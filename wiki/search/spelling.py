"""Guesses which indexed terms were meant by a word that is unfinished or misspelt."""

import re
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wiki.search import index

_MAX_COMPLETIONS = 8
_MAX_CORRECTIONS = 3
_MIN_LETTERS_TO_COMPLETE_LAST_WORD = 2
_MIN_LETTERS_TO_COMPLETE = 5
_MIN_LETTERS_TO_CORRECT = 4
_MIN_LETTERS_FOR_TWO_TYPOS = 8
_MAX_ENDING_LETTERS = 3
_ENDING = re.compile("(e[sd]?|ing)$")


class _Correction(NamedTuple):
    """A term that is spelt nearly like the word. The best correction sorts first."""

    typos: int
    rank: int  # The term's position among the candidates.
    term: str


def guess_terms(word: str, word_stem: str, *, is_last: bool) -> list[str]:
    """Returns the terms that a folded word is the start of, or else those it is a typo for.

    `is_last` says that the word ends the query, so the player may still be typing it.
    """
    if not word.isalnum() or len(word) < _MIN_LETTERS_TO_COMPLETE_LAST_WORD:
        return []
    frequencies = index.vocabulary(prefix=word[0])
    candidates = sorted(frequencies, key=lambda term: -frequencies[term])

    if is_last or len(word) >= _MIN_LETTERS_TO_COMPLETE:
        completions = [term for term in candidates if term.startswith(word)]
        if completions:
            return completions[:_MAX_COMPLETIONS]
    if len(word) < _MIN_LETTERS_TO_CORRECT or not word.isalpha():
        return []
    if term := _term_before_ending(word, frequencies):
        return [term, *_closest_terms([word, word_stem], candidates, max_typos=1)]
    return _correct_typos(word, word_stem, candidates)


def _term_before_ending(word: str, frequencies: dict[str, int]) -> str | None:
    """Finds the term of a word that stops within its ending: `charg` for “chargi”."""
    for ending_length in range(1, _MAX_ENDING_LETTERS + 1):
        start = word[:-ending_length]
        if len(start) >= _MIN_LETTERS_TO_CORRECT and start in frequencies:
            return start
    return None


def _correct_typos(word: str, word_stem: str, candidates: list[str]) -> list[str]:
    if len(word_stem) == len(word):
        # A typo can stop the stemmer from seeing the ending.
        word_stem = _ENDING.sub("", word)
    spellings = [word, word_stem]
    max_typos = 2 if len(word) >= _MIN_LETTERS_FOR_TWO_TYPOS else 1
    if terms := _closest_terms(spellings, candidates, max_typos):
        return terms
    # The typo may be in the first letter, which all the candidates share.
    every_term = list(index.vocabulary(prefix=""))
    return _closest_terms(spellings, every_term, max_typos=1)


def _closest_terms(spellings: list[str], candidates: list[str], max_typos: int) -> list[str]:
    """Returns the candidates that are the fewest typos away from any of the spellings."""
    corrections = []
    for spelling in spellings:
        if len(spelling) < _MIN_LETTERS_TO_CORRECT:
            continue
        near = process.extract(spelling, candidates, scorer=OSA.distance, score_cutoff=max_typos)
        for term, typos, rank in near:
            corrections.append(_Correction(typos, rank, term))
    corrections.sort()

    terms = []
    for correction in corrections:
        is_closest = correction.typos == corrections[0].typos
        if is_closest and correction.term not in terms:
            terms.append(correction.term)
    return terms[:_MAX_CORRECTIONS]
