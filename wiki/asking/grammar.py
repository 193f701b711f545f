"""Follows a sentence, to say of each span whose it is, and whether it is stated or denied."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from resolver.abilities import Role
from wiki.asking import english
from wiki.asking.clause import HEDGE_REACH, Clause
from wiki.asking.neighbours import Neighbours
from wiki.asking.spans import Span
from wiki.asking.subject import Subject
from wiki.asking.tokens import Token


@dataclass(frozen=True)
class Setting:
    """What the words around a span say of it.

    `owner` is the side last spoken of, if any. It `is_sure` unless the subject may have changed
    since. A span `is_asked` if it is what a question asks about, and not something given.
    """

    owner: Role | None
    is_sure: bool
    is_denied: bool
    is_doubtful: bool
    is_asked: bool
    asks_whether: bool


class Sentence:
    """Reads tokens in order, and gives each span its setting."""

    def __init__(self, tokens: list[Token], spans: list[Span], known_words: Set[str]) -> None:
        self._tokens = tokens
        self._neighbours = Neighbours(tokens, spans, known_words)
        self._subject = Subject(tokens, self._neighbours)
        self._clause = Clause(self._neighbours)
        self._scenery_end = -1  # Where the last thing that is nobody's, such as a wall, was named.

    def spans(self) -> Iterator[tuple[Span, Setting]]:
        for position in range(len(self._tokens)):
            if span := self._neighbours.span_starting_at(position):
                yield span, self._setting(span)
                self._subject.read_span(span)
                self._clause.read_span(span)
                if span.is_nobodys and span.number is None:
                    self._scenery_end = span.end
            elif word := self._neighbours.loose_word(position):
                self._subject.read_word(position, starts_a_clause=self._clause.is_at_start)
                if word in english.CLAUSE_BREAKS | english.CORRECTIONS:
                    self._clause = Clause(self._neighbours)
                else:
                    self._clause.read_word(position)

    def _setting(self, span: Span) -> Setting:
        return Setting(
            self._subject.owner.side,
            self._subject.owner.is_sure,
            self._clause.is_denying,
            self._is_doubtful(span),
            self._clause.is_asking,
            self._clause.asks_whether,
        )

    def _is_doubtful(self, span: Span) -> bool:
        neighbours = self._neighbours
        is_hedged = self._clause.is_hedging and not self._is_a_needed_distance(span)
        if self._clause.is_denial_unclear or is_hedged or neighbours.is_undone(span):
            return True
        if not span.sides and self._subject.owner.is_a_guess:
            return True
        if span.number is None:
            is_misplaced = neighbours.is_about_something_else(span)
            return is_misplaced or neighbours.has_unknown_neighbours(span)
        if self._clause.is_denying or neighbours.is_number_unclear(span.number):
            return True
        return self._measures_something_else(span)

    def _is_a_needed_distance(self, span: Span) -> bool:
        """“I need a 9 inch charge” says how far it is. “I need to be 9 inches away” does not."""
        if span.number is None or not self._tokens[span.number].has_unit or not span.is_nobodys:
            return False
        before = [self._neighbours.word(span.start - back) for back in range(1, HEDGE_REACH + 1)]
        hedges = english.HEDGES.intersection(before)
        is_a_thing = before[0] in english.ARTICLES | {"this"}
        is_a_deed = before[0] == "to" and span.number != span.start  # “I need to climb 2 inches”
        return (is_a_thing or is_a_deed) and hedges <= english.WANTING

    def _measures_something_else(self, span: Span) -> bool:
        """As in “the wall is 3 away” and “3 away from the objective”."""
        if not span.is_nobodys or span.follows_another:
            return False
        if self._neighbours.word(span.end) == "from":
            origin = {self._neighbours.word(span.end + 1), self._neighbours.word(span.end + 2)}
            if origin.isdisjoint(english.TARGETS_SIDE | english.CHARGERS_SIDE | {"it"}):
                return True
        return span.number == span.start and self._has_another_subject(span)

    def _has_another_subject(self, span: Span) -> bool:
        """Whether what comes before a distance is some thing, and is not known to be the target."""
        neighbours = self._neighbours
        owner = self._subject.owner
        words = {token.word for token in self._tokens[span.start : span.end]}
        if words & {"my", "our"} and owner.side is not Role.TARGET:
            return True  # Anything may be “18 from my unit”.
        subject = span.start - 1
        while neighbours.word(subject) in english.FILLERS:
            subject -= 1
        if subject + 1 == self._scenery_end:
            return True
        is_a_thing = neighbours.loose_word(subject) not in english.CHATTER | {""}
        if not is_a_thing or neighbours.is_loose_number(subject):
            return False
        if owner.side is Role.TARGET and owner.is_sure:
            return False
        has_article = bool(english.ARTICLES & {neighbours.word(subject - back) for back in (1, 2)})
        is_from_me = neighbours.word(span.end - 1) in english.CHARGERS_SIDE
        is_unowned = not (owner.side and owner.is_sure) and neighbours.word(subject + 1) == "is"
        return has_article or is_from_me or is_unowned
