from dataclasses import replace
from functools import lru_cache

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.vary import vary_on_headers
from django_htmx.middleware import HtmxDetails

from resolver.rulebook import Authority, Question
from wiki.accounts.models import Rank
from wiki.articles.games import update_game
from wiki.articles.models import Game, Kind
from wiki.articles.searching import search
from wiki.caching.per_worker import cached
from wiki.caching.stamps import ALL_GAMES
from wiki.rulebooks.current import cached_current_rulebook
from wiki.search.index import Filters
from wiki.search.models import Entry
from wiki.search.query import QueryTerm, phrase_of
from wiki.text.words import indexed
from wiki.views.access import FORM, checked_view, signed_in_user
from wiki.views.responses import form_page, int_parameter, posted_data

_PER_PAGE = 20
_MOST_QUESTIONS = 2
_MOST_SHORTHAND = 300
_YEAR = 365 * 86400


@checked_view()
@vary_on_headers("HX-Request", "Cookie")
def search_page(request: HttpRequest) -> HttpResponse:
    """With no `game` in its address, it searches the one last used, and all if that has nothing."""
    games = cached(ALL_GAMES, "games", lambda: {game.slug: game for game in Game.objects.all()})
    text, kind, authority = (
        request.GET.get(name, "").replace("\0", "") for name in ("q", "kind", "authority")
    )
    game = games.get(request.GET.get("game", request.COOKIES.get("game", "")))
    filters, number = (
        Filters(game.slug if game else "", kind, authority),
        int_parameter(request, "page") or 1,
    )
    wanted, results = search(text, filters, (number - 1) * _PER_PAGE, _PER_PAGE)
    widened = bool(game and wanted and not results.count and "game" not in request.GET)
    if widened:
        game = None
        wanted, results = search(
            text, replace(filters, game=""), (number - 1) * _PER_PAGE, _PER_PAGE
        )
    hits = [(hit, games[hit.entry.game]) for hit in results.hits]
    context = {
        "game": game,
        "games": games.values(),
        "kinds": Kind.choices,
        "authorities": [(each, (game or Game()).authority_label(each)) for each in Authority],
        "text": text,
        "filters": filters,
        "is_fragment": bool(HtmxDetails(request)),
        "names_games": game is None,
        "count": results.count,
        "hits": [(hit, own, own.authority_label(hit.entry.authority)) for hit, own in hits],
        "questions": _questions(hits[0][1], hits[0][0].entry, wanted)
        if hits and number == 1 and not (kind or authority)
        else [],
        "previous": number - 1,
        "next": number + 1 if number * _PER_PAGE < results.count else 0,
    }
    response = render(
        request,
        "search/search_results.html" if context["is_fragment"] else "search/search.html",
        context,
    )
    if game and request.COOKIES.get("game") != game.slug:
        response.set_cookie("game", game.slug, max_age=_YEAR, samesite="Lax")
    return response


def _questions(game: Game, first: Entry, wanted: list[QueryTerm]) -> list[tuple[Game, Question]]:
    """The question that the first ruling decides, or else those that speak of what was asked."""

    def said(question: Question) -> int:
        terms = _terms(f"{question.title} {question.about}")
        return sum(
            any(f" {' '.join(phrase)} " in terms for phrase in each.phrases) for each in wanted
        )

    held = cached_current_rulebook(game.slug)
    dated = held.newest if held else None
    if dated is None:
        return []
    key = first.url.rpartition("/")[2] if first.kind == Kind.RULING else ""
    decided = {r.finding for r in dated.rulebook.rules.values() if r.cites[0].id == key}
    best = sorted(dated.rulebook.questions.values(), key=said, reverse=True)
    offered = [each for each in best if each.answer in decided][:1] or [
        each for each in best[:_MOST_QUESTIONS] if 2 * said(each) > len(wanted)
    ]
    return [(game, each) for each in offered]


@lru_cache(maxsize=256)
def _terms(text: str) -> str:
    return f" {indexed(text)} "


class ShorthandForm(forms.Form):
    body = forms.CharField(
        label="Shorthand",
        help_text="One to a line, such as: B2B = base contact, base to base",
        max_length=20_000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 14}),
    )

    def clean_body(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for number, line in enumerate(self.cleaned_data["body"].splitlines(), 1):
            short, _, rest = (part.strip() for part in line.partition("="))
            longs = [each.strip() for each in rest.split(",") if phrase_of(each)]
            if line.strip() and not (phrase_of(short) and longs):
                raise forms.ValidationError(
                    f"Line {number} needs a word, then “=”, then what it stands for."
                )
            if longs:
                found.setdefault(short, []).extend(longs)
        if len(found) > _MOST_SHORTHAND:
            raise forms.ValidationError(
                f"A game may have at most {_MOST_SHORTHAND} lines of shorthand."
            )
        return found


@checked_view(Rank.MODERATOR, FORM)
def shorthand(request: HttpRequest, game: Game) -> HttpResponse:
    lines = "\n".join(f"{short} = {', '.join(longs)}" for short, longs in game.shorthand.items())
    form = ShorthandForm(posted_data(request), initial={"body": lines})
    if form.is_valid():
        values = {"shorthand": form.cleaned_data["body"]}
        update_game(game, values, "the search shorthand", signed_in_user(request))
        return redirect(game)
    intro = "A search for any word or phrase on a line finds the others on it too."
    return form_page(
        request,
        "Players’ shorthand",
        form,
        "Save",
        game=game,
        intro=intro,
        back=game.get_absolute_url(),
    )
