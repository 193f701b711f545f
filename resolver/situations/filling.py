"""Works out what a profile fills in, when its model is the charger or the target."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from resolver.abilities import AbilityStatus, Affects, Role
from resolver.profiles import Profile, ProfileAbility, Variant
from resolver.rulebook import Rulebook


@dataclass(frozen=True)
class Filling:
    """Facts as text by their paths, the ids of abilities, and names that cannot be counted.

    `for_others` has the ids of its spells and auras, which count only where the player adds them.
    """

    facts: Mapping[str, str]
    abilities: tuple[str, ...]
    not_counted: tuple[str, ...]
    for_others: tuple[str, ...] = ()


def fill_from(
    profile: Profile,
    role: Role,
    rulebook: Rulebook,
    stat_line: Variant | None = None,
    weapon: Variant | None = None,
) -> Filling:
    """What a profile gives. Until a stat line or a weapon is chosen, only what all share counts."""
    stats = dict(profile.stats)
    certain = list(profile.abilities)
    possible: list[ProfileAbility] = []
    for chosen, variants in ((stat_line, profile.stat_lines), (weapon, profile.weapons)):
        candidates = [chosen] if chosen else variants
        stats = _shared_stats(stats, candidates)
        for ability, is_shared in _abilities_among(candidates):
            if is_shared:
                certain.append(ability)
            else:
                possible.append(ability)

    facts: dict[str, str] = {}
    if role is Role.CHARGER:
        facts.update(rulebook.assumed_if_named)
    for name, text in stats.items():
        if name in rulebook.stats and text:
            facts.update(dict.fromkeys(rulebook.stats[name].fills[role], text))

    ids, not_counted = _sort_abilities(certain, role, rulebook)
    possible_ids, possible_names = _sort_abilities(possible, role, rulebook)
    for id in possible_ids:
        if id not in ids and _could_matter(id, role, rulebook):
            not_counted.append(rulebook.abilities[id].name)
    not_counted += possible_names
    return Filling(
        facts,
        abilities=tuple(dict.fromkeys(ids)),
        not_counted=tuple(dict.fromkeys(not_counted)),
        for_others=_find_for_others([*certain, *possible], rulebook),
    )


def _could_matter(id: str, role: Role, rulebook: Rulebook) -> bool:
    """Whether an ability could change a verdict from one side. A target's Brutal Charge cannot."""
    ability = rulebook.abilities[id]
    if not ability.effects or ability.is_left_out_on(role):
        return True
    if any(effect.grants for effect in ability.effects):
        return True  # What it grants may be left out in its turn.
    if not rulebook.is_read_only_by_effects(rulebook.ability_facts[role].name):
        return True
    kinds = [finding.effect_kind for finding in rulebook.effect_kinds.values()]
    return any(kind and kind.role is role and id in kind.by_ability for kind in kinds)


def _find_for_others(abilities: Sequence[ProfileAbility], rulebook: Rulebook) -> tuple[str, ...]:
    ids = []
    for each in abilities:
        known = rulebook.find_ability(each.name)
        if known and known.affects is Affects.OTHERS and known.status is AbilityStatus.COUNTED:
            ids.append(known.id)
    return tuple(dict.fromkeys(ids))


def _abilities_among(variants: Sequence[Variant]) -> list[tuple[ProfileAbility, bool]]:
    """Each ability that any of the variants has, and whether they all have it."""
    holders: Counter[ProfileAbility] = Counter()
    for variant in variants:
        holders.update(dict.fromkeys(variant.abilities, 1))
    return [(ability, count == len(variants)) for ability, count in holders.items()]


def _shared_stats(base: Mapping[str, str], variants: Sequence[Variant]) -> dict[str, str]:
    """The stats that come out the same whichever of the variants is laid over the base."""
    first, *others = [{**base, **variant.stats} for variant in variants] or [dict(base)]
    shared = {}
    for name, text in first.items():
        if all(other.get(name) == text for other in others):
            shared[name] = text
    return shared


def _sort_abilities(
    abilities: Sequence[ProfileAbility], role: Role, rulebook: Rulebook
) -> tuple[list[str], list[str]]:
    """The ids of those that the rulebook knows, and the names of the others that may matter."""
    ids = []
    names = []
    for each in abilities:
        known = rulebook.find_ability(each.name)
        if known is None:
            if each.may_bear_on_charge:
                names.append(each.name)
        elif known.affects is Affects.OTHERS:  # A caster's spell is not on the caster.
            if known.status is AbilityStatus.NOT_COUNTED:
                names.append(known.name)
        elif known.status is not AbilityStatus.IRRELEVANT:
            if role in rulebook.ability_facts:
                ids.append(known.id)
            else:
                names.append(known.name)
    return ids, names
