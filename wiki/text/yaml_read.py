"""Reads YAML and Markdown files, remembering the line that each value came from."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from resolver import errors

_MAX_BYTES = 2 * 1024 * 1024
_MAX_DEPTH = 20
_FRONT_MATTER = re.compile(r"\s*?---[ \t]*\n(.*?)^---[ \t]*$\n?(.*)", re.DOTALL | re.MULTILINE)


class FolderError(Exception):
    """Each line of the message names a file, a line and what is wrong there."""

    def __init__(self, messages: Iterable[str]) -> None:
        super().__init__("\n".join(messages))


@dataclass
class Document:
    """Every scalar is text, as it was written: `no` stays a word and 0.1 stays exact."""

    file: Path
    data: dict[str, Any] = field(default_factory=dict)
    places: dict[errors.Path, str] = field(default_factory=dict)
    text_starts: int = 1

    def error(self, problems: Iterable[errors.Problem]) -> FolderError:
        return FolderError(f"{self.place(problem.path)}: {problem}" for problem in problems)

    def place(self, path: errors.Path) -> str:
        prefixes = (path[:length] for length in range(len(path), 0, -1))
        return next((self.places[p] for p in prefixes if p in self.places), str(self.file))

    def merge(self, other: "Document") -> None:
        """Lists are joined and mappings united, so a rulebook can be split over files."""
        for key, value in other.data.items():
            mine, offset = self.data.get(key), 0
            if isinstance(mine, list) and isinstance(value, list):
                offset, self.data[key] = len(mine), mine + value
            elif isinstance(mine, dict) and isinstance(value, dict):
                self._refuse_repeats([(key, name) for name in value if name in mine], other)
                self.data[key] = mine | value
            else:
                self._refuse_repeats([(key,)] if key in self.data else [], other)
                self.data[key] = value
            for path, place in other.places.items():
                if path[:1] == (key,):
                    shifted = (p + offset if isinstance(p, int) else p for p in path[1:2])
                    self.places[(key, *shifted, *path[2:])] = place

    def _refuse_repeats(self, paths: list[errors.Path], other: "Document") -> None:
        if paths:
            raise other.error(errors.Problem(p, f"This is also at {self.place(p)}.") for p in paths)


def read_yaml(file: Path) -> Document:
    return _Parser(file, _read_text(file), 0).document()


def parse_yaml(text: str, name: str) -> Document:
    """Text that is not a file. Its errors are placed at `name` and a line."""
    if len(text.encode()) > _MAX_BYTES:
        raise FolderError([f"{name}: This may be at most {_MAX_BYTES // 2**20} MB."])
    return _Parser(Path(name), text.replace("\r\n", "\n"), 0).document()


def read_markdown(file: Path) -> tuple[Document, str]:
    """The front matter, and the text after it."""
    text = _read_text(file)
    match = _FRONT_MATTER.fullmatch(text)
    if match is None:
        raise FolderError(
            [f"{file}:1: The file must begin with its details between two --- lines."]
        )
    document = _Parser(file, match[1], text.count("\n", 0, match.start(1))).document()
    document.text_starts = text.count("\n", 0, match.start(2)) + 1
    return document, match[2]


def _read_text(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            raw = opened.read(_MAX_BYTES + 1)
    except OSError as error:
        raise FolderError([f"{file}: {error.strerror}."]) from None
    if len(raw) > _MAX_BYTES:
        raise FolderError([f"{file}: A file may be at most {_MAX_BYTES // 2**20} MB."])
    if (text := decoded(raw)) is None:
        raise FolderError([f"{file}: This is not text. Save it as UTF-8."])
    return text


def decoded(raw: bytes) -> str | None:
    wide = raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    for encoding in ["utf-16"] if wide else ["utf-8-sig", "cp1252"]:
        with suppress(UnicodeDecodeError):
            text = raw.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
            return None if "\0" in text else text
    return None


class _Parser:
    def __init__(self, file: Path, text: str, first_line: int) -> None:
        self.result = Document(file)
        self.lines = text.split("\n")
        self.first_line = first_line
        self.events: Iterator[Any] = YAML(typ="base", pure=True).parse(text)

    def place(self, mark: Any) -> str:
        return f"{self.result.file}:{self.first_line + mark.line + 1}"

    def refusal(self, mark: Any, message: str) -> FolderError:
        return FolderError([f"{self.place(mark)}: {message}"])

    def document(self) -> Document:
        try:
            for event in self.events:
                if isinstance(event, events.MappingStartEvent) and not self.result.places:
                    self.result.data = self.value(event, ())
                elif isinstance(event, events.NodeEvent) and getattr(event, "value", None) != "":
                    raise self.refusal(event.start_mark, "This must be one set of keys and values.")
        except MarkedYAMLError as error:
            hint = "A value that starts with a quote or a bracket, or holds “: ”, needs quotes."
            message = f"This is not YAML: {error.problem}. {hint}"
            raise self.refusal(error.problem_mark or error.context_mark, message) from None
        except YAMLError as error:
            raise FolderError([f"{self.result.file}: This is not YAML: {error}"]) from None
        return self.result

    def value(self, event: Any, path: errors.Path) -> Any:
        if isinstance(event, events.AliasEvent) or event.anchor:
            raise self.refusal(event.start_mark, "YAML anchors and aliases are not allowed.")
        if len(path) > _MAX_DEPTH:
            raise self.refusal(event.start_mark, f"This nests more than {_MAX_DEPTH} deep.")
        self.result.places.setdefault(path, self.place(event.start_mark))
        if isinstance(event, events.ScalarEvent):
            return self.scalar(event)
        if isinstance(event, events.SequenceStartEvent):
            return [self.value(item, (*path, i)) for i, item in enumerate(self.children())]
        mapping = {}
        for key in self.children():
            if not isinstance(key, events.ScalarEvent):
                raise self.refusal(key.start_mark, "A value that starts with “{” needs quotes.")
            self.scalar(key)
            if key.value in mapping:
                raise self.refusal(key.start_mark, f"{errors.quoted(key.value)} is given twice.")
            self.result.places[(*path, key.value)] = self.place(key.start_mark)
            mapping[key.value] = self.value(next(self.events), (*path, key.value))
        return mapping

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), events.CollectionEndEvent):
            yield event

    def scalar(self, event: Any) -> str | None:
        if re.search("[\0\ud800-\udfff]", event.value):
            raise self.refusal(
                event.start_mark, "This escape is not a character. Type the character."
            )
        if event.style:
            return str(event.value)
        rest = "".join(self.lines[event.end_mark.line : event.end_mark.line + 1])
        if re.match(r" +#\S", rest[event.end_mark.column :]):
            raise self.refusal(
                event.end_mark, "YAML ends a value at “ #”. Put the value in quotes."
            )
        return None if event.value in ("null", "~") else str(event.value)
