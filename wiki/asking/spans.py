"""Finds the runs of tokens that are a game's phrases and names, where there is one way to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from resolver.errors import SituationError
from resolver.limits import Limits
from resolver.names import name_key
from resolver.situations.facts import FactType
from resolver.situations.read import parse_value
from resolver.typed_input import TypedInputError, parse_number
from wiki.asking import english
from wiki.asking.tokens import PAUSE, Token
from wiki.asking.vocabulary import (
    EITHER,
    Meaning,
    NamesProfile,
    Parts,
    Slot,
    StatesFact,
    Vocabulary,
)
from wiki.profiles.catalogue import GameCatalogue

_MOST_FILLERS = 3
_LONGEST_NAME = 7
_AFTER_DICE = english.CLAUSE_BREAKS | {"and", "with", "for", "on", "gap", "need"}
_OWN = {"my", "our", "its"}
_COST_OF_A_SPAN = 1 / 128  # A power of two, so that sums of weights are exact.
_LINKING_WORDS = english.FILLERS | {"and", "that", "thats", "which", "it", "its"}
_BEFORE_A_SHORT_NAME = {"my", "his", "her", "their", *english.AT_THE_TARGET}


@dataclass(frozen=True)
class Span:
    """Tokens from `start` up to `end`, and what they may mean, with the likeliest first.

    `number` is the position of its number, if it has one, and `first_die` that of an earlier number
    to add to it. `word_count` counts the words matched.
    """

    start: int
    end: int
    meanings: tuple[Meaning, ...]
    word_count: int
    number: int | None = None
    first_die: int | None = None

    @property
    def weight(self) -> float:
        """Of two readings that explain as many words, the one with fewer spans weighs more."""
        return self.word_count - _COST_OF_A_SPAN

    def number_text(self, tokens: list[Token]) -> str:
        assert self.number is not None
        if self.first_die is None:
            return tokens[self.number].word
        return str(int(tokens[self.first_die].word) + int(tokens[self.number].word))

    @property
    def stated(self) -> list[StatesFact]:
        return [meaning for meaning in self.meanings if isinstance(meaning, StatesFact)]

    @property
    def sides(self) -> set[str]:
        """Whose facts it may state."""
        return {meaning.side for meaning in self.stated}

    @property
    def follows_another(self) -> bool:
        return any(meaning.follows for meaning in self.stated)

    @property
    def is_nobodys(self) -> bool:
        return EITHER in self.sides


def find_spans(
    tokens: list[Token], vocabulary: Vocabulary, catalogue: GameCatalogue, limits: Limits
) -> list[Span]:
    """The spans that explain most words, in order and with no overlap.

    Where two sets of spans explain as many, as in “6 reach 2”, neither's doubtful spans are kept.
    """
    candidates: dict[tuple[int, int, int | None], Span] = {}
    phrases = _without_stray_followers(_phrases(tokens, vocabulary, limits), tokens)
    for span in [*phrases, *_profiles(tokens, catalogue)]:
        place = (span.start, span.end, span.number)
        if place in candidates:
            meanings = dict.fromkeys([*candidates[place].meanings, *span.meanings])
            span = replace(candidates[place], meanings=tuple(meanings))
        candidates[place] = span

    best = _in_a_best_reading(list(candidates.values()), len(tokens))
    spans: list[Span] = []
    for span in sorted(best, key=lambda span: span.start):
        rivals = [other for other in best if other.start < span.end and span.start < other.end]
        if any((other.meanings, other.number) != (span.meanings, span.number) for other in rivals):
            continue
        if spans and spans[-1].end > span.start:  # Both agree, as in “gap 9 away”.
            spans[-1] = replace(spans[-1], end=max(span.end, spans[-1].end))
        else:
            spans.append(span)
    return spans


def _without_stray_followers(spans: Iterable[Span], tokens: list[Token]) -> list[Span]:
    """Keeps a meaning that must follow a fact only where it does. The spans come in order."""
    kept: list[Span] = []
    for span in spans:
        just_stated = set()
        for earlier in kept:
            between = [token.word for token in tokens[earlier.end : span.start]]
            if earlier.end <= span.start and _LINKING_WORDS.issuperset(between):
                just_stated |= {each.fact.name for each in earlier.stated}
                just_stated |= {each.follows for each in earlier.stated}
        strays = [each for each in span.stated if each.follows and each.follows not in just_stated]
        if meanings := tuple(each for each in span.meanings if each not in strays):
            kept.append(replace(span, meanings=meanings))
    return kept


def _in_a_best_reading(spans: list[Span], length: int) -> list[Span]:
    # The most weight that the tokens before each position can have, and those from it on.
    before = [0.0] * (length + 1)
    after = [0.0] * (length + 1)
    for position in range(1, length + 1):
        ending = [before[span.start] + span.weight for span in spans if span.end == position]
        before[position] = max([before[position - 1], *ending])
    for position in reversed(range(length)):
        starting = [span.weight + after[span.end] for span in spans if span.start == position]
        after[position] = max([after[position + 1], *starting])
    return [
        span for span in spans if before[span.start] + span.weight + after[span.end] == after[0]
    ]


def _phrases(tokens: list[Token], vocabulary: Vocabulary, limits: Limits) -> Iterator[Span]:
    for start, token in enumerate(tokens):
        for first in (token.key, "") if token.is_number else (token.key,):
            for parts, meanings in vocabulary.patterns.get(first, {}).items():
                span = _match(parts, tokens, start, limits)
                if span is None:
                    continue
                if span.number is not None:
                    number = replace(tokens[span.number], word=span.number_text(tokens))
                    meanings = [each for each in meanings if takes_number(each, number, limits)]
                if meanings:
                    yield replace(span, meanings=tuple(meanings))


def _match(parts: Parts, tokens: list[Token], start: int, limits: Limits) -> Span | None:
    position = start
    numbers = []
    for part in parts:
        if part == PAUSE:
            if position < len(tokens) and tokens[position].word != PAUSE:
                return None
            continue
        last_allowed = min(position + _MOST_FILLERS, len(tokens))
        while position < last_allowed and _may_skip(tokens[position], part):
            position += 1
        if position == len(tokens):
            return None
        if isinstance(part, Slot):
            if not _fits(part, tokens[position], limits):
                return None
            numbers.append(position)
        elif tokens[position].key != part:
            return None
        position += 1
    span = Span(start, position, (), len(parts) - parts.count(PAUSE))
    if not numbers:
        return span
    span = replace(span, number=numbers[-1])
    is_a_second_die = len(numbers) == 2 or len(parts) == 1
    if is_a_second_die and not _are_dice(numbers, tokens):
        return None
    return replace(span, first_die=numbers[0]) if len(numbers) == 2 else span


def _are_dice(positions: list[int], tokens: list[Token]) -> bool:
    """Whether these are plain numbers. In “rolled 5 and 3 away”, the last is no die."""
    if not all(tokens[at].word.isdecimal() and not tokens[at].has_unit for at in positions):
        return False
    following = tokens[positions[-1] + 1 :]
    return not following or following[0].is_number or following[0].word in _AFTER_DICE


def _may_skip(token: Token, part: str | Slot) -> bool:
    return token.key != part and (token.word in english.FILLERS or token.word in _OWN)


def _fits(slot: Slot, token: Token, limits: Limits) -> bool:
    if not token.is_number or token.is_signed != slot.is_signed:
        return False
    if slot.needs_unit and not token.has_unit:
        return False
    try:
        return slot.under is None or parse_number(token.word, limits, distance=True) < slot.under
    except TypedInputError:
        return False


def takes_number(meaning: Meaning, token: Token, limits: Limits) -> bool:
    """Whether the fact can have that value. Nobody rolls inches."""
    if not isinstance(meaning, StatesFact):
        return False
    if token.has_unit and meaning.fact.type is FactType.ROLL:
        return False
    try:
        parse_value(token.word, meaning.fact, limits)
    except (TypedInputError, SituationError):
        return False
    return True


def _profiles(tokens: list[Token], catalogue: GameCatalogue) -> Iterator[Span]:
    """A profile by its whole name or, after a word such as “his”, by the end of its name."""
    index = catalogue.index
    if not index.ids:
        return
    for start in range(len(tokens)):
        may_be_short = start > 0 and tokens[start - 1].word in _BEFORE_A_SHORT_NAME
        for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
            run = tokens[start:end]
            if run[-1].word == "," or all(token.word in english.CHATTER for token in run):
                continue
            name = name_key(" ".join(token.word for token in run))
            names = dict.fromkeys([name, f"{name}s", name.removesuffix("s")])
            ids = [found for each in names for found in index.find(each)]
            if not ids and may_be_short:
                ids = [found for each in names for found in index.find_by_ending(each)]
            if len(set(ids)) == 1 and run[0].word != ",":
                yield Span(start, end, (NamesProfile(ids[0]),), end - start)
