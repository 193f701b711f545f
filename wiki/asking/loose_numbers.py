"""Says which facts a number could be, when no phrase has given it a role."""

from collections.abc import Collection

from resolver.abilities import Role
from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import NUMERIC_TYPES, Fact
from resolver.situations.phrases import NUMBER_SLOT
from resolver.situations.read import UNKNOWN
from resolver.typed_input import parse_number
from wiki.asking import english
from wiki.asking.spans import Span, takes_number
from wiki.asking.tokens import PAUSE, Token
from wiki.asking.vocabulary import EITHER, StatesFact, is_a_modifier

_CLAUSE_STARTS = english.CLAUSE_BREAKS | {"and"}


def find_lone_numbers(
    tokens: list[Token], understood: list[Span], spans: list[Span], rulebook: Rulebook
) -> list[int]:
    """The positions of the one unread distance and the one unread modifier, if they stand apart.

    A distance may be a wall's if one is named, and a number with no unit or sign may be anything.
    """
    read = {at for span in understood for at in range(span.start, span.end)}
    loose = [at for at, token in enumerate(tokens) if token.is_number and at not in read]
    modifiers = [at for at in loose if tokens[at].is_signed and not tokens[at].has_unit]
    distances = [at for at in loose if tokens[at].has_unit]
    lone = []
    if len(modifiers) == 1 and (understood or distances):
        lone += modifiers
    if len(distances) == 1 and not _names_scenery(spans, rulebook) and len(tokens) > 1:
        lone += distances
    return [at for at in lone if _stands_apart(at, tokens, understood)]


def _names_scenery(spans: list[Span], rulebook: Rulebook) -> bool:
    """Whether a thing is named that has distances of its own."""
    measured = {phrase.follows for fact in rulebook.facts.values() for phrase in fact.said}
    stated = [each for span in spans if span.number is None for each in span.stated]
    return any(each.value == UNKNOWN or each.fact.name in measured for each in stated)


def _stands_apart(position: int, tokens: list[Token], understood: list[Span]) -> bool:
    """Whether all of its clause before it is understood or says nothing, and the clause ends."""
    ends = {span.end for span in understood}
    start = position
    while start > 0 and start not in ends and tokens[start - 1].word not in _CLAUSE_STARTS:
        start -= 1
    before = [token.word for token in tokens[start:position]]
    while before and before[-1] in english.FILLERS - english.ARTICLES:
        before.pop()
    if before and before[-1] not in english.BEFORE_A_LONE_NUMBER:
        return False
    if tokens[position].is_signed:
        if not _follows_a_situation(position, tokens, ends):
            return False
    elif not english.CHATTER.issuperset(before):
        return False
    elif not before and any(span.end == position and span.number is None for span in understood):
        return False  # As in “advanced 4 inches”.
    if any(token.word in english.CORRECTIONS for token in tokens[position:]):
        return False
    after = position + 1
    if after == len(tokens) or tokens[after].word in english.AFTER_A_LONE_NUMBER:
        return True
    return any(span.start == after and span.number is not None for span in understood)


def _follows_a_situation(position: int, tokens: list[Token], ends: set[int]) -> bool:
    """As “+1” does in “9 away, +1”, but not in “my armour, +1” or “rolled 5 +1”."""
    start = position
    while start > 0 and tokens[start - 1].word in (PAUSE, "and", "with", "a"):
        start -= 1
    if start == 0:
        return True
    if start == position and tokens[start - 1].is_number:
        return False
    return start in ends or tokens[start - 1].has_unit


def only_possible_fact(
    token: Token, question: Question, rulebook: Rulebook, given: Collection[str]
) -> Fact | None:
    """The modifier that a signed number must be, or the gap that a distance must be."""
    facts = possible_facts(token, question, rulebook, given)
    if len(facts) == 1 and (token.is_signed or facts[0].whose == EITHER):
        return facts[0]
    return None


def possible_facts(
    token: Token, question: Question, rulebook: Rulebook, given: Collection[str]
) -> list[Fact]:
    """The facts that the question shows, that are still blank, and that could have the number.

    `given` has the names of facts, and the sides whose model was named.
    """
    filled = set(given)
    for stat in rulebook.stats.values():
        filled.update(name for side in Role if side in given for name in stat.fills[side])
    # A question seldom shows a modifier until it is given.
    names = sorted(question.rests_on & rulebook.facts.keys()) if token.is_signed else question.facts
    blank = [rulebook.facts[name] for name in names if name not in filled]
    return [fact for fact in blank if _could_have(fact, token, rulebook)]


def _could_have(fact: Fact, token: Token, rulebook: Rulebook) -> bool:
    if fact.type not in NUMERIC_TYPES or (token.is_signed and not is_a_modifier(fact)):
        return False
    if not takes_number(StatesFact(fact, "", EITHER), token, rulebook.limits):
        return False
    slots = [NUMBER_SLOT.fullmatch(word) for phrase in fact.said for word in phrase.words]
    limits = [int(slot["under"]) for slot in slots if slot and slot["under"]]
    return not limits or parse_number(token.word, rulebook.limits, distance=True) < max(limits)
