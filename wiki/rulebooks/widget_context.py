"""The Django side of a widget: builds its context from a game and the site's named routes."""

from dataclasses import dataclass, replace

from resolver.rulebook import Authority, DatedRulebook
from wiki.articles.models import Game
from wiki.rulebooks.current import CurrentRulebook, DraftRulebook
from wiki.templating.urls import url_of
from wiki.widgets.context import DraftLinks, WidgetContext


@dataclass(frozen=True)
class _Routes:
    """A widget's `Addresses`, from the URL configuration."""

    slug: str
    draft_pk: int | None = None

    def question(self, question_id: str) -> str:
        if self.draft_pk is not None:
            return url_of("draft-try", self.slug, self.draft_pk, question_id)
        return url_of("resolver", self.slug, question_id)

    def question_in_edition(self, slug: str, question_id: str) -> str:
        return url_of("resolver", slug, question_id)

    def share(self, question_id: str) -> str:
        return url_of("share-widget", self.slug, question_id)

    def report(self, question_id: str) -> str:
        return url_of("new-report", self.slug, question_id)

    def left_out_names(self) -> str:
        return url_of("count-left-out", self.slug)

    def army(self) -> str:
        return url_of("army", self.slug)

    def ability(self, ability_id: str) -> str:
        return url_of("ability", self.slug, ability_id)

    def rule(self, rule_id: str) -> str:
        return url_of("rule", self.slug, rule_id)

    def ruling(self, key: str) -> str:
        return url_of("ruling", self.slug, key)


def widget_context(game: Game, current: CurrentRulebook | None = None) -> WidgetContext:
    """The context of the game's widgets. Without `current`, its rules are read afresh."""
    current = current or CurrentRulebook(game)
    return WidgetContext(
        game_slug=game.slug,
        game_name=game.name,
        authority_labels={authority: game.authority_label(authority) for authority in Authority},
        addresses=_Routes(game.slug),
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
    return replace(context, addresses=_Routes(game.slug, draft_pk), draft=links)
