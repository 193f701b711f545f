"""The list of a game's rulings, and a ruling's own page."""

from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from resolver.authoring.examples import Illustration
from resolver.authoring.plain_english import rule_text
from resolver.rulebook import Authority, DatedRulebook, Rule, Rulebook
from resolver.situations.url import encode
from wiki.accounts.models import Rank
from wiki.articles.models import Game, Link, Ruling
from wiki.articles.titles import title_key
from wiki.drafts.citing import citing_items
from wiki.profiles.subjects import subject_links
from wiki.rulebooks.compiled import cached_illustrations
from wiki.rulebooks.current import CurrentRulebook
from wiki.rulebooks.widget_context import widget_context
from wiki.views.access import checked_view, get_ruling_or_404, rank_of
from wiki.views.articles.read import render_body, tools_context
from wiki.views.responses import paginate
from wiki.widgets.form.state import WHOLE_EXAMPLE, WidgetState
from wiki.widgets.page import Preset

_PER_PAGE = 200
_MOST_SEARCH_WORDS = 12
_LONGEST_SEARCH_WORD = 100


class _UseFilter(NamedTuple):
    label: str
    condition: Q


_USE_FILTERS = {
    "encoded": _UseFilter("Used by the resolver", Q(prose_only="")),
    "prose": _UseFilter("Prose only", ~Q(prose_only="")),
    "superseded": _UseFilter("Superseded", Q(superseded_by__isnull=False)),
}


@checked_view()
def ruling_list(request: HttpRequest, game: Game) -> HttpResponse:
    rulings = game.rulings.live().order_by("article__title_key")
    authorities_in_use = set(rulings.values_list("authority", flat=True))
    authorities = [authority for authority in Authority if authority in authorities_in_use]
    page = paginate(request, _filter_rulings(rulings, request.GET), _PER_PAGE)
    context = {
        "game": game,
        "page": page,
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
        "rulings": [(ruling, game.authority_label(ruling.authority)) for ruling in page],
        "authorities": [(authority, game.authority_label(authority)) for authority in authorities],
        "uses": [(name, use.label) for name, use in _USE_FILTERS.items()],
    }
    return render(request, "rulings/rulings.html", context)


def _filter_rulings(rulings: QuerySet[Ruling], query: QueryDict) -> QuerySet[Ruling]:
    """The rulings that have every word of `q`, and the `authority` and `use` if they are given."""
    for whole_word in query.get("q", "").split()[:_MOST_SEARCH_WORDS]:
        word = whole_word[:_LONGEST_SEARCH_WORD]
        in_title = Q(article__title_key__contains=title_key(word))
        in_text = Q(article__current__body__icontains=word)
        rulings = rulings.filter(in_title | in_text)
    if authority := query.get("authority"):
        rulings = rulings.filter(authority=authority)
    if use := _USE_FILTERS.get(query.get("use", "")):
        rulings = rulings.filter(use.condition)
    return rulings


@checked_view()
def ruling_page(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    """A ruling, with an example that it decides and the rules and articles that cite it."""
    article = get_ruling_or_404(game, key)
    context = tools_context(request, article) | {
        "ruling": article.ruling,
        "authority": game.authority_label(article.ruling.authority),
        "supersedes": article.ruling.supersedes.live(),
        "citing": game.articles.linking_to(Link.Kind.CITE, [key]),
    }

    current = CurrentRulebook(game)
    assert article.current is not None
    if about := article.current.details.get("about"):
        context["subject_links"] = subject_links(game, current.catalogue, about)

    widgets_context = widget_context(game, current)
    example = None
    if newest := widgets_context.rulebooks.newest:
        context["rules"] = _rules_citing(newest.rulebook, key)
        context["citing_items"] = citing_items(newest.rulebook, [key])
        if illustration := cached_illustrations(newest.rulebook, newest.as_of).get(key):
            context["illustration"] = illustration
            example = _example_preset(illustration, newest)

    body = render_body(request, article, widgets_context, extra_widget=example)
    if example is not None:
        context["widget"] = body.widgets[0]
    return render(request, "rulings/ruling.html", context | body.context)


def _rules_citing(rulebook: Rulebook, key: str) -> list[tuple[Rule, str]]:
    """Each rule that cites the ruling, with the rule in plain English."""
    rules = []
    for rule in rulebook.rules.values():
        if any(cited.id == key for cited in rule.cites):
            rules.append((rule, rule_text(rule, rulebook)))
    return rules


def _example_preset(illustration: Illustration, newest: DatedRulebook) -> Preset:
    """The widget for an example. It is pinned to a day only if the example is not of today."""
    as_of = ""
    if illustration.day != newest.as_of:
        as_of = illustration.day.isoformat()
    state = WidgetState(encode(illustration.situation), as_of, example=WHOLE_EXAMPLE)
    return Preset(illustration.question, state)
