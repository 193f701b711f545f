"""The files that phones download: how each is described, and how it is stored on the disk."""

from dataclasses import dataclass
from pathlib import Path

import brotli
from django.conf import settings

from wiki.uploads.files import digest_of, write_atomically

# A request waits for this, and the two higher settings are much slower.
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


def write_compressed(path: Path, content: bytes, url: str, name: str = "") -> KeptFile:
    compressed = brotli.compress(content, quality=_BROTLI_QUALITY)
    write_atomically(path, compressed)
    return KeptFile(url, digest_of(content), len(content), len(compressed), name)
