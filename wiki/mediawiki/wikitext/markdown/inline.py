"""Writes a run of text, with its emphasis, as one line of Markdown that reads back the same."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from wiki.mediawiki.wikitext.html_tree import BLOCK_TAGS, Element, HtmlNode, walk
from wiki.mediawiki.wikitext.placeholders import DELIMITER, MARKER, Placeholders
from wiki.text.escaping import CONTROL_CHARACTERS, WHITE_SPACE, escape_line_start, escape_markdown

LINE_BREAK = "{{br}}"
BOLD = "**"
_ITALIC = "_"
_STRUCK = "~~"
_OUTERMOST_FIRST = [_STRUCK, BOLD, _ITALIC]
EMPHASIS_MARKS = {
    **dict.fromkeys(["b", "strong", "dt"], BOLD),
    **dict.fromkeys(["s", "strike", "del"], _STRUCK),
    **dict.fromkeys(["i", "em", "cite", "var", "dfn"], _ITALIC),
}

# The emphasis marks that apply to a text.
Emphasis: TypeAlias = frozenset[str]
# Some Markdown with its emphasis. It is a plain tuple because a page has thousands.
_Run: TypeAlias = tuple[str, Emphasis]

_LEADING_SPACE = re.compile(r"(?:\s|\{\{br\}\})*")

# Until the line is whole, these stand on the outer side of each opening and closing mark.
_OPENS = "\x01"
_CLOSES = "\x02"
_OPENING_MARK = re.compile(rf"(?P<outer>\S){_OPENS}(?P<mark>\*\*|~~|_)(?=(?P<inner>.))")
_CLOSING_MARK = re.compile(rf"(?<=(?P<inner>.))(?P<mark>\*\*|~~|_){_CLOSES}(?P<outer>\S)")


class _Trimmed(NamedTuple):
    """A text, split into the spaces and line breaks at each end, and what is between them."""

    leading: str
    core: str
    trailing: str


def plain_text(nodes: Iterable[HtmlNode], placeholders: Placeholders) -> str:
    """The nodes' text without markup. Each block and each `<br>` starts a new line."""
    texts = []
    for node in walk(nodes):
        if isinstance(node, str):
            texts.append(node)
        elif node.tag == "br" or node.tag in BLOCK_TAGS:
            texts.append("\n")
    text = MARKER.sub(lambda marker: placeholders.get_finished(marker[1]).plain, "".join(texts))
    return CONTROL_CHARACTERS.sub("", text)


def code_fence(code: str, min_length: int) -> str:
    """A run of backticks that is longer than any in the code."""
    longest = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(min_length, longest + 1)


def write_line(nodes: Iterable[HtmlNode], emphasis: Emphasis, placeholders: Placeholders) -> str:
    """Writes inline nodes as one line. `emphasis` is that of the elements around them."""
    runs = list(_split_into_runs(nodes, emphasis, placeholders))
    text = _join_runs(runs, _OUTERMOST_FIRST)
    if _OPENS in text:
        # Twice, since an entity made for one mark changes what stands beside the next.
        text = _protect_marks(_protect_marks(text))
    text = text.replace(_OPENS, "").replace(_CLOSES, "")
    text = _trim(re.sub(" {2,}", " ", text)).core
    return escape_line_start(text)


def _split_into_runs(
    nodes: Iterable[HtmlNode], emphasis: Emphasis, placeholders: Placeholders
) -> Iterator[_Run]:
    """Flattens nodes into runs of Markdown, none of which is empty."""
    for node in nodes:
        if isinstance(node, str):
            # Splitting puts the markers' numbers at the odd indexes.
            for index, text in enumerate(MARKER.split(node)):
                is_marker = index % 2 == 1
                markdown = _write_marker(text, placeholders) if is_marker else escape_markdown(text)
                if markdown:
                    yield markdown, emphasis
        elif node.tag == "br":
            yield LINE_BREAK, emphasis
        elif markdown := _write_verbatim(node, placeholders):
            yield markdown, emphasis
        else:
            inner_emphasis = emphasis
            if node.tag in EMPHASIS_MARKS:
                inner_emphasis = emphasis | {EMPHASIS_MARKS[node.tag]}
            yield from _split_into_runs(_delimited_children(node), inner_emphasis, placeholders)


def _delimited_children(element: Element) -> list[HtmlNode]:
    if element.tag == "q":
        return ['"', *element.children, '"']
    if element.tag in BLOCK_TAGS:
        return [" ", *element.children, " "]
    return element.children


def _write_marker(number: str, placeholders: Placeholders) -> str:
    """Writes a placeholder's content. A block cannot be inside a line, so only its words are."""
    content = placeholders.get_finished(number)
    if content.is_block:
        return escape_markdown(content.plain)
    return content.markdown


def _write_verbatim(element: Element, placeholders: Placeholders) -> str:
    """Writes code, a superscript or a subscript, which can hold only plain text.

    Returns a blank for any other element, and for an element that holds a link that would be lost.
    """
    if element.tag not in ("code", "tt", "kbd", "samp", "sup", "sub"):
        return ""
    text = WHITE_SPACE.sub(" ", plain_text(element.children, placeholders))
    has_marker = any(isinstance(node, str) and DELIMITER in node for node in walk(element.children))
    if has_marker or not text.strip():
        return ""
    if element.tag not in ("sup", "sub"):
        return _code_span(text)
    if re.fullmatch(r"[^{}]{1,400}", text):
        return "{{" + element.tag + " " + text + "}}"
    return ""


def _code_span(text: str) -> str:
    """Writes inline code. A space at either end goes outside the backticks."""
    code = text.strip()
    if "`" in code:
        code = f" {code} "
    fence = code_fence(code, 1)
    markdown = f"{fence}{code}{fence}"
    if text.startswith(" "):
        markdown = f" {markdown}"
    if text.endswith(" "):
        markdown = f"{markdown} "
    return markdown


def _join_runs(runs: list[_Run], marks: list[str]) -> str:
    """Joins runs, putting each of `marks` in turn around the neighbouring runs that share it."""
    if not marks or not any(emphasis for _, emphasis in runs):
        return _join_without_marks(runs)
    mark, *inner_marks = marks
    texts = []
    for has_mark, group in groupby(runs, lambda run: mark in run[1]):
        # A mark does not count if there is a space on its inner side.
        leading, core, trailing = _trim(_join_runs(list(group), inner_marks))
        if has_mark and core:
            core = f"{_OPENS}{mark}{core}{mark}{_CLOSES}"
        texts.append(leading + core + trailing)
    return "".join(texts)


def _join_without_marks(runs: list[_Run]) -> str:
    texts: list[str] = []
    for text, _ in runs:
        # An exclamation mark before a link would make an image of the link.
        if texts and text.startswith("[") and texts[-1].endswith("!"):
            texts[-1] = texts[-1][:-1] + "\\!"
        texts.append(text)
    return "".join(texts)


def _trim(text: str) -> _Trimmed:
    leading = _LEADING_SPACE.match(text)
    assert leading is not None
    rest = text[leading.end() :]
    core = rest.rstrip()
    while core.endswith(LINE_BREAK):
        core = core.removesuffix(LINE_BREAK).rstrip()
    return _Trimmed(leading[0], core, rest[len(core) :])


def _protect_marks(text: str) -> str:
    """Writes a letter as an entity where it would stop the mark beside it from counting."""
    text = _OPENING_MARK.sub(lambda match: _outer_character(match) + _OPENS + match["mark"], text)
    return _CLOSING_MARK.sub(lambda match: match["mark"] + _CLOSES + _outer_character(match), text)


def _outer_character(match: re.Match[str]) -> str:
    """The character just outside an emphasis mark, as an entity if it must be.

    Beside a letter, "_" never counts as a mark, and the other marks count only if there is a
    letter on their inner side too. Beside the letter's entity, every mark counts.
    """
    outer = match["outer"]
    if not _is_word_character(outer):
        return outer
    if match["mark"] != _ITALIC and _is_word_character(match["inner"]):
        return outer
    return f"&#{ord(outer)};"


def _is_word_character(character: str) -> bool:
    is_punctuation_or_symbol = unicodedata.category(character)[0] in "PS"
    return not is_punctuation_or_symbol and character not in (_OPENS, _CLOSES)
