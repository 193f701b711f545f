"""Streams a MediaWiki XML export into an `Export`, and refuses it unless all of it is sound."""

import base64
import binascii
import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NoReturn
from xml.parsers import expat

from resolver.errors import quoted
from wiki.articles.limits import size_text
from wiki.mediawiki.dump.names import Namespaces
from wiki.mediawiki.dump.store import REDIRECT, Export
from wiki.mediawiki.limits import ImportLimits

_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_CHUNK, _DEEPEST = 256 * 1024, 20
_ITEMS = {("page", "revision"), ("page", "upload")}


class ExportError(Exception):
    pass


def read_export(
    file: Path, export: Export, limits: ImportLimits, progress: Callable[[int], None]
) -> None:
    reader, size = _Reader(export), 0
    try:
        for chunk in _chunks(file):
            size += len(chunk)
            if size > limits.import_bytes:
                reader.refuse(f"An export may hold at most {size_text(limits.import_bytes)}.")
            reader.parser.Parse(chunk)
            if size - reader.item_start > limits.import_item_bytes:
                most = size_text(limits.import_item_bytes)
                reader.refuse(f"One revision or file in an export may be at most {most}.")
            progress(reader.pages)
        if not reader.is_whole:
            reader.refuse("The file ends too soon. Download it again." if size else "It is empty.")
        reader.parser.Parse(b"", True)
    except ExportError as error:
        raise ExportError(f"{file}:{error}") from None
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise ExportError(f"{file}:{error.lineno}: This is not sound XML: {cause}.") from None
    except (LookupError, ValueError) as error:
        raise ExportError(f"{file}:1: Its encoding cannot be read ({error}). Use UTF-8.") from None
    if not reader.pages:
        raise ExportError(f"{file}: This export has no pages.")


def _chunks(file: Path) -> Iterator[bytes]:
    """By what the file is, and not by its name: browsers unpack a .gz and keep the name."""
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(file.open("rb"))
            start = raw.peek(8)
            if start.startswith((b"PK\x03\x04", b"7z\xbc")):
                raise ExportError(" This is a zip or 7z archive. Unpack it, and give its XML file.")
            opener = next((o for magic, o in _OPENERS.items() if start.startswith(magic)), None)
            stream = stack.enter_context(opener(raw)) if opener else raw
            yield stream.read(_CHUNK).removeprefix(b"\xef\xbb\xbf").lstrip()
            yield from iter(lambda: stream.read(_CHUNK), b"")
    except EOFError:
        raise ExportError(" The file ends too soon. Download it again.") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"It cannot be unpacked: {error}"
        raise ExportError(f" {cause}.") from None


class _Reader:
    """The values of a page, and of its revision or upload, are gathered under their paths."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        self.text: list[str] = []
        parser.CharacterDataHandler = self.text.append
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.StartDoctypeDeclHandler = lambda *_: self.refuse(
            "A DOCTYPE and XML entities are not allowed. MediaWiki writes neither."
        )
        self.open: list[tuple[str, dict[str, str]]] = []
        self.page: dict[str, str] = {}
        self.item: dict[str, str] = {}
        self.namespaces: dict[int, str] = {}
        self.capitalises, self.is_whole = True, False
        self.pages = self.revisions = self.item_start = 0

    def refuse(self, message: str) -> NoReturn:
        raise ExportError(f"{self.parser.CurrentLineNumber}: {message}")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(" ")[2]
        if not self.open and name != "mediawiki":
            self.refuse(f"This is not a MediaWiki export: it starts with <{name[:40]}>.")
        if len(self.open) > _DEEPEST or (self.open and self.open[-1][0] in ("text", "title")):
            self.refuse(f"<{name[:40]}> does not belong here. Markup in a page must be escaped.")
        self.open.append((name, attributes))
        self.text.clear()

    def end(self, _: str) -> None:
        path, text = tuple(name for name, _ in self.open[1:]), "".join(self.text)
        name, attributes = self.open.pop()
        self.text.clear()
        if path[:2] in _ITEMS and len(path) > 2:
            self.value("/".join(path[2:]), text, attributes)
        elif path in _ITEMS or len(path) == 1:
            self.finish(name)
        elif path[:1] == ("page",):
            self.page[name] = attributes.get("title", text)
        elif path[:1] == ("siteinfo",):
            self.about_site(name, text.strip(), attributes.get("key", ""))
        self.is_whole = not path

    def value(self, path: str, text: str, attributes: dict[str, str]) -> None:
        if (
            path == "text"
            and not text
            and "deleted" not in attributes
            and "id" in attributes
            and attributes.get("bytes") != "0"
        ):
            self.refuse("This is a stub export, which has no text. Use dumpBackup.php --full.")
        self.item[path + " deleted" * ("deleted" in attributes)] = text

    def about_site(self, name: str, text: str, key: str) -> None:
        if name == "namespace" and re.fullmatch(r"-?[0-9]{1,6}", key) and text:
            self.namespaces[int(key)] = text
        elif name == "case":
            self.capitalises = text != "case-sensitive"
        elif name in ("sitename", "dbname"):
            self.export.source = text
            self.export.name = text if name == "sitename" else self.export.name

    def finish(self, name: str) -> None:
        if name == "siteinfo":
            self.export.names = Namespaces(self.namespaces, capitalises=self.capitalises)
        elif name == "revision":
            self.add_revision()
        elif name == "upload":
            self.add_upload()
        elif name == "page":
            self.add_page()
        else:
            self.export.note(f"Its <{name}> entries have no counterpart, and were left out")
        self.item, self.item_start = {}, self.parser.CurrentByteIndex

    def title(self) -> tuple[int, str, str]:
        text, names = self.page.get("title", ""), self.export.names
        title = names.title(text.replace("%", "%25").replace("&", "&amp;"))
        if title is None:
            self.refuse(f"MediaWiki would not allow {quoted(text)} as a page’s title.")
        return title

    def time(self) -> str:
        text = self.item.get("timestamp", "").strip()
        try:
            time = datetime.fromisoformat(text)
            return (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC).isoformat()
        except (ValueError, OverflowError):
            self.refuse(f"A revision needs a timestamp, and {quoted(text)} is not one.")

    def add_revision(self) -> None:
        item, title = self.item, self.title()[2]
        self.revisions += 1
        author = item.get("contributor/username") or item.get("contributor/ip", "")
        if "content" in item:
            self.export.note("Content in further slots was left out", title)
        self.export.run(
            "INSERT OR IGNORE INTO revision VALUES (?, ?, ?, ?, ?, ?, ?)",
            title,
            self.time(),
            _number(item.get("id", "")) or self.revisions,
            "(name removed)" if "contributor deleted" in item else author.strip(),
            item.get("comment", ""),
            None if "text deleted" in item else item.get("text", "").replace("\x7f", ""),
            item.get("model", "").strip() or "wikitext",
        )

    def add_upload(self) -> None:
        try:
            content = base64.b64decode(self.item.get("contents", "").encode())
        except binascii.Error:
            self.refuse("A file’s contents are not sound base64.")
        if content:
            self.export.run(
                "INSERT INTO file VALUES (?, ?, NULL, ?) ON CONFLICT (name) DO UPDATE"
                " SET time = excluded.time, content = excluded.content WHERE excluded.time >= time",
                self.title()[1],
                self.time(),
                content,
            )

    def add_page(self) -> None:
        namespace, name, title = self.title()
        newest = self.export.run(
            "SELECT text, model FROM revision WHERE title = ? AND text IS NOT NULL"
            " ORDER BY time DESC, id DESC",
            title,
        ).fetchone()
        if newest is None:
            self.export.note("It has no text in the export, and was left out", title)
        else:
            if "redirect" in self.page and (own := REDIRECT.match(newest[0])):
                self.export.redirect_words.add(own[1].upper())  # In the wiki's language.
            match = self.export.redirect_in(newest[0])
            target = self.export.names.title(match[2]) if match else None
            self.export.run(
                "INSERT OR REPLACE INTO page (title, namespace, name, id, is_exported, redirect,"
                " section, text, model) VALUES (?, ?, ?, ?, 1, ?, ?, ?, ?)",
                *(title, namespace, name, _number(self.page.get("id", ""))),
                *((target.full, (match[3] or "").strip()) if match and target else ("", "")),
                *newest,
            )
        self.pages, self.page, self.revisions = self.pages + 1, {}, 0


def _number(text: str) -> int:
    return int(text) if re.fullmatch(r"\s*[0-9]{1,15}\s*", text) else 0
