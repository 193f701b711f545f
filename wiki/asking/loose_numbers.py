"""Says which facts a number could be, when no phrase has given it a role."""

from collections.abc import Collection

from resolver.abilities import Role
from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import NUMERIC_TYPES, Fact
from resolver.situations.phrases import NUMBER_SLOT
from resolver.typed_input import parse_number
from wiki.asking.spans import takes_number
from wiki.asking.tokens import Token
from wiki.asking.vocabulary import EITHER, StatesFact


def possible_facts(
    token: Token, question: Question, rulebook: Rulebook, given: Collection[str]
) -> list[Fact]:
    """The facts that the question shows, that are still blank, and that could have the number.

    `given` has the names of facts, and the sides whose model was named.
    """
    filled = set(given)
    for stat in rulebook.stats.values():
        filled.update(name for side in Role if side in given for name in stat.fills[side])
    blank = [rulebook.facts[name] for name in question.facts if name not in filled]
    return [fact for fact in blank if _could_have(fact, token, rulebook)]


def _could_have(fact: Fact, token: Token, rulebook: Rulebook) -> bool:
    if fact.type not in NUMERIC_TYPES or token.is_signed:
        return False
    if not takes_number(StatesFact(fact, "", EITHER), token, rulebook.limits):
        return False
    slots = [NUMBER_SLOT.fullmatch(word) for phrase in fact.said for word in phrase.words]
    limits = [int(slot["under"]) for slot in slots if slot and slot["under"]]
    return not limits or parse_number(token.word, rulebook.limits, distance=True) < max(limits)
