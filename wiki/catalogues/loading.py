"""Reads the catalogues in a folder, a zip or one file into a library."""

from collections.abc import Callable, Iterator
from pathlib import Path

from wiki.catalogues.battlescribe.files import (
    MEGABYTE,
    has_known_name,
    may_be_foreign,
    read_documents,
)
from wiki.catalogues.battlescribe.tree import Document, ForeignFileError, Kind, UnreadableFileError
from wiki.catalogues.units.library import Library


def load_library(path: Path, max_bytes: int, on_progress: Callable[[str], None]) -> Library:
    """Reads every file, and resolves the links. Raises `UnreadableFileError` or `OSError`.

    `max_bytes` limits all the files together, unpacked.
    """
    documents = []
    has_roster = False
    byte_count = 0
    for document in _documents_at(path, max_bytes):
        byte_count += document.byte_count
        if byte_count > max_bytes:
            size = f"{max_bytes / MEGABYTE:.3g} MB"
            raise UnreadableFileError(f"{path}: The files come to more than {size}.")
        if document.kind is Kind.ROSTER:
            has_roster = True
        else:
            documents.append(document)
            on_progress(f"Read {document.file_name}")

    if not documents and has_roster:
        message = f"{path}: A roster is not a catalogue. Players load theirs on the My army page."
        raise UnreadableFileError(message)
    if not documents:
        raise UnreadableFileError(f"{path}: It holds no BattleScribe catalogue.")
    systems = {each.root.get("id"): each for each in documents if each.kind is Kind.GAME_SYSTEM}
    if len(systems) > 1:
        names = ", ".join(system.file_name for system in systems.values())
        message = f"{path}: It holds several game systems ({names}). Import one game at a time."
        raise UnreadableFileError(message)
    return Library(documents)


def _documents_at(path: Path, max_bytes: int) -> Iterator[Document]:
    if not path.is_dir():
        yield from _documents_in(path, max_bytes)
        return
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path).as_posix()
        is_zip = file.suffix.lower() == ".zip"
        # A zip is hidden, or not, as a zipped catalogue would be.
        if not file.is_file() or not has_known_name(f"{name}.catz" if is_zip else name):
            continue
        try:
            yield from _documents_in(file, max_bytes)
        except ForeignFileError:
            if not is_zip and not may_be_foreign(name):
                raise


def _documents_in(file: Path, max_bytes: int) -> Iterator[Document]:
    with file.open("rb") as stream:
        content = stream.read(max_bytes + 1)
    # A name that is not in UTF-8 could be neither printed nor stored.
    name = file.name.encode(errors="replace").decode()
    return read_documents(name, content, max_bytes)
