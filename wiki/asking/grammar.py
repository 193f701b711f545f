"""Follows a sentence, to say of each span whose it is, and whether it is stated or denied."""

from collections.abc import Iterator
from dataclasses import dataclass

from resolver.abilities import Role
from wiki.asking import english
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

    def __init__(self, tokens: list[Token], spans: list[Span]) -> None:
        self._tokens = tokens
        self._spans = {span.start: span for span in spans}
        self._in_spans = {at for span in spans for at in range(span.start, span.end)}
        self._mine, self._theirs = Role.CHARGER, Role.TARGET
        if _is_being_charged(tokens):
            self._mine, self._theirs = self._theirs, self._mine

        self._owner: Role | None = None
        self._is_sure = False
        self._is_object = False  # The owner was set by “into”, which reaches only one span.
        self._is_held = False  # The owner's clause had a span that it could not have.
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
            if span := self._spans.get(position):
                yield span, self._setting(span)
                self._finish(span)
            elif position not in self._in_spans:
                self._read_word(position, token)

    def _loosen(self) -> None:
        if not self._is_held:
            self._is_sure = False

    def _setting(self, span: Span) -> Setting:
        is_doubtful = self._is_denial_unclear or self._hedge_left > 0 or self._is_undone(span)
        if span.number is None:
            is_doubtful = is_doubtful or self._is_about_something_else(span)
            is_doubtful = is_doubtful or self._has_unknown_neighbours(span)
        else:
            is_doubtful = is_doubtful or self._is_denying or self._is_number_unclear(span.number)
            is_doubtful = is_doubtful or self._measures_something_else(span)
        return Setting(
            self._owner,
            self._is_sure,
            self._is_denying,
            is_doubtful,
            self._is_asking,
            self._asks_whether,
        )

    def _finish(self, span: Span) -> None:
        self._is_clause_start = False
        self._hedge_left = 0
        if span.is_nobodys and span.number is None:
            self._scenery_end = span.end
        if self._owner is Role.TARGET:
            # After “his SPD 6”, which no fact holds, what follows is his too.
            is_chargers_number = span.number is not None and span.sides == {Role.CHARGER}
            self._is_held |= is_chargers_number and self._is_sure and not self._is_object
            if is_chargers_number and not self._is_sure:
                self._owner = None  # The talk has come back to the charger.
            elif span.is_nobodys or (self._is_object and not self._is_before_a_name(span)):
                self._loosen()
        if self._word(span.end - 1) in ("his", "her", "their"):  # As in “9 from his leader”.
            self._set_owner(self._theirs, is_object=True)
        # A phrase may have its own “not”. Either kind carries over an “or”.
        has_denial = self._is_denying or self._word(span.start) == english.NOT
        self._is_denying = has_denial and self._word(span.end) in ("or", "/")

    def _is_before_a_name(self, span: Span) -> bool:
        """As “M8” is in “into his M8 cavalry”."""
        following = self._spans.get(span.end)
        return following is not None and following.number is None

    def _word(self, position: int) -> str:
        return self._tokens[position].word if 0 <= position < len(self._tokens) else ""

    def _loose_word(self, position: int) -> str:
        """The word at a position, or a blank if that is in a span or outside the sentence."""
        return "" if position in self._in_spans else self._word(position)

    def _is_loose_number(self, position: int) -> bool:
        return bool(self._loose_word(position)) and self._tokens[position].is_number

    def _is_undone(self, span: Span) -> bool:
        if (self._loose_word(span.start - 2), self._loose_word(span.start - 1)) == ("out", "of"):
            return True
        return self._is_taken_back(span)

    def _is_taken_back(self, span: Span) -> bool:
        """As by “no wait” or “but he is not”, before the next span. “Or not” takes nothing back."""
        position = span.end
        while word := self._loose_word(position):
            after = position + 1 + (self._word(position + 1) == "to")
            is_last = self._word(after) in ("", ",")
            # In “its spell was not cast”, the denial is not of a later span.
            is_its_verb = position == span.end and self._loose_word(after) not in (
                "",
                *english.AFTER_NOT,
            )
            is_final_no = word == english.NOT and (is_last or is_its_verb)
            is_final_no = is_final_no and self._word(position - 1) != "or"
            if word in english.CORRECTIONS or (is_final_no and span.number is None):
                return True
            position += 1
        return False

    def _is_about_something_else(self, span: Span) -> bool:
        """As in “I pinned them” and “14 from my leader”."""
        if span.is_nobodys:
            return False
        if self._word(span.start - 1) == "my" and self._loose_word(span.start - 2) in english.NEAR:
            return True
        next_words = (self._loose_word(span.end), self._loose_word(span.end + 1))
        is_done_to_another = next_words[0] in english.OBJECTS or next_words == ("out", "of")
        return bool(span.sides) and is_done_to_another

    def _has_unknown_neighbours(self, span: Span) -> bool:
        """Whether unknown words could change a phrase's sense, as in “saving the spell for later”.

        The phrase's subject may be unknown, as in “my big lad has cover”.
        """
        if isinstance(span.meanings[0], NamesProfile):
            return False
        if any(map(_is_unknown, self._words_beside(span.end, 1))):
            return True
        before = self._words_beside(span.start - 1, -1)
        follows_a_span = span.start - 1 - len(before) in self._in_spans
        if before and _is_unknown(before[0]) and not follows_a_span:
            # A name of one word may be the end of another name.
            return not span.sides and span.end == span.start + 1
        has_a_verb = not english.HAVING_OR_BEING.isdisjoint(before[:2])
        return not has_a_verb and any(map(_is_unknown, before))

    def _words_beside(self, position: int, step: int) -> list[str]:
        """The words from a position on, one way, as far as a span, a number or a new thought."""
        words = []
        while word := self._loose_word(position):
            if self._tokens[position].is_number or word in english.JOINING | english.CLAUSE_BREAKS:
                break
            words.append(word)
            position += step
        return words

    def _measures_something_else(self, span: Span) -> bool:
        """As in “the wall is 3 away” and “3 away from the objective”."""
        if not span.is_nobodys:
            return False
        if self._word(span.end) == "from":
            origin = {self._word(span.end + 1), self._word(span.end + 2)}
            if origin.isdisjoint(english.TARGETS_SIDE | english.CHARGERS_SIDE | {"it"}):
                return True
        if span.number != span.start:
            return False
        subject = span.start - 1
        while self._word(subject) in english.FILLERS:
            subject -= 1
        if subject + 1 == self._scenery_end:
            return True
        is_a_thing = self._loose_word(subject) not in english.CHATTER | {""}
        has_article = not english.ARTICLES.isdisjoint(
            [self._word(subject - 1), self._word(subject - 2)]
        )
        is_owned = self._owner is Role.TARGET and self._is_sure
        is_unowned_subject = not (self._owner and self._is_sure) and self._word(subject + 1) == "is"
        is_another = (has_article and not is_owned) or is_unowned_subject
        return is_a_thing and is_another and not self._is_loose_number(subject)

    def _is_number_unclear(self, position: int) -> bool:
        before, after = self._loose_word(position - 1), self._loose_word(position + 1)
        if before in english.BEFORE_UNCLEAR_NUMBER or after in english.AFTER_UNCLEAR_NUMBER:
            return True
        if before in english.RANGE_WORDS and self._is_loose_number(position - 2):
            return True
        if after in english.RANGE_WORDS and self._is_loose_number(position + 2):
            return True
        if " " in self._tokens[position].word and _is_unknown(after):
            return True  # “SPD 6 1/2 melee” may be two numbers.
        if self._is_loose_number(position - 1) and not self._tokens[position - 1].has_unit:
            return True  # As in “twenty-two”.
        if after == "and" and self._word(position + 3) in english.PARTS_OF_A_NUMBER:
            return True
        # “SPD 6 +2” is not 6.
        return self._is_loose_number(position + 1) and self._tokens[position + 1].is_signed

    def _read_word(self, position: int, token: Token) -> None:
        word = token.word
        self._read_owner(position, word)
        if word in english.CLAUSE_BREAKS:
            self._start_clause()
            return

        # After a pause, “can re-roll” and “did advance” only leave out their subject.
        is_terse = position > 0 and word in _TERSE and position + 1 in self._spans
        if self._is_clause_start and word in english.ASKING and not is_terse:
            self._is_asking = True
            self._asks_whether = word in english.ASKING_WHETHER
        elif word in english.GIVEN:
            self._is_asking = False
            self._asks_whether = False
        self._is_clause_start = word == "and" or (self._is_clause_start and word in ("hi", "ok"))

        self._hedge_left = 0 if token.is_number else max(self._hedge_left - 1, 0)
        is_unreal = word in ("were", "had") and "if" in map(
            self._word, range(position - 3, position)
        )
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
        following = self._spans.get(position + 1)
        is_before_a_model = following and isinstance(following.meanings[0], NamesProfile)
        has_object = is_before_a_model or self._word(position + 1) in english.ARTICLES
        is_charged = word in english.CHARGING and has_object
        if word in english.CHARGERS_SIDE or word in english.TARGETS_SIDE:
            is_target = word == "target"
            side = self._mine if word in english.CHARGERS_SIDE else self._theirs
            self._set_owner(
                Role.TARGET if is_target else side, is_object=self._follows_into(position)
            )
        elif (self._word(position - 1), word) == ("charged", "by"):
            self._set_owner(Role.CHARGER, is_object=False)
        elif word in english.AT_THE_TARGET or is_charged:
            self._set_owner(Role.TARGET, is_object=True)
        elif word in english.CLAUSE_BREAKS and self._owner is Role.CHARGER:
            self._owner = None
        elif self._owner is Role.TARGET:
            if self._is_clause_start and not self._is_sure and _is_unknown(word):
                self._is_object = True  # It is a new subject, which “is” must not make the target.
            elif word in english.CLAUSE_BREAKS or word in ("with", "under"):
                self._loosen()
            elif word in english.SAME_SUBJECT and not self._is_object:
                self._is_sure = True

    def _follows_into(self, position: int) -> bool:
        before = self._word(position - 1)
        return before in english.AT_THE_TARGET or before in english.CHARGING

    def _set_owner(self, owner: Role, *, is_object: bool) -> None:
        self._owner = owner
        self._is_sure = True
        self._is_object = is_object
        self._is_held = False


def _is_unknown(word: str) -> bool:
    return any(map(str.isalpha, word)) and word not in english.CHATTER | english.GIVEN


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
            if is_directly or not {"me", "my", "us", "our"}.isdisjoint(following):
                return True
    return False
