"""Turns wikitext's runs of apostrophes into italics and bold, as MediaWiki does."""

import re
from dataclasses import dataclass

_APOSTROPHES = re.compile(r"(''+)")

# The number of apostrophes in each kind of mark.
_ITALIC = 2
_BOLD = 3
_BOTH = 5
_TAGS = {_ITALIC: ["i"], _BOLD: ["b"], _BOTH: ["i", "b"]}


@dataclass
class _Mark:
    """A run of apostrophes, with the text between it and the previous run."""

    text_before: str
    length: int

    def shorten_to(self, length: int) -> None:
        """Makes text of the apostrophes that are left over."""
        self.text_before += "'" * (self.length - length)
        self.length = length


def convert_quotes(text: str) -> str:
    """Converts italics and bold to HTML. Neither lasts beyond the end of its line."""
    return "\n".join(_convert_line(line) for line in text.split("\n"))


def _convert_line(line: str) -> str:
    if "''" not in line:
        return line
    *texts_and_runs, last_text = _APOSTROPHES.split(line)
    marks = []
    for text, run in zip(texts_and_runs[::2], texts_and_runs[1::2], strict=True):
        mark = _Mark(text, len(run))
        if mark.length > _BOTH:
            mark.shorten_to(_BOTH)
        elif _BOLD < mark.length < _BOTH:
            mark.shorten_to(_BOLD)
        marks.append(mark)
    _balance(marks)

    html = []
    open_tags: list[str] = []
    for mark in marks:
        html.append(mark.text_before)
        for tag in _TAGS[mark.length]:
            if tag in open_tags:
                open_tags.remove(tag)
                html.append(f"</{tag}>")
            else:
                open_tags.append(tag)
                html.append(f"<{tag}>")
    html.append(last_text)
    for tag in reversed(open_tags):
        html.append(f"</{tag}>")
    return "".join(html)


def _balance(marks: list[_Mark]) -> None:
    """If bold and italics are both unclosed, rereads one bold mark as an apostrophe and italics.

    That is what is meant in l'''amour''.
    """
    lengths = [mark.length for mark in marks]
    is_bold_unclosed = (lengths.count(_BOLD) + lengths.count(_BOTH)) % 2 == 1
    is_italic_unclosed = (lengths.count(_ITALIC) + lengths.count(_BOTH)) % 2 == 1
    bold_marks = [mark for mark in marks if mark.length == _BOLD]
    if bold_marks and is_bold_unclosed and is_italic_unclosed:
        min(bold_marks, key=_apostrophe_rank).shorten_to(_ITALIC)


def _apostrophe_rank(mark: _Mark) -> tuple[bool, bool]:
    """Sorts first a mark after a one-letter word, then after a longer word, then after a space."""
    follows_space = mark.text_before.endswith(" ")
    follows_one_letter = mark.text_before[-2:-1] == " "
    return follows_space, not follows_one_letter
