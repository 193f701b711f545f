"""Streams a MediaWiki XML export into a `Dump`, and refuses the file unless all of it is valid."""

import base64
import binascii
import bz2
import codecs
import gzip
import lzma
import re
import shlex
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn
from xml.parsers import expat

from resolver.errors import quoted
from wiki.articles.limits import size_text
from wiki.mediawiki.dump.names import Namespaces, PageTitle
from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.dump.store import REDIRECT, Dump
from wiki.mediawiki.limits import ImportLimits

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Archivists pack dumps with `zstd --long=31`, which needs a larger window than the default.
_ZSTD_OPTIONS = {int(zstd.DecompressionParameter.window_log_max): 31}
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda stream: zstd.open(stream, options=_ZSTD_OPTIONS),
}
# The command that unpacks each kind of archive that may hold several files.
_ARCHIVES = {b"PK\x03\x04": ("zip", "unzip"), b"7z\xbc": ("7z", "7z x")}
_SHA1_OF_NOTHING = "phoiac9h4m842xq45sp7s6u21eteeq1"  # In base 36, as MediaWiki writes it.
_CHUNK_BYTES = 256 * 1024
_MAX_DEPTH = 20
_ITEM_PATHS = {("page", "revision"), ("page", "upload")}
_ENDS_TOO_SOON = "The file ends too soon. Download it again."


class DumpError(Exception):
    """A reason, for the operator, why a dump cannot be imported."""


def read_dump(
    file: Path, dump: Dump, limits: ImportLimits, progress: Callable[[int], None]
) -> None:
    """Fills `dump` from the file. `progress` is called with the number of pages read so far."""
    reader = _Reader(file, dump, limits)
    try:
        for chunk in _read_chunks(file):
            reader.feed(chunk)
            progress(reader.page_count)
        reader.finish()
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise DumpError(f"{file}:{error.lineno}: This is not sound XML: {cause}.") from None
    except (LookupError, ValueError) as error:
        raise DumpError(f"{file}:1: Its encoding cannot be read ({error}). Use UTF-8.") from None
    if not reader.page_count:
        raise DumpError(f"{file}: This export has no pages.")
    if reader.lacks_text and not dump.page_count():
        advice = "Use dumpBackup.php --full."
        raise DumpError(f"{file}: This is a stub export, which has no text. {advice}")


def _read_chunks(file: Path) -> Iterator[bytes]:
    """Reads and decompresses a file.

    The first bytes decide the format, since browsers unpack a .gz and keep its name.
    """
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(file.open("rb"))
            first_bytes = stream.peek(8)
            for magic, (kind, command) in _ARCHIVES.items():
                if first_bytes.startswith(magic):
                    raise DumpError(
                        f"{file}: This is a {kind} archive. Unpack it with "
                        f"“{command} {shlex.quote(str(file))}”, and give its XML file."
                    )
            for magic, decompress in _DECOMPRESSORS.items():
                if first_bytes.startswith(magic):
                    stream = stack.enter_context(decompress(stream))
            # The parser allows no white space before the XML declaration.
            yield stream.read(_CHUNK_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk
    except EOFError:
        raise DumpError(f"{file}: {_ENDS_TOO_SOON}") from None
    except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        cause = getattr(error, "strerror", None) or f"It cannot be unpacked: {error}"
        raise DumpError(f"{file}: {cause}.") from None


class _OpenElement(NamedTuple):
    name: str
    attributes: dict[str, str]


class _Reader:
    """Handles the XML parser's events, and stores each item and page when its end tag comes.

    An item is a revision or an upload. Its fields are gathered under their paths, such as
    "contributor/username", with " deleted" added for a field that the wiki had hidden.
    """

    def __init__(self, file: Path, dump: Dump, limits: ImportLimits) -> None:
        self.file = file
        self.dump = dump
        self.limits = limits

        self.open_elements: list[_OpenElement] = []
        self.text_parts: list[str] = []
        self.page_fields: dict[str, str] = {}
        self.item_fields: dict[str, str] = {}
        self.namespace_names: dict[int, str] = {}
        self.capitalises = True
        self.is_complete = False
        self.bytes_read = 0
        self.item_start_byte = 0
        self.page_count = 0
        self.revisions_in_page = 0
        self.lacks_text = False

        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.buffer_text = True
        self.parser.CharacterDataHandler = self.text_parts.append
        self.parser.StartElementHandler = self._start_element
        self.parser.EndElementHandler = self._end_element
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype

    def feed(self, chunk: bytes) -> None:
        self.bytes_read += len(chunk)
        if self.bytes_read > self.limits.import_bytes:
            self._refuse(f"An export may hold at most {size_text(self.limits.import_bytes)}.")
        self.parser.Parse(chunk)
        if self.bytes_read - self.item_start_byte > self.limits.import_item_bytes:
            limit = size_text(self.limits.import_item_bytes)
            self._refuse(f"One revision or file in an export may be at most {limit}.")

    def finish(self) -> None:
        if not self.bytes_read:
            self._refuse("It is empty.")
        if not self.is_complete:
            self._refuse(_ENDS_TOO_SOON)
        self.parser.Parse(b"", True)

    def _refuse(self, message: str) -> NoReturn:
        raise DumpError(f"{self.file}:{self.parser.CurrentLineNumber}: {message}")

    def _refuse_doctype(self, *_: object) -> NoReturn:
        self._refuse("A DOCTYPE and XML entities are not allowed. MediaWiki writes neither.")

    def _start_element(self, qualified_name: str, attributes: dict[str, str]) -> None:
        name = qualified_name.rpartition(" ")[2]
        if self.open_elements:
            is_inside_text = self.open_elements[-1].name in ("text", "title")
            if is_inside_text or len(self.open_elements) > _MAX_DEPTH:
                self._refuse(
                    f"<{name[:40]}> does not belong here. Markup in a page must be escaped."
                )
        elif name != "mediawiki":
            self._refuse(f"This is not a MediaWiki export: it starts with <{name[:40]}>.")
        self.open_elements.append(_OpenElement(name, attributes))
        self.text_parts.clear()

    def _end_element(self, _: str) -> None:
        path = tuple(element.name for element in self.open_elements[1:])  # Below <mediawiki>.
        name, attributes = self.open_elements.pop()
        text = "".join(self.text_parts)
        self.text_parts.clear()

        if not path:
            self.is_complete = True
        elif len(path) == 1 or path in _ITEM_PATHS:
            self._store(name)
        elif path[:2] in _ITEM_PATHS:
            self._read_item_field("/".join(path[2:]), text, attributes)
        elif path[0] == "page":
            # <redirect title="…"/> has its value in an attribute.
            self.page_fields[name] = attributes.get("title", text)
        elif path[0] == "siteinfo":
            self._read_site_field(name, text.strip(), attributes)

    def _read_item_field(self, path: str, text: str, attributes: dict[str, str]) -> None:
        if "deleted" in attributes:
            self.item_fields[f"{path} deleted"] = text
            return
        if path == "text" and not text and _should_have_text(attributes):
            return
        self.item_fields[path] = text

    def _read_site_field(self, name: str, text: str, attributes: dict[str, str]) -> None:
        if name == "namespace":
            number = attributes.get("key", "")
            if text and re.fullmatch(r"-?[0-9]{1,6}", number):
                self.namespace_names[int(number)] = text
        elif name == "case":
            self.capitalises = text != "case-sensitive"
        elif name == "sitename":
            self.dump.site_name = text
            self.dump.source = text  # Unless a <dbname> follows.
        elif name == "dbname":
            self.dump.source = text

    def _store(self, name: str) -> None:
        """Stores an item or a top-level element, which has just ended."""
        if name == "siteinfo":
            self.dump.namespaces = Namespaces(self.namespace_names, capitalises=self.capitalises)
        elif name == "revision":
            self._store_revision()
        elif name == "upload":
            self._store_upload()
        elif name == "page":
            self._store_page()
            self.page_count += 1
            self.page_fields = {}
            self.revisions_in_page = 0
        else:
            self.dump.add_note(
                Cause.LEFT_OUT, f"Its <{name}> entries have no counterpart, and were left out"
            )
        self.item_fields = {}
        self.item_start_byte = self.parser.CurrentByteIndex

    def _page_title(self) -> PageTitle:
        text = self.page_fields.get("title", "")
        title = self.dump.namespaces.parse_stored_title(text)
        if title is None:
            self._refuse(f"MediaWiki would not allow {quoted(text)} as a page’s title.")
        return title

    def _item_time(self) -> str:
        """The item's timestamp, in UTC so that timestamps sort as text."""
        text = self.item_fields.get("timestamp", "").strip()
        try:
            time = datetime.fromisoformat(text)
            if time.tzinfo is None:
                time = time.replace(tzinfo=UTC)
            return time.astimezone(UTC).isoformat()
        except (ValueError, OverflowError):
            self._refuse(f"A revision needs a timestamp, and {quoted(text)} is not one.")

    def _store_revision(self) -> None:
        fields = self.item_fields
        title = self._page_title().full
        self.revisions_in_page += 1
        if "content" in fields:
            self.dump.add_note(Cause.LEFT_OUT, "Content in further slots was left out", title)

        author = fields.get("contributor/username") or fields.get("contributor/ip", "")
        if "contributor deleted" in fields:
            author = "(name removed)"
        text = self._revision_text(title)

        self.dump.execute(
            "INSERT OR IGNORE INTO revision VALUES (?, ?, ?, ?, ?, ?, ?)",
            title,
            self._item_time(),
            _parse_id(fields.get("id", "")) or self.revisions_in_page,
            author.strip(),
            fields.get("comment", ""),
            text,
            fields.get("model", "").strip() or "wikitext",
        )

    def _revision_text(self, title: str) -> str | None:
        """None if the wiki hid the text or the export lacks it, which is not to blank the page."""
        fields = self.item_fields
        if "text deleted" in fields:
            return None
        text = fields.get("text")
        has_checksum = fields.get("sha1", "").strip() not in ("", _SHA1_OF_NOTHING)
        if text is None or (not text and has_checksum):
            self.lacks_text = True
            message = "The text of a revision is missing, so that revision is hidden"
            self.dump.add_note(Cause.MISSING_TEXT, message, title)
            return None
        return text.replace("\x7f", "")  # DEL delimits our placeholders.

    def _store_upload(self) -> None:
        """Stores a file that is embedded in the dump, keeping only its newest version."""
        try:
            content = base64.b64decode(self.item_fields.get("contents", "").encode())
        except binascii.Error:
            self._refuse("A file’s contents are not sound base64.")
        if not content:
            return
        self.dump.execute(
            "INSERT INTO file VALUES (?, ?, NULL, ?) ON CONFLICT (name) DO UPDATE"
            " SET time = excluded.time, content = excluded.content WHERE excluded.time >= time",
            self._page_title().name,
            self._item_time(),
            content,
        )

    def _store_page(self) -> None:
        title = self._page_title()
        newest = self.dump.execute(
            "SELECT text, model FROM revision WHERE title = ? AND text IS NOT NULL"
            " ORDER BY time DESC, id DESC",
            title.full,
        ).fetchone()
        if newest is None:
            self.dump.add_note(
                Cause.MISSING_TEXT, "It has no text in the export, and was left out", title.full
            )
            return
        text, model = newest
        self._learn_redirect_word(text)
        redirect, section = self._redirect_target(text)
        self.dump.execute(
            "INSERT OR REPLACE INTO page (title, namespace, name, id, is_exported, redirect,"
            " section, text, model) VALUES (?, ?, ?, ?, 1, ?, ?, ?, ?)",
            title.full,
            title.namespace,
            title.name,
            _parse_id(self.page_fields.get("id", "")),
            redirect,
            section,
            text,
            model,
        )

    def _learn_redirect_word(self, text: str) -> None:
        """Learns the wiki's word for "REDIRECT" from a page that the dump marks as a redirect."""
        if "redirect" not in self.page_fields:
            return
        if match := REDIRECT.match(text):
            self.dump.redirect_words.add(match["word"].upper())

    def _redirect_target(self, text: str) -> tuple[str, str]:
        """The title and the section that a text redirects to. Both are blank for other text."""
        match = self.dump.match_redirect(text)
        if match is None:
            return "", ""
        target = self.dump.namespaces.parse_title(match["target"])
        if target is None:
            return "", ""
        return target.full, (match["section"] or "").strip()


def _should_have_text(attributes: dict[str, str]) -> bool:
    """Whether a `<text>` says that it has a length, or that it is stored elsewhere."""
    if "bytes" in attributes:
        return attributes["bytes"] != "0"
    return "id" in attributes or "location" in attributes


def _parse_id(text: str) -> int:
    """Parses a page's or a revision's id. A missing or malformed id is 0."""
    if re.fullmatch(r"\s*[0-9]{1,15}\s*", text):
        return int(text)
    return 0
