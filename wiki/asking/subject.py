"""Follows a sentence, to say which side it is speaking of."""

from dataclasses import dataclass

from resolver.abilities import Role
from wiki.asking import english
from wiki.asking.neighbours import Neighbours
from wiki.asking.spans import Span
from wiki.asking.tokens import Token
from wiki.asking.vocabulary import NamesProfile

_PASSIVE = ("being", "getting", "get", "gets", "got")


@dataclass
class Owner:
    """The side last spoken of, if any. It `is_sure` unless the subject may have changed since."""

    side: Role | None = None
    is_sure: bool = False
    is_object: bool = False  # It was named by “into”, which reaches only one span.
    is_a_guess: bool = False  # It was named by a “she” that could be either side's.
    is_held: bool = False  # Its clause had a span that it could not have.
    is_a_landmark: bool = True  # Nothing has been said of it but where it is.
    was_measured_to: bool = False

    def loosen(self) -> None:
        if not self.is_held:
            self.is_sure = False


class Subject:
    """It is given each loose word and each span in turn, and keeps `owner` up to date."""

    def __init__(self, tokens: list[Token], neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self._mine, self._theirs = Role.CHARGER, Role.TARGET
        if _is_being_charged(tokens):
            self._mine, self._theirs = self._theirs, self._mine
        self.owner = Owner()

    def read_span(self, span: Span) -> None:
        if self.owner.side is Role.TARGET:
            self._read_span_after_target(span)
        if self._neighbours.word(span.end - 1) in ("his", "her", "their"):
            self.owner = Owner(self._theirs, is_sure=True, is_object=True)  # “9 from his leader”
        if span.is_nobodys and span.number is not None:
            self.owner.was_measured_to = True

    def _read_span_after_target(self, span: Span) -> None:
        owner = self.owner
        if not span.sides or Role.TARGET in span.sides:
            owner.is_a_landmark = False
        is_chargers_number = span.number is not None and span.sides == {Role.CHARGER}
        if is_chargers_number and not owner.is_sure:
            owner.side = None  # The talk has come back to the charger.
        elif is_chargers_number and not owner.is_object:
            owner.is_held = True  # After “his SPD 6”, which no fact holds, the rest is his too.
        elif span.is_nobodys or (owner.is_object and not self._neighbours.is_before_a_name(span)):
            owner.loosen()

    def read_word(self, position: int, *, starts_a_clause: bool) -> None:
        word = self._neighbours.word(position)
        owner = self.owner
        if named := self._owner_named_at(position):
            self.owner = named
        elif word in english.CLAUSE_BREAKS and self._ends_at(position):
            owner.side = None
        elif owner.side is Role.TARGET:
            if starts_a_clause and not owner.is_sure and self._neighbours.is_unknown(word):
                owner.is_object = True  # It is a new subject, which “is” must not make the target.
            elif word in english.CLAUSE_BREAKS or word in ("with", "under"):
                owner.loosen()
            elif word in english.SAME_SUBJECT and not owner.is_object:
                owner.is_sure = True

    def _owner_named_at(self, position: int) -> Owner | None:
        word = self._neighbours.word(position)
        before = self._neighbours.word(position - 1)
        if word in english.CHARGERS_SIDE or word in english.TARGETS_SIDE:
            side = self._mine if word in english.CHARGERS_SIDE else self._theirs
            return Owner(
                Role.TARGET if word == "target" else side,
                is_sure=True,
                is_object=before in english.AT_THE_TARGET | english.CHARGING,
                is_a_guess=word in english.THIRD_PERSON and self._follows_one_of_mine(position),
            )
        if word == "charger" or (before, word) == ("charged", "by"):
            return Owner(Role.CHARGER, is_sure=True)
        if word in english.AT_THE_TARGET or (
            word in english.CHARGING and self._has_object(position)
        ):
            return Owner(Role.TARGET, is_sure=True, is_object=True)
        if word in english.CHARGING and self._is_the_one_charged(position):
            return Owner(Role.TARGET, is_sure=True)
        return None

    def _follows_one_of_mine(self, position: int) -> bool:
        """As “she” does in “9 inches from my leader, she has cover”."""
        preposition, possessive = (self._neighbours.word(position - back) for back in (4, 3))
        return preposition in english.NEAR and possessive == "my"

    def _has_object(self, position: int) -> bool:
        following = self._neighbours.span_starting_at(position + 1)
        if following and isinstance(following.meanings[0], NamesProfile):
            return True
        return self._neighbours.word(position + 1) in english.ARTICLES

    def _is_the_one_charged(self, position: int) -> bool:
        """As in “the unit I want to charge is engaged”."""
        earlier_words = {self._neighbours.word(position - back) for back in (1, 2, 3)}
        has_subject = not earlier_words.isdisjoint(("i", "im", "we"))
        return has_subject and self._neighbours.word(position + 1) in english.HAVING | {"is", "are"}

    def _ends_at(self, position: int) -> bool:
        """Whether a pause ends it, as in “the target is 9 away, 1 inch reach, speed 6”.

        With no speed beside it, that reach could be either side's.
        """
        if self.owner.side is Role.CHARGER:
            return True
        following = self._neighbours.span_starting_at(position + 1)
        is_a_figure = following is not None and following.number is not None
        was_only_placed = self.owner.is_a_landmark and self.owner.was_measured_to
        return was_only_placed and is_a_figure and self._neighbours.has_chargers_figure()


def _is_being_charged(tokens: list[Token]) -> bool:
    """Whether the other player is the one who charges, as in “his cavalry charges my unit”."""
    words = [token.word for token in tokens]
    subject = ""
    for position, word in enumerate(words):
        following = words[position + 1 : position + 3]
        if word in english.CLAUSE_BREAKS:
            subject = ""
        elif word in english.CHARGERS_SIDE or word in english.TARGETS_SIDE:
            subject = word
        elif word == "charged" and ("by" in following[:1] or words[position - 1] in _PASSIVE):
            return subject in english.CHARGERS_SIDE
        elif word in english.CHARGING and subject in english.TARGETS_SIDE - {"target"}:
            is_directly = words[position - 1] in ("he", "hes", "she", "shes") and word != "charged"
            # In “my leader has moved, can she charge”, she is mine.
            is_directly &= word != "charge" or "my" not in words[:position]
            if is_directly or not {"me", "my", "us", "our"}.isdisjoint(following):
                return True
    return False
