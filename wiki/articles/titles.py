"""Titles, and the keys and slugs that are made from them."""

import unicodedata
from collections.abc import Callable

from django.utils.text import slugify

MAX_TITLE = 200
_MAX_SLUG = 80
_STRAIGHT_QUOTES = str.maketrans("‘’“”″", '\'\'"""')


class TitleError(Exception):
    pass


def clean_title(text: str) -> str:
    title = unicodedata.normalize("NFC", " ".join(text.split()))
    if not title or len(title) > MAX_TITLE:
        raise TitleError(f"A title must have from 1 to {MAX_TITLE} characters.")
    if any(c in "[]{}|#" or unicodedata.category(c) in ("Cc", "Cs") for c in title):
        raise TitleError("A title cannot hold [ ] { } | or #, which links use.")
    is_visible = any(unicodedata.category(c)[0] in "LNPS" and c not in "_\u3164" for c in title)
    if not is_visible or title_key(title).replace(" ", "").startswith("category:"):
        raise TitleError("A link could not reach that title. Choose another.")
    return title


def title_key(title: str) -> str:
    """Equal for titles that a link should not tell apart: case, spacing and the style of quotes."""
    spaced = " ".join(title.translate(_STRAIGHT_QUOTES).replace("_", " ").split())
    return unicodedata.normalize("NFKC", spaced).casefold()


def slug_of(text: str, fallback: str) -> str:
    return slugify(text.replace("_", " "), allow_unicode=True)[:_MAX_SLUG].strip("-") or fallback


def unused_name(slug: str, taken: Callable[[str], bool]) -> str:
    candidate, number = slug, 1
    while taken(candidate):
        number += 1
        candidate = f"{slug}-{number}"
    return candidate
