"""Titles, and the keys and slugs that are made from them."""

import unicodedata
from collections.abc import Callable

from django.utils.text import slugify

MAX_TITLE = 200
_MAX_SLUG = 80
_STRAIGHT_QUOTES = str.maketrans("‘’“”″", '\'\'"""')
_LINK_SYNTAX = "[]{}|#"
_LOOK_ALIKES = str.maketrans(_LINK_SYNTAX, "()()/ ")
_CONTROL_CATEGORIES = ("Cc", "Cs")
# Unicode's letters, numbers, punctuation and symbols can be seen, but for a few.
_VISIBLE_CATEGORIES = "LNPS"
_READ_AS_SPACE = "_\N{HANGUL FILLER}"


class TitleError(Exception):
    """A title cannot be used, and the message says why."""


def clean_title(text: str) -> str:
    """A typed title with its spacing tidied. Raises `TitleError` if a link could not name it."""
    title = unicodedata.normalize("NFC", " ".join(text.split()))
    if not title or len(title) > MAX_TITLE:
        raise TitleError(f"A title must have from 1 to {MAX_TITLE} characters.")
    if any(map(_is_forbidden, title)):
        raise TitleError("A title cannot hold [ ] { } | or #, which links use.")
    names_a_category = title_key(title).replace(" ", "").startswith("category:")
    if names_a_category or not any(map(_is_visible, title)):
        raise TitleError("A link could not reach that title. Choose another.")
    return title


def without_link_syntax(name: str) -> str:
    """The name of a model or an ability, with other characters for those that links use."""
    return name.translate(_LOOK_ALIKES)


def _is_forbidden(character: str) -> bool:
    return character in _LINK_SYNTAX or unicodedata.category(character) in _CONTROL_CATEGORIES


def _is_visible(character: str) -> bool:
    if character in _READ_AS_SPACE:
        return False
    return unicodedata.category(character)[0] in _VISIBLE_CATEGORIES


def title_key(title: str) -> str:
    """The key that links find a title by. It ignores case, spacing and the style of quotes."""
    spaced = " ".join(title.translate(_STRAIGHT_QUOTES).replace("_", " ").split())
    return unicodedata.normalize("NFKC", spaced).casefold()


def slug_of(text: str, fallback: str) -> str:
    """The text as part of an address, or `fallback` if nothing of it is left."""
    slug = slugify(text.replace("_", " "), allow_unicode=True)
    return slug[:_MAX_SLUG].strip("-") or fallback


def unused_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The first of `name`, `name-2`, `name-3`… that is not taken."""
    candidate = name
    number = 1
    while is_taken(candidate):
        number += 1
        candidate = f"{name}-{number}"
    return candidate
