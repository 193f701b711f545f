"""Writes a short ruling for an ability or a rule to cite, without a visit to the editor."""

from dataclasses import dataclass

from django.utils.text import slugify

from resolver.rulebook import Authority
from wiki.accounts.models import Rank, User
from wiki.articles import graph
from wiki.articles.edits import Edit
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind
from wiki.articles.operations import create_article
from wiki.articles.titles import TitleError, title_key, unused_name, without_link_syntax
from wiki.drafts.operations import DraftError

# Leaves room, within the longest id of a ruling, for a number.
_LONGEST_ID_STEM = 70


@dataclass(frozen=True)
class NewRuling:
    """A ruling to write. Its id is made from its title, and a title that is taken gets a number."""

    title: str
    text: str
    source: str
    authority: Authority = Authority.COMMUNITY
    source_url: str = ""


class RulingError(DraftError):
    """A new ruling was refused."""


def write_ruling(game: Game, author: User, ruling: NewRuling) -> str:
    """Publishes a ruling and returns its id. The caller holds the write lock."""
    if author.rank(game) < Rank.MODERATOR:
        raise RulingError("Only a moderator of this game can publish a ruling. Pick one instead.")

    def is_id_taken(id: str) -> bool:
        return game.rulings.filter(key=id).exists()

    stem = slugify(ruling.title.replace("_", " "))[:_LONGEST_ID_STEM].strip("-")
    id = unused_name(stem or "ruling", is_id_taken)
    title = unused_title(game, ruling.title)
    details = {"id": id, "authority": str(ruling.authority), "source": ruling.source}
    if ruling.source_url:
        details["source_url"] = ruling.source_url
    try:
        create_article(game, title, Kind.RULING, Edit(ruling.text, author=author, details=details))
    except (ArticleError, TitleError) as error:
        raise RulingError(str(error)) from None
    return id


def unused_title(game: Game, title: str) -> str:
    """The title, with a number if an article has it already."""

    def is_taken(title: str) -> bool:
        return bool(graph.find_by_title(game, [title_key(title)], Article.objects.published()))

    return unused_name(without_link_syntax(title), is_taken)
