"""Matches the names of abilities and profiles, however a player types them."""

import re
import unicodedata

# Of an ability, and of anything that is typed into a picker or named beside a verdict.
LONGEST_NAME = 100

_APOSTROPHES = re.compile(r"['’‘`´ʼ]")
# A sign before a number is part of a name: "+1 Damage" is not "-1 Damage".
_WORD = re.compile(r"(?<![^\W_])[+-](?=\d)[^\W_]+|[^\W_]+")


def name_key(name: str) -> str:
    """The name without its capitals, accents and punctuation: "Ol’ Rowdy!" gives "ol rowdy"."""
    decomposed = unicodedata.normalize("NFKD", _APOSTROPHES.sub("", name)).casefold()
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return " ".join(_WORD.findall(plain.replace("−", "-")))


def tidy_name(text: str) -> str:
    """The text on one line, without invisible characters, and no longer than a name may be."""
    line = " ".join(text.split())[:LONGEST_NAME]
    return "".join(filter(str.isprintable, line)).strip()
