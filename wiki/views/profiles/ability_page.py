"""An ability's page: its effects, its clarification and rulings, a widget, and who has it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.abilities import Ability, Affects, Role
from resolver.rulebook import Rulebook
from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.profiles.catalogue import ability_page_id
from wiki.rulebooks.current import cached_catalogue
from wiki.rulebooks.widget_context import widget_context
from wiki.views.access import checked_view, rank_of
from wiki.views.profiles.presenting import (
    cited_rulings,
    find_clarification,
    included_html,
    preset_or_none,
    show_ability,
)
from wiki.views.widgets.question import query_pairs
from wiki.widgets.page import build_page_widgets
from wiki.widgets.widget import Widget

_MOST_HOLDERS = 300


@checked_view()
def ability_page(request: HttpRequest, game: Game, id: str) -> HttpResponse:
    """An ability of the rulebook, or one that only profiles name. Any spelling leads here."""
    catalogue = cached_catalogue(game)
    known = catalogue.find_ability(id)
    if known is None or not ability_page_id(known):
        raise Http404
    rulebook = catalogue.rulebook
    shown = show_ability(game, rulebook, known)
    if id != ability_page_id(known):
        return redirect(shown.url)

    holder_ids = catalogue.holder_ids(known)
    rulings = cited_rulings(game, rulebook, known)
    context = {
        "game": game,
        "ability": shown,
        "rulings": [(ruling, game.authority_label(ruling.authority)) for ruling in rulings],
        "holders": [catalogue.index.profile(holder) for holder in holder_ids[:_MOST_HOLDERS]],
        "more_holders": len(holder_ids[_MOST_HOLDERS:]),
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
    }
    if article := find_clarification(game, rulebook, known):
        context["clarification"] = included_html(game, [article], is_open=True)
    if rulebook and known.id:
        declared = rulebook.abilities[known.id]
        context["declared"] = declared
        context["affects_others"] = declared.affects is Affects.OTHERS
        context["widget"] = _build_widget(request, game, rulebook, declared)
    return render(request, "profiles/ability.html", context)


def _build_widget(
    request: HttpRequest, game: Game, rulebook: Rulebook, ability: Ability
) -> Widget | None:
    context = widget_context(game)
    source = _embed_source(rulebook, ability)
    preset = preset_or_none(context, source) if source else None
    if preset is None:
        return None
    return build_page_widgets(context, [preset], query_pairs(request))[0]


def _embed_source(rulebook: Rulebook, ability: Ability) -> str:
    """The first question that the ability's effects bear on, with it on the side that they need.

    It is blank if the ability bears on no question.
    """
    roles: dict[str, Role] = {}
    for name, finding in rulebook.findings.items():
        if finding.effect_kind and ability.id in finding.effect_kind.by_ability:
            roles[name] = finding.effect_kind.role
    for question in rulebook.questions.values():
        for kind, role in roles.items():
            if not rulebook.dependents(kind).isdisjoint(question.findings):
                return f"{question.id} {rulebook.ability_facts[role].name}={ability.id}"
    return ""
