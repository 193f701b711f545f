"""Starts a game, from nothing or as a copy of another edition."""

from wiki.accounts.models import User
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import edit_of
from wiki.articles.games import save_game
from wiki.articles.models import Alias, Article, Game, Kind
from wiki.articles.operations import create_article
from wiki.locking import write_lock
from wiki.rulebooks.operations import editable_document, publish


@write_lock()
def start_game(game: Game, source: Game | None, founder: User) -> None:
    """Saves a new game, and makes its founder a moderator of it.

    With a `source`, the game gets that game's current articles and rules, without their history.
    """
    game.shorthand = source.shorthand if source else {}
    save_game(game)
    founder.games.add(game)
    record_change(Action.CREATE, founder, game, subject=f"the game {game.name}")
    if source is None:
        return

    summary = f"Copied from {source.name} by {founder.username}"
    _copy_articles(source, game, summary)
    _copy_former_titles(source, game)
    newest = source.rulebooks.first()
    if newest is not None:
        publish(game, editable_document(newest.data), f"{summary}.", founder)


def _copy_articles(source: Game, game: Game, summary: str) -> None:
    # A superseded ruling names its successor, so the successor must be created first.
    for article in sorted(source.articles.with_text(), key=_count_successors):
        assert article.current is not None
        edit = edit_of(article.current, summary, None)
        create_article(game, article.title, Kind(article.kind), edit)


def _copy_former_titles(source: Game, game: Game) -> None:
    """Copies the old titles of renamed articles, which the copied text may still link to."""
    aliases = source.aliases.filter(kind=Alias.Kind.TITLE, article__is_deleted=False)
    for alias in aliases.select_related("article"):
        copy = game.articles.get(title_key=alias.article.title_key)
        game.aliases.create(article=copy, kind=alias.kind, value=alias.value)


def _count_successors(article: Article) -> int:
    """The length of the chain of rulings that supersede an article's ruling."""
    if article.kind != Kind.RULING:
        return 0
    count = 0
    successor = article.ruling.superseded_by
    while successor is not None:
        count += 1
        successor = successor.superseded_by
    return count
