"""The starter games' folders, and which version of each a site has taken."""

import hashlib
from pathlib import Path

from wiki.articles.models import Game

# In a game's `from_folder`, whose other keys are origins.
_DIGEST_KEY = "starter files"
_CONTENT_SUFFIXES = {".yaml", ".md", ".png", ".jpg", ".jpeg", ".gif", ".webp"}


def starter_folders(fixtures: Path) -> dict[str, Path]:
    """Each starter game's folder, by its name, which is the game's slug."""
    return {file.parent.name: file.parent for file in sorted(fixtures.glob("*/game.yaml"))}


def files_digest(folder: Path) -> str:
    """A digest of a folder's files. It parses nothing, so a page can afford to ask for it."""
    names = []
    for file in folder.rglob("*"):
        if file.suffix.lower() in _CONTENT_SUFFIXES and not file.name.startswith("."):
            names.append(file.relative_to(folder).as_posix())
    digest = hashlib.sha256()
    for name in sorted(names):
        # A checkout on Windows has other line endings, and the same content.
        content = (folder / name).read_bytes().replace(b"\r\n", b"\n")
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


def taken_digest(game: Game) -> str:
    """The `files_digest` that the game last took. Blank if that was before any was recorded."""
    return str(game.from_folder.get(_DIGEST_KEY, ""))


def record_taken(game: Game, folder: Path) -> None:
    game.from_folder[_DIGEST_KEY] = files_digest(folder)
    game.save(update_fields=["from_folder"])
