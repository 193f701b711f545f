"""Finds sentences that still quote a number which a draft has taken out of a rule."""

import ast
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from resolver.expressions import syntax
from resolver.expressions.sentences import Sentence
from resolver.limits import Limits
from resolver.rulebook import Rule, Rulebook

# "One" is left out, since it is more often a pronoun.
_WORDS = (
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
_NUMBER_WORDS = {word: number for number, word in enumerate(_WORDS, start=2)}
_NUMBER = re.compile(rf"\d+(?:\.\d+)?|\b(?:{'|'.join(_NUMBER_WORDS)})\b", re.IGNORECASE)


class StaleNumber(NamedTuple):
    """A number, as a sentence spells it, that `rule` used to have."""

    rule: Rule
    number: str
    sentence: str


def find_stale_numbers(old: Rulebook, new: Rulebook) -> list[StaleNumber]:
    """Checks each changed rule, and each new one whose sentence is a copy of a sibling's."""
    stale: list[StaleNumber] = []
    for rule in new.rules.values():
        original = old.rules.get(rule.id) or _find_original(rule, old)
        if original is None or _sources(original) == _sources(rule):
            continue
        dropped = _numbers_in([original], old.limits) - _numbers_in([rule], new.limits)
        siblings = [other for other in new.findings[rule.finding].rules if other.id != original.id]
        stale += _find_quotes(rule, rule.because, dropped)
        # Other sentences may mean a sibling's number.
        dropped -= _numbers_in(siblings, new.limits)
        for sentence in _sentences_about(rule, new):
            stale += _find_quotes(rule, sentence, dropped)
    return list(dict.fromkeys(stale))


def _find_original(rule: Rule, old: Rulebook) -> Rule | None:
    finding = old.findings.get(rule.finding)
    for other in finding.rules if finding else ():
        if other.because.source == rule.because.source:
            return other
    return None


def _sources(rule: Rule) -> list[str]:
    return [expression.source for expression in rule.expressions]


def _numbers_in(rules: Iterable[Rule], limits: Limits) -> set[Fraction]:
    numbers = set()
    for rule in rules:
        for expression in rule.expressions:
            if expression.type.choices and not expression.names:
                continue  # A bare choice need not be an expression.
            _, tree = syntax.parse(expression.source, limits)
            for node in ast.walk(tree):
                # `isinstance` would let True and False through, as ints.
                if isinstance(node, ast.Constant) and type(node.value) in (int, float):
                    numbers.add(Fraction(str(node.value)))
    return numbers


def _sentences_about(rule: Rule, rulebook: Rulebook) -> Iterator[Sentence]:
    """The sentences besides a rule's own that players read about its finding."""
    finding = rulebook.findings[rule.finding]
    yield from (other.because for other in finding.rules if other.is_otherwise)
    yield from (consequence.say for consequence in finding.consequences)
    for question in rulebook.questions.values():
        yield from (each.say for each in question.headlines if finding.name in each.when.names)


def _find_quotes(rule: Rule, sentence: Sentence, numbers: set[Fraction]) -> Iterator[StaleNumber]:
    for part in sentence.parts:
        for text in _NUMBER.findall(part) if isinstance(part, str) else ():
            if Fraction(_NUMBER_WORDS.get(text.lower(), text)) in numbers:
                yield StaleNumber(rule, text, sentence.source)
