from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from resolver.authoring.plain_english import rule_text
from resolver.rulebook import Authority
from resolver.situations.url import encode
from wiki.accounts.models import Rank
from wiki.articles.models import Game, Link
from wiki.articles.titles import title_key
from wiki.rulebooks.compiled import illustrated
from wiki.views.access import checked_view, rank_of
from wiki.views.articles.read import article_context
from wiki.views.responses import paginate
from wiki.views.widgets.in_articles import PageWidgets
from wiki.widgets.build import Widgets
from wiki.widgets.form.state import State

_PER_PAGE = 200
_MOST_WORDS = 12
_USES = {
    "encoded": ("Used by the resolver", Q(prose_only="")),
    "prose": ("Prose only", ~Q(prose_only="")),
    "superseded": ("Superseded", Q(superseded_by__isnull=False)),
}


@checked_view()
def ruling_list(request: HttpRequest, game: Game) -> HttpResponse:
    rulings = game.rulings.live().order_by("article__title_key")
    present = set(rulings.values_list("authority", flat=True))
    words, authority, use = (request.GET.get(key, "") for key in ("q", "authority", "use"))
    for word in words.replace("\0", "").split()[:_MOST_WORDS]:
        in_title = Q(article__title_key__contains=title_key(word[:100]))
        rulings = rulings.filter(in_title | Q(article__current__body__icontains=word[:100]))
    if authority:
        rulings = rulings.filter(authority=authority)
    if use in _USES:
        rulings = rulings.filter(_USES[use][1])
    shown = paginate(request, rulings, _PER_PAGE)
    context = {
        "game": game,
        "page": shown,
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
        "rulings": [(ruling, game.authority_label(ruling.authority)) for ruling in shown],
        "authorities": [(a, game.authority_label(a)) for a in Authority if a in present],
        "uses": [(name, label) for name, (label, _) in _USES.items()],
    }
    return render(request, "rulings/rulings.html", context)


@checked_view()
def ruling(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    article = get_object_or_404(game.articles.with_text(), ruling__key=key)
    widgets = PageWidgets(Widgets(article.game), request.GET)
    context: dict[str, object] = {
        "ruling": article.ruling,
        "authority": article.game.authority_label(article.ruling.authority),
        "supersedes": article.ruling.supersedes.live(),
        "citing": article.game.articles.linking_to(Link.Kind.CITE, [key]),
    }
    if dated := widgets.widgets.newest:
        citing = (r for r in dated.rulebook.rules.values() if any(c.id == key for c in r.cites))
        context["rules"] = [(rule, rule_text(rule, dated.rulebook)) for rule in citing]
        if shown := illustrated(dated.rulebook, dated.as_of).get(key):
            as_of = shown.day.isoformat() if shown.day != dated.as_of else ""
            context["illustration"] = shown
            context["widget"] = widgets.add(shown.question, State(encode(shown.situation), as_of))
    context |= article_context(request, article, None, widgets)
    return render(request, "rulings/ruling.html", context)
