"""A reading as a widget's state, and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from resolver.rulebook import Rulebook
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import UNKNOWN, Situation, parse_value
from resolver.situations.url import QueryPairs, decode, format_value
from wiki.asking.loose_numbers import possible_facts
from wiki.asking.reading import MAX_CHARACTERS, Part, PartKind, Reading
from wiki.asking.tokens import PAUSE, Token, tokenize
from wiki.profiles.catalogue import GameCatalogue
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.state import read_state
from wiki.widgets.page import Preset, build_page_widgets
from wiki.widgets.widget import Widget

_MOST_LOOSE_NUMBERS = 4
_WORDS_IN_A_NAME = 2
_SEARCH_PARAMETERS = {"q", "game", "kind", "authority", "page"}


class Understood(NamedTuple):
    """One part in words. `name` is its fact, or for a model its side."""

    name: str
    words: str
    is_model: bool


class LooseNumber(NamedTuple):
    """A number with no clear role. Each choice is a fact's label, and the text that says so."""

    text: str
    choices: list[tuple[str, str]]


@dataclass(frozen=True)
class TypedSituation:
    """What leads the search results. With no `widget`, it only asks about the loose numbers."""

    game_slug: str
    game_name: str
    loose_numbers: Sequence[LooseNumber]
    widget: Widget | None = None
    understood: Sequence[Understood] = ()
    not_understood: Sequence[str] = ()


def is_only_a_name(text: str) -> bool:
    """Most searches are a word or two, which cannot be a situation unless one is a number."""
    tokens = tokenize(text[:MAX_CHARACTERS])
    return len(tokens) <= _WORDS_IN_A_NAME and not any(token.is_number for token in tokens)


def present_reading(
    reading: Reading, context: WidgetContext, catalogue: GameCatalogue, query: QueryPairs
) -> TypedSituation | None:
    """The widget and what was understood, or None if the words are only a search."""
    loose = _loose_numbers(reading)
    if not reading.is_a_situation:
        has_measure = any(token.has_unit for token in reading.loose_numbers)
        tokens = tokenize(reading.text)
        is_only_numbers = all(token.is_number or token.word == PAUSE for token in tokens)
        if is_only_numbers or (has_measure and reading.parts):
            return TypedSituation(context.game_slug, context.game_name, loose)
        return None

    # Once the player has changed the widget, the address has its state.
    changed = [(key, value) for key, value in query if key not in _SEARCH_PARAMETERS]
    preset = Preset(reading.question, read_state(widget_query(reading)))
    [widget] = build_page_widgets(context, [preset], changed)
    understood = understood_parts(reading, catalogue)
    return TypedSituation(
        context.game_slug, context.game_name, loose, widget, understood, reading.left_out
    )


def widget_query(reading: Reading) -> QueryPairs:
    """The widget's parameters. Naming the widget keeps it from opening with an example."""
    models = [(f"_{side}", profile_id) for side, profile_id in reading.models.items()]
    left_out = [("_else", name) for name in reading.left_out]
    return [("_w", reading.question.id), *reading.facts, *models, *left_out]


def stated_situation(reading: Reading) -> Situation:
    rulebook = reading.rulebook
    pairs = [(name, value) for name, value in reading.facts if value != UNKNOWN]
    return decode(pairs, rulebook.facts, rulebook.limits)


def understood_parts(reading: Reading, catalogue: GameCatalogue) -> list[Understood]:
    parts = [part for part in reading.parts if part.value]
    return list(dict.fromkeys(_in_words(part, reading.rulebook, catalogue) for part in parts))


def _in_words(part: Part, rulebook: Rulebook, catalogue: GameCatalogue) -> Understood:
    if part.kind is PartKind.MODEL:
        name = catalogue.index.profile(part.value).name
        return Understood(part.name, f"{part.name.capitalize()}: {name}", is_model=True)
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


def _loose_numbers(reading: Reading) -> list[LooseNumber]:
    """Offers each loose number to the question's own facts that are still blank."""
    rulebook = reading.rulebook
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
