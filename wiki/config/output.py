"""Keeps a log on a full disk from stopping the server."""

import io
import sys
from typing import Any, TextIO

from wiki.uploads.full_disk import is_disk_full


class _LossyFile(io.FileIO):
    """A file that drops what there is no room for."""

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError as error:
            if not is_disk_full(error):
                raise
            return len(content)


def drop_output_that_does_not_fit() -> None:
    """Replaces the standard streams. Call it before logging is set up.

    Python's own keep what they could not write, and fail on it again at each fork and at exit.
    """
    sys.stdout = _lossy(sys.stdout)
    sys.stderr = _lossy(sys.stderr)


def _lossy(stream: TextIO) -> TextIO:
    if stream.isatty():
        return stream
    file = _LossyFile(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(file), stream.encoding, line_buffering=True)
