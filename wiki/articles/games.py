"""Operations on a game's own details."""

from typing import Any

from django.forms.models import model_to_dict

from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock


@write_lock()
def save_game(game: Game) -> None:
    """Saves a new or changed game, and invalidates the pages that show what changed."""
    before = Game.objects.filter(pk=game.pk).first()
    game.save()
    if before is None:
        invalidate_games(game.slug)
    elif (before.name, before.family) != (game.name, game.family):
        invalidate_games(*before.edition_slugs(), *game.edition_slugs())
    elif model_to_dict(before) != model_to_dict(game):
        invalidate_games(game.slug)


@write_lock()
def update_game(game: Game, values: dict[str, Any], subject: str, actor: Any) -> None:
    """Sets some of a game's fields. `subject` says which, in words for the log."""
    game = Game.objects.get(pk=game.pk)
    for name, value in values.items():
        setattr(game, name, value)
    save_game(game)
    record_change(Action.CONFIGURE, actor, game, subject=subject)
