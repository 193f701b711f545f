"""What a verdict leaves out, and the buttons for "something else" that the rulebook does know."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from resolver.expressions.wording import join_words
from resolver.rulebook import Rulebook
from resolver.situations.facts import Fact, FactType
from resolver.situations.url import encode
from resolver.typed_input import TypedInputError, parse_choice
from resolver.verdicts.abilities import find_not_counted
from resolver.verdicts.answer import Answer
from resolver.verdicts.verdict import Verdict
from wiki.widgets.form.links import FactLink
from wiki.widgets.form.state import WidgetState
from wiki.widgets.picking.suggestions import roles_of


def list_left_out(verdict: Verdict, names: Iterable[str]) -> tuple[str, ...]:
    """The names that were set aside, and then the verdict's abilities that are not counted."""
    not_counted = [ability.name for ability in find_not_counted(verdict.evaluation)]
    return tuple(dict.fromkeys([*names, *not_counted]))


def leaving_out(names: Sequence[str], answer: Answer) -> str:
    """An answer's text, which begins with what it leaves out."""
    if names:
        return f"Leaving out {join_words(names)}: {answer.text}"
    return answer.text


def suggest_known_choices(verdict: Verdict, state: WidgetState) -> list[FactLink]:
    """A button for each left-out name that is a choice of some set. It moves the name there."""
    buttons = []
    for name in state.left_out:
        for fact in verdict.rulebook.facts.values():
            choice = _find_choice(name, fact, verdict.rulebook)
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


def _find_choice(name: str, fact: Fact, rulebook: Rulebook) -> str:
    if fact.type is not FactType.SET:
        return ""
    if fact.abilities_of:
        ability = rulebook.find_ability(name)
        if ability is None or ability.is_left_out_on(fact.abilities_of):
            return ""
        return ability.id if fact.abilities_of in roles_of(ability, rulebook) else ""
    try:
        return parse_choice(name, fact.choices)
    except TypedInputError:
        return ""
