"""A reading as a widget's state, and in words."""

from typing import NamedTuple

from resolver.rulebook import Rulebook
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import UNKNOWN, Situation, parse_value
from resolver.situations.url import QueryPairs, decode, format_value
from wiki.asking.games import Asked
from wiki.asking.loose_numbers import possible_facts
from wiki.asking.reading import Part, PartKind, Reading
from wiki.asking.tokens import Token

_MOST_LOOSE_NUMBERS = 4


class Understood(NamedTuple):
    """One part in words. `name` is its fact, or for a model its side."""

    name: str
    words: str
    is_model: bool


class LooseNumber(NamedTuple):
    """A number with no clear role. Each choice is a fact's label, and the text that says so."""

    text: str
    choices: list[tuple[str, str]]


def rulebook_of(asked: Asked) -> Rulebook:
    assert asked.current.newest is not None
    return asked.current.newest.rulebook


def widget_query(reading: Reading) -> QueryPairs:
    """The widget's parameters. Naming the widget keeps it from opening with an example."""
    models = [(f"_{side}", profile_id) for side, profile_id in reading.models.items()]
    left_out = [("_else", name) for name in reading.left_out]
    return [("_w", reading.question.id), *reading.facts, *models, *left_out]


def stated_situation(asked: Asked) -> Situation:
    rulebook = rulebook_of(asked)
    pairs = [(name, value) for name, value in asked.reading.facts if value != UNKNOWN]
    return decode(pairs, rulebook.facts, rulebook.limits)


def understood_parts(asked: Asked) -> list[Understood]:
    parts = [part for part in asked.reading.parts if part.value]
    return list(dict.fromkeys(_in_words(part, asked) for part in parts))


def _in_words(part: Part, asked: Asked) -> Understood:
    if part.kind is PartKind.MODEL:
        name = asked.current.catalogue.index.profile(part.value).name
        return Understood(part.name, f"{part.name.capitalize()}: {name}", is_model=True)
    rulebook = rulebook_of(asked)
    fact = rulebook.facts[part.name]
    if part.value == UNKNOWN:
        value = "none" if part.kind is PartKind.ABSENT else "to be entered"
    else:
        value = _value_in_words(part.value, fact, rulebook)
        if part.kind is PartKind.ABSENT:
            value = f"not {value}"
    return Understood(part.name, f"{fact.label}: {value}", is_model=False)


def _value_in_words(text: str, fact: Fact, rulebook: Rulebook) -> str:
    if fact.type is FactType.DISTANCE:
        return f"{format_value(parse_value(text, fact, rulebook.limits))}″"
    return fact.choices.get(text, text)


def loose_numbers(asked: Asked) -> list[LooseNumber]:
    """Offers each loose number to the question's own facts that are still blank."""
    reading = asked.reading
    rulebook = rulebook_of(asked)
    given = {name for name, value in reading.facts if value != UNKNOWN} | reading.models.keys()
    loose = []
    for token in reading.loose_numbers[:_MOST_LOOSE_NUMBERS]:
        facts = possible_facts(token, reading.question, rulebook, given)
        choices = [(fact.label, _naming(fact, token, reading.text)) for fact in facts]
        if choices:
            loose.append(LooseNumber(reading.text[token.start : token.end], choices))
    return loose


def _naming(fact: Fact, token: Token, text: str) -> str:
    """The text with the number moved to the front, where nothing can change its meaning."""
    rest = " ".join(f"{text[: token.start]} {text[token.end :]}".split())
    return f"{fact.label} {text[token.start : token.end]}, {rest}".rstrip(", ")
