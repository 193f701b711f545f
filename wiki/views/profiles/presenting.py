"""What the pages of profiles and abilities show: tables of stats, and abilities in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from resolver.abilities import AbilityStatus, Affects
from resolver.authoring.abilities import describe_effects
from resolver.profiles import Variant
from resolver.rulebook import Rulebook
from wiki.articles.models import Game
from wiki.profiles.catalogue import ability_page_id
from wiki.profiles.stats import in_rulebook_order, stat_label
from wiki.templating.urls import url_of
from wiki.widgets.context import KnownAbility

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
    affects_others: bool = False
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
    affects_others = ability.affects is Affects.OTHERS
    return ShownAbility(known.name, url, known.status, effects, ability.note, affects_others)
