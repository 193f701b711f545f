"""Badges for a game's rulings, for use in articles and Django templates."""

from django.utils.safestring import SafeString

from wiki.articles.models import Game, Ruling
from wiki.templating.badges import badge_html


def game_badge(game: Game, key: str, title: str, authority: str, *, superseded: bool) -> SafeString:
    """The badge that cites the game's ruling with this key."""
    label = game.authority_label(authority)
    html = badge_html(game.ruling_url(key), title, authority, label, superseded=superseded)
    # The Markdown renderer adds strings together, and `Markup` would escape what it is added to.
    return SafeString(html)


def ruling_badge(game: Game, ruling: Ruling) -> SafeString:
    """The badge that cites a stored ruling, under its present title and authority."""
    return game_badge(
        game, ruling.key, ruling.article.title, ruling.authority, superseded=ruling.is_superseded
    )
