"""Follows a sentence, to say of each span whose it is, and whether it is stated or denied."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from resolver.abilities import Role
from wiki.asking import english
from wiki.asking.neighbours import Neighbours
from wiki.asking.spans import Span
from wiki.asking.tokens import Token
from wiki.asking.vocabulary import NamesProfile

# A hedge reaches over this many tokens: “I need to roll a 7”.
_HEDGE_REACH = 4
_TERSE = ("can", "did", "is", "are")
_PASSIVE = ("being", "getting", "get", "gets", "got")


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
    """Reads tokens in order, and keeps track of the subject, questions and denials."""

    def __init__(self, tokens: list[Token], spans: list[Span], known_words: Set[str]) -> None:
        self._tokens = tokens
        self._neighbours = Neighbours(tokens, spans, known_words)
        self._mine, self._theirs = Role.CHARGER, Role.TARGET
        if _is_being_charged(tokens):
            self._mine, self._theirs = self._theirs, self._mine

        self._owner: Role | None = None
        self._is_sure = False
        self._is_object = False  # The owner was set by “into”, which reaches only one span.
        self._is_held = False  # The owner's clause had a span that it could not have.
        self._is_a_landmark = False  # Nothing has been said of the owner but where it is.
        self._was_measured_to = False
        self._is_owner_a_guess = False
        self._scenery_end = -1  # Where the last thing that is nobody's, such as a wall, was named.
        self._start_clause()

    def _start_clause(self) -> None:
        self._is_clause_start = True
        self._is_asking = False
        self._asks_whether = False
        self._is_denying = False
        self._is_denial_unclear = False
        self._hedge_left = 0

    def spans(self) -> Iterator[tuple[Span, Setting]]:
        for position, token in enumerate(self._tokens):
            if span := self._neighbours.span_starting_at(position):
                yield span, self._setting(span)
                self._finish(span)
            elif self._neighbours.loose_word(position):
                self._read_word(position, token)

    def _loosen(self) -> None:
        if not self._is_held:
            self._is_sure = False

    def _is_doubtful(self, span: Span) -> bool:
        neighbours = self._neighbours
        is_hedged = self._hedge_left > 0 and not self._is_a_needed_distance(span)
        if self._is_denial_unclear or is_hedged or neighbours.is_undone(span):
            return True
        if not span.sides and self._is_owner_a_guess:
            return True
        if span.number is None:
            is_misplaced = neighbours.is_about_something_else(span)
            return is_misplaced or neighbours.has_unknown_neighbours(span)
        if self._is_denying or neighbours.is_number_unclear(span.number):
            return True
        return self._measures_something_else(span)

    def _is_a_needed_distance(self, span: Span) -> bool:
        """“I need a 9 inch charge” says how far it is. “I need to be 9 inches away” does not."""
        if span.number is None or not self._tokens[span.number].has_unit:
            return False
        before = [self._neighbours.word(span.start - back) for back in range(1, _HEDGE_REACH + 1)]
        hedges = english.HEDGES.intersection(before)
        is_a_thing = before[0] in english.ARTICLES | {"this"}
        is_a_deed = before[0] == "to" and span.number != span.start  # “I need to climb 2 inches”
        return (is_a_thing or is_a_deed) and hedges <= english.WANTING

    def _setting(self, span: Span) -> Setting:
        return Setting(
            self._owner,
            self._is_sure,
            self._is_denying,
            self._is_doubtful(span),
            self._is_asking,
            self._asks_whether,
        )

    def _finish(self, span: Span) -> None:
        self._is_clause_start = False
        self._hedge_left = 0
        if span.is_nobodys and span.number is None:
            self._scenery_end = span.end
        if self._owner is Role.TARGET:
            self._is_a_landmark &= bool(span.sides) and Role.TARGET not in span.sides
            # After “his SPD 6”, which no fact holds, what follows is his too.
            is_chargers_number = span.number is not None and span.sides == {Role.CHARGER}
            self._is_held |= is_chargers_number and self._is_sure and not self._is_object
            if is_chargers_number and not self._is_sure:
                self._owner = None  # The talk has come back to the charger.
            elif span.is_nobodys or (
                self._is_object and not self._neighbours.is_before_a_name(span)
            ):
                self._loosen()
        last_word = self._neighbours.word(span.end - 1)
        if last_word in ("his", "her", "their"):  # As in “9 from his leader”.
            self._set_owner(self._theirs, is_object=True)
        if span.is_nobodys and span.number is not None:
            self._was_measured_to = True
        # A phrase may have its own “not”. Either kind carries over an “or”.
        has_denial = self._is_denying or self._neighbours.word(span.start) == english.NOT
        self._is_denying = has_denial and self._neighbours.word(span.end) in ("or", "/")

    def _measures_something_else(self, span: Span) -> bool:
        """As in “the wall is 3 away” and “3 away from the objective”."""
        if not span.is_nobodys or span.follows_another:
            return False
        if self._neighbours.word(span.end) == "from":
            origin = {self._neighbours.word(span.end + 1), self._neighbours.word(span.end + 2)}
            if origin.isdisjoint(english.TARGETS_SIDE | english.CHARGERS_SIDE | {"it"}):
                return True
        if span.number != span.start:
            return False
        is_from_mine = any(
            token.word in ("my", "our") for token in self._tokens[span.start : span.end]
        )
        if is_from_mine and self._owner is not Role.TARGET:
            return True  # Anything may be “18 from my unit”.
        subject = span.start - 1
        while self._neighbours.word(subject) in english.FILLERS:
            subject -= 1
        if subject + 1 == self._scenery_end:
            return True
        is_a_thing = self._neighbours.loose_word(subject) not in english.CHATTER | {""}
        has_article = not english.ARTICLES.isdisjoint(
            [self._neighbours.word(subject - 1), self._neighbours.word(subject - 2)]
        )
        is_owned = self._owner is Role.TARGET and self._is_sure
        is_unowned_subject = (
            not (self._owner and self._is_sure) and self._neighbours.word(subject + 1) == "is"
        )
        is_from_me = self._neighbours.word(span.end - 1) in english.CHARGERS_SIDE
        is_another = ((has_article or is_from_me) and not is_owned) or is_unowned_subject
        return is_a_thing and is_another and not self._neighbours.is_loose_number(subject)

    def _read_word(self, position: int, token: Token) -> None:
        word = token.word
        self._read_owner(position, word)
        if word in english.CLAUSE_BREAKS | english.CORRECTIONS:
            self._start_clause()
            return

        # After a pause, “can re-roll” and “did advance” only leave out their subject.
        next_span = self._neighbours.span_starting_at(position + 1)
        is_terse = position > 0 and word in _TERSE and next_span is not None
        if self._is_clause_start and word in english.ASKING and not is_terse:
            self._is_asking = True
            self._asks_whether = word in english.ASKING_WHETHER
        elif word == "if" and self._neighbours.word(position - 1) in english.FINDING_OUT:
            self._is_asking = self._asks_whether = True
        elif word in english.GIVEN:
            self._is_asking = False
            self._asks_whether = False
        self._is_clause_start = word == "and" or (
            self._is_clause_start and word in english.GREETINGS
        )

        self._hedge_left = 0 if token.is_number else max(self._hedge_left - 1, 0)
        earlier_words = [self._neighbours.word(position - back) for back in (1, 2, 3)]
        is_unreal = word in ("were", "had") and "if" in earlier_words  # As in “if he were down”.
        if word in english.HEDGES or is_unreal:
            self._hedge_left = _HEDGE_REACH
        elif word in english.GIVEN | english.CHARGING | {"and"} and word != english.NOT:
            self._hedge_left = 0
        self._read_denial(word)

    def _read_denial(self, word: str) -> None:
        if word == english.NOT:
            self._is_denial_unclear = self._is_denying
            self._is_denying = True
        elif word in ("and", "with"):
            self._is_denying = self._is_denial_unclear = False
        elif self._is_denying and word not in english.AFTER_NOT and word not in ("or", "/"):
            # “I don't think he is down” neither states nor denies it.
            self._is_denying = False
            self._is_denial_unclear = True

    def _read_owner(self, position: int, word: str) -> None:
        following = self._neighbours.span_starting_at(position + 1)
        is_before_a_model = following and isinstance(following.meanings[0], NamesProfile)
        has_object = is_before_a_model or self._neighbours.word(position + 1) in english.ARTICLES
        is_charged = word in english.CHARGING and has_object
        if word in english.CHARGERS_SIDE or word in english.TARGETS_SIDE:
            is_target = word == "target"
            side = self._mine if word in english.CHARGERS_SIDE else self._theirs
            self._set_owner(
                Role.TARGET if is_target else side, is_object=self._follows_into(position)
            )
            # After “9 inches from my leader”, “she” may be either side's.
            follows_mine = self._neighbours.word(position - 3) == "my"
            follows_mine &= self._neighbours.word(position - 4) in english.NEAR
            self._is_owner_a_guess = follows_mine and word in english.THIRD_PERSON
        elif word == "charger" or (self._neighbours.word(position - 1), word) == ("charged", "by"):
            self._set_owner(Role.CHARGER, is_object=False)
        elif word in english.AT_THE_TARGET or is_charged:
            self._set_owner(Role.TARGET, is_object=True)
        elif word in english.CHARGING and self._is_the_one_charged(position):
            self._set_owner(Role.TARGET, is_object=False)
        elif word in english.CLAUSE_BREAKS and self._ends_the_subject(position):
            self._owner = None
        elif self._owner is Role.TARGET:
            if self._is_clause_start and not self._is_sure and self._neighbours.is_unknown(word):
                self._is_object = True  # It is a new subject, which “is” must not make the target.
            elif word in english.CLAUSE_BREAKS or word in ("with", "under"):
                self._loosen()
            elif word in english.SAME_SUBJECT and not self._is_object:
                self._is_sure = True

    def _is_the_one_charged(self, position: int) -> bool:
        """As in “the unit I want to charge is engaged”."""
        earlier_words = {self._neighbours.word(position - back) for back in (1, 2, 3)}
        has_subject = not earlier_words.isdisjoint(("i", "im", "we"))
        return has_subject and self._neighbours.word(position + 1) in english.HAVING | {"is", "are"}

    def _ends_the_subject(self, position: int) -> bool:
        """In “the target is 9 away, 1 inch reach”, the reach is not the target's."""
        if self._owner is Role.CHARGER:
            return True
        following = self._neighbours.span_starting_at(position + 1)
        is_a_figure = following is not None and following.number is not None
        return self._is_a_landmark and self._was_measured_to and is_a_figure

    def _follows_into(self, position: int) -> bool:
        before = self._neighbours.word(position - 1)
        return before in english.AT_THE_TARGET or before in english.CHARGING

    def _set_owner(self, owner: Role, *, is_object: bool) -> None:
        self._owner = owner
        self._is_sure = True
        self._is_object = is_object
        self._is_held = False
        self._is_owner_a_guess = False
        self._is_a_landmark = True
        self._was_measured_to = False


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
