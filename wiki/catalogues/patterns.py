"""Reads an ability's effects from its text, by a game's patterns. Nothing here uses Django.

Words that no pattern accounts for may be a condition, so a reading says whether there are any.
"""

import re
from dataclasses import dataclass, replace

from resolver.abilities import Ability, Affects, Effect
from resolver.catalogue import AMOUNT, CatalogueMapping, TextPattern
from resolver.names import name_key

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
# `name_key` keeps the sign of a number only if it is a plain hyphen.
_DASH = re.compile("[\u2010-\u2015]")
# Stands for the amount while a wording goes through `name_key`.
_MARKER = "9081726354"


@dataclass(frozen=True)
class TextReading:
    """The effects in a text. Unless it `is_whole`, there are other words that may limit them."""

    effects: tuple[Effect, ...]
    affects: Affects
    is_whole: bool


@dataclass(frozen=True)
class _Match:
    """A pattern that a sentence has, and the words that the sentence has besides."""

    effects: tuple[Effect, ...]
    affects: Affects
    rest: str


class PatternReader:
    def __init__(self, mapping: CatalogueMapping) -> None:
        self.mapping = mapping
        self._patterns = [(pattern, _compile(pattern)) for pattern in mapping.patterns]

    def read(self, text: str) -> TextReading | None:
        """The text's effects, or None if the patterns may not tell all that it does to a charge."""
        if not self.mapping.bears_on_charge(text):
            return None
        matches = []
        other_words = []
        for sentence in _SENTENCE_END.split(text):
            words = name_key(_DASH.sub("-", sentence))
            if match := self._longest_match(words):
                matches.append(match)
                words = match.rest
            if words:
                other_words.append(words)

        if len({match.affects for match in matches}) != 1:
            return None
        # With two matches, each might have a condition of its own.
        if other_words and (len(matches) > 1 or any(map(self._casts_doubt, other_words))):
            return None
        effects = tuple(effect for match in matches for effect in match.effects)
        return TextReading(effects, matches[0].affects, is_whole=not other_words)

    def find_mismatch(self, ability: Ability, text: str) -> str:
        """Why a text may be another ability's that has the same name. Blank if it fits."""
        if not text:
            return ""
        if ability.effects and not self.mapping.bears_on_charge(text):
            return "its text does not mention a charge"
        reading = self.read(text)
        declared = {(effect.kind, effect.amount) for effect in ability.effects}
        if reading and any((each.kind, each.amount) not in declared for each in reading.effects):
            return "its text gives other effects"
        return ""

    def _longest_match(self, words: str) -> _Match | None:
        matches = []
        for pattern, expression in self._patterns:
            if found := expression.search(words):
                rest = f"{words[: found.start()]} {words[found.end() :]}".strip()
                amount = int(found[found.lastindex]) if found.lastindex else 1
                matches.append(_Match(_effects_of(pattern, amount), pattern.affects, rest))
        return min(matches, key=lambda match: len(match.rest), default=None)

    def _casts_doubt(self, words: str) -> bool:
        if self.mapping.bears_on_charge(words):
            return True
        return any(f" {word} " in f" {words} " for word in self.mapping.reversing_words)


def _compile(pattern: TextPattern) -> re.Pattern[str]:
    keys = {name_key(wording.replace(AMOUNT, _MARKER)) for wording in pattern.wordings}
    choices = []
    for key in sorted(keys - {""}, key=lambda key: (-len(key), key)):
        choices.append(re.escape(key).replace(_MARKER, "([0-9]{1,3})"))
    if not choices:
        return re.compile("(?!)")
    return re.compile(rf"(?<!\S)(?:{'|'.join(choices)})(?!\S)")


def _effects_of(pattern: TextPattern, amount: int) -> tuple[Effect, ...]:
    effects = []
    for effect in pattern.effects:
        if effect.amount is not None:
            effect = replace(effect, amount=effect.amount * amount)
        effects.append(replace(effect, condition=pattern.condition))
    return tuple(effects)
