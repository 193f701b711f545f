"""What passes a verdict or a ruling on: its link, a QR code, and a text for a forum."""

from dataclasses import dataclass
from typing import NamedTuple

import segno

from resolver.situations.facts import label_at
from wiki.widgets.widget import Widget

# These keep the text for a forum within the 2,000 characters that Discord takes.
_MOST_FACTS = 12
_LONGEST_LINE = 300

_QR_QUIET_ZONE = 4


class QrCode(NamedTuple):
    """A QR code as SVG: its side in modules, quiet zone included, and the dark modules' path."""

    side: int
    path: str


@dataclass(frozen=True)
class Shared:
    """`code` is None if the link is too long for one. A pinned link keeps its verdict."""

    title: str
    summary: str
    url: str
    code: QrCode | None
    text: str
    is_pinned: bool


def share_ruling_at(url: str, title: str, summary: str, source: str) -> Shared:
    text = _forum_text(title, [summary, f"Source: {source}"], url)
    return Shared(title, summary, url, _draw_qr_code(url), text, is_pinned=False)


def share_verdict_at(url: str, widget: Widget, *, with_code: bool) -> Shared:
    """The widget must have a verdict."""
    title = widget.question.title
    text = _forum_text(title, [_describe_facts(widget), widget.summary, _describe_why(widget)], url)
    code = _draw_qr_code(url) if with_code else None
    return Shared(title, widget.summary, url, code, text, is_pinned=True)


def _describe_facts(widget: Widget) -> str:
    """What was typed, on one line. It is blank for a table, or if there is too much."""
    values_by_path: dict[str, list[str]] = {}
    for path, text in widget.state.facts:
        values_by_path.setdefault(path, []).append(text.replace("_", " "))
    if widget.table_editor or len(values_by_path) > _MOST_FACTS:
        return ""

    phrases = []
    for path, values in values_by_path.items():
        label = label_at(widget.dated.rulebook.facts, path)
        phrases.append(f"{label}: {', '.join(values)}")
    return "; ".join(phrases)


def _describe_why(widget: Widget) -> str:
    """The reason for the headline, with the titles of its rulings."""
    assert widget.verdict is not None
    why = widget.verdict.why
    if not why.rulings:
        return why.text
    return f"{why.text} ({'; '.join(ruling.title for ruling in why.rulings)})"


def _forum_text(title: str, lines: list[str], url: str) -> str:
    """Plain text to paste into a chat. Blank lines are left out, and long ones are cut short."""
    body = []
    for line in lines:
        if len(line) > _LONGEST_LINE:
            body.append(f"{line[:_LONGEST_LINE]}…")
        elif line:
            body.append(line)
    return "\n".join([title, *body, url])


def _draw_qr_code(url: str) -> QrCode:
    code = segno.make_qr(url, error="L")
    rows = list(code.matrix_iter(border=_QR_QUIET_ZONE))
    squares = []
    for y, row in enumerate(rows):
        for x, is_dark in enumerate(row):
            if is_dark:
                squares.append(f"M{x} {y}h1v1h-1z")
    return QrCode(side=len(rows), path="".join(squares))
