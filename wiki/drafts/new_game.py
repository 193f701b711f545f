"""Starts a game, from nothing or as a copy of another edition."""

from wiki.accounts.models import User
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of
from wiki.articles.games import save_game
from wiki.articles.models import Article, Game, Kind
from wiki.articles.operations import create_article
from wiki.locking import write_lock
from wiki.rulebooks.operations import editable, publish


@write_lock()
def start_game(game: Game, source: Game | None, founder: User) -> None:
    """Its founder moderates it. A copy takes the current texts and rules, without their history."""
    game.shorthand = source.shorthand if source else {}
    save_game(game)
    founder.games.add(game)
    record_change(Action.CREATE, founder, game, subject=f"the game {game.name}")
    if source is None:
        return
    summary = f"Copied from {source.name} by {founder.username}"
    for article in sorted(source.articles.with_text(), key=_successors):
        assert article.current is not None
        create_article(
            game, article.title, Kind(article.kind), edit_of(article.current, summary, None)
        )
    for alias in source.aliases.filter(kind="title", article__is_deleted=False).select_related(
        "article"
    ):
        copy = game.articles.get(title_key=alias.article.title_key)
        game.aliases.create(article=copy, kind=alias.kind, value=alias.value)
    if book := source.rulebooks.first():
        publish(game, editable(book.data), f"{summary}.", founder)


def _successors(article: Article) -> int:
    """A ruling can be made only after the one that supersedes it."""
    ruling, count = article.ruling.superseded_by if article.kind == Kind.RULING else None, 0
    while ruling:
        ruling, count = ruling.superseded_by, count + 1
    return count
