"""Makes ids and names from titles, so that nobody has to invent one."""

import keyword
import re
from collections.abc import Container

from django.utils.text import slugify

from resolver.abilities import CONDITIONS
from resolver.expressions.compiler import IT, TRUTH_WORDS

_LONGEST_STEM = 45
_PLACEHOLDER = re.compile(r"\s*\{[^{}]*\}")
_RESERVED = {*keyword.kwlist, *TRUTH_WORDS, CONDITIONS, IT}


def id_from(title: str, taken: Container[str] = (), fallback: str = "item") -> str:
    """An id with hyphens, such as a rule has. `fallback` serves for a title in another script."""
    return _unused(_words_of(title) or [fallback], "-", taken)


def name_from(title: str, taken: Container[str] = (), fallback: str = "item") -> str:
    """A name with underscores, which an expression can use."""
    words = _words_of(title)
    if not words or not words[0][0].isalpha() or "_".join(words) in _RESERVED:
        words.insert(0, fallback)
    return _unused(words, "_", taken)


def without_placeholders(sentence: str) -> str:
    return _PLACEHOLDER.sub(" …", sentence).strip()


def _words_of(title: str) -> list[str]:
    """The title's first words, in lower-case ASCII."""
    text = slugify(without_placeholders(title).replace("_", " "))
    if len(text) > _LONGEST_STEM:
        whole_words, _, _ = text[: _LONGEST_STEM + 1].rpartition("-")
        text = whole_words or text[:_LONGEST_STEM]
    return [word for word in text.split("-") if word]


def _unused(words: list[str], joint: str, taken: Container[str]) -> str:
    stem = joint.join(words)
    name = stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}{joint}{number}"
    return name
