"""Choices that look random, but are the same on every run."""

import zlib
from collections.abc import Hashable, Sequence
from typing import TypeVar

_Option = TypeVar("_Option")
# A plan is changed once in this many times that it is consulted.
_PATIENCE = 6


class Picker:
    """A source of choices. A checksum serves as the random number, so the resolver stays pure."""

    def __init__(self) -> None:
        self._count = 0
        self._plans: dict[Hashable, int] = {}

    def pick(self, options: Sequence[_Option]) -> _Option:
        return options[self._next_number() % len(options)]

    def one_in(self, times: int) -> bool:
        return self._next_number() % times == 0

    def stick_to(self, question: Hashable, options: Sequence[_Option]) -> _Option:
        """Mostly gives the answer that it last gave, so that a plan of several steps is kept."""
        if question not in self._plans or self.one_in(_PATIENCE):
            self._plans[question] = self._next_number()
        return options[self._plans[question] % len(options)]

    def _next_number(self) -> int:
        self._count += 1
        # A checksum is linear, so the digits of one are checksummed again to hide its pattern.
        checksum = zlib.crc32(str(self._count).encode())
        return zlib.crc32(str(checksum).encode())
