"""The ways in which players say a fact, as a rulebook lists them under `said`."""

import math
import re
from dataclasses import dataclass

# `N` is a number with no sign, `N″` one with a unit, and `+N` one with a sign. `N<5` is under 5.
NUMBER_SLOT = re.compile(r"(?P<signed>\+)?N(?P<unit>[″\"])?(?:<(?P<under>[0-9]{1,4}))?")

_FOLLOWS = "@"
_SEPARATOR = re.compile(r"[;\n]")


@dataclass(frozen=True)
class FactPhrase:
    """Words, any of which may be alternatives such as `away/off`, and the value that they state.

    `value` is as a player would type it. It is blank if the phrase has a number, or means yes.
    `follows` names a fact that must have just been stated, as a wall has before "3 inches deep".
    """

    words: tuple[str, ...]
    value: str
    follows: str = ""

    def __str__(self) -> str:
        return " ".join(self.words)

    @property
    def way_count(self) -> int:
        """How many phrases its alternatives make."""
        return math.prod(word.count("/") + 1 for word in self.words)

    @property
    def number_count(self) -> int:
        return sum(1 for word in self.words if NUMBER_SLOT.fullmatch(word))


def parse_phrases(text: str) -> tuple[FactPhrase, ...]:
    """Reads phrases such as `speed N; out of focus = no; @blocker N deep`."""
    phrases = []
    for line in _SEPARATOR.split(text):
        wording, _, value = line.partition("=")
        words = wording.split()
        follows = ""
        if words and words[0].startswith(_FOLLOWS):
            follows = words.pop(0).removeprefix(_FOLLOWS)
        if line.strip():
            phrases.append(FactPhrase(tuple(words), value.strip(), follows))
    return tuple(phrases)
