"""Notices when "something else" is a choice that the rulebook does know."""

from urllib.parse import urlencode

from resolver.names import name_key
from resolver.situations.facts import Fact, FactType
from resolver.situations.url import encode
from resolver.typed_input import TypedInputError, parse_choice
from resolver.verdicts.verdict import Verdict
from wiki.widgets.form.links import FactLink
from wiki.widgets.form.state import WidgetState


def suggest_known_choices(verdict: Verdict, state: WidgetState) -> list[FactLink]:
    """A button for each left-out name that is a choice of some set. It moves the name there."""
    buttons = []
    for name in state.left_out:
        for fact in verdict.rulebook.facts.values():
            choice = _find_choice(name, fact)
            if not choice:
                continue
            chosen = verdict.evaluation.situation.get(fact.name) or ()
            other_names = [other for other in state.left_out if other != name] or [""]
            changes = encode({fact.name: (*chosen, choice)})
            changes += [("_else", other) for other in other_names]
            buttons.append(
                FactLink(fact.label, fact.name, urlencode(changes), fact.choices[choice])
            )
    return buttons


def _find_choice(name: str, fact: Fact) -> str:
    if fact.type is not FactType.SET:
        return ""
    if fact.abilities_of:
        return fact.spellings.get(name_key(name), "")
    try:
        return parse_choice(name, fact.choices)
    except TypedInputError:
        return ""
