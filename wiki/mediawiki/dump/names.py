"""MediaWiki's titles and namespaces."""

import html
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

MEDIA, SPECIAL, MAIN, USER, USER_TALK, FILE, TEMPLATE, CATEGORY = -2, -1, 0, 2, 3, 6, 10, 14

_SUBJECTS = {2: "User", 4: "Project", 6: "File", 8: "MediaWiki", 10: "Template", 12: "Help"}
_SUBJECTS |= {14: "Category"}
_ENGLISH = {-2: "Media", -1: "Special", 1: "Talk", **_SUBJECTS}
_ENGLISH |= {number + 1: f"{name} talk" for number, name in _SUBJECTS.items()}
_IMAGE = {"Datei": "Bild", "Archivo": "Imagen", "Bestand": "Afbeelding", "Plik": "Grafika"}
_ILLEGAL = re.compile(r"[<>\[\]{}|#\x00-\x1f\x7f]")
_SPACES = re.compile(r"[_ \xa0\u2000-\u200a\u202f\u3000]+")
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F)])
_LONGEST = 255


class Title(NamedTuple):
    namespace: int
    name: str
    full: str


class Namespaces:
    """A wiki's own names for them. The English ones work on every wiki."""

    def __init__(self, own: Mapping[int, str], *, capitalises: bool = True) -> None:
        self.names = {**_ENGLISH, **own, MAIN: ""}
        named = [*_ENGLISH.items(), (FILE, "Image"), *own.items()]
        named += [(FILE, _IMAGE.get(own.get(FILE, ""), ""))]
        self.numbers = {name.casefold(): number for number, name in named if name}
        self.capitalises = capitalises

    def title(self, text: str, default: int = MAIN) -> Title | None:
        """As a link or a template's name is read, without its section."""
        plain = unicodedata.normalize("NFC", unescaped(unquote(text))).translate(_DIRECTION_MARKS)
        name = _SPACES.sub(" ", plain).strip()
        if name.startswith(":"):
            name, default = name[1:].strip(), MAIN
        prefix, colon, rest = name.partition(":")
        if colon and prefix.strip().casefold() in self.numbers:
            name, default = rest.strip(), self.numbers[prefix.strip().casefold()]
        if not name or len(name) > _LONGEST or _ILLEGAL.search(name):
            return None
        if self.capitalises and len(name[0].upper()) == 1:
            name = name[0].upper() + name[1:]
        return Title(default, name, f"{self.names[default]}:{name}" if default else name)

    def talk(self, title: Title) -> str:
        prefix = None if title.namespace % 2 else self.names.get(title.namespace + 1)
        return f"{prefix}:{title.name}" if prefix else ""


def unescaped(text: str) -> str:
    """Unlike a browser, MediaWiki takes no entity without its semicolon: `&copy=1` stays."""
    return re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)
