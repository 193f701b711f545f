"""A game's words for its facts and abilities, as patterns that tokens can match."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple, Protocol

from resolver.abilities import Role
from resolver.rulebook import Rulebook
from resolver.situations.facts import NUMERIC_TYPES, Fact, FactType
from resolver.situations.phrases import NUMBER_SLOT, FactPhrase
from resolver.situations.read import UNKNOWN, parse_value
from resolver.situations.url import format_value
from wiki.asking import english
from wiki.asking.tokens import PAUSE, Token, tokenize
from wiki.asking.typos import list_typos

EITHER = "either"

# Labels start with these, as in “It can Fly” and “The target is in combat”.
_LABEL_OPENINGS = {"it", "its", "can", "your", "charger", *english.TARGETS_SIDE}


class Game(Protocol):
    """What is needed of a game, beside its rulebook."""

    @property
    def slug(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def shorthand(self) -> Mapping[str, Sequence[str]]: ...


class Slot(NamedTuple):
    """The place of a number in a pattern."""

    is_signed: bool = False
    needs_unit: bool = False
    under: int | None = None


@dataclass(frozen=True)
class StatesFact:
    """A blank `value` is the pattern's number. `side` is a `Role`, or `EITHER`.

    With `follows`, the words mean this only after those that state the fact of that name.
    """

    fact: Fact
    value: str
    side: str
    follows: str = ""


@dataclass(frozen=True)
class NamesAbility:
    id: str


@dataclass(frozen=True)
class NamesProfile:
    id: str


@dataclass(frozen=True)
class NamesGame:
    """The words are the game's own name, which says nothing more."""


Meaning = StatesFact | NamesAbility | NamesProfile | NamesGame
Parts = tuple[str | Slot, ...]


class Vocabulary:
    """Patterns by their first word. Those that start with a number are under "".

    `title_words` are those of the game's questions, which are no strangers beside a phrase.
    """

    def __init__(self, game: Game, rulebook: Rulebook) -> None:
        titles = [question.title for question in rulebook.questions.values()]
        self.title_words = {token.word for token in tokenize(" ".join(titles))}
        self.patterns: dict[str, dict[Parts, list[Meaning]]] = {}
        entries = [*_fact_entries(rulebook), *_ability_entries(rulebook), *_game_entries(game)]
        for parts, meaning in entries:
            self._add(parts, meaning)

        # Shorthand only fills gaps. It is made for search, where a near synonym is enough.
        taken = {_without_limits(parts) for parts, _ in entries}
        shorthand = _read_shorthand(game.shorthand)
        for parts, meaning in entries:
            for variant in _with_shorthand(parts, shorthand):
                if _without_limits(variant) not in taken:
                    self._add(variant, meaning)

        self._words = {part for parts, _ in entries for part in parts if isinstance(part, str)}
        self._words |= {key for _, short in shorthand for key in short if isinstance(key, str)}
        self._words |= self.title_words | english.SMALL_WORDS
        self._typos = list_typos(self._words)

    def mend(self, token: Token) -> Token:
        """The token as it was meant, if it is a known word with a slip in it."""
        if token.is_number or token.word in self._words or token.key in self._words:
            return token
        if word := self._typos.get(token.key):
            # A key has lost a last “s”, which it would lose again.
            return replace(token, word=word + "s" if word.endswith("s") else word)
        return token

    def _add(self, parts: Parts, meaning: Meaning) -> None:
        has_a_word = any(isinstance(part, str) and any(map(str.isalpha, part)) for part in parts)
        follows = isinstance(meaning, StatesFact) and meaning.follows
        if not has_a_word and not (follows and parts):
            return
        first = parts[0] if isinstance(parts[0], str) else ""
        meanings = self.patterns.setdefault(first, {}).setdefault(parts, [])
        if meaning not in meanings:
            meanings.append(meaning)


def _without_limits(parts: Parts) -> Parts:
    return tuple(part._replace(under=None) if isinstance(part, Slot) else part for part in parts)


def keys_of(text: str) -> tuple[str, ...]:
    """The words of a name or a label, without those that a player may leave out."""
    keys = (token.key for token in tokenize(text))
    return tuple(key for key in keys if key != PAUSE and key not in english.FILLERS)


def is_a_modifier(fact: Fact) -> bool:
    """Whether a number may be negative, and so is said with a sign."""
    return fact.minimum is not None and fact.minimum < 0


def game_names(game: Game) -> set[str]:
    """The words that name a game and its edition, and the shorthand for them."""
    names = {*keys_of(game.name), *keys_of(game.slug)}
    for short, meanings in game.shorthand.items():
        if any(set(keys_of(meaning)) <= names for meaning in meanings):
            names.update(keys_of(short))
    return names


def _spellings(text: str) -> list[Parts]:
    """A name's words, and two words run together too: “re-roll” and “reroll”."""
    words = [token.word for token in tokenize(text)]
    if len(words) == 2 and all(map(str.isalpha, words)):
        return [keys_of(text), keys_of("".join(words))]
    return [keys_of(text)]


def _fact_entries(rulebook: Rulebook) -> Iterator[tuple[Parts, Meaning]]:
    for fact in rulebook.facts.values():
        if fact.abilities_of:
            continue
        side = fact.whose or _side_in_label(fact.label)
        for parts, value in _label_patterns(fact):
            yield parts, StatesFact(fact, value, side)
        for phrase in fact.said:
            value = _plain_value(phrase, fact, rulebook)
            for parts in _phrase_patterns(phrase):
                yield parts, StatesFact(fact, value, side, phrase.follows)


def _plain_value(phrase: FactPhrase, fact: Fact, rulebook: Rulebook) -> str:
    """A phrase's value in its one spelling. It is blank if the phrase has a number."""
    if phrase.number_count or phrase.value == UNKNOWN:
        return phrase.value
    value = parse_value(phrase.value or "yes", fact, rulebook.limits)
    return format_value(value[0] if isinstance(value, tuple) and value else value)


def _side_in_label(label: str) -> Role:
    is_targets = not english.TARGETS_SIDE.isdisjoint(keys_of(label)[:1])
    return Role.TARGET if is_targets else Role.CHARGER


def _label_patterns(fact: Fact) -> Iterator[tuple[Parts, str]]:
    for label in _spellings(fact.label):
        while label and label[0] in _LABEL_OPENINGS:
            label = label[1:]
        if fact.type is FactType.YES_NO:
            yield label, "yes"
        elif fact.type in NUMERIC_TYPES:
            for slot in [Slot(), Slot(is_signed=True)] if is_a_modifier(fact) else [Slot()]:
                yield (*label, slot), ""
                yield (slot, *label), ""
        elif fact.type is FactType.CHOICE:
            for name, choice_label in fact.choices.items():
                yield (*label, *keys_of(choice_label)), name


def _phrase_patterns(phrase: FactPhrase) -> Iterator[Parts]:
    alternatives: list[list[Parts]] = []
    for word in phrase.words:
        if slot := NUMBER_SLOT.fullmatch(word):
            under = int(slot["under"]) if slot["under"] else None
            alternatives.append([(Slot(bool(slot["signed"]), bool(slot["unit"]), under),)])
        elif word == PAUSE:
            alternatives.append([(PAUSE,)])
        else:
            alternatives.append([_said_keys(each) for each in word.split("/")])
    for chosen in product(*alternatives):
        yield tuple(part for parts in chosen for part in parts)


def _said_keys(word: str) -> Parts:
    """A player may leave out “has”, but a phrase may insist on it."""
    return (word,) if word in english.HAVING else keys_of(word)


def _ability_entries(rulebook: Rulebook) -> Iterator[tuple[Parts, Meaning]]:
    for ability in rulebook.abilities.values():
        for name in (ability.name, *ability.spellings):
            for parts in _spellings(name):
                yield parts, NamesAbility(ability.id)


def _game_entries(game: Game) -> Iterator[tuple[Parts, Meaning]]:
    """A number is part of the name only after the word that it follows there, as in “Mk3”."""
    for name in game_names(game):
        yield (name,), NamesGame()
    for text in (game.name, game.slug, *game.shorthand):
        keys = keys_of(text)
        for pair in pairwise(keys):
            if pair[1].isdigit() and pair[0] in game_names(game):
                yield pair, NamesGame()


def _read_shorthand(shorthand: Mapping[str, Sequence[str]]) -> list[tuple[Parts, Parts]]:
    """Pairs of a meaning and the short form that may stand for it. “Hi” is only a greeting."""
    pairs: list[tuple[Parts, Parts]] = []
    for short, meanings in shorthand.items():
        if short.lower() not in english.GREETINGS:
            pairs += [(keys_of(meaning), keys_of(short)) for meaning in meanings]
    return pairs


def _with_shorthand(parts: Parts, shorthand: list[tuple[Parts, Parts]]) -> Iterator[Parts]:
    for meaning, short in shorthand:
        for start in range(len(parts) - len(meaning) + 1):
            end = start + len(meaning)
            if meaning and parts[start:end] == meaning:
                yield (*parts[:start], *short, *parts[end:])
