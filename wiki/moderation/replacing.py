"""Finds and replaces text across a game's articles."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from django.conf import settings
from django.template.defaultfilters import pluralize

from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game
from wiki.locking import write_lock
from wiki.text.diff import DiffSpan, diff_words

# Summaries are public, so this quotes neither text: the old one may be private or abusive.
_SUMMARY = "Find and replace"


@dataclass(frozen=True)
class Replacement:
    """A text to find and the text to put in its place. Both are literal, and never patterns."""

    old_text: str
    new_text: str
    match_case: bool
    whole_words: bool

    def apply(self, text: str) -> str:
        pattern = re.escape(self.old_text)
        if self.whole_words:
            pattern = rf"(?<!\w){pattern}(?!\w)"
        flags = re.NOFLAG if self.match_case else re.IGNORECASE
        # Past this many the result is over the size limit anyway, and is refused when it is saved.
        max_count = settings.ARTICLE_LIMITS.stored_bytes // max(len(self.new_text), 1) + 1
        # Given a function, `re` reads no backslash escapes in the new text.
        return re.sub(pattern, lambda _: self.new_text, text, count=max_count, flags=flags)


@dataclass(frozen=True)
class ReplaceResult:
    """How many articles were changed, and a warning for each that could not be."""

    changed_count: int
    warnings: list[str]


def preview_replacement(
    game: Game, replacement: Replacement
) -> Iterator[tuple[Article, list[list[DiffSpan]]]]:
    """Yields each article that would change, with the passages that would differ."""
    for article in game.articles.with_text().iterator():
        new_body = replacement.apply(article.body)
        if new_body != article.body:
            yield article, diff_words(article.body, new_body)


@write_lock()
def replace_in_articles(
    game: Game, replacement: Replacement, previewed: Mapping[int, int], actor: User
) -> ReplaceResult:
    """Makes a replacement in the chosen articles, except those edited since the preview.

    `previewed` maps each chosen article's id to the number of the revision that was previewed.
    """
    changed_count = 0
    warnings = []
    for article in game.articles.published().filter(pk__in=previewed):
        try:
            if _replace_in_article(article, previewed[article.pk], replacement, actor):
                changed_count += 1
        except ArticleError as error:
            warnings.append(f"“{article.title}” was left as it is. {error}")
    if changed_count:
        subject = f"text in {changed_count} article{pluralize(changed_count)}"
        record_change(Action.REPLACE, actor, game, subject=subject)
    return ReplaceResult(changed_count, warnings)


def _replace_in_article(
    article: Article, previewed_number: int, replacement: Replacement, actor: User
) -> bool:
    """Makes the replacement in one article, and returns whether its text changed."""
    article = operations.reload_article(article)
    current = operations.live_revision(article)
    if current.number != previewed_number:
        raise ArticleError("It has been edited since the preview.")
    unchanged = edit_of(current, _SUMMARY, actor)
    edit = replace(unchanged, body=replacement.apply(current.body))
    return operations.edit_article(article, current, edit) != current
