"""What the words right beside a span say of it, whatever the rest of the sentence says."""

from collections.abc import Set
from itertools import takewhile

from resolver.abilities import Role
from wiki.asking import english
from wiki.asking.spans import Span
from wiki.asking.tokens import PAUSE, Token
from wiki.asking.vocabulary import NamesProfile

_STARTING_A_THOUGHT = english.JOINING | english.CLAUSE_BREAKS | english.AT_THE_TARGET
_IN_A_BARE_DENIAL = english.CHARGERS_SIDE | english.TARGETS_SIDE | english.FILLERS
_IN_A_BARE_DENIAL |= {PAUSE, "and", "but", "do", "does"}
_NEW_SUBJECTS = {"i", "im", "we", "he", "hes", "theyre"}


class Neighbours:
    """A sentence's tokens, by position. A token is loose if it is in no span."""

    def __init__(self, tokens: list[Token], spans: list[Span], known_words: Set[str]) -> None:
        self._known_words = english.CHATTER | english.GIVEN | known_words
        self._tokens = tokens
        self._spans = {span.start: span for span in spans}
        self._in_spans = {at for span in spans for at in range(span.start, span.end)}

    def span_starting_at(self, position: int) -> Span | None:
        return self._spans.get(position)

    def has_chargers_figure(self) -> bool:
        """Whether any span has a number that only a charger can have, such as its speed."""
        spans = self._spans.values()
        return any(span.number is not None and span.sides == {Role.CHARGER} for span in spans)

    def is_before_a_name(self, span: Span) -> bool:
        """As “M8” is in “into his M8 cavalry”."""
        following = self._spans.get(span.end)
        return following is not None and following.number is None

    def word(self, position: int) -> str:
        return self._tokens[position].word if 0 <= position < len(self._tokens) else ""

    def loose_word(self, position: int) -> str:
        """The word at a position, or a blank if that is in a span or outside the sentence."""
        return "" if position in self._in_spans else self.word(position)

    def is_unknown(self, word: str) -> bool:
        return any(map(str.isalpha, word)) and word not in self._known_words

    def is_loose_number(self, position: int) -> bool:
        return bool(self.loose_word(position)) and self._tokens[position].is_number

    def is_undone(self, span: Span) -> bool:
        if (self.loose_word(span.start - 2), self.loose_word(span.start - 1)) == ("out", "of"):
            return True
        return self._is_taken_back(span)

    def _is_taken_back(self, span: Span) -> bool:
        """As by “no wait” or “but he is not”, before the next span. “Or not” takes nothing back."""
        position = span.end
        while word := self.loose_word(position):
            is_an_apology = word in english.APOLOGIES and not self.word(position + 1)
            if word in english.CORRECTIONS and not is_an_apology:
                return True
            if word == english.NOT and span.number is None and self._denies_span(position, span):
                return True
            position += 1
        return False

    def _denies_span(self, position: int, span: Span) -> bool:
        """Whether the “not” at a position denies the span before it, and not a later one."""
        if self.word(position - 1) == "or":
            return False
        if self._changes_sides(span, position):
            return False
        after = position + 2 if self.word(position + 1) == "to" else position + 1
        if self.word(after) in ("", PAUSE):
            return True
        # As in “the spell was not cast”.
        verb = self.loose_word(after)
        return position == span.end and bool(verb) and verb not in english.AFTER_NOT

    def _changes_sides(self, span: Span, position: int) -> bool:
        """As in “he has cover, but I do not”."""
        before = [self.word(at) for at in range(span.start)]
        between = [self.word(at) for at in range(span.end, position)]
        is_bare = _IN_A_BARE_DENIAL.issuperset(between)
        return is_bare and {_last_side(before), _last_side(between)} == {"mine", "theirs"}

    def is_about_something_else(self, span: Span) -> bool:
        """As in “I pinned them” and “14 from my leader”."""
        if span.is_nobodys:
            return False
        if self.word(span.start - 1) == "my" and self.loose_word(span.start - 2) in english.NEAR:
            return True
        next_words = (self.loose_word(span.end), self.loose_word(span.end + 1))
        is_done_to_another = next_words[0] in english.OBJECTS or next_words == ("out", "of")
        return bool(span.sides) and is_done_to_another

    def has_unknown_neighbours(self, span: Span) -> bool:
        """Whether unknown words could change a phrase's sense, as in “saving the spell for later”.

        The phrase's subject may be unknown, as in “my big lad has cover”.
        """
        if isinstance(span.meanings[0], NamesProfile):
            return False
        after = takewhile(lambda word: word not in _NEW_SUBJECTS, self._words_beside(span.end, 1))
        if any(map(self.is_unknown, after)):
            return True
        before = self._words_beside(span.start - 1, -1)
        follows_a_span = span.start - 1 - len(before) in self._in_spans
        if before and self.is_unknown(before[0]) and not follows_a_span:
            # A name of one word may be the end of another name.
            return not span.sides and span.end == span.start + 1
        if before[:2] == ["my", "on"]:
            return False  # Whatever is “on my jack”, it is a jack.
        has_a_verb = not english.HAVING_OR_BEING.isdisjoint(before[:2])
        return not has_a_verb and any(map(self.is_unknown, before))

    def _words_beside(self, position: int, step: int) -> list[str]:
        """The words from a position on, one way, as far as a span, a number or a new thought."""
        words = []
        while word := self.loose_word(position):
            if self._tokens[position].is_number or word in _STARTING_A_THOUGHT:
                break
            words.append(word)
            position += step
        return words

    def is_number_unclear(self, position: int) -> bool:
        before, after = self.loose_word(position - 1), self.loose_word(position + 1)
        if before in english.BEFORE_UNCLEAR_NUMBER or after in english.AFTER_UNCLEAR_NUMBER:
            return True
        if before in english.RANGE_WORDS and self.is_loose_number(position - 2):
            return True
        if after in english.RANGE_WORDS and self.is_loose_number(position + 2):
            return True
        if " " in self._tokens[position].word and self.is_unknown(after):
            return True  # “SPD 6 1/2 melee” may be two numbers.
        if self.is_loose_number(position - 1) and not self._tokens[position - 1].has_unit:
            return True  # As in “twenty-two”.
        if after == "and" and self.word(position + 3) in english.PARTS_OF_A_NUMBER:
            return True
        # “SPD 6 +2” is not 6.
        return self.is_loose_number(position + 1) and self._tokens[position + 1].is_signed


def _last_side(words: list[str]) -> str:
    for word in reversed(words):
        if word in english.CHARGERS_SIDE:
            return "mine"
        if word in english.TARGETS_SIDE:
            return "theirs"
    return ""
