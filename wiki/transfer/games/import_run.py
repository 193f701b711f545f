"""The state that the steps of one import share, and the report that they fill in."""

from dataclasses import dataclass, field

from wiki.articles.models import Game, Origin
from wiki.transfer.games.read import GameFolder

QUEUED_NOTE = "The folder’s version is in the review queue."


@dataclass
class ImportReport:
    """What an import did. Each list holds lines to print."""

    game: Game
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def sections(self) -> list[tuple[str, list[str]]]:
        """The lists that are shown in full, with their headings."""
        return [
            ("Updated", self.updated),
            ("Merged with edits made here", self.merged),
            ("Kept as they are here", self.kept),
            ("Conflicts", self.conflicts),
        ]


@dataclass(frozen=True)
class ImportRun:
    """One import of a folder into a game."""

    folder: GameFolder
    game: Game
    is_new_game: bool
    summary: str
    origin: Origin
    image_urls: dict[str, str]  # By the image's file name in the folder.
    report: ImportReport

    @property
    def replaceable_origins(self) -> set[Origin]:
        """The origins of content that this import may replace without review.

        What came from another kind of folder may hold somebody's edits, and counts as an edit.
        """
        return {self.origin, Origin.STARTER}
