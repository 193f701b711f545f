"""The notes that make up an import's report, and their causes."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, TypeAlias


class Cause(Enum):
    """A kind of note, with what the operator can do about it. The most serious come first."""

    MISSING_TEXT = (
        "Text that the export lacks",
        "If the wiki is still up, export these pages again before you import.",
    )
    UNREADABLE = (
        "Pages too large or complex to show",
        "Split or simplify them, on the wiki or here.",
    )
    LUA = (
        "Lua, which is not run",
        "Its arguments are shown. To lay them out, rewrite the template as wikitext first.",
    )
    MISSING_TEMPLATE = (
        "Missing templates",
        "Their arguments are shown. Export again with templates included.",
    )
    IMAGE = ("Images", "Give their folder with --images, or upload them in another form.")
    UNCONVERTED = (
        "Markup with no form here",
        "Its words are shown plainly. Edit the pages where that reads badly.",
    )
    LEFT_OUT = (
        "Hidden words that were left out",
        "The page itself did not show them. Add any that matter.",
    )
    LINK = ("Links that were left out", "Add any that matter as ordinary links.")
    OUT_OF_STEP = (
        "Pages that differ from an earlier import",
        "Compare each with the wiki, and edit it here if need be.",
    )
    TITLE = ("Changed titles and redirects", "Rename any article whose title does not suit.")
    COPIED = (
        "Templates that were copied in",
        "When you change such a clarification, change these pages too.",
    )
    LONG = ("Long pages", "They can be read, and edited a section at a time. Consider splitting.")
    LAYOUT = ("Changes of layout", "No words are lost, and nothing need be done.")

    def __init__(self, heading: str, advice: str) -> None:
        self.heading = heading
        self.advice = advice


class Note(NamedTuple):
    cause: Cause
    message: str


# Adds a note about the page being converted to the report.
AddNote: TypeAlias = Callable[[Cause, str], None]
