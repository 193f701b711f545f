"""Reads and writes images in the site's storage. A file's name is a digest, which checks it."""

import hashlib
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

_DIGEST_LENGTH = 32  # The routes for images and packs expect this many, and so do phones.


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]


def stored_file_name(content: bytes, extension: str) -> str:
    """The name under which an image is stored, made from a digest of its content."""
    return f"{digest_of(content)}.{extension}"


def matches_name(content: bytes, name: str) -> bool:
    """Whether this is the whole content of the stored image with this name."""
    extension = name.rpartition(".")[2]
    return stored_file_name(content, extension) == name


def read_stored(name: str) -> bytes | None:
    """A stored image's content, or None if it is missing, unreadable or damaged."""
    try:
        if not default_storage.exists(name):
            return None
        with default_storage.open(name) as file:
            content: bytes = file.read()
    except OSError:
        return None
    if not matches_name(content, name):
        return None
    return content


def store(name: str, content: bytes) -> None:
    """Stores an image whole or not at all. It takes the place of a damaged copy."""
    if read_stored(name) is not None:
        return
    if isinstance(default_storage, FileSystemStorage):
        # Django would write under the final name, where a failure leaves part of the file.
        path = Path(default_storage.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        return
    if default_storage.exists(name):
        default_storage.delete(name)
    default_storage.save(name, ContentFile(content))


def write_atomically(path: Path, content: bytes) -> None:
    """Writes a file so that no reader sees part of it. Its folder must exist."""
    with TemporaryDirectory(prefix=".upload-", dir=path.parent) as scratch:
        temporary = Path(scratch, path.name)
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
