"""Reads the images in a game's folder, in the form in which the site stores them."""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from wiki.uploads.files import matches_name, stored_file_name
from wiki.uploads.images import (
    ImageError,
    check_file_size,
    is_stored_form,
    largest_stored_bytes,
    reencode,
)


class FolderImage(NamedTuple):
    content: bytes
    extension: str

    @property
    def stored_name(self) -> str:
        return stored_file_name(self.content, self.extension)


def read_images(files: list[Path]) -> tuple[dict[Path, FolderImage], dict[Path, str]]:
    """Returns the images that can be used, and the reason why each of the others cannot."""
    images = {}
    refusals = {}
    for file in files:
        try:
            images[file] = _read_image(file)
        except ImageError as error:
            refusals[file] = str(error)
    return images, refusals


def _read_image(file: Path) -> FolderImage:
    with file.open("rb") as stream:
        content = stream.read(largest_stored_bytes() + 1)
    extension = file.suffix.removeprefix(".")
    # Pages link to an export's image by its digest, which encoding it once more would change.
    # So it is taken as it is, even from a site that stored it over this one's limit.
    if matches_name(content, file.name) and is_stored_form(content, extension):
        return FolderImage(content, extension)
    check_file_size(len(content))
    return FolderImage(*reencode(BytesIO(content)))
