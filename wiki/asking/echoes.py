"""Finds the numbers that take their role from the phrase before them.

That is so in “his reach is 2, mine is 1”, and in “SPD 6, no wait, 5”.
"""

from resolver.limits import Limits
from wiki.asking import english
from wiki.asking.spans import Span, takes_number
from wiki.asking.tokens import PAUSE, Token

_JOINING = english.FILLERS | {PAUSE, "and", "but", "got"}
_IN_A_CORRECTION = _JOINING | english.CORRECTIONS | {english.NOT, "i", "its", "make", "that"}
_SIDES = english.CHARGERS_SIDE | english.TARGETS_SIDE
# “I have 1” and “mine is 1” echo a phrase. “He is 9” is more likely a distance.
_OWNING = english.HAVING | {"mine", "ours", "theirs", "got"}


def with_echoes(spans: list[Span], tokens: list[Token], limits: Limits) -> list[Span]:
    """The spans, and one more for each number that echoes one of them."""
    found = []
    next_starts = [*(span.start for span in spans[1:]), len(tokens)]
    for span, next_start in zip(spans, next_starts, strict=False):
        found.append(span)
        loose = [at for at in range(span.end, next_start) if tokens[at].is_number]
        if span.number is None or not loose or not _is_an_echo(span, loose[0], tokens):
            continue
        position = loose[0]
        meanings = [each for each in span.stated if takes_number(each, tokens[position], limits)]
        if meanings:
            found.append(Span(position, position + 1, tuple(meanings), 1, position))
    return found


def _is_an_echo(span: Span, position: int, tokens: list[Token]) -> bool:
    assert span.number is not None
    ends_its_clause = position + 1 == len(tokens) or tokens[position + 1].word == PAUSE
    if not ends_its_clause or tokens[position].is_signed != tokens[span.number].is_signed:
        return False
    between = {token.word for token in tokens[span.end : position]}
    if between & english.CORRECTIONS:
        # “Wait, it is not 5” corrects nothing.
        return between <= _IN_A_CORRECTION and tokens[position - 1].word != english.NOT
    is_another_sides = bool(between & _SIDES and between & _OWNING) and not span.is_nobodys
    return is_another_sides and between <= _JOINING | _SIDES
