"""A game as a folder: `game.yaml`, `articles/`, `rulings/`, `rulebook/`, `examples/`, `images/`."""

import hashlib
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from resolver.errors import Problem
from resolver.loading.checker import shape_problems
from resolver.loading.schema import Id, Text
from resolver.rulebook import Authority
from resolver.typed_input import SpellingError, read_date
from wiki.articles.edits import Edit
from wiki.articles.models import Revision
from wiki.text.yaml_read import Document, FolderError, read_markdown, read_yaml
from wiki.text.yaml_write import yaml_text

FORMAT = "1"

_LITTER = re.compile(r"\..*|.*~|thumbs\.db|desktop\.ini", re.IGNORECASE)


def _day(raw: object) -> date | None:
    try:
        return read_date(raw) if raw else None
    except SpellingError as error:
        raise ValueError(str(error).rstrip(".")) from None


Day = Annotated[date | None, BeforeValidator(_day)]


class Details(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class GameDetails(Details):
    format: Literal["1"] = Field(exclude=True)
    slug: Id
    name: str = Field(min_length=1, max_length=200)
    description: str = ""
    official_label: str = Field("", max_length=60)
    replaced_by: str = Field("", max_length=200)
    family: Id | Literal[""] = ""
    credit: str = ""
    shorthand: dict[Text, list[Text]] = {}


class PageDetails(Details):
    title: str = Field(exclude=True)
    lead: str = Field("", max_length=300, exclude=True)
    formerly: list[Text] = Field([], exclude=True)


class ArticleDetails(PageDetails):
    kind: Literal["guide", "clarification", "archive"]


class RulingDetails(PageDetails):
    authority: Authority
    source: Text
    source_url: str = Field("", pattern=r"^(https?://\S+)?$", max_length=500)
    ruled_by: str = Field("", max_length=200)
    in_force_from: Day = Field(None, alias="from")
    in_force_until: Day = Field(None, alias="until")
    quotation: str = ""
    prose_only: str = ""
    superseded_by: Id | None = None


class Exported(Details):
    """What an export held, as digests, so that an import can tell which side has changed."""

    game: str = ""
    rulebook: str = ""
    pages: dict[str, str] = {}
    images: dict[str, str] = {}


DetailsT = TypeVar("DetailsT", bound=Details)


@dataclass(frozen=True)
class PageFile(Generic[DetailsT]):
    document: Document
    details: DetailsT
    body: str

    @property
    def name(self) -> str:
        return "/".join(self.document.file.parts[-2:])


@dataclass(frozen=True)
class GameFolder:
    """A ruling's id is the name of its file."""

    game: GameDetails
    articles: list[PageFile[ArticleDetails]]
    rulings: dict[str, PageFile[RulingDetails]]
    rulebook: Document
    images: list[Path]
    exported: Exported

    @property
    def pages(self) -> list[PageFile[Any]]:
        return [*self.articles, *self.rulings.values()]


def digest(data: object) -> str:
    """The same for a value and for what a file reads it back as."""
    ordered = dict(sorted(data.items())) if isinstance(data, dict) else data
    return hashlib.sha256(yaml_text(ordered).encode()).hexdigest()[:16]


def text_digest(text: Edit | Revision) -> str:
    return digest({"text": text.body, "lead": text.lead, **text.details})


def read_folder(folder: Path) -> GameFolder:
    about, exported = read_yaml(_inside(folder, folder / "game.yaml")), folder / "exported.yaml"
    if (given := str(about.data.get("format"))).isdecimal() and given != FORMAT:
        message = f"This release reads format {FORMAT}, not {given[:20]}. Upgrade Chargewiki."
        raise about.error([Problem(("format",), message)])
    game = _details(about, GameDetails)
    rulebook = Document(folder / "rulebook")
    for file in _files(folder / "rulebook", ".yaml") + _files(folder / "examples", ".yaml"):
        rulebook.merge(read_yaml(file))
    return GameFolder(
        game,
        [_page(file, ArticleDetails) for file in _files(folder / "articles", ".md")],
        {_id(file): _page(file, RulingDetails) for file in _files(folder / "rulings", ".md")},
        rulebook,
        _files(folder / "images", ".png", ".jpg", ".jpeg", ".gif", ".webp"),
        _details(read_yaml(_inside(folder, exported)), Exported)
        if exported.exists()
        else Exported(),
    )


def _inside(folder: Path, file: Path) -> Path:
    if file.is_symlink() and not file.exists():
        raise FolderError([f"{file}: This link leads nowhere."])
    if not file.resolve().is_relative_to(folder.resolve()):
        raise FolderError([f"{file}: This leads out of the game’s folder."])
    if file.exists() and not file.is_file():
        raise FolderError([f"{file}: This must be a plain file."])
    return file


def _files(folder: Path, *suffixes: str) -> list[Path]:
    """What desktops and editors leave behind, such as ._ twins and Thumbs.db, is passed over."""
    files = sorted(file for file in folder.glob("*") if not _LITTER.fullmatch(file.name))
    if strays := [file for file in files if file.suffix.lower() not in suffixes]:
        raise FolderError(
            f"{file}: Only {', '.join(suffixes)} files belong here." for file in strays
        )
    return [_inside(folder.parent, file) for file in files]


def _id(file: Path) -> str:
    try:
        return TypeAdapter(Id).validate_python(file.stem)
    except ValidationError:
        message = "A ruling’s file is named by its id: lower-case letters, digits and hyphens."
        raise FolderError([f"{file}: {message}"]) from None


def _page(file: Path, shape: type[DetailsT]) -> PageFile[DetailsT]:
    document, body = read_markdown(file)
    return PageFile(document, _details(document, shape), body)


def _details(document: Document, shape: type[DetailsT]) -> DetailsT:
    try:
        return shape.model_validate(document.data)
    except ValidationError as error:
        keys = [field.alias or name for name, field in shape.model_fields.items()]
        raise document.error(shape_problems(error, keys)) from None
