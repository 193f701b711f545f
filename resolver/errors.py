"""Errors that carry every defect at once, each with its place, and wording for their messages."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

# The keys and list positions that lead to a place in a situation or a rulebook.
Path = tuple[str | int, ...]

_MAX_QUOTED_CHARACTERS = 40
# Looking for a close match takes longer the longer the name is.
_MAX_COMPARED_CHARACTERS = 80
_REPLACEMENT_CHARACTER = "\ufffd"


@dataclass(frozen=True)
class Problem:
    """One defect in some input, and where it is."""

    path: Path
    message: str

    @property
    def field(self) -> str:
        """The path as a form or a URL spells it, such as `moves.1.terrain`."""
        return ".".join(str(part) for part in self.path)

    def __str__(self) -> str:
        if not self.path:
            return self.message
        return f"{self.field}: {self.message}"


class InvalidInputError(Exception):
    """Input was refused, for all of the reasons in `problems`."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(str(problem) for problem in self.problems))


class SituationError(InvalidInputError):
    """A situation does not fit the rulebook's facts."""


class RulebookError(InvalidInputError):
    """A rulebook failed its checks."""


def quoted(text: object) -> str:
    """Quotes input for a message, cut short and with unprintable characters replaced."""
    whole = str(text)
    excerpt = ""
    for character in whole[:_MAX_QUOTED_CHARACTERS]:
        excerpt += character if character.isprintable() else _REPLACEMENT_CHARACTER
    if len(whole) > _MAX_QUOTED_CHARACTERS:
        excerpt += "…"
    return f"“{excerpt}”"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Returns a sentence that offers the closest known name, with a leading space.

    Returns an empty string if no name is close.
    """
    known_by_folded = {known_name.casefold(): known_name for known_name in known}
    folded = name[:_MAX_COMPARED_CHARACTERS].casefold()
    matches = get_close_matches(folded, known_by_folded, n=1)
    if not matches:
        return ""
    closest = known_by_folded[matches[0]]
    return f" Did you mean {quoted(closest)}?"


def no_such_message(what: str, name: str, known: Iterable[str]) -> str:
    """Returns the message for an unknown name. `what` is its kind, such as "fact"."""
    return f"There is no {what} called {quoted(name)}.{did_you_mean(name, known)}"
