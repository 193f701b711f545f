"""Starts a game. `wiki.jobs` fills one that is a copy of another edition."""

from wiki.accounts.models import User
from wiki.articles.changes import Action, record_change
from wiki.articles.games import save_game
from wiki.articles.models import Game
from wiki.locking import write_lock


@write_lock()
def start_game(game: Game, founder: User) -> None:
    """Saves a new, empty game, and makes its founder a moderator of it."""
    save_game(game)
    founder.games.add(game)
    record_founding(game, founder)


def record_founding(game: Game, founder: User | None) -> None:
    record_change(Action.CREATE, founder, game, subject=f"the game {game.name}")
