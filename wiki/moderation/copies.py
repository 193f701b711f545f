"""Finds the other revisions of an article that still hold what one revision added.

The search is by short runs of words, so that a copy is found after the text around it has changed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wiki.articles.models import Revision
from wiki.text.diff import diff_words
from wiki.text.words import IDEOGRAPHS

_RUN_LENGTH = 3
_TELLING_WORD_LENGTH = 8  # A new word this long, such as a phone number, counts by itself.
_MAX_EXCERPT = 80
_WORD = re.compile(rf"[^\W{IDEOGRAPHS}]+|\w")  # Each ideograph counts as a word.

Run = tuple[str, ...]


@dataclass(frozen=True)
class Copy:
    """A revision or a proposal that holds another revision's words, and a few of those words."""

    revision: Revision
    excerpt: str

    @property
    def is_current(self) -> bool:
        return self.revision.pk == self.revision.article.current_id

    @property
    def name(self) -> str:
        revision = self.revision
        if self.is_current:
            return "The current text"
        if revision.number is not None:
            return f"Revision {revision.number}"
        return f"A proposal by {revision.author_name or 'an import'} ({revision.state})"


def find_copies(revision: Revision) -> list[Copy]:
    """The later revisions and proposals, not yet hidden, that hold some of what a revision added.

    That is its words, and its title if the article has lost that since.
    """
    article = revision.article
    public = article.revisions.filter(is_hidden=False)
    before = public.filter(number__lt=revision.number).first()
    added = _added_runs(before, revision)
    is_new_title = before is None or before.title != revision.title
    added_former_title = is_new_title and revision.title != article.title

    copies = []
    for later in public.filter(pk__gt=revision.pk).order_by("pk").iterator():
        shared = added.intersection(_all_runs(_text_of(later)))
        if shared:
            longest = max(sorted(shared), key=len)
            copies.append(Copy(later, " ".join(longest)[:_MAX_EXCERPT]))
        elif added_former_title and later.title == revision.title and not later.is_title_hidden:
            copies.append(Copy(later, later.title))
    return copies


def _added_runs(before: Revision | None, revision: Revision) -> set[Run]:
    """The runs of words that a revision put in, and that were nowhere in the text before."""
    old_text = _text_of(before) if before else ""
    runs: set[Run] = set()
    for passage in diff_words(old_text, _text_of(revision)):
        for span in passage:
            if span.kind == "added":
                runs.update(_telling_runs(span.text))
    return runs.difference(_all_runs(old_text))


def _telling_runs(text: str) -> Iterator[Run]:
    """The runs by which a piece of text can be recognised."""
    for line in text.splitlines():
        words = _words(line)
        yield from _runs(words, min(len(words), _RUN_LENGTH))
        for word in words:
            if len(word) >= _TELLING_WORD_LENGTH:
                yield (word,)


def _all_runs(text: str) -> Iterator[Run]:
    words = _words(text)
    for length in range(1, _RUN_LENGTH + 1):
        yield from _runs(words, length)


def _runs(words: list[str], length: int) -> Iterator[Run]:
    shifted = [words[start:] for start in range(length)]
    return zip(*shifted, strict=False)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _text_of(revision: Revision) -> str:
    details = [value for _, value in sorted(revision.details.items())]
    return "\n".join([revision.lead, *details, revision.body])
