"""Writes a run of text, with its emphasis, as one line of Markdown that reads back the same."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from wiki.mediawiki.wikitext.html_tree import BLOCKS, Element
from wiki.mediawiki.wikitext.placeholders import MARKER, Pieces

BREAK = "{{br}}"
Marks = frozenset[str]

MARKS = dict.fromkeys(["b", "strong", "dt"], "**") | dict.fromkeys(["s", "strike", "del"], "~~")
MARKS |= dict.fromkeys(["i", "em", "cite", "var", "dfn"], "_")
_SPECIAL = re.compile(
    r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?!\s)|&(?=#?\w+;)|\{(?![^{])|~(?![^~])|^~"
)
_LINE_START = re.compile(r"^(?:(?=[#>|=+:-])|(\d{1,9})(?=[.)](?: |$)))")
_SPACE = re.compile(r"[ \t\n\r\f]+")
_EDGES = re.compile(r"((?:\s|\{\{br\}\})*)(.*)", re.DOTALL)
# Until the line is whole, these stand on the outer side of each opening and closing mark.
_OPENS, _CLOSES = "\x01", "\x02"
_AFTER_WORD = re.compile(rf"(\S){_OPENS}(\*\*|~~|_)(?=(.))")
_BEFORE_WORD = re.compile(rf"(?<=(.))(\*\*|~~|_){_CLOSES}(\S)")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f]")


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _CONTROLS.sub("", _SPACE.sub(" ", text)))


def plain(nodes: Iterable[Element | str], pieces: Pieces) -> str:
    inside = (
        each if isinstance(each, str) else "\n" * (each.tag == "br" or each.tag in BLOCKS)
        for each in Element("", children=list(nodes)).walk()
    )
    return _CONTROLS.sub("", MARKER.sub(lambda m: pieces.done(m[1]).plain, "".join(inside)))


def fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def line(nodes: Iterable[Element | str], marks: Marks, pieces: Pieces) -> str:
    text = _marked(list(_runs(nodes, marks, pieces)), ["~~", "**", "_"])
    # A mark beside a letter may not count as one. Beside the letter's entity it always does.
    for _ in range(2 * (_OPENS in text)):
        text = _AFTER_WORD.sub(lambda m: f"{_beside(*m.groups())}{_OPENS}{m[2]}", text)
        text = _BEFORE_WORD.sub(lambda m: f"{m[2]}{_CLOSES}{_beside(m[3], m[2], m[1])}", text)
    text = re.sub(" {2,}", " ", text.replace(_OPENS, "").replace(_CLOSES, ""))
    return _LINE_START.sub(lambda m: f"{m[0]}\\", _trimmed(text)[1], count=1)


def _beside(outer: str, mark: str, inner: str) -> str:
    def is_word(c: str) -> bool:
        return c not in (_OPENS, _CLOSES) and unicodedata.category(c)[0] not in "PS"

    return f"&#{ord(outer)};" if is_word(outer) and (mark == "_" or not is_word(inner)) else outer


def _trimmed(text: str) -> tuple[str, str, str]:
    """The space and the breaks at each end, and what is between."""
    match = _EDGES.fullmatch(text)
    assert match is not None
    core = match[2]
    while core != (shorter := core.rstrip().removesuffix(BREAK)):
        core = shorter
    return match[1], core, match[2][len(core) :]


def _marked(runs: list[tuple[str, Marks]], order: list[str]) -> str:
    if not order or not any(marks for _, marks in runs):
        # An exclamation mark before a link would make an image of it.
        pairs = pairwise([*(text for text, _ in runs), ""])
        return "".join(a[:-1] + "\\!" if a[-1] == "!" and b[:1] == "[" else a for a, b in pairs)
    mark, texts = order[0], []
    for has_mark, group in groupby(runs, lambda run: mark in run[1]):
        before, core, after = _trimmed(_marked(list(group), order[1:]))
        core = f"{_OPENS}{mark}{core}{mark}{_CLOSES}" if has_mark and core else core
        texts.append(before + core + after)
    return "".join(texts)


def _runs(
    nodes: Iterable[Element | str], marks: Marks, pieces: Pieces
) -> Iterator[tuple[str, Marks]]:
    for node in nodes:
        if isinstance(node, str):
            for place, text in enumerate(MARKER.split(node)):
                if text := _in_line(text, pieces) if place % 2 else escaped(text):
                    yield text, marks
        elif node.tag == "br":
            yield BREAK, marks
        elif text := _set_apart(node, pieces):
            yield text, marks
        else:
            edge = {"q": '"'}.get(node.tag, " " * (node.tag in BLOCKS))
            more = marks | {MARKS[node.tag]} if node.tag in MARKS else marks
            yield from _runs([edge, *node.children, edge], more, pieces)


def _in_line(number: str, pieces: Pieces) -> str:
    piece = pieces.done(number)
    return escaped(piece.plain) if piece.is_block else piece.markdown


def _set_apart(node: Element, pieces: Pieces) -> str:
    """Code, a superscript or a subscript, unless it holds a link that would be lost."""
    if node.tag not in ("code", "tt", "kbd", "samp", "sup", "sub"):
        return ""
    text = _SPACE.sub(" ", plain(node.children, pieces))
    if not text.strip() or any(isinstance(each, str) and "\x7f" in each for each in node.walk()):
        return ""
    if node.tag in ("sup", "sub"):
        return f"{{{{{node.tag} {text}}}}}" if re.fullmatch(r"[^{}]{1,400}", text) else ""
    ticks, pad = fence(text, 1), " " * ("`" in text)
    return (
        " " * text.startswith(" ")
        + f"{ticks}{pad}{text.strip()}{pad}{ticks}"
        + " " * text.endswith(" ")
    )
