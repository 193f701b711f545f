import pytest

from tests.wiki.editions.games import RULES, copy, record
from wiki.articles.models import Game
from wiki.rulebooks.operations import publish


@pytest.fixture
def parent(moderator):
    """A game in which a unit arrives if the gap is no more than its reach of 6."""
    game = Game.objects.create(slug="first", name="First")
    moderator.user.games.add(game)
    record(game, "core", "Reach is 6.")
    record(game, "arriving")
    publish(game, RULES, "The rules.")
    return game


@pytest.fixture
def edition(moderator, parent):
    return copy(moderator, parent, "second")
