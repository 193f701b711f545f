"""Reads a game's folder, and checks the shape of its files. See `docs/game-folders.md`."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from resolver.errors import Problem
from resolver.loading.checker import schema_problems
from resolver.loading.schema import Id, Text
from resolver.rulebook import Authority
from wiki.articles.edits import Edit
from wiki.articles.forms import MAX_ASKED_AS
from wiki.articles.models import Revision
from wiki.text.yaml_read import FileError, ParsedYaml, read_markdown, read_yaml
from wiki.transfer.games.digests import canonical_text
from wiki.transfer.games.profile_files import ProfileDetails
from wiki.transfer.games.shapes import Details, OptionalDate, PageDetails

FORMAT = "1"

_DIGEST_LENGTH = 16
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
# What desktops and editors leave behind, such as ._ twins and Thumbs.db.
_LITTER = re.compile(r"\..*|.*~|thumbs\.db|desktop\.ini", re.IGNORECASE)


class GameDetails(Details):
    """The contents of `game.yaml`."""

    format: Literal["1"] = Field(exclude=True)
    slug: Id
    name: str = Field(min_length=1, max_length=200)
    description: str = ""
    official_label: str = Field("", max_length=60)
    replaced_by: str = Field("", max_length=200)
    successor: Id | Literal[""] = ""
    family: Id | Literal[""] = ""
    credit: str = ""
    shorthand: dict[Text, list[Text]] = {}


class ArticleDetails(PageDetails):
    """The front matter of a file in `articles/`."""

    kind: Literal["guide", "clarification", "archive"]


def _check_asked_as(lines: list[str]) -> list[str]:
    if len("\n".join(lines)) > MAX_ASKED_AS:
        raise ValueError(f"These may have at most {MAX_ASKED_AS} characters in all.")
    return lines


class RulingDetails(PageDetails):
    """The front matter of a file in `rulings/`."""

    about: str = Field("", max_length=200)
    authority: Authority
    source: Text
    source_url: str = Field("", pattern=r"^(https?://\S+)?$", max_length=500)
    ruled_by: str = Field("", max_length=200)
    in_force_from: OptionalDate = Field(None, alias="from")
    in_force_until: OptionalDate = Field(None, alias="until")
    quotation: str = ""
    asked_as: Annotated[list[Text], AfterValidator(_check_asked_as)] = []
    prose_only: str = ""
    superseded_by: Id | None = None


class Exported(Details):
    """The contents of `exported.yaml`. Its digests tell an import which side has changed."""

    game: str = ""
    rulebook: str = ""
    pages: dict[str, str] = {}  # Each file's digest.
    images: dict[str, str] = {}  # Each image's description.


DetailsT = TypeVar("DetailsT", bound=Details)


@dataclass(frozen=True)
class PageFile(Generic[DetailsT]):
    """The Markdown file of an article, a ruling or a profile."""

    document: ParsedYaml
    details: DetailsT
    body: str

    @property
    def name(self) -> str:
        """The file's path within the game's folder, such as `rulings/drag.md`."""
        return "/".join(self.document.file.parts[-2:])


@dataclass(frozen=True)
class GameFolder:
    """Everything that a game's folder holds."""

    game: GameDetails
    articles: list[PageFile[ArticleDetails]]
    rulings: dict[str, PageFile[RulingDetails]]  # By id, which is the name of the file.
    profiles: dict[str, PageFile[ProfileDetails]]  # Likewise.
    rulebook: ParsedYaml
    images: list[Path]
    exported: Exported

    @property
    def pages(self) -> list[PageFile[Any]]:
        return [*self.articles, *self.rulings.values(), *self.profiles.values()]


def digest(data: object) -> str:
    """Returns a short digest, which stays the same when the value is written out and read back."""
    if isinstance(data, dict):
        data = dict(sorted(data.items()))
    text = canonical_text(data)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


def text_digest(text: Edit | Revision) -> str:
    """Returns the digest of an article's body, lead and details. The title is left out."""
    return digest({"text": text.body, "lead": text.lead, **text.details})


def read_folder(folder: Path) -> GameFolder:
    """Reads a game's folder, or raises `FileError` for the first file that is wrong."""
    game = _read_game_details(folder)
    rulebook = _read_rulebook(folder)
    articles = [_read_page(file, ArticleDetails) for file in _list_files(folder, "articles", ".md")]
    rulings = {}
    for file in _list_files(folder, "rulings", ".md"):
        ruling_id = _id_from_name(file, "ruling")
        rulings[ruling_id] = _read_page(file, RulingDetails)
    profiles = {}
    for file in _list_files(folder, "profiles", ".md"):
        profile_id = _id_from_name(file, "profile")
        profiles[profile_id] = _read_page(file, ProfileDetails)
    images = _list_files(folder, "images", *_IMAGE_SUFFIXES)
    return GameFolder(game, articles, rulings, profiles, rulebook, images, _read_exported(folder))


def _read_game_details(folder: Path) -> GameDetails:
    file = folder / "game.yaml"
    _require_plain_file(folder, file)
    parsed = read_yaml(file)
    # The format is checked first: a later one may have keys that this release would refuse.
    file_format = str(parsed.data.get("format"))
    if file_format.isdecimal() and file_format != FORMAT:
        message = f"This release reads format {FORMAT}, not {file_format[:20]}. Upgrade Chargewiki."
        raise parsed.error([Problem(("format",), message)])
    return _validate(parsed, GameDetails)


def _read_rulebook(folder: Path) -> ParsedYaml:
    files = _list_files(folder, "rulebook", ".yaml") + _list_files(folder, "examples", ".yaml")
    rulebook = ParsedYaml(folder / "rulebook")
    for file in files:
        rulebook.merge(read_yaml(file))
    return rulebook


def _read_exported(folder: Path) -> Exported:
    file = folder / "exported.yaml"
    if not file.exists():
        return Exported()
    _require_plain_file(folder, file)
    return _validate(read_yaml(file), Exported)


def _read_page(file: Path, shape: type[DetailsT]) -> PageFile[DetailsT]:
    front_matter, body = read_markdown(file)
    return PageFile(front_matter, _validate(front_matter, shape), body)


def _list_files(folder: Path, subfolder: str, *suffixes: str) -> list[Path]:
    """Lists a subfolder's files. Litter is skipped, and a file of any other type is refused."""
    paths = (folder / subfolder).glob("*")
    files = sorted(path for path in paths if not _LITTER.fullmatch(path.name))
    strays = [file for file in files if file.suffix.lower() not in suffixes]
    if strays:
        allowed = ", ".join(suffixes)
        raise FileError(f"{file}: Only {allowed} files belong here." for file in strays)
    for file in files:
        _require_plain_file(folder, file)
    return files


def _require_plain_file(folder: Path, file: Path) -> None:
    """Refuses anything but a file inside the folder, so that an import reads nothing else."""
    if file.is_symlink() and not file.exists():
        raise FileError([f"{file}: This link leads nowhere."])
    if not file.resolve().is_relative_to(folder.resolve()):
        raise FileError([f"{file}: This leads out of the game’s folder."])
    if file.exists() and not file.is_file():
        raise FileError([f"{file}: This must be a plain file."])


def _id_from_name(file: Path, noun: str) -> str:
    try:
        return TypeAdapter(Id).validate_python(file.stem)
    except ValidationError:
        message = f"A {noun}’s file is named by its id: lower-case letters, digits and hyphens."
        raise FileError([f"{file}: {message}"]) from None


def _validate(parsed: ParsedYaml, shape: type[DetailsT]) -> DetailsT:
    try:
        return shape.model_validate(parsed.data)
    except ValidationError as error:
        known_keys = [field.alias or name for name, field in shape.model_fields.items()]
        raise parsed.error(schema_problems(error, known_keys)) from None
