"""Turns wikitext's HTML tags, tables, headings and lists into clean HTML, as MediaWiki does."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from wiki.mediawiki.dump.notes import AddNote, Cause
from wiki.mediawiki.wikitext.braces import parse_attributes
from wiki.mediawiki.wikitext.html_tree import ALLOWED_TAGS, BLOCK_TAGS
from wiki.mediawiki.wikitext.placeholders import MARKER

# A tag, or else a bare "<".
_TAG = re.compile(
    r"<(?:(?P<slash>/?)(?P<name>[a-zA-Z][\w-]{0,30})(?P<attributes>[\s/][^<>]{0,2000})?>)?"
)
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(BLOCK_TAGS)})\b")
_HIDDEN = re.compile(r"display\s*:\s*none")
_NUMERIC_ATTRIBUTES = ("colspan", "rowspan", "start", "value")
# The classes that give an element each `Element.box_role`. The first role that matches wins.
_BOX_CLASSES = {
    "content": {"mw-collapsible-content", "NavContent"},
    "closed": {"mw-collapsed", "collapsed", "NavFrame"},
    "open": {"mw-collapsible", "collapsible"},
}

_TABLE_START = re.compile(r":*\s*\{\|(?P<attributes>.*)")
_HORIZONTAL_RULE = re.compile(r"^-{4,}", re.MULTILINE)
_HEADING = re.compile(r"^(?P<signs>={1,6})(?P<text>.+)(?P=signs)[ \t]*$", re.MULTILINE)

_LIST_TAGS = {"*": "ul", "#": "ol", ":": "dl", ";": "dl"}
_ITEM_TAGS = {"*": "li", "#": "li", ":": "dd", ";": "dt"}
# The term in "; term : definition", up to the first colon that is outside a tag.
_TERM = re.compile(r"(?P<term>(?:<[^<>]*>|[^<:])*):")
_PARAGRAPH_BREAK = "<p></p>"


def clean_tags(text: str, add_note: AddNote, convert_anchor: Callable[[str, str], str]) -> str:
    """Keeps the HTML tags that MediaWiki allows, and makes any other `<` text.

    `convert_anchor` is given the name and the id of each tag that has an id.
    """

    def clean(match: re.Match[str]) -> str:
        name = (match["name"] or "").lower()
        attributes = match["attributes"] or ""
        is_self_closing = attributes.endswith("/")
        if name in ALLOWED_TAGS:
            tag = f"<{match['slash']}{name}{_clean_attributes(attributes)}>"
            dropped = parse_attributes(attributes.removesuffix("/"))
            if dropped.get("id"):
                tag += convert_anchor(name, dropped["id"])
            if tooltip := dropped.get("title"):
                add_note(Cause.LEFT_OUT, f"A tooltip: “{tooltip}”")
            if _HIDDEN.search(dropped.get("style", "")):
                add_note(Cause.UNCONVERTED, "Text that a style hid is now shown")
            if is_self_closing and name in ("div", "span", "p"):
                tag += f"</{name}>"
            return tag
        # An opening tag alone may be prose, as in "<name>", so it is not reported.
        if match["slash"] or is_self_closing:
            add_note(Cause.UNCONVERTED, f"<{name}> was not converted, and is shown as written")
        return "&lt;" + match[0][1:]

    return _TAG.sub(clean, text)


def _clean_attributes(text: str) -> str:
    """Keeps the attributes that Markdown can express, each with a space before it."""
    if not text:
        return ""
    attributes = parse_attributes(text)
    html = ""
    for name in _NUMERIC_ATTRIBUTES:
        value = attributes.get(name, "")
        if re.fullmatch(r"[0-9]{1,3}", value):
            html += f" {name}={int(value)}"
    if "line-through" in attributes.get("style", ""):
        html += " data=struck"
    classes = attributes.get("class", "").split()
    for role, role_classes in _BOX_CLASSES.items():
        if role_classes.intersection(classes):
            return f"{html} class={role}"
    return html


@dataclass
class _OpenTable:
    """A table that is being converted. Each method returns the HTML for one step."""

    add_note: AddNote
    open_cell_tag: str = ""
    row_attributes: str = ""
    is_in_row: bool = False

    def end_cell(self) -> str:
        tag = self.open_cell_tag
        self.open_cell_tag = ""
        return f"</{tag}>" if tag else ""

    def end_row(self) -> str:
        self.is_in_row = False
        return f"{self.end_cell()}</tr>"

    def start_cell(self, tag: str, cell: str) -> str:
        """Starts a cell or a caption, written as `content` or as `attributes | content`."""
        attributes, bar, content = cell.partition("|")
        if not bar or "[[" in attributes:  # A bar inside a link is the link's.
            attributes = ""
            content = cell
        elif attributes.strip() and "=" not in attributes:
            words = MARKER.sub("…", attributes.strip())
            self.add_note(Cause.LEFT_OUT, f"Words before a bar in a table’s cell: “{words}”")

        html = self.end_cell()
        needs_row = tag != "caption"
        if needs_row and not self.is_in_row:
            html += f"<tr{self.row_attributes}>"
        self.is_in_row = needs_row
        self.open_cell_tag = tag
        return f"{html}<{tag}{_clean_attributes(attributes)}>{content.strip()}"

    def convert_cells(self, line: str) -> str:
        if line.startswith("|+"):
            tag = "caption"
            cells = line[2:]
        elif line.startswith("!"):
            tag = "th"
            cells = line[1:].replace("!!", "||")
        else:
            tag = "td"
            cells = line[1:]
        return "".join(self.start_cell(tag, cell) for cell in cells.split("||"))


def convert_tables(text: str, add_note: AddNote) -> str:
    if "{|" not in text:
        return text
    open_tables: list[_OpenTable] = []
    return "\n".join(_convert_table_line(line, open_tables, add_note) for line in text.split("\n"))


def _convert_table_line(line: str, open_tables: list[_OpenTable], add_note: AddNote) -> str:
    stripped = line.strip()
    if start := _TABLE_START.match(stripped):
        open_tables.append(_OpenTable(add_note))
        return f"<table{_clean_attributes(start['attributes'])}>"
    if not open_tables:
        return line
    table = open_tables[-1]
    if stripped.startswith("|}"):
        open_tables.pop()
        return f"{table.end_cell()}</table>{stripped[2:]}"
    if stripped.startswith("|-"):
        table.row_attributes = _clean_attributes(stripped)
        return table.end_row()
    if stripped.startswith(("|", "!")):
        return table.convert_cells(stripped)
    return line


def convert_headings(text: str) -> str:
    """Converts headings and horizontal rules."""

    def convert(heading: re.Match[str]) -> str:
        level = len(heading["signs"])
        return f"<h{level}>{heading['text'].strip()}</h{level}>"

    return _HEADING.sub(convert, _HORIZONTAL_RULE.sub("<hr>", text))


def convert_lists(text: str) -> str:
    """Converts lists, preformatted lines and paragraphs. An empty `<p>` ends a paragraph.

    A line's prefix, such as "*#", names the lists that the line is in, outermost first.
    """
    html = []
    previous_prefix = ""
    was_preformatted = False
    blockquote_depth = 0
    for line in [*text.split("\n"), ""]:  # The extra line closes whatever is still open.
        content = line.lstrip("*#:;")
        prefix = line.removesuffix(content)
        blockquote_depth += line.count("<blockquote") - line.count("</blockquote")
        is_preformatted = blockquote_depth <= 0 and _is_preformatted(line, was_preformatted)

        if was_preformatted and not is_preformatted:
            html.append("</pre>")
        if prefix or previous_prefix:
            html.append(_list_tags_between(previous_prefix, prefix))

        if is_preformatted:
            if not was_preformatted:
                html.append("<pre>\n")
            html.append(f"{content[1:]}\n")
        elif prefix.endswith(";") and (match := _TERM.match(content)):
            html.append(f"{match['term']}</dt><dd>{content[match.end() :]}\n")
            prefix = f"{prefix[:-1]}:"
        elif prefix or content.strip():
            html.append(f"{content}\n")
        else:
            html.append(_PARAGRAPH_BREAK)
        previous_prefix = prefix
        was_preformatted = is_preformatted
    return "".join(html)


def _is_preformatted(line: str, was_preformatted: bool) -> bool:
    """Whether a line is preformatted. A line of spaces can continue such text but not start it."""
    if not line.startswith(" ") or _BLOCK_TAG.search(line):
        return False
    return was_preformatted or bool(line.strip())


def _list_tags_between(previous_prefix: str, prefix: str) -> str:
    """The tags that close and open lists and items between two lines."""
    shared = _shared_depth(previous_prefix, prefix)
    html = ""
    for mark in reversed(previous_prefix[shared:]):
        html += f"</{_ITEM_TAGS[mark]}></{_LIST_TAGS[mark]}>"
    if shared:
        previous_mark = previous_prefix[shared - 1]
        mark = prefix[shared - 1]
        is_next_item = len(prefix) == shared
        term_becomes_definition = previous_mark == ";" and mark == ":"
        if is_next_item or term_becomes_definition:
            html += f"</{_ITEM_TAGS[previous_mark]}><{_ITEM_TAGS[mark]}>"
    for mark in prefix[shared:]:
        html += f"<{_LIST_TAGS[mark]}><{_ITEM_TAGS[mark]}>"
    return html


def _shared_depth(previous_prefix: str, prefix: str) -> int:
    """The number of lists that two lines are both in."""
    depth = 0
    for previous_mark, mark in zip(previous_prefix, prefix, strict=False):
        if _LIST_TAGS[previous_mark] != _LIST_TAGS[mark]:
            break
        depth += 1
    return depth
