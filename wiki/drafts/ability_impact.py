"""What a draft's new and changed abilities, and kinds of effect, do to verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from resolver.abilities import Ability
from resolver.authoring.abilities import describe_effects
from resolver.authoring.ability_changes import find_changed_abilities, find_changed_kinds
from resolver.authoring.ability_trials import AbilityTrials
from resolver.limits import OutOfStepsError
from resolver.rulebook import Finding, Rulebook
from wiki.drafts.presenting.changed_situations import ChangedSituation, Wording

# Two abilities together show how their amounts combine.
_ABILITIES_TRIED_TOGETHER = 2
# A bulk change has hundreds of like abilities. After this many, each kind is tried only once.
_MOST_TRIED_IN_FULL = 30
_NONE_FOUND = (
    "No situation was found in which it changes a verdict. Try it yourself: the search is not a"
    " proof, and lays out no table."
)


class TriedEffect(NamedTuple):
    """A kind of effect, and a situation that it changes or else the reason why none is shown."""

    label: str
    situation: ChangedSituation | None = None
    why_none: str = ""


@dataclass(frozen=True)
class TriedAbility:
    """A new or changed ability, its effects in words, and the trial of each that changed."""

    ability: Ability
    is_new: bool
    lines: list[str]
    effects: list[TriedEffect]
    # Some of its effects were left out, since they were tried in an earlier ability.
    is_partly_tried: bool


class TriedAbilities(NamedTuple):
    abilities: list[TriedAbility]
    kinds: list[TriedEffect]


def try_abilities(old: Rulebook | None, wording: Wording) -> TriedAbilities:
    """Tries each new or changed ability and kind of effect. The list of each may be empty."""
    new = wording.rulebook
    changed_abilities = find_changed_abilities(old, new, wording.day)
    # A first rulebook's kinds of effect are there for abilities that are still to come.
    changed_kinds = find_changed_kinds(old, new) if old else []
    if not changed_abilities and not changed_kinds:
        return TriedAbilities([], [])

    trials = AbilityTrials(old, new, wording.day)
    abilities: list[TriedAbility] = []
    tried_kinds: set[Finding] = set()
    for id, kind_names in changed_abilities.items():
        ability = new.abilities[id]
        # A kind that the draft removes or renames has nothing left to try.
        kinds = [new.effect_kinds[name] for name in kind_names if name in new.effect_kinds]
        untried = []
        if len(abilities) >= _MOST_TRIED_IN_FULL:
            untried = [kind for kind in kinds if kind in tried_kinds]
        tried_kinds.update(kinds)
        effects = [
            _try_effect(trials, wording, [id], kind) for kind in kinds if kind not in untried
        ]
        abilities.append(
            TriedAbility(
                ability=ability,
                is_new=old is None or id not in old.abilities,
                lines=describe_effects(ability, new),
                effects=effects,
                is_partly_tried=bool(untried),
            )
        )
    kinds_tried = [_try_kind(trials, wording, new.effect_kinds[name]) for name in changed_kinds]
    return TriedAbilities(abilities, kinds_tried)


def _try_kind(trials: AbilityTrials, wording: Wording, kind: Finding) -> TriedEffect:
    assert kind.effect_kind is not None
    ids = list(kind.effect_kind.by_ability)
    if trials.old is not None:
        ids = [id for id in ids if id in trials.old.abilities] or ids
    if not ids:
        return TriedEffect(kind.label, why_none="No ability has it yet.")
    return _try_effect(trials, wording, ids[:_ABILITIES_TRIED_TOGETHER], kind)


def _try_effect(
    trials: AbilityTrials, wording: Wording, ids: Sequence[str], kind: Finding
) -> TriedEffect:
    if trials.new.dependents(kind.name) == {kind.name}:
        return TriedEffect(kind.label, why_none="No rule reads it, so it changes no verdict.")
    try:
        trial = trials.try_effect(ids, kind.name)
    except OutOfStepsError:
        return TriedEffect(kind.label, why_none="Not tried: the draft changes too much at once.")
    if trial is None:
        return TriedEffect(kind.label, why_none=_NONE_FOUND)
    return TriedEffect(kind.label, wording.describe_changes(trial))
