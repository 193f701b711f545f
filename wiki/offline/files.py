"""The files that phones download: how each is described, and how it is stored on the disk."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import brotli
from django.conf import settings

# As in the names of uploaded images, so that an image's name is its digest.
_DIGEST_LENGTH = 32
# The highest, 11, is 8% smaller and takes ten times as long.
_BROTLI_QUALITY = 9


@dataclass(frozen=True)
class KeptFile:
    """A file as a phone is told of it. `size` is its length, and `download` is what is sent.

    A phone finds a file with a `name` by that. Any other answers requests for its `url`.
    """

    url: str
    digest: str
    size: int
    download: int
    name: str = ""


def offline_folder() -> Path:
    return Path(settings.DATA_DIR, "offline")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file that other workers may be reading, so that they never see part of it."""
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
        file.write(content)
    Path(file.name).chmod(0o644)
    Path(file.name).replace(path)


def write_compressed(path: Path, content: bytes, url: str, name: str = "") -> KeptFile:
    compressed = brotli.compress(content, quality=_BROTLI_QUALITY)
    write_whole(path, compressed)
    return KeptFile(url, digest_of(content), len(content), len(compressed), name)
