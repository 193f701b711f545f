"""An ability's page: its effects, its clarification and rulings, a widget, and who has it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.abilities import Ability, AbilityStatus, Role
from resolver.rulebook import Question, Rulebook
from resolver.situations.url import encode
from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.profiles.catalogue import ability_page_id
from wiki.profiles.subjects import rulings_on_ability
from wiki.rulebooks.current import CurrentRulebook, cached_current_rulebook
from wiki.rulebooks.widget_context import widget_context
from wiki.views.access import checked_view, rank_of
from wiki.views.profiles.clarifications import find_explanations, include_articles
from wiki.views.profiles.presenting import show_ability
from wiki.views.widgets.in_articles import html_without_widgets
from wiki.views.widgets.question import query_pairs
from wiki.widgets.form.state import WHOLE_EXAMPLE, WidgetState
from wiki.widgets.page import Preset, build_page_widgets

_MOST_HOLDERS = 300


@checked_view()
def ability_page(request: HttpRequest, game: Game, id: str) -> HttpResponse:
    """An ability of the rulebook, or one that only profiles name. Any spelling leads here."""
    current = cached_current_rulebook(game.slug) or CurrentRulebook(game)
    catalogue = current.catalogue
    known = catalogue.find_ability(id)
    if known is None or not ability_page_id(known):
        raise Http404
    rulebook = catalogue.rulebook
    shown = show_ability(game, rulebook, known)
    if id != ability_page_id(known):
        return redirect(shown.url)

    holder_ids = catalogue.holder_ids(known)
    [(clarification, rulings)] = find_explanations(game, rulebook, [known])
    rulings = list(dict.fromkeys([*rulings, *rulings_on_ability(game, catalogue, known)]))
    rank = rank_of(request, game)
    context = {
        "game": game,
        "ability": shown,
        "rulings": [(ruling, game.authority_label(ruling.authority)) for ruling in rulings],
        "holders": [catalogue.index.profile(holder) for holder in holder_ids[:_MOST_HOLDERS]],
        "more_holders": len(holder_ids[_MOST_HOLDERS:]),
        "may_edit": rulebook is not None and rank >= Rank.CONTRIBUTOR,
        "moderates": rank >= Rank.MODERATOR,
    }
    if clarification:
        included = include_articles(game, [clarification], is_open=True)
        context["clarification"] = html_without_widgets(list(included.values()))
    if rulebook and known.id:
        declared = rulebook.abilities[known.id]
        context["declared"] = declared
        if preset := _ability_preset(rulebook, declared):
            widgets_context = widget_context(game, current)
            [widget] = build_page_widgets(widgets_context, [preset], query_pairs(request))
            context["widget"] = widget
    return render(request, "profiles/ability.html", context)


def _ability_preset(rulebook: Rulebook, ability: Ability) -> Preset | None:
    """A question's worked example, with the ability added on the side that it needs."""
    if ability.status is AbilityStatus.IRRELEVANT or not rulebook.questions:
        return None
    question, role = _question_affected(rulebook, ability)
    if role not in rulebook.ability_facts:
        return None
    situation = {**question.opens_with, rulebook.ability_facts[role].name: [ability.id]}
    return Preset(question, WidgetState(encode(situation), example=WHOLE_EXAMPLE))


def _question_affected(rulebook: Rulebook, ability: Ability) -> tuple[Question, Role]:
    """The first question whose answer the ability may change, or else any of whose findings.

    An ability that changes nothing is a reminder, which the game's first question shows.
    """
    roles: dict[str, Role] = {}
    for name, finding in rulebook.findings.items():
        if finding.effect_kind and ability.id in finding.effect_kind.by_ability:
            roles[name] = finding.effect_kind.role
    questions = list(rulebook.questions.values())
    wanted = [(question, [question.answer]) for question in questions]
    wanted += [(question, [*question.findings, *question.odds]) for question in questions]
    for question, findings in wanted:
        for kind, role in roles.items():
            if not rulebook.dependents(kind).isdisjoint(findings):
                return question, role
    return questions[0], Role.CHARGER
