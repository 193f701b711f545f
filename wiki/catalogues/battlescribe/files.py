"""Reads a file of any of BattleScribe's forms: XML, JSON, or a zip of them."""

import codecs
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from wiki.catalogues.battlescribe.from_json import parse_json
from wiki.catalogues.battlescribe.from_xml import parse_xml
from wiki.catalogues.battlescribe.tree import (
    MAX_NODES,
    Document,
    ForeignFileError,
    UnreadableFileError,
    foreign_file,
)

MEGABYTE = 1_000_000
_ZIPPED_SUFFIXES = (".catz", ".gstz", ".rosz")
_SUFFIXES = (".cat", ".gst", ".ros", ".json", ".xml", *_ZIPPED_SUFFIXES)
_MAX_ZIP_MEMBERS = 5000
# zipfile raises RuntimeError for a password, and the others for damage of various kinds.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


def read_documents(
    file_name: str, content: bytes, max_bytes: int, max_nodes: int = MAX_NODES
) -> Iterator[Document]:
    """Yields the file's document, or each of a zip's. The form is told from the content.

    `max_bytes` limits the file, and all that a zip unpacks to. Raises `UnreadableFileError`, with
    a message that begins with the name of the file at fault.
    """
    if len(content) > max_bytes:
        raise UnreadableFileError(f"{file_name}: It is larger than {_size(max_bytes)}.")
    if not _is_zip(content):
        yield _parse(file_name, content, max_nodes)
        return

    found_any = False
    for member_name, member in _Unpacker(max_bytes).unpack(file_name, content):
        try:
            yield _parse(member_name, member, max_nodes)
        except ForeignFileError:
            if not may_be_foreign(member_name):
                raise
        else:
            found_any = True
    if not found_any:
        raise ForeignFileError(f"{file_name}: The zip holds no BattleScribe file.")


def has_known_name(path: str) -> bool:
    """Whether a file in a folder or a zip is worth opening. Hidden ones are not."""
    parts = PurePosixPath(path).parts
    is_hidden = any(part.startswith(".") and part != ".." for part in parts)
    return path.lower().endswith(_SUFFIXES) and not is_hidden


def may_be_foreign(file_name: str) -> bool:
    """Whether the name is one that other programs' files, kept beside catalogues, also have."""
    return file_name.lower().endswith((".json", ".xml"))


def _is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _size(byte_count: int) -> str:
    return f"{byte_count / MEGABYTE:.3g} MB"


def _parse(file_name: str, content: bytes, max_nodes: int) -> Document:
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    # UTF-16 has a mark of its own, and a zero beside each letter.
    start = content[:100].lstrip(b"\xff\xfe\x00 \t\r\n")
    try:
        if start.startswith(b"<"):
            kind, root = parse_xml(content, max_nodes)
        elif start.startswith((b"{", b"[")):
            kind, root = parse_json(content, max_nodes)
        elif not content:
            raise ForeignFileError("It is empty.")
        else:
            raise foreign_file()
    except UnreadableFileError as error:
        raise type(error)(f"{file_name}: {error}") from None
    return Document(file_name, kind, root, len(content))


class _Unpacker:
    """Unpacks a zip, and the zipped catalogues in it, within one allowance of bytes."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.bytes_left = max_bytes

    def unpack(
        self, file_name: str, content: bytes, is_inner: bool = False
    ) -> Iterator[tuple[str, bytes]]:
        try:
            with ZipFile(BytesIO(content)) as archive:
                for member in self._choose_members(file_name, archive):
                    with archive.open(member) as file:
                        # Without a size, a member that understates its own is unpacked whole.
                        unpacked = file.read(member.file_size + 1)
                    name = member.filename.rpartition("/")[2]
                    if not _is_zip(unpacked):
                        yield name, unpacked
                    elif is_inner:
                        raise UnreadableFileError(f"{file_name}: Its zips are nested too deeply.")
                    else:
                        yield from self.unpack(name, unpacked, is_inner=True)
        except _ZIP_ERRORS:
            message = f"{file_name}: The zip is damaged, or needs a password."
            raise UnreadableFileError(message) from None

    def _choose_members(self, file_name: str, archive: ZipFile) -> list[ZipInfo]:
        members = archive.infolist()
        if len(members) > _MAX_ZIP_MEMBERS:
            message = f"{file_name}: The zip holds more than {_MAX_ZIP_MEMBERS:,} files."
            raise UnreadableFileError(message)
        # A zipped roster holds one file, under any name.
        if len(members) > 1:
            members = [member for member in members if has_known_name(member.filename)]

        self.bytes_left -= sum(member.file_size for member in members)
        if self.bytes_left < 0:
            message = f"{file_name}: The zip unpacks to more than {_size(self.max_bytes)}."
            raise UnreadableFileError(message)
        # zipfile cannot bound what the other methods unpack at one go.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            message = f"{file_name}: The zip is compressed by a method other than Deflate."
            raise UnreadableFileError(message)
        return members
