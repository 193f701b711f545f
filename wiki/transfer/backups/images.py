"""The images in a backup. One that is damaged is left out and named, and stops nothing else."""

import zlib
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage

from wiki.uploads.files import matches_name, read_stored, store
from wiki.uploads.images import largest_stored_bytes
from wiki.uploads.models import Upload

# zipfile raises the last two for an unknown kind of compression, and for a password.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

_FOLDER = "uploads/"


class BadImage(NamedTuple):
    """An image that the site could not give to a backup."""

    name: str
    is_missing: bool  # Otherwise it is there, and damaged.
    is_from_last_backup: bool


def image_names() -> list[str]:
    return sorted(set(Upload.objects.values_list("file", flat=True)))


def write_images(archive: ZipFile, names: list[str], last_backup: Path) -> list[BadImage]:
    """Adds images to a backup that will replace `last_backup`, and returns the bad ones."""
    bad_images = []
    for name in names:
        content = read_stored(name)
        if content is None:
            # The backup that is about to be replaced may hold the only good copy.
            content = _read_from_file(last_backup, name)
            is_missing = not default_storage.exists(name)
            bad_images.append(BadImage(name, is_missing, is_from_last_backup=content is not None))
        if content is not None:
            archive.writestr(_FOLDER + name, content)
    return bad_images


def restore_images(archive: ZipFile) -> list[str]:
    """Stores the restored site's images. Returns those that neither side has whole."""
    lost = []
    for name in image_names():
        content = _read_image(archive, name)
        if content is not None:
            store(name, content)
        elif read_stored(name) is None:
            lost.append(name)
    return lost


def _read_from_file(backup: Path, name: str) -> bytes | None:
    try:
        with ZipFile(backup) as archive:
            return _read_image(archive, name)
    except (OSError, *ZIP_ERRORS):
        return None


def _read_image(archive: ZipFile, name: str) -> bytes | None:
    """An image's content, or None if the backup does not hold it whole."""
    try:
        with archive.open(_FOLDER + name) as member:
            content = member.read(largest_stored_bytes())
    except (KeyError, OSError, ValueError, *ZIP_ERRORS):
        return None
    if not matches_name(content, name):
        return None
    return content
