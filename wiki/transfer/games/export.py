"""Writes a game's current texts, rules and images as a folder that `read.py` reads."""

import re
import shutil
from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db.models import Q

from wiki.articles.edits import DETAILS
from wiki.articles.models import Alias, Article, Game, Kind
from wiki.articles.titles import slug_of, unused_name
from wiki.profiles.last_import import public_last_import
from wiki.rulebooks.operations import editable_document
from wiki.text.yaml_read import FileError
from wiki.text.yaml_write import dump_yaml
from wiki.transfer.backups.snapshot import snapshot
from wiki.transfer.games.profile_files import profile_front_matter
from wiki.transfer.games.read import FORMAT, GameDetails, digest, text_digest
from wiki.uploads.files import read_stored
from wiki.uploads.models import Upload

# An export replaces these, and leaves anything else in the folder alone.
_EXPORTED_PATHS = [
    "game.yaml",
    "exported.yaml",
    "articles",
    "rulings",
    "profiles",
    "rulebook",
    "examples",
    "images",
]
# The rest of a rulebook goes in rulebook/general.yaml.
_SECTION_FILES = {
    "facts": "rulebook/facts.yaml",
    "findings": "rulebook/findings.yaml",
    "rules": "rulebook/rules.yaml",
    "questions": "rulebook/questions.yaml",
    "examples": "examples/examples.yaml",
}
_IMAGE_URL = re.compile(r"/uploads/([0-9a-f]{32}\.(?:png|jpg))")
_WINDOWS_DEVICE_NAME = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_MAX_STEM_LENGTH = 56


def game_details(game: Game) -> dict[str, Any]:
    """Returns the game's values for the keys of `game.yaml`."""
    details = {name: getattr(game, name) for name in GameDetails.model_fields if name != "format"}
    details["shorthand"] = dict(sorted(game.shorthand.items()))
    if not game.successor:
        # Exports from before this key have a digest of the others, which must still match.
        del details["successor"]
    return details


def export_game(game: Game, folder: Path, *, overwrite: bool) -> list[str]:
    """Exports a game, and returns the names of the images that were left out as missing or damaged.

    Nothing in the folder changes until all of the export has been written.
    """
    has_visible_files = any(not path.name.startswith(".") for path in folder.glob("*"))
    if has_visible_files and not overwrite:
        raise FileError([f"{folder} is not empty. Choose another folder, or add --overwrite."])
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
        staging = Path(scratch, "new")
        with snapshot():
            # The game is read again, so that it is from the same moment as its pages.
            left_out = _write_game(Game.objects.get(pk=game.pk), staging)
        for name in _EXPORTED_PATHS:
            if (folder / name).exists():
                shutil.move(folder / name, scratch)
            if (staging / name).exists():
                shutil.move(staging / name, folder)
    return left_out


def _write_game(game: Game, folder: Path) -> list[str]:
    """Writes every file. Returns the names of the images that were left out."""
    details = game_details(game)
    _write_text(folder / "game.yaml", dump_yaml({"format": FORMAT, **_without_blanks(details)}))
    exported: dict[str, object] = {"game": digest(details)}
    page_digests, images_in_use = _write_pages(game, folder)
    if rulebook := game.rulebooks.first():
        _write_rulebook(rulebook.data, folder)
        exported["rulebook"] = digest(editable_document(rulebook.data))
    exported["pages"] = page_digests
    descriptions = _image_descriptions(game, images_in_use)
    exported["images"] = _write_images(descriptions, folder)
    _write_text(folder / "exported.yaml", dump_yaml(exported))
    return [name for name in descriptions if not (folder / "images" / name).exists()]


def _write_pages(game: Game, folder: Path) -> tuple[dict[str, str], set[str]]:
    """Writes the pages. Returns each file's digest, and the images they show."""
    old_titles = _old_titles(game)
    digests: dict[str, str] = {}
    images_in_use = set()
    # Sorted here, since databases differ in how they order text.
    for _, pk in sorted(game.articles.published().values_list("title_key", "pk")):
        article = game.articles.with_text().select_related("last_import").get(pk=pk)
        assert article.current is not None
        name = _file_name(article, taken=digests)
        _write_text(folder / name, _page_text(article, sorted(old_titles[pk])))
        digests[name] = text_digest(article.current)
        images_in_use.update(_IMAGE_URL.findall(article.body))
    return digests, images_in_use


def _old_titles(game: Game) -> defaultdict[int, list[str]]:
    titles = defaultdict(list)
    aliases = game.aliases.filter(kind=Alias.Kind.TITLE)
    for article_pk, title in aliases.values_list("article", "value"):
        titles[article_pk].append(title)
    return titles


def _file_name(article: Article, taken: Container[str]) -> str:
    if article.kind == Kind.RULING:
        return f"rulings/{article.ruling.key}.md"
    if article.kind == Kind.PROFILE:
        assert article.current is not None
        return f"profiles/{article.current.details['id']}.md"

    def is_taken(stem: str) -> bool:
        return f"articles/{stem}.md" in taken or bool(_WINDOWS_DEVICE_NAME.fullmatch(stem))

    slug = slug_of(article.title, "article")[:_MAX_STEM_LENGTH]
    return f"articles/{unused_name(slug, is_taken)}.md"


def _page_text(article: Article, old_titles: list[str]) -> str:
    assert article.current is not None
    front_matter: dict[str, object] = {"title": article.title}
    if article.kind not in (Kind.RULING, Kind.PROFILE):
        front_matter["kind"] = article.kind
    front_matter["lead"] = article.lead
    front_matter["formerly"] = old_titles
    details = article.current.details
    if article.kind == Kind.PROFILE:
        front_matter |= profile_front_matter(details, public_last_import(article))
    else:
        front_matter |= {name: details.get(name) for name in DETAILS}
        front_matter["asked_as"] = details.get("asked_as", "").splitlines()
    return f"---\n{dump_yaml(_without_blanks(front_matter))}---\n{article.body}\n"


def _write_rulebook(data: dict[str, Any], folder: Path) -> None:
    general = {}
    for section, content in editable_document(data).items():
        if section in _SECTION_FILES:
            _write_text(folder / _SECTION_FILES[section], dump_yaml({section: content}))
        else:
            general[section] = content
    if data.get("retired"):
        general["retired"] = data["retired"]
    _write_text(folder / "rulebook/general.yaml", dump_yaml(dict(sorted(general.items()))))


def _image_descriptions(game: Game, images_in_use: set[str]) -> dict[str, str]:
    """The game's images, and any others that its pages show, each with its description."""
    uploads = Upload.objects.filter(Q(game=game) | Q(file__in=images_in_use), is_removed=False)
    return dict(sorted(uploads.values_list("file", "description")))


def _write_images(descriptions: dict[str, str], folder: Path) -> dict[str, str]:
    """Writes the images that are whole, and returns their descriptions."""
    written = {}
    for name, description in descriptions.items():
        if content := read_stored(name):
            _write_bytes(folder / "images" / name, content)
            written[name] = description
    return written


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _write_text(file: Path, text: str) -> None:
    # As bytes, so that the line endings are the same on every system.
    _write_bytes(file, text.encode())


def _write_bytes(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
