"""Reads YAML and Markdown files, remembering the line that each value came from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from resolver import errors
from wiki.text.decoding import decode_text

NULL_SPELLINGS = ("null", "~")

_MAX_MEGABYTES = 2
_MAX_BYTES = _MAX_MEGABYTES * 1024 * 1024
_MAX_DEPTH = 20
_FRONT_MATTER = re.compile(
    r"\s*?---[ \t]*\n(?P<yaml>.*?)^---[ \t]*$\n?(?P<body>.*)", re.DOTALL | re.MULTILINE
)
_NUL_OR_SURROGATE = re.compile("[\0\ud800-\udfff]")
# An escape for a number past U+10FFFF, which is the last character.
_IMPOSSIBLE_ESCAPE = re.compile(r"\\U(?!000|0010)[0-9A-Fa-f]{8}")
_UNKNOWN_VERSION = re.compile(r"%YAML +(?!1\.[12]\b)\d")
_NOT_A_CHARACTER = "This escape is not a character. Type the character."
# As in `see rule #3`. A real comment has a space after its `#`.
_ACCIDENTAL_COMMENT = re.compile(r" +#\S")
# A no-break space where YAML needs a plain one: in an indent, or after a dash or a key.
_NO_BREAK_SPACE = re.compile(r" *(?:- +)*(?:-|[\w-]+:)?[\xa0\u2007\u202f]")


class FileError(Exception):
    """One or more files were refused. Each line of the message is `file:line: what is wrong`."""

    def __init__(self, messages: Iterable[str]) -> None:
        super().__init__("\n".join(messages))


@dataclass
class ParsedYaml:
    """The data of a YAML file, with the place (`file:line`) of every value in it.

    Every scalar is text, as it was written: `no` stays a word and 0.1 stays exact.
    """

    file: Path
    data: dict[str, Any] = field(default_factory=dict)
    places: dict[errors.Path, str] = field(default_factory=dict)
    body_line: int = 1  # In a Markdown file, the first line after the front matter.
    # What cannot be seen in the file, and may be the cause of any error in it.
    hints: list[str] = field(default_factory=list)

    def error(self, problems: Iterable[errors.Problem]) -> FileError:
        """Returns an error that reports each problem at its file and line."""
        messages = [f"{self.place_of(problem.path)}: {problem}" for problem in problems]
        return FileError([*messages, *self.hints] if messages else [])

    def place_of(self, path: errors.Path) -> str:
        """Returns the place of a value. A missing value takes the place of its nearest parent."""
        while path:
            if path in self.places:
                return self.places[path]
            path = path[:-1]
        return str(self.file)

    def merge(self, other: "ParsedYaml") -> None:
        """Adds another file's data, so that a rulebook can be split over files.

        Lists are joined and mappings united. Anything else that both files give is refused.
        """
        self.hints += other.hints
        for key, addition in other.data.items():
            existing = self.data.get(key)
            index_offset = 0
            if isinstance(existing, list) and isinstance(addition, list):
                index_offset = len(existing)
                self.data[key] = existing + addition
            elif isinstance(existing, dict) and isinstance(addition, dict):
                repeats: list[errors.Path] = [(key, name) for name in addition if name in existing]
                if repeats:
                    raise self._repeat_error(repeats, other)
                self.data[key] = existing | addition
            elif key in self.data:
                raise self._repeat_error([(key,)], other)
            else:
                self.data[key] = addition
            self._copy_places(other, key, index_offset)

    def _repeat_error(self, paths: list[errors.Path], other: "ParsedYaml") -> FileError:
        return other.error(
            errors.Problem(path, f"This is also at {self.place_of(path)}.") for path in paths
        )

    def _copy_places(self, other: "ParsedYaml", key: str, index_offset: int) -> None:
        """Copies the places under `key`. A joined list's items have moved by `index_offset`."""
        for path, place in other.places.items():
            if path[:1] != (key,):
                continue
            if len(path) > 1 and isinstance(path[1], int):
                path = (key, path[1] + index_offset, *path[2:])
            self.places[path] = place


def read_yaml(file: Path) -> ParsedYaml:
    return _Parser(file, _read_text(file)).parse()


def parse_yaml(text: str, name: str) -> ParsedYaml:
    """Parses YAML that was typed into a form. Errors give `name` in place of a file's name."""
    if len(text.encode()) > _MAX_BYTES:
        raise FileError([f"{name}: This may be at most {_MAX_MEGABYTES} MB."])
    return _Parser(Path(name), text.replace("\r\n", "\n")).parse()


def read_markdown(file: Path) -> tuple[ParsedYaml, str]:
    """Returns a Markdown file's front matter, and the text after it."""
    text = _read_text(file)
    match = _FRONT_MATTER.fullmatch(text)
    if match is None:
        message = "The file must begin with its details between two --- lines."
        raise FileError([f"{file}:1: {message}"])
    first_line = _line_number(text, match.start("yaml"))
    front_matter = _Parser(file, match["yaml"], first_line).parse()
    front_matter.body_line = _line_number(text, match.start("body"))
    return front_matter, match["body"]


def _line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _read_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            content = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise FileError([f"{file}: {error.strerror}."]) from None
    if len(content) > _MAX_BYTES:
        raise FileError([f"{file}: A file may be at most {_MAX_MEGABYTES} MB."])
    text = decode_text(content)
    if text is None:
        raise FileError([f"{file}: This is not text. Save it as UTF-8."])
    return text


class _Parser:
    """Builds a `ParsedYaml` from ruamel's events.

    Working from events lets it refuse aliases and deep nesting before they cost any memory.
    A `mark` is ruamel's position in the text.
    """

    def __init__(self, file: Path, text: str, first_line: int = 1) -> None:
        self.result = ParsedYaml(file)
        self.lines = text.split("\n")
        self.first_line = first_line
        for number, line in enumerate(self.lines, first_line):
            if _NO_BREAK_SPACE.match(line) and not self.result.hints:
                message = "This line has a no-break space. YAML needs a plain one there."
                self.result.hints.append(f"{file}:{number}: {message}")
        self.events: Iterator[Any] = YAML(typ="base", pure=True).parse(text)

    def parse(self) -> ParsedYaml:
        try:
            self._read_top_level()
        except MarkedYAMLError as error:
            hint = "A value that starts with a quote or a bracket, or holds “: ”, needs quotes."
            message = f"This is not YAML: {error.problem}. {hint}"
            raise self._error(error.problem_mark or error.context_mark, message) from None
        except YAMLError as error:
            raise FileError([f"{self.result.file}: This is not YAML: {error}"]) from None
        except (ValueError, OverflowError, AssertionError):
            raise self._unmarked_error() from None
        return self.result

    def _unmarked_error(self) -> FileError:
        """The error for a fault at which ruamel crashes, and so gives no place."""
        for number, line in enumerate(self.lines, self.first_line):
            if _UNKNOWN_VERSION.match(line):
                message = "This version of YAML cannot be read. Take the line out."
                return FileError([f"{self.result.file}:{number}: {message}"])
            if _IMPOSSIBLE_ESCAPE.search(line):
                return FileError([f"{self.result.file}:{number}: {_NOT_A_CHARACTER}"])
        return FileError([f"{self.result.file}: This is not YAML."])

    def _read_top_level(self) -> None:
        for event in self.events:
            if not isinstance(event, events.NodeEvent):
                continue
            is_first_value = not self.result.places
            is_empty_document = isinstance(event, events.ScalarEvent) and event.value == ""
            if isinstance(event, events.MappingStartEvent) and is_first_value:
                self.result.data = self._read_value(event, ())
            elif not is_empty_document:
                raise self._error(event.start_mark, "This must be one set of keys and values.")

    def _read_value(self, event: Any, path: errors.Path) -> Any:
        if isinstance(event, events.AliasEvent) or event.anchor:
            raise self._error(event.start_mark, "YAML anchors and aliases are not allowed.")
        if len(path) > _MAX_DEPTH:
            raise self._error(event.start_mark, f"This nests more than {_MAX_DEPTH} deep.")
        # A mapping's value already has a place: the line of its key.
        self.result.places.setdefault(path, self._place(event.start_mark))
        if isinstance(event, events.ScalarEvent):
            return self._read_scalar(event)
        if isinstance(event, events.SequenceStartEvent):
            return self._read_list(path)
        return self._read_mapping(path)

    def _read_list(self, path: errors.Path) -> list[Any]:
        items = []
        for index, event in enumerate(self._child_events()):
            items.append(self._read_value(event, (*path, index)))
        return items

    def _read_mapping(self, path: errors.Path) -> dict[str, Any]:
        mapping = {}
        for key_event in self._child_events():
            mark = key_event.start_mark
            if not isinstance(key_event, events.ScalarEvent):
                raise self._error(mark, "A value that starts with “{” needs quotes.")
            self._check_scalar(key_event)
            key = key_event.value
            if key in mapping:
                raise self._error(mark, f"{errors.quoted(key)} is given twice.")
            value_path = (*path, key)
            self.result.places[value_path] = self._place(mark)
            mapping[key] = self._read_value(next(self.events), value_path)
        return mapping

    def _child_events(self) -> Iterator[Any]:
        """Yields events until the list or mapping that is being read ends."""
        for event in self.events:
            if isinstance(event, events.CollectionEndEvent):
                return
            yield event

    def _read_scalar(self, event: Any) -> str | None:
        self._check_scalar(event)
        is_quoted = bool(event.style)
        if event.value in NULL_SPELLINGS and not is_quoted:
            return None
        return str(event.value)

    def _check_scalar(self, event: Any) -> None:
        if _NUL_OR_SURROGATE.search(event.value):
            raise self._error(event.start_mark, _NOT_A_CHARACTER)
        is_quoted = bool(event.style)
        if not is_quoted and _ACCIDENTAL_COMMENT.match(self._rest_of_line(event.end_mark)):
            raise self._error(event.end_mark, "YAML ends a value at “ #”. Put the value in quotes.")

    def _rest_of_line(self, mark: Any) -> str:
        if mark.line >= len(self.lines):
            return ""
        line: str = self.lines[mark.line]
        return line[mark.column :]

    def _place(self, mark: Any) -> str:
        return f"{self.result.file}:{self.first_line + mark.line}"

    def _error(self, mark: Any, message: str) -> FileError:
        return FileError([f"{self._place(mark)}: {message}", *self.result.hints])
