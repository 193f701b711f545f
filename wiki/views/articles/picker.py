"""The editor's picker, which offers links, includes, citations and widgets to insert."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from resolver.situations.url import encode
from wiki.accounts.models import Rank
from wiki.articles.models import Article, Game, Kind
from wiki.articles.titles import title_key, without_link_syntax
from wiki.rulebooks.compiled import find_rulebook
from wiki.views.access import checked_view
from wiki.widgets.form.state import WidgetState, write_embed

_MAX_PICKS = 12
_MAX_QUERY_LENGTH = 200


class Pick(NamedTuple):
    """One choice in the picker, with the markup that choosing it inserts."""

    label: str
    note: str
    markup: str


@checked_view(Rank.CONTRIBUTOR)
def picker(request: HttpRequest, game: Game) -> HttpResponse:
    """A fragment that lists the picks of one sort, `?what=`, that have every word of `?q=`."""
    sort = request.GET.get("what")
    query = request.GET.get("q", "")[:_MAX_QUERY_LENGTH]
    words = title_key(query).split()
    if sort == "widget":
        picks = _widget_picks(game, words)
    elif sort == "cite":
        picks = _citation_picks(game, words)
    elif sort == "include":
        picks = _article_picks(game, words, "{{include ", "}}")
    else:
        picks = _link_picks(game, words)
    # Widgets and includes must stand on a line of their own.
    context = {"picks": picks, "is_block": sort in ("widget", "include")}
    return render(request, "articles/editing/picks.html", context)


def _widget_picks(game: Game, words: list[str]) -> list[Pick]:
    dated = find_rulebook(game)
    if dated is None:
        return []
    picks = []
    for question in dated.rulebook.questions.values():
        wording = title_key(f"{question.title} {question.about}")
        if all(word in wording for word in words):
            markup = write_embed(question.id, WidgetState(encode(question.opens_with)))
            picks.append(Pick(question.title, question.about, markup))
    return picks


def _citation_picks(game: Game, words: list[str]) -> list[Pick]:
    picks = []
    for article in _articles_titled(game, words).filter(kind=Kind.RULING)[:_MAX_PICKS]:
        authority = game.authority_label(article.ruling.authority)
        picks.append(Pick(article.title, authority, "{{cite " + article.ruling.key + "}}"))
    return picks


def _link_picks(game: Game, words: list[str]) -> list[Pick]:
    """Articles, then abilities, then profiles. Each has its own limit, so none hides another."""
    picks = _article_picks(game, words, "[[", "]]")
    if not words:
        return picks
    abilities = game.listed_abilities.exclude(
        title_key__in=game.articles.published().values("title_key")
    )
    for word in words:
        abilities = abilities.filter(title_key__contains=word)
    for ability in abilities.order_by("title_key")[:_MAX_PICKS]:
        if without_link_syntax(ability.name) == ability.name:
            picks.append(Pick(ability.name, "Ability", f"[[{ability.name}]]"))
    for profile in _articles_titled(game, words).filter(kind=Kind.PROFILE)[:_MAX_PICKS]:
        picks.append(Pick(profile.title, "Profile", f"[[{profile.title}]]"))
    return picks


def _article_picks(game: Game, words: list[str], opening: str, closing: str) -> list[Pick]:
    """Picks that insert an article's title between an opening and a closing mark."""
    picks = []
    articles = _articles_titled(game, words).exclude(kind=Kind.PROFILE)
    for article in articles.order_by("kind", "title_key")[:_MAX_PICKS]:
        markup = opening + article.title + closing
        picks.append(Pick(article.title, article.get_kind_display(), markup))
    return picks


def _articles_titled(game: Game, words: list[str]) -> QuerySet[Article]:
    """The published articles whose titles contain all of the words."""
    articles = game.articles.published()
    for word in words:
        articles = articles.filter(title_key__contains=word)
    return articles
