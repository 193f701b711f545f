"""The markdown-it rules for layout: boxes, notes, merged cells, and small marks in a line.

A rule returns whether it matched. When called with `silent`, it must not add any tokens.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin

# The types of the tokens that the container plugin makes.
BOX_OPEN = "container_box_open"
OWN_PAGE_OPEN = "container_own_open"
OWN_PAGE_CLOSE = "container_own_close"

# What follows the colons in "::: closed Title".
_BOX = re.compile(r"\s*(?P<state>open|closed)(?:\s+(?P<title>.*))?")
_DEFAULT_BOX_TITLE = "More"
# "[^1]"
_NOTE = re.compile(r"\[\^(?P<name>\w{1,20})\]")
# "{{br}}", "{{sup 2}}", "{{sub 2}}", "{{value far=3}}" or "{{anchor rule-7}}"
_MARK = re.compile(
    r"\{\{\s*(?:(?P<br>br)\s*|(?P<kind>sup|sub|value|anchor)\s(?P<text>[^{}]{1,500}))\}\}",
    re.IGNORECASE,
)
_JOIN_LEFT = "<<"
_JOIN_ABOVE = "^^"


def add_layout(block_parser: MarkdownIt, inline_parser: MarkdownIt) -> None:
    """Adds the layout rules to the parsers."""
    container_plugin(block_parser, "box", validate=_is_box)
    container_plugin(block_parser, "own", validate=_is_own_page)
    block_parser.block.ruler.before("reference", "note", _parse_note, {"alt": ["paragraph"]})
    block_parser.core.ruler.before("inline", "layout", _finish_boxes_and_tables)
    inline_parser.inline.ruler.before("link", "mark", _parse_mark)


def _is_box(words: str, _colons: str) -> bool:
    return _BOX.fullmatch(words) is not None


def _is_own_page(words: str, _colons: str) -> bool:
    return words.strip() == "own-page"


def _parse_mark(state: StateInline, silent: bool) -> bool:
    """The inline rule for small marks such as `{{br}}`, and for a note's `[^1]`."""
    first_character = state.src[state.pos]
    if first_character not in "[{":
        return False
    pattern = _NOTE if first_character == "[" else _MARK
    match = pattern.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        _push_mark(state, match)
    state.pos = match.end()
    return True


def _push_mark(state: StateInline, match: re.Match[str]) -> None:
    if match.re is _NOTE:
        token = state.push("note_mark", "", 0)
        token.content = match["name"]
        return
    if match["br"]:
        state.push("hardbreak", "br", 0)
        return

    kind = match["kind"].lower()
    token = state.push(kind, kind, 0)
    if kind == "value":
        name, _, default = match["text"].partition("=")
        token.info = name.strip()
        token.content = default.strip()
    else:
        token.content = match["text"].strip()


def _parse_note(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for a note's text: a line such as `[^1]: text`."""
    line_start = state.bMarks[start] + state.tShift[start]
    line_end = state.eMarks[start]
    match = _NOTE.match(state.src, line_start, line_end)
    if not match or not state.src.startswith(":", match.end()) or state.is_code_block(start):
        return False
    if not silent:
        opening = state.push("note_open", "p", 1)
        opening.info = match["name"]
        text = state.push("inline", "", 0)
        text.content = state.src[match.end() + 1 : line_end].strip()
        state.push("note_close", "p", -1)
        state.line = start + 1
    return True


def _finish_boxes_and_tables(state: StateCore) -> None:
    """Gives each box its title and joins table cells, before any inline text is parsed."""
    tokens: list[Token] = []
    table_start = 0
    for token in state.tokens:
        tokens.append(token)
        if token.type == BOX_OPEN:
            tokens += _split_off_title(token)
        elif token.type == "table_open":
            table_start = len(tokens)
        elif token.type == "table_close":
            table = _drop_blank_header(tokens[table_start:])
            tokens[table_start:] = _join_cells(table)
    state.tokens = tokens


def _split_off_title(box: Token) -> list[Token]:
    """Returns the tokens for a box's title, and leaves only "open" or "closed" in its `info`."""
    match = _BOX.fullmatch(box.info)
    if match is None:
        return []
    box.info = match["state"]
    title = (match["title"] or "").strip()
    return [
        Token("inline", "", 0, content=title or _DEFAULT_BOX_TITLE),
        Token("box_title_close", "", 0),
    ]


def _drop_blank_header(table: list[Token]) -> list[Token]:
    """Removes a header row that has no text. Markdown cannot write a table without a header."""
    header_end = 0
    while table[header_end].type != "thead_close":
        header_end += 1
    header = table[: header_end + 1]
    rest = table[header_end + 1 :]

    has_body = len(rest) > 1  # The last token closes the table.
    if has_body and not any(token.content for token in header):
        return rest
    return table


def _join_cells(table: list[Token]) -> list[Token]:
    """Joins each `<<` cell to the cell on its left, and each `^^` cell to the cell above."""
    output: list[Token] = []
    # For each column, the opening token of the cell that covers it.
    row: list[Token] = []
    row_above: list[Token] = []
    tokens = iter(table)
    for token in tokens:
        if token.type == "tbody_open":
            row = []  # A cell in the body cannot join a cell in the header.
        elif token.type == "tr_open":
            row_above = row
            row = []
        if token.type not in ("td_open", "th_open"):
            output.append(token)
            continue

        text = next(tokens)
        closing = next(tokens)
        left = row[-1] if row else None
        if text.content == _JOIN_LEFT and left is not None and "rowspan" not in left.attrs:
            cell = left
            _extend_cell(cell, "colspan")
        elif text.content == _JOIN_ABOVE and row_above:
            cell = row_above[len(row)]
            # A wide cell has a `^^` under each of its columns, but grows by only one row.
            if cell is not left:
                _extend_cell(cell, "rowspan")
        else:
            cell = token
            output += [cell, text, closing]
        row.append(cell)
    return output


def _extend_cell(cell: Token, attribute: str) -> None:
    cell.attrs[attribute] = int(cell.attrs.get(attribute, 1)) + 1
