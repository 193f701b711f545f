"""Cuts text into search terms. The index and the query parser both use it, so they agree."""

import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from wiki.text.folding import fold

# Japanese and Chinese have no spaces, so each character is a term and a word is a phrase.
IDEOGRAPHS = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_LETTER = rf"[^\W_{IDEOGRAPHS}]"
_TOKEN = re.compile(
    rf"""
    # A sign belongs to the number after it, unless it joins two things, as in 2D6+1 or 3-4
    (?:(?<![\w)″"”])(?P<sign>[-+−–])(?=\d))?
    (?:
    # A distance: 3", 0.5 inches
    (?P<inches>\d{{1,6}}(?:\.\d{{1,6}})?)(?:["″”]|[ -]?inch(?:es)?\b)
    # One ideograph, with its half-width voicing mark
    | [{IDEOGRAPHS}][\uff9e\uff9f]?
    # A word, which may hold apostrophes, hyphens and decimal points
    | {_LETTER}+(?:(?:['’‐‑-]|(?<=\d)\.(?=\d)){_LETTER}+)*
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HYPHEN = re.compile("[‐‑-]")
_MAX_TERM_LENGTH = 40
_MAX_WORD_LENGTH = 200
_stemmers = threading.local()  # A stemmer keeps its place in the word between calls.


class Token(NamedTuple):
    """A word of a text, with its position and its terms.

    `joined` are its other spellings, the most exact first: `reroll` for “re-roll”, `3in` for
    “3 inches”, and `minus1` for “-1”.
    """

    start: int
    end: int
    terms: tuple[str, ...]
    joined: tuple[str, ...]


def stem(word: str) -> str:
    """Returns a word's term: its English stem, in letters, digits and full stops alone."""
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer("english", maxCacheSize=0)
    stemmed = _stemmers.english.stemWord(fold(word[:_MAX_TERM_LENGTH]))
    return "".join(character for character in stemmed if character.isalnum() or character == ".")


def tokenize(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        terms, joined = _spellings(match[0][:_MAX_WORD_LENGTH], match["inches"], match["sign"])
        if terms:
            yield Token(match.start(), match.end(), terms, joined)


def index_terms(text: str) -> str:
    """Returns a text as the index stores it.

    The terms come first and in order, so that phrases match. The joined spellings follow.
    """
    all_terms: list[str] = []
    joined_spellings: list[str] = []
    # Building no Token for each word makes a full rebuild of the index faster.
    for match in _TOKEN.finditer(text):
        terms, joined = _spellings(match[0][:_MAX_WORD_LENGTH], match["inches"], match["sign"])
        all_terms.extend(terms)
        joined_spellings.extend(joined)
    return " ".join(all_terms + joined_spellings)


@lru_cache(maxsize=10_000)
def _spellings(
    word: str, inches: str | None, sign: str | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns a word's terms and its joined spellings."""
    parts = [inches] if inches else _HYPHEN.split(word.removeprefix(sign or ""))
    terms = tuple(filter(None, map(stem, parts)))
    joined = []
    if sign and terms:
        joined.append(("plus" if sign == "+" else "minus") + terms[0])
    if inches:
        joined.append(f"{stem(inches)}in")
    elif len(parts) > 1 and (compound := stem("".join(parts))):
        joined.append(compound)
    return terms, tuple(joined)
