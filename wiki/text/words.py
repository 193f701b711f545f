"""Cuts text into the terms that are indexed and searched for. Both sides use this alone."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

# Japanese and Chinese have no spaces, so each character is a term and a word is a phrase.
IDEOGRAPHS = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_LETTER = rf"[^\W_{IDEOGRAPHS}]"
_TOKEN = re.compile(
    rf"""(?P<inches>\d{{1,6}}(?:\.\d{{1,6}})?)(?:["″”]|[ -]?inch(?:es)?\b)
    | [{IDEOGRAPHS}][\uff9e\uff9f]?
    | {_LETTER}+(?:(?:['’‐‑-]|(?<=\d)\.(?=\d)){_LETTER}+)*""",
    re.VERBOSE | re.IGNORECASE,
)
_HYPHEN = re.compile("[‐‑-]")
_PLAIN = str.maketrans(
    {"’": "'", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_LONGEST_TERM, _LONGEST_WORD = 40, 200
_stemmers = threading.local()  # A stemmer keeps its place in the word between calls.


class Token(NamedTuple):
    """`joined` is its other spelling: a hyphenated word as one, or a number with its inches."""

    start: int
    end: int
    terms: tuple[str, ...]
    joined: str


def folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return unicodedata.normalize("NFC", plain)


def term(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer("english", 0)
    stem = _stemmers.english.stemWord(folded(word[:_LONGEST_TERM]))
    return "".join(c for c in stem if c.isalnum() or c == ".")


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        terms, joined = _spellings(match[0][:_LONGEST_WORD], match["inches"])
        if terms:
            yield Token(*match.span(), terms, joined)


@lru_cache(maxsize=10_000)
def _spellings(word: str, inches: str | None) -> tuple[tuple[str, ...], str]:
    if inches:
        return (term(inches),), f"{term(inches)}in"
    parts = _HYPHEN.split(word)
    return tuple(filter(None, map(term, parts))), term("".join(parts)) if len(parts) > 1 else ""


def indexed(text: str) -> str:
    """Its terms in order, so that phrases hold, and then the other spellings."""
    found = [_spellings(each[0][:_LONGEST_WORD], each[1]) for each in _TOKEN.finditer(text)]
    in_order = [each for terms, _ in found for each in terms]
    return " ".join([*in_order, *(joined for _, joined in found if joined)])
