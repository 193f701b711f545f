"""The badge that cites a ruling, in prose and in verdicts alike."""

from functools import lru_cache

from django.utils.html import format_html
from django.utils.safestring import SafeString

from wiki.articles.models import Game, Ruling


def badge(game: Game, key: str, title: str, authority: str, *, superseded: bool) -> SafeString:
    label = game.authority_label(authority) + (" (superseded)" if superseded else "")
    return _badge(game.ruling_url(key), title, authority, label, superseded)


@lru_cache(maxsize=1000)
def _badge(url: str, title: str, authority: str, label: str, superseded: bool) -> SafeString:
    return format_html(
        '<a class="badge {}{}" href="{}" title="{}">{}<span class="badge-title">: {}</span></a>',
        authority,
        " superseded" if superseded else "",
        url,
        title,
        label,
        title,
    )


def ruling_badge(game: Game, ruling: Ruling) -> SafeString:
    superseded = ruling.superseded_by_id is not None
    return badge(game, ruling.key, ruling.article.title, ruling.authority, superseded=superseded)
