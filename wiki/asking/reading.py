"""Turns a sentence's spans into facts, abilities and models, and lists what is left over."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from resolver.abilities import AbilityStatus, Role
from resolver.names import tidy_name
from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import FactType
from resolver.situations.read import UNKNOWN
from resolver.situations.url import QueryPairs
from wiki.asking import english
from wiki.asking.echoes import with_echoes
from wiki.asking.grammar import Sentence, Setting
from wiki.asking.loose_numbers import find_lone_numbers, only_possible_fact
from wiki.asking.questions import choose_question, title_words
from wiki.asking.spans import Span, find_spans
from wiki.asking.tokens import Token, tokenize
from wiki.asking.vocabulary import (
    EITHER,
    NamesAbility,
    NamesGame,
    NamesProfile,
    StatesFact,
    Vocabulary,
    keys_of,
)
from wiki.profiles.catalogue import GameCatalogue

MAX_CHARACTERS = 300  # As for a search.

_PARTS_IN_A_SITUATION = 3
_OPPOSITES = {"yes": "no", "no": "yes"}


class PartKind(Enum):
    FACT = auto()
    MODEL = auto()
    # It is understood and changes nothing, as with “no Pathfinder” where nobody has that.
    ABSENT = auto()


@dataclass(frozen=True)
class Part:
    """One thing that was understood.

    For a model, `name` is its side and `value` is its id. Otherwise they are a fact's.
    """

    kind: PartKind
    name: str
    value: str
    span: Span


@dataclass(frozen=True)
class Reading:
    """`left_out` is the runs of words that were not understood. They hold the `loose_numbers`."""

    text: str
    rulebook: Rulebook
    question: Question
    parts: list[Part] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    loose_numbers: list[Token] = field(default_factory=list)

    @property
    def facts(self) -> QueryPairs:
        """As in a URL. A fact that the words only bring up is "?", so that it is asked for."""
        stated = [part for part in self.parts if part.kind is PartKind.FACT]
        return list(dict.fromkeys((part.name, part.value) for part in stated))

    @property
    def models(self) -> dict[str, str]:
        """The id of each side's profile."""
        return {part.name: part.value for part in self.parts if part.kind is PartKind.MODEL}

    @property
    def is_a_situation(self) -> bool:
        """Whether it describes a charge. A name or two, with no number, is more likely a search.

        So is one minor figure among unknown words: “can I boost if I only moved 2 inches”.
        """
        if len(self.parts) == 1 and self.left_out and self.parts[0].name not in self.question.facts:
            return False
        if any(part.span.number is not None for part in self.parts):
            return True
        return len(self.models) == len(Role) or len(self.parts) >= _PARTS_IN_A_SITUATION


def read_situation(
    text: str, rulebook: Rulebook, vocabulary: Vocabulary, catalogue: GameCatalogue
) -> Reading:
    """The rulebook must have a question."""
    text = text[:MAX_CHARACTERS]
    tokens = [vocabulary.mend(token) for token in tokenize(text)]
    return _Reader(text, tokens, rulebook, catalogue).read(vocabulary)


class _Reader:
    def __init__(
        self, text: str, tokens: list[Token], rulebook: Rulebook, catalogue: GameCatalogue
    ) -> None:
        self.text = text
        self.tokens = tokens
        self.rulebook = rulebook
        self.first_question = next(iter(rulebook.questions.values()))
        self.catalogue = catalogue

    def read(self, vocabulary: Vocabulary) -> Reading:
        spans = find_spans(self.tokens, vocabulary, self.catalogue, self.rulebook.limits)
        spans = with_echoes(spans, self.tokens, self.rulebook.limits)
        parts = []
        passed_over = []
        for span, setting in Sentence(self.tokens, spans, vocabulary.title_words).spans():
            if all(isinstance(meaning, NamesGame) for meaning in span.meanings):
                passed_over.append(span)
                continue
            part = self._understand(span, setting, spans)
            if part:
                parts.append(part)

        parts = self._without_contradictions(_without_doubtful_followers(parts))
        parts += self._lone_numbers(parts, spans)
        used = [*passed_over, *(part.span for part in parts)]
        positions = {position for span in used for position in range(span.start, span.end)}
        unread = [position for position in range(len(self.tokens)) if position not in positions]
        stated = {part.name: part.value for part in parts if part.kind is PartKind.FACT}
        question = choose_question(self.rulebook, stated, self._topic_words(unread))
        return Reading(
            self.text,
            self.rulebook,
            question,
            parts,
            left_out=list(dict.fromkeys(self._left_out(unread, question))),
            loose_numbers=[self.tokens[at] for at in unread if self.tokens[at].is_number],
        )

    def _lone_numbers(self, parts: list[Part], spans: list[Span]) -> list[Part]:
        """Reads “7 inches” or “+1”, if it stands apart and only one fact is left for it to be."""
        given = {part.name for part in parts}
        lone = []
        understood = [part.span for part in parts]
        for position in find_lone_numbers(self.tokens, understood, spans, self.rulebook):
            token = self.tokens[position]
            if fact := only_possible_fact(token, self.first_question, self.rulebook, given):
                span = Span(position, position + 1, (), 1, position)
                lone.append(Part(PartKind.FACT, fact.name, token.word, span))
        return lone

    def _understand(self, span: Span, setting: Setting, spans: list[Span]) -> Part | None:
        if setting.is_doubtful:
            return None
        stated = [meaning for meaning in span.stated if meaning.follows] or span.stated
        if fitting := _owned_facts(stated, setting):
            if len(fitting) > 1 or self._may_be_another_roll(span, fitting[0], spans):
                return None
            return self._fact_part(span, fitting[0], setting)
        for meaning in span.meanings:
            if isinstance(meaning, NamesAbility):
                return self._ability_part(span, meaning.id, setting)
            if isinstance(meaning, NamesProfile) and not setting.is_denied:
                is_unclear = setting.owner is Role.TARGET and not setting.is_sure
                side = setting.owner or Role.CHARGER
                return None if is_unclear else Part(PartKind.MODEL, side, meaning.id, span)
        return None

    def _may_be_another_roll(self, span: Span, meaning: StatesFact, spans: list[Span]) -> bool:
        """As in “rolled a 3 and a 4”, “rolled 5, then 8”, and “rolled a 6 to run”."""
        if meaning.fact.type is not FactType.ROLL or span.number != span.end - 1:
            return False
        read = {other.number for other in spans} | {other.first_die for other in spans}
        words = [token.word for token in self.tokens]
        for position, token in enumerate(self.tokens[span.end :], span.end):
            is_wanted = not english.HEDGES.isdisjoint(words[span.end : position])
            could_be_a_die = token.is_number and not (token.has_unit or token.is_signed)
            if could_be_a_die and position not in read and not is_wanted:
                return True
        following = [
            word for word in words[span.end : span.end + 4] if word not in english.AFTER_NOT
        ]
        has_purpose = words[span.end : span.end + 1] in (["to"], ["for"], ["on"])
        return has_purpose and english.CHARGING.isdisjoint(following)

    def _fact_part(self, span: Span, meaning: StatesFact, setting: Setting) -> Part | None:
        fact = meaning.fact
        if span.number is not None:
            return Part(PartKind.FACT, fact.name, span.number_text(self.tokens), span)
        is_a_kind = fact.type is FactType.CHOICE and not setting.asks_whether
        if setting.is_asked and not is_a_kind:
            return None
        if not setting.is_denied:
            return Part(PartKind.FACT, fact.name, meaning.value, span)
        if fact.type is FactType.YES_NO and meaning.value in _OPPOSITES:
            return Part(PartKind.FACT, fact.name, _OPPOSITES[meaning.value], span)
        return Part(PartKind.ABSENT, fact.name, meaning.value, span)

    def _ability_part(self, span: Span, ability_id: str, setting: Setting) -> Part | None:
        ability = self.rulebook.abilities[ability_id]
        if setting.is_asked or (not ability.effects and self._is_a_topic(ability.name)):
            return None
        sides = self._sides_helped(ability_id)
        side = setting.owner
        if side is None or not setting.is_sure:
            if len(sides) != 1 and side is Role.TARGET:
                return None
            side = sides.pop() if len(sides) == 1 else Role.CHARGER
        if side not in self.rulebook.ability_facts:
            return None
        kind = PartKind.ABSENT if setting.is_denied else PartKind.FACT
        return Part(kind, self.rulebook.ability_facts[side].name, ability_id, span)

    def _sides_helped(self, ability_id: str) -> set[Role]:
        """The sides on which an ability does anything."""
        kinds = [finding.effect_kind for finding in self.rulebook.effect_kinds.values()]
        return {kind.role for kind in kinds if kind and ability_id in kind.by_ability}

    def _is_a_topic(self, name: str) -> bool:
        """Whether a question is about it. With no effects, its name only picks that question."""
        keys = set(keys_of(name))
        return any(keys <= title_words(question) for question in self.rulebook.questions.values())

    def _without_contradictions(self, parts: list[Part]) -> list[Part]:
        """Drops whatever was said in two ways that cannot both hold."""
        kept = []
        names_a_model = any(part.kind is PartKind.MODEL for part in parts)
        stated = {part.name for part in parts if part.value != UNKNOWN}
        for part in parts:
            if any(self._contradicts(part, other) for other in parts):
                continue
            if part.kind is PartKind.ABSENT and names_a_model:
                continue  # The model's profile may bring what was denied.
            if part.value == UNKNOWN and part.name in stated:
                part = replace(part, kind=PartKind.ABSENT, value="")
            kept.append(part)
        return kept

    def _contradicts(self, part: Part, other: Part) -> bool:
        if part.name != other.name or UNKNOWN in (part.value, other.value):
            return False
        if part.kind is not other.kind:
            return part.value == other.value
        fact = self.rulebook.facts.get(part.name)
        holds_several = part.kind is PartKind.ABSENT or (fact and fact.type is FactType.SET)
        return part.value != other.value and not holds_several

    def _topic_words(self, unread: list[int]) -> set[str]:
        """The unread words, without those after a “not” in their clause."""
        keys = set()
        is_denied = False
        for token in (self.tokens[position] for position in unread):
            if token.word == english.NOT or token.word in english.CLAUSE_BREAKS:
                is_denied = token.word == english.NOT
            elif not is_denied:
                keys.add(token.key)
        return keys

    def _left_out(self, unread: list[int], question: Question) -> Iterator[str]:
        """Each run of unread words, as it was typed, without the chatter at its ends."""
        explained = title_words(question) | title_words(self.first_question)
        runs: list[list[Token]] = [[]]
        for position in unread:
            token = self.tokens[position]
            if token.word in english.CLAUSE_BREAKS | {"and"} or position - 1 not in unread:
                runs.append([])
            runs[-1].append(token)
        for run in runs:
            telling = [token for token in run if _tells_something(token, explained)]
            if any(token.word != english.NOT for token in telling):
                name = tidy_name(self.text[telling[0].start : telling[-1].end])
                known = self.catalogue.find_ability(name)
                if name and not (known and known.status is AbilityStatus.IRRELEVANT):
                    yield name


def _without_doubtful_followers(parts: list[Part]) -> list[Part]:
    """Drops what follows a fact that was not read, and what could be a fact that is still blank.

    In “a wall 3 away”, the 3 is the wall's only if the gap is given elsewhere.
    """
    stated = {part.name for part in parts if part.kind is PartKind.FACT}
    kept = []
    for part in parts:
        needed = {each.follows or each.fact.name for each in part.span.stated}
        if not part.span.follows_another or needed <= stated:
            kept.append(part)
    return kept


def _tells_something(token: Token, explained: set[str]) -> bool:
    if token.is_number:
        return True
    is_word = any(map(str.isalnum, token.word))
    return is_word and token.word not in english.CHATTER and token.key not in explained


def _owned_facts(meanings: list[StatesFact], setting: Setting) -> list[StatesFact]:
    """Those of the facts that the side being spoken of can have. Several leave it in doubt."""
    if setting.owner and setting.is_sure:
        return [each for each in meanings if each.side in (setting.owner, EITHER)]
    if setting.owner is None and len(meanings) > 1:
        return [each for each in meanings if each.side != Role.TARGET]
    return meanings
