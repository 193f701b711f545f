"""Writes the simple TeX of a `<math>` tag as ordinary text."""

import re

from wiki.mediawiki.wikitext.placeholders import escape_wikitext

_SIGNS = """times:× div:÷ cdot:· pm:± approx:≈ sum:Σ pi:π le:≤ leq:≤ ge:≥ geq:≥ ne:≠ neq:≠ circ:°
lceil:⌈ rceil:⌉ lfloor:⌊ rfloor:⌋ %:% min:min max:max left: right:"""
_SPACES = [",", ";", " ", "quad"]
# What each TeX command shows.
_SYMBOLS = dict(sign.split(":") for sign in _SIGNS.split()) | dict.fromkeys(_SPACES, " ")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_WORDS = re.compile(r"\\(?:text|textrm|mathrm|mbox)\{([^{}]*)\}")
# Only a fraction between signs. On one line, 1½ would read as 11/2, and ½x as 1/2x.
_FRACTION = re.compile(
    r"(?:^|(?<=[-+=×·≈≤≥<>(⌈⌊]))(?P<space> *)\\[dt]?frac\{(?P<top>[^{}]+)\}\{(?P<bottom>[^{}]+)\}"
    r"(?= *(?:$|[-+=×·≈≤≥<>)⌉⌋]))"
)
_RAISED = re.compile(r"([\^_])(?:\{([^{}^_]+)\}|([^\W_]))")
_ONE_TERM = re.compile(r"[\d.]+|[^\W\d_]+\d*")
_STILL_TEX = re.compile(r"[\\{}^_&]")
_MAX_LENGTH = 500


def maths_to_wikitext(tex: str) -> str | None:
    """Returns None if one line of text cannot say the same."""
    if len(tex) > _MAX_LENGTH:
        return None
    text = _WORDS.sub(r"\1", " ".join(tex.split()))
    text = _COMMAND.sub(lambda command: _SYMBOLS.get(command[1], command[0]), text)
    text = _FRACTION.sub(_write_fraction, text)
    if _STILL_TEX.search(_RAISED.sub("", text)) or "\\" in text:
        return None

    wikitext = ""
    position = 0
    for raised in _RAISED.finditer(text):
        tag = "sup" if raised[1] == "^" else "sub"
        wikitext += escape_wikitext(text[position : raised.start()])
        wikitext += f"<{tag}>{escape_wikitext(raised[2] or raised[3])}</{tag}>"
        position = raised.end()
    return wikitext + escape_wikitext(text[position:])


def _write_fraction(fraction: re.Match[str]) -> str:
    sides = [fraction["top"].strip(), fraction["bottom"].strip()]
    terms = [side if _ONE_TERM.fullmatch(side) else f"({side})" for side in sides]
    return fraction["space"] + "/".join(terms)
