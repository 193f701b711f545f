"""A game's newest rulebook, and what else its widgets read from the database."""

from functools import cached_property

from resolver.rulebook import DatedRulebook
from wiki.articles.models import Game
from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.profiles.catalogue import GameCatalogue
from wiki.profiles.stored import StoredProfiles
from wiki.rulebooks.compiled import find_rulebook, pin_rulebook
from wiki.rulebooks.ruling_copies import edited_since
from wiki.rulebooks.summaries import newest_digest, summarise
from wiki.widgets.context import Edition


class CurrentRulebook:
    """A game's rules as they stand: the site's implementation of a widget's `RulebookSource`.

    Each part is read when it is first wanted, so a page with no widget makes no query.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.catalogue = GameCatalogue(StoredProfiles(game), self)

    @cached_property
    def newest(self) -> DatedRulebook | None:
        return find_rulebook(self.game)

    @cached_property
    def superseded(self) -> frozenset[str]:
        rulings = self.game.rulings.live().superseded()
        return frozenset(rulings.values_list("key", flat=True))

    @cached_property
    def unpublished(self) -> frozenset[str]:
        if self.newest is None:
            return frozenset()
        edited = edited_since(self.game, self.newest.rulebook)
        return frozenset(key for key, affects_verdicts in edited.items() if affects_verdicts)

    @cached_property
    def editions(self) -> list[Edition]:
        if not self.game.family:
            return []
        editions = []
        for game in Game.objects.filter(family=self.game.family):
            newest = find_rulebook(game)
            if newest is not None:
                editions.append(Edition(game.slug, game.name, newest))
        return editions

    @cached_property
    def asked_in_other_editions(self) -> frozenset[str]:
        names: set[str] = set()
        if self.game.family:
            others = Game.objects.filter(family=self.game.family).exclude(pk=self.game.pk)
            for digest in others.values_list(newest_digest(), flat=True):
                names |= summarise(digest).question_names
        return frozenset(names)

    def pin(self, as_of: str, number: str) -> DatedRulebook:
        assert self.newest is not None
        return pin_rulebook(self.game, self.newest, as_of, number)


class DraftRulebook(CurrentRulebook):
    """A draft's rules, standing in for the newest rulebook while the draft is tried."""

    def __init__(self, game: Game, dated: DatedRulebook) -> None:
        super().__init__(game)
        self.newest = dated
        self.editions = []
        self.asked_in_other_editions = frozenset()


def cached_current_rulebook(slug: str) -> CurrentRulebook | None:
    """The game's rules from this worker's cache, or None if there is no such game.

    Only a request that writes nothing may use it.
    """

    def read() -> CurrentRulebook | None:
        game = Game.objects.filter(slug=slug).first()
        if game is None:
            return None
        return CurrentRulebook(game)

    return cached(game_scope(slug), "current rulebook", read)


def cached_catalogue(game: Game) -> GameCatalogue:
    """The game's catalogue from this worker's cache, for a request that writes nothing."""
    return (cached_current_rulebook(game.slug) or CurrentRulebook(game)).catalogue
