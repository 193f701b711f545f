"""Find and replace across a game's articles."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from django.conf import settings

from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game
from wiki.locking import write_lock
from wiki.text.diff import Span, differences


@dataclass(frozen=True)
class Replacement:
    """Both texts are taken as they are: nothing in them is a pattern."""

    find: str
    put: str
    match_case: bool
    whole_words: bool

    def applied(self, text: str) -> str:
        pattern = (
            rf"(?<!\w){re.escape(self.find)}(?!\w)" if self.whole_words else re.escape(self.find)
        )
        # Past this many the result is over the limit anyway, and is refused when it is saved.
        most = settings.ARTICLE_LIMITS.article_bytes // max(len(self.put), 1) + 1
        return re.sub(
            pattern, lambda _: self.put, text, count=most, flags=0 if self.match_case else re.I
        )


def preview(game: Game, replacement: Replacement) -> Iterator[tuple[Article, list[list[Span]]]]:
    for article in game.articles.with_text().iterator():
        if (body := replacement.applied(article.body)) != article.body:
            yield article, differences(article.body, body)


@write_lock()
def replace_in(
    game: Game, replacement: Replacement, seen: Mapping[int, int], actor: User
) -> tuple[int, list[str]]:
    """`seen` is the revision previewed for each article. Returns a count, and why any were left."""
    summary, done, left = (
        f"Replaced “{replacement.find[:200]}” with “{replacement.put[:200]}”",
        0,
        [],
    )
    for article in game.articles.published().filter(pk__in=seen):
        article = operations.reload_article(article)
        try:
            current = operations.live_revision(article)
            if current.number != seen[article.pk]:
                raise ArticleError("It has been edited since the preview.")
            edit = replace(edit_of(current, summary, actor), body=replacement.applied(current.body))
            done += operations.edit_article(article, current, edit) != current
        except ArticleError as error:
            left.append(f"“{article.title}” was left as it is. {error}")
    if done:
        record_change(
            Action.REPLACE,
            actor,
            game,
            subject=f"text in {done} article{'s' * (done > 1)}",
            reason=summary,
        )
    return done, left
