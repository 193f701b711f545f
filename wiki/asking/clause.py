"""Follows one clause, to say whether it asks, denies or hedges what comes next."""

from wiki.asking import english
from wiki.asking.neighbours import Neighbours
from wiki.asking.spans import Span

# A hedge reaches over this many tokens: “I need to roll a 7”.
HEDGE_REACH = 4

_TERSE = ("can", "did", "is", "are")
_ALTERNATIVE = ("or", "/")


class Clause:
    """It is given each loose word and each span in turn."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self.is_at_start = True
        self.is_asking = False
        self.asks_whether = False
        self.is_denying = False
        self.is_denial_unclear = False
        self._hedge_left = 0

    @property
    def is_hedging(self) -> bool:
        return self._hedge_left > 0

    def read_span(self, span: Span) -> None:
        self.is_at_start = False
        self._hedge_left = 0
        # A phrase may have its own “not”. Either kind carries over an “or”.
        has_denial = self.is_denying or self._neighbours.word(span.start) == english.NOT
        self.is_denying = has_denial and self._neighbours.word(span.end) in _ALTERNATIVE

    def read_word(self, position: int) -> None:
        word = self._neighbours.word(position)
        self._read_question(position, word)
        self.is_at_start = word == "and" or (self.is_at_start and word in english.GREETINGS)
        self._read_hedge(position, word)
        self._read_denial(word)

    def _read_question(self, position: int, word: str) -> None:
        # After a pause, “can re-roll” and “did advance” only leave out their subject.
        next_span = self._neighbours.span_starting_at(position + 1)
        is_terse = position > 0 and word in _TERSE and next_span is not None
        if self.is_at_start and word in english.ASKING and not is_terse:
            self.is_asking = True
            self.asks_whether = word in english.ASKING_WHETHER
        elif word == "if" and self._neighbours.word(position - 1) in english.FINDING_OUT:
            self.is_asking = self.asks_whether = True
        elif word in english.GIVEN:
            self.is_asking = self.asks_whether = False

    def _read_hedge(self, position: int, word: str) -> None:
        earlier_words = [self._neighbours.word(position - back) for back in (1, 2, 3)]
        is_unreal = word in ("were", "had") and "if" in earlier_words  # As in “if he were down”.
        ends_a_hedge = word in english.GIVEN | english.CHARGING | {"and"} and word != english.NOT
        if word in english.HEDGES or is_unreal:
            self._hedge_left = HEDGE_REACH
        elif ends_a_hedge or self._neighbours.is_loose_number(position):
            self._hedge_left = 0
        elif self.is_hedging:
            self._hedge_left -= 1

    def _read_denial(self, word: str) -> None:
        if word == english.NOT:
            self.is_denial_unclear = self.is_denying
            self.is_denying = True
        elif word in ("and", "with"):
            self.is_denying = self.is_denial_unclear = False
        elif self.is_denying and word not in english.AFTER_NOT and word not in _ALTERNATIVE:
            # “I don't think he is down” neither states nor denies it.
            self.is_denying = False
            self.is_denial_unclear = True
