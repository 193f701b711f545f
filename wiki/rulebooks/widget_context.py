"""The Django side of a widget: builds its context from a game and the site's named routes."""

from dataclasses import replace

from resolver.rulebook import Authority, DatedRulebook
from wiki.articles.models import Game
from wiki.rulebooks.current import CurrentRulebook, DraftRulebook
from wiki.templating.urls import url_of
from wiki.widgets.context import DraftLinks, WidgetContext
from wiki.widgets.routes import Routes


def widget_context(game: Game, current: CurrentRulebook | None = None) -> WidgetContext:
    """The context of the game's widgets. Without `current`, its rules are read afresh."""
    current = current or CurrentRulebook(game)
    return WidgetContext(
        game_slug=game.slug,
        game_name=game.name,
        authority_labels={authority: game.authority_label(authority) for authority in Authority},
        addresses=Routes(game.slug, url_of),
        rulebooks=current,
        catalogue=current.catalogue,
    )


def draft_widget_context(game: Game, draft_pk: int, dated: DatedRulebook) -> WidgetContext:
    """The context of a widget that tries a draft. `dated` is that draft, compiled."""
    links = DraftLinks(
        overview=url_of("draft", game.slug, draft_pk),
        save_example=url_of("draft-example", game.slug, draft_pk),
    )
    context = widget_context(game, DraftRulebook(game, dated))
    return replace(context, addresses=Routes(game.slug, url_of, draft_pk), draft=links)
