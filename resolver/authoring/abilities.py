"""Puts an ability into English."""

from resolver.abilities import Ability, Combining, Effect
from resolver.expressions.wording import value_text
from resolver.rulebook import Finding, Rulebook


def describe_effects(ability: Ability, rulebook: Rulebook) -> list[str]:
    """A line for each effect, such as "Adds to the charge move: 2″, if the target is living"."""
    return [describe_effect(effect, ability.condition, rulebook) for effect in ability.effects]


def describe_effect(effect: Effect, condition: str, rulebook: Rulebook) -> str:
    """One effect's line. `condition` is that of the whole ability."""
    if effect.grants:
        text = f"Grants {rulebook.abilities[effect.grants].name}"
    else:
        finding = rulebook.findings[effect.kind]
        text = finding.label
        if effect.amount is not None:
            text += ": " + value_text(effect.amount, finding.type).replace("-", "−")
    conditions = [words for words in (condition, effect.condition) if words]
    if conditions:
        text += f", if {' and '.join(conditions)}"
    return text


def describe_kind(finding: Finding) -> str:
    """How a kind of effect is worked out, in a sentence."""
    kind = finding.effect_kind
    assert kind is not None
    if finding.type_name == "yes_no":
        return f"Yes if any ability on the {kind.role} has this effect."
    if kind.combining is Combining.SUM:
        return f"The total of what the abilities on the {kind.role} give."
    return f"The {kind.combining} amount that any ability on the {kind.role} gives."
