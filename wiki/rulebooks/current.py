"""What a game's widgets need from the database. Each part is read when it is first wanted."""

from functools import cached_property

from resolver.rulebook import DatedRulebook
from wiki.articles.models import Game
from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.ruling_copies import edited_since


class CurrentRulebook:
    def __init__(self, game: Game) -> None:
        self.game = game

    @cached_property
    def newest(self) -> DatedRulebook | None:
        return find_rulebook(self.game)

    @cached_property
    def superseded(self) -> frozenset[str]:
        replaced = self.game.rulings.live().filter(superseded_by__isnull=False)
        return frozenset(replaced.values_list("key", flat=True))

    @cached_property
    def editions(self) -> list[tuple[Game, DatedRulebook]]:
        games = Game.objects.filter(family=self.game.family) if self.game.family else []
        return [(game, dated) for game in games if (dated := find_rulebook(game))]

    @cached_property
    def unpublished(self) -> set[str]:
        """Rulings whose dates or authority have changed since the newest rulebook copied them."""
        edited = edited_since(self.game, self.newest.rulebook) if self.newest else {}
        return {key for key, matters in edited.items() if matters}


def cached_current_rulebook(slug: str) -> CurrentRulebook | None:
    """For a request that only reads."""

    def read() -> CurrentRulebook | None:
        game = Game.objects.filter(slug=slug).first()
        return CurrentRulebook(game) if game else None

    return cached(game_scope(slug), "current rulebook", read)
