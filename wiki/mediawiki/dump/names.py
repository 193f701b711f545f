"""MediaWiki's titles and namespaces."""

import html
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

# MediaWiki's numbers for its namespaces. A talk namespace has its subject's number plus one.
MEDIA = -2
SPECIAL = -1
MAIN = 0
TALK = 1
USER = 2
USER_TALK = 3
PROJECT = 4
FILE = 6
MEDIAWIKI = 8
TEMPLATE = 10
HELP = 12
CATEGORY = 14
FIRST_CUSTOM = 100
MODULE = 828

_ENGLISH_SUBJECTS = {
    USER: "User",
    PROJECT: "Project",
    FILE: "File",
    MEDIAWIKI: "MediaWiki",
    TEMPLATE: "Template",
    HELP: "Help",
    CATEGORY: "Category",
}
_ENGLISH_NAMES = {
    MEDIA: "Media",
    SPECIAL: "Special",
    TALK: "Talk",
    **_ENGLISH_SUBJECTS,
    **{number + 1: f"{name} talk" for number, name in _ENGLISH_SUBJECTS.items()},
}
# "Image" is an older name for "File". A dump does not list its translations.
_IMAGE_ALIASES = {"Datei": "Bild", "Archivo": "Imagen", "Bestand": "Afbeelding", "Plik": "Grafika"}

_ILLEGAL_IN_TITLE = re.compile(r"[<>\[\]{}|#\x00-\x1f\x7f]")
_SPACES = re.compile(r"[_ \xa0\u2000-\u200a\u202f\u3000]+")
_ENTITY = re.compile(r"&#?\w{1,30};")
_DELETE_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F)])
_MAX_NAME_LENGTH = 255


class PageTitle(NamedTuple):
    """A MediaWiki title. For "Template:Hop", `name` is "Hop" and `full` is the whole."""

    namespace: int
    name: str
    full: str

    @property
    def is_talk(self) -> bool:
        return self.namespace % 2 == 1


class Namespaces:
    """A wiki's names for its namespaces. The English names also work on every wiki."""

    def __init__(self, site_names: Mapping[int, str], *, capitalises: bool = True) -> None:
        self.capitalises = capitalises
        self.names = {**_ENGLISH_NAMES, **site_names, MAIN: ""}
        image_alias = _IMAGE_ALIASES.get(site_names.get(FILE, ""), "")
        prefixes = [
            *_ENGLISH_NAMES.items(),
            (FILE, "Image"),
            *site_names.items(),
            (FILE, image_alias),
        ]
        self.numbers = {name.casefold(): number for number, name in prefixes if name}

    def parse_title(self, text: str, default_namespace: int = MAIN) -> PageTitle | None:
        """Parses a link's target or a template's name, which must be given without its section.

        Returns None if MediaWiki would not allow the title.
        """
        name = _normalise(text)
        namespace = default_namespace
        if name.startswith(":"):
            name = name[1:].strip()
            namespace = MAIN

        prefix, colon, rest = name.partition(":")
        prefix = prefix.strip().casefold()
        if colon and prefix in self.numbers:
            name = rest.strip()
            namespace = self.numbers[prefix]

        if not name or len(name) > _MAX_NAME_LENGTH or _ILLEGAL_IN_TITLE.search(name):
            return None
        initial = name[0].upper()
        if self.capitalises and len(initial) == 1:  # "ß" must not become "SS".
            name = initial + name[1:]
        if namespace == MAIN:
            return PageTitle(namespace, name, name)
        return PageTitle(namespace, name, f"{self.names[namespace]}:{name}")

    def parse_stored_title(self, text: str) -> PageTitle | None:
        """Parses a page's own title, in which `%` and `&` are not escapes."""
        return self.parse_title(text.replace("%", "%25").replace("&", "&amp;"))

    def talk_title(self, title: PageTitle) -> str:
        """The full title of a page's talk page. Blank if the page cannot have a talk page."""
        prefix = self.names.get(title.namespace + 1)
        if title.is_talk or not prefix:
            return ""
        return f"{prefix}:{title.name}"


def _normalise(text: str) -> str:
    text = unescape_entities(unquote(text))
    text = unicodedata.normalize("NFC", text).translate(_DELETE_DIRECTION_MARKS)
    return _SPACES.sub(" ", text).strip()


def unescape_entities(text: str) -> str:
    """Decodes HTML entities. Unlike a browser, MediaWiki needs the semicolon: `&copy=1` stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
