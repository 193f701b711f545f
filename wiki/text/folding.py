"""Makes text comparable whatever its case and accents."""

import unicodedata

# Unicode does not decompose these into a plain letter and an accent.
_PLAIN_LETTERS = {"’": "'", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i"}
_COMBINING_ACCENTS = [chr(code) for code in range(0x300, 0x370)]
_REMOVE_ACCENTS = str.maketrans(_PLAIN_LETTERS | dict.fromkeys(_COMBINING_ACCENTS, ""))


def fold(text: str) -> str:
    """Returns the text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", decomposed.translate(_REMOVE_ACCENTS))
