"""Turns the bytes of a text file into text."""

from charset_normalizer import from_bytes

# UTF-16 is tried only after its byte order mark, and Windows-1252 only if UTF-8 fails.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(content: bytes) -> str | None:
    """Returns a file's text with Unix line endings, or None if the file is not text."""
    match = from_bytes(
        content,
        cp_isolation=_ENCODINGS,
        # With no sample to score, the first encoding that fits every byte wins. Scoring would
        # refuse text that is full of symbols, and take some valid UTF-8 for Windows-1252.
        chunk_size=0,
        steps=1,  # Must not exceed the number of bytes.
        # An article may mention “charset=windows-1252” without being written in it.
        preemptive_behaviour=False,
    ).best()
    if match is None:
        return None
    text = str(match)
    if "\0" in text:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")
