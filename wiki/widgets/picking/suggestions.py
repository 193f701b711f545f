"""The models and abilities that a few typed letters may mean."""

from typing import NamedTuple

from resolver.abilities import Ability, AbilityStatus, Role
from resolver.names import LONGEST_NAME
from resolver.profiles import Profile
from resolver.rulebook import Rulebook
from wiki.widgets.context import Catalogue, KnownAbility
from wiki.widgets.picking.picks import Pick

# The name of the picker for abilities. Each of the other two is named for its role.
ABILITY = "ability"
# The parameter that asks for a picker's options, in place of a verdict.
SUGGEST = "_suggest"

_MOST_SUGGESTIONS = 6
_STATUS_WORDS = {
    AbilityStatus.IRRELEVANT: "does not bear on a charge",
    AbilityStatus.NOT_COUNTED: "not counted",
}


class Suggestion(NamedTuple):
    """Something to pick. `value` is what its button sends as `_pick.` and the picker's name."""

    name: str
    detail: str
    value: str


def suggest(picker: str, text: str, catalogue: Catalogue, rulebook: Rulebook) -> list[Suggestion]:
    text = text[:LONGEST_NAME]
    if picker != ABILITY:
        return [
            suggest_profile(each) for each in catalogue.search_profiles(text, _MOST_SUGGESTIONS)
        ]
    suggestions = []
    for known in catalogue.search_abilities(text, _MOST_SUGGESTIONS):
        suggestions += suggest_ability(known, rulebook)
    return suggestions


def suggest_profile(profile: Profile) -> Suggestion:
    return Suggestion(profile.name, profile.faction, Pick(profile.id, profile.name, profile).text)


def suggest_ability(known: KnownAbility, rulebook: Rulebook) -> list[Suggestion]:
    """A suggestion for each side on which the ability would do something."""
    ability = rulebook.find_ability(known.name)
    if ability is None:
        # A pinned rulebook may be older than the ability.
        is_irrelevant = known.status is AbilityStatus.IRRELEVANT
        status = known.status if is_irrelevant else AbilityStatus.NOT_COUNTED
        return [Suggestion(known.name, _STATUS_WORDS[status], f"{Role.CHARGER}:{known.name}")]

    suggestions = []
    for role in roles_of(ability, rulebook):
        detail = f"on the {role}"
        if ability.status is AbilityStatus.IRRELEVANT:
            detail = _STATUS_WORDS[ability.status]
        elif ability.is_left_out_on(role):
            detail += f": {_STATUS_WORDS[AbilityStatus.NOT_COUNTED]}"
        suggestions.append(Suggestion(ability.name, detail, f"{role}:{ability.id}"))
    return suggestions


def suggest_leaving_out(text: str) -> Suggestion:
    """The option to keep a name as it was typed, for something that the site does not know."""
    return Suggestion(text, "as typed: not counted", f"{Role.CHARGER}:{text}")


def roles_of(ability: Ability, rulebook: Rulebook) -> list[Role]:
    """The sides on which an ability changes a charge, counted or not, or else the charger's."""
    matters_on = set(ability.not_counted_on)
    for finding in rulebook.effect_kinds.values():
        if finding.effect_kind and ability.id in finding.effect_kind.by_ability:
            matters_on.add(finding.effect_kind.role)
    roles = [role for role in Role if role in rulebook.ability_facts]
    return [role for role in roles if role in matters_on] or roles[:1]
