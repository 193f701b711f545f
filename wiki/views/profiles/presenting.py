"""What the pages of profiles and abilities show: tables of stats, and abilities explained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils.safestring import SafeString

from resolver.abilities import AbilityStatus
from resolver.authoring.abilities import describe_effects
from resolver.profiles import Variant
from resolver.rulebook import Rulebook
from wiki.articles import graph
from wiki.articles.markup.includes import ArticlePart, Embed, IncludedArticle, expand_article
from wiki.articles.models import Article, Game, Kind, Ruling
from wiki.articles.titles import title_key
from wiki.profiles.catalogue import ability_page_id
from wiki.profiles.stats import in_rulebook_order, stat_label
from wiki.templating.urls import url_of
from wiki.views.widgets.in_articles import html_with_widgets
from wiki.widgets.context import KnownAbility, WidgetContext, WidgetError
from wiki.widgets.page import Preset, read_preset

STATUS_LABELS = {
    AbilityStatus.COUNTED: "Counted",
    AbilityStatus.NOT_COUNTED: "Not counted",
    AbilityStatus.IRRELEVANT: "No bearing on a charge",
}


class StatRow(NamedTuple):
    name: str
    values: list[str]
    abilities: list[str]


class StatTable(NamedTuple):
    heading: str
    labels: list[str]
    rows: list[StatRow]


@dataclass(frozen=True)
class ShownAbility:
    """An ability as a list shows it. `clarification` is the HTML of what explains it."""

    name: str
    url: str
    status: AbilityStatus
    effects: Sequence[str] = ()
    note: str = ""
    clarification: SafeString | None = None

    @property
    def status_label(self) -> str:
        return STATUS_LABELS[self.status]


def stat_table(heading: str, variants: Sequence[Variant], rulebook: Rulebook | None) -> StatTable:
    names = in_rulebook_order(rulebook, {name for variant in variants for name in variant.stats})
    rows = []
    for variant in variants:
        values = [variant.stats.get(name, "") for name in names]
        rows.append(StatRow(variant.name, values, [each.name for each in variant.abilities]))
    return StatTable(heading, [stat_label(rulebook, name) for name in names], rows)


def show_ability(game: Game, rulebook: Rulebook | None, known: KnownAbility) -> ShownAbility:
    page_id = ability_page_id(known)
    url = url_of("ability", game.slug, page_id) if page_id else ""
    if rulebook is None or not known.id:
        return ShownAbility(known.name, url, known.status)
    ability = rulebook.abilities[known.id]
    effects = describe_effects(ability, rulebook)
    return ShownAbility(known.name, url, known.status, effects, ability.note)


def find_clarification(
    game: Game, rulebook: Rulebook | None, known: KnownAbility
) -> Article | None:
    """The article whose title is the ability's name, or one of its other spellings."""
    names = [known.name]
    if rulebook and known.id:
        ability = rulebook.abilities[known.id]
        names += [ability.name, *ability.spellings]
    keys = [title_key(name) for name in names]
    articles = Article.objects.with_text().exclude(kind=Kind.PROFILE)
    found = graph.find_by_title(game, keys, articles)
    return next((found[key] for key in keys if key in found), None)


def cited_rulings(game: Game, rulebook: Rulebook | None, known: KnownAbility) -> list[Ruling]:
    if rulebook is None or not known.id:
        return []
    keys = rulebook.abilities[known.id].cites
    rulings = {ruling.key: ruling for ruling in game.rulings.live().filter(key__in=keys)}
    return [rulings[key] for key in keys if key in rulings]


def included_html(game: Game, articles: Sequence[Article], *, is_open: bool = False) -> SafeString:
    """Articles as `{{include}}` shows them, but without their widgets: the page has its own."""
    option = " | open" if is_open else ""
    text = "\n\n".join(f"{{{{include {article.title}{option}}}}}" for article in articles)
    return html_with_widgets(game, _without_embeds(expand_article(game, "", text).parts))


def _without_embeds(parts: list[ArticlePart]) -> list[ArticlePart]:
    kept: list[ArticlePart] = []
    for part in parts:
        if isinstance(part, IncludedArticle):
            kept.append(replace(part, parts=_without_embeds(part.parts)))
        elif not isinstance(part, Embed):
            kept.append(part)
    return kept


def preset_or_none(context: WidgetContext, source: str) -> Preset | None:
    try:
        return read_preset(context, source)
    except WidgetError:
        return None
