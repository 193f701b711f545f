"""The syntax for laying text out: boxes, notes, merged cells, and small marks in a line."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin

BOX, BOX_END = "container_box_open", "container_box_close"
OWN_PAGE, OWN_PAGE_END = "container_own_open", "container_own_close"

_BOX = re.compile(r"\s*(open|closed)(?:\s+(.*))?")
_NOTE = re.compile(r"\[\^(\w{1,20})\]")
_MARK = re.compile(r"\{\{\s*(?:(br)\s*|(sup|sub|value)\s([^{}]{1,500}))\}\}", re.IGNORECASE)


def add_layout(blocks: MarkdownIt, inline: MarkdownIt) -> None:
    container_plugin(blocks, "box", validate=lambda words, _: bool(_BOX.fullmatch(words)))
    container_plugin(blocks, "own", validate=lambda words, _: words.strip() == "own-page")
    blocks.block.ruler.before("reference", "note", _note, {"alt": ["paragraph"]})
    blocks.core.ruler.before("inline", "layout", _lay_out)
    inline.inline.ruler.before("link", "mark", _mark)


def _mark(state: StateInline, silent: bool) -> bool:
    place = state.src, state.pos, state.posMax
    if state.src[state.pos] not in "[{" or not (
        match := _MARK.match(*place) or _NOTE.match(*place)
    ):
        return False
    if not silent and match.re is _NOTE:
        state.push("note_mark", "", 0).content = match[1]
    elif not silent:
        kind, text = (match[1] or match[2]).lower(), (match[3] or "").strip()
        token = state.push("hardbreak" if kind == "br" else kind, kind, 0)
        name, _, default = text.partition("=")
        token.info, token.content = (
            (name.strip(), default.strip()) if kind == "value" else ("", text)
        )
    state.pos = match.end()
    return True


def _note(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first, last = state.bMarks[start] + state.tShift[start], state.eMarks[start]
    match = _NOTE.match(state.src, first, last)
    if not match or not state.src.startswith(":", match.end()) or state.is_code_block(start):
        return False
    if not silent:
        state.push("note_open", "p", 1).info = match[1]
        state.push("inline", "", 0).content = state.src[match.end() + 1 : last].strip()
        state.push("note_close", "p", -1)
        state.line = start + 1
    return True


def _lay_out(state: StateCore) -> None:
    tokens: list[Token] = []
    table = 0
    for token in state.tokens:
        tokens.append(token)
        if token.type == BOX and (match := _BOX.fullmatch(token.info)):
            token.info = match[1]
            title = Token("inline", "", 0, content=(match[2] or "").strip() or "More")
            tokens += [title, Token("box_title_close", "", 0)]
        elif token.type == "table_open":
            table = len(tokens)
        elif token.type == "table_close":
            tokens[table:] = _merged_cells(tokens[table:])
    state.tokens = tokens


def _merged_cells(table: list[Token]) -> list[Token]:
    """`<<` joins the cell to its left, and `^^` the one above. A blank header is left out."""
    head = next(place for place, token in enumerate(table) if token.type == "thead_close") + 1
    if len(table) > head + 1 and not any(token.content for token in table[:head]):
        table = table[head:]
    kept: list[Token] = []
    above: list[Token] = []
    row: list[Token] = []
    tokens = iter(table)
    for token in tokens:
        if token.type not in ("td_open", "th_open"):
            if token.type in ("tr_open", "tbody_open"):
                above, row = row if token.type == "tr_open" else [], []
            kept.append(token)
            continue
        text, close = next(tokens), next(tokens)
        if text.content == "<<" and row and "rowspan" not in row[-1].attrs:
            token = _widened(row[-1], "colspan")
        elif text.content == "^^" and above:
            token = above[len(row)]
            token = token if row and row[-1] is token else _widened(token, "rowspan")
        else:
            kept += [token, text, close]
        row.append(token)
    return kept


def _widened(cell: Token, span: str) -> Token:
    cell.attrs[span] = int(cell.attrs.get(span, 1)) + 1
    return cell
