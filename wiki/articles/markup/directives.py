"""The markdown-it rules for `[[links]]`, `{{cite}}`, `{{include}}` and `{{resolver}}`.

A rule returns whether it matched. When called with `silent`, it must not add any tokens.
The tokens have these types:

- `wikilink`: `content` is the title, and `meta` has the "section" and the "label".
- `category`, `category_link`: `content` is the category's name, and `meta` has the "label".
- `cite`: `content` is the ruling's id, and `info` is "if-published" or blank.
- `include`: `content` is the title, `meta` has the values, and `info` is "open" or blank.
- `resolver`: `content` is the question and its facts, as written.
- `misplaced`: `content` is an include or an embed that was written within a line.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from wiki.articles.markup.cost_limits import INTERRUPTIBLE_BLOCKS

# "[[Title#Section|label]]", in which each part is optional.
_LINK = re.compile(
    r"\[\["
    r"(?P<title>[^\[\]|#{}]{0,300})"
    r"(?:#(?P<section>[^\[\]|]{0,300}))?"
    r"(?:\|(?P<label>[^\[\]]{0,500}))?"
    r"\]\]"
)
# "Category:Name" puts the article in a category. With a colon in front, it links to the category.
_CATEGORY = re.compile(r"(?P<colon>: ?)?category ?: ?(?P<name>.+)", re.IGNORECASE)
_TABLE_ROW = re.compile(r"^ {0,3}\|.*", re.MULTILINE)
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")

_INLINE_DIRECTIVE = re.compile(
    r"\{\{\s*(?P<name>cite|include|resolver)\s(?P<arguments>[^{}]{0,2000})\}\}", re.IGNORECASE
)
_BLOCK_DIRECTIVE_START = re.compile(r"\{\{\s*(include|resolver)\s", re.IGNORECASE)
_BLOCK_DIRECTIVE = re.compile(r"\{\{\s*(?P<name>\w+)\s(?P<arguments>[^{}]*)\}\}\s*")
_MOST_DIRECTIVE_LINES = 250


def add_directives(block_parser: MarkdownIt, inline_parser: MarkdownIt) -> None:
    """Adds the rules for links and directives to the parsers."""
    inline_parser.inline.ruler.before("link", "wikilink", _parse_link)
    inline_parser.inline.ruler.before("link", "directive", _parse_inline_directive)
    block_parser.block.ruler.before(
        "table", "directive", _parse_block_directive, {"alt": INTERRUPTIBLE_BLOCKS}
    )


def escape_link_bars(body: str) -> str:
    """Escapes the bar of each `[[Title|label]]` in a table row, where it would end the cell."""

    def escape_in_link(link: re.Match[str]) -> str:
        return _UNESCAPED_BAR.sub(r"\\|", link[0])

    def escape_in_row(row: re.Match[str]) -> str:
        return _LINK.sub(escape_in_link, row[0])

    return _TABLE_ROW.sub(escape_in_row, body)


def _parse_link(state: StateInline, silent: bool) -> bool:
    match = _LINK.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    target = match["title"] + (match["section"] or "")
    if not target.strip():
        return False
    if not silent:
        _push_link(state, match)
    state.pos = match.end()
    return True


def _push_link(state: StateInline, match: re.Match[str]) -> None:
    title = _clean_link_part(match["title"])
    section = _clean_link_part(match["section"])
    label = _clean_link_part(match["label"])
    if not label:
        parts = [title.removeprefix(":"), section]
        label = " § ".join(part for part in parts if part)

    category = _CATEGORY.fullmatch(title)
    if category is None:
        token = state.push("wikilink", "", 0)
        token.content = title
    else:
        token_type = "category_link" if category["colon"] else "category"
        token = state.push(token_type, "", 0)
        token.content = category["name"]
    token.meta = {"section": section, "label": label}


def _clean_link_part(text: str | None) -> str:
    """Collapses white space, and drops the backslash that an escaped bar leaves at the end."""
    if text is None:
        return ""
    return " ".join(text.rstrip("\\").split())


def _parse_inline_directive(state: StateInline, silent: bool) -> bool:
    match = _INLINE_DIRECTIVE.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        _push_inline_directive(state, match)
    state.pos = match.end()
    return True


def _push_inline_directive(state: StateInline, match: re.Match[str]) -> None:
    if match["name"].lower() != "cite":
        # The block rule has already taken every include and embed that has its lines to itself.
        token = state.push("misplaced", "", 0)
        token.content = match[0]
        return

    arguments = match["arguments"].strip().lower()
    token = state.push("cite", "", 0)
    token.content = arguments.removesuffix(" if-published")
    if token.content != arguments:
        token.info = "if-published"


def _parse_block_directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule for an include or an embed, which may run over several lines."""
    if state.is_code_block(start):
        return False
    # The newline lets the directive's name be the last thing on its line.
    if not _BLOCK_DIRECTIVE_START.match(_line_text(state, start) + "\n"):
        return False
    last = _find_last_line(state, start, end)
    if last is None:
        return False
    lines = [_line_text(state, number) for number in range(start, last + 1)]
    match = _BLOCK_DIRECTIVE.fullmatch(" ".join(lines))
    if match is None:
        return False

    if not silent:
        token = state.push(match["name"].lower(), "", 0)
        token.content = match["arguments"].strip()
        token.map = [start, last + 1]
        if token.type == "include":
            _split_off_include_options(token)
        state.line = last + 1
    return True


def _find_last_line(state: StateBlock, start: int, end: int) -> int | None:
    """The number of a directive's last line. None if a blank line or another "{" comes first."""
    stop = min(end, start + _MOST_DIRECTIVE_LINES)
    last = start
    while "}" not in _line_text(state, last) and last + 1 < stop:
        last += 1
        if state.isEmpty(last) or "{" in _line_text(state, last):
            return None
    return last


def _line_text(state: StateBlock, number: int) -> str:
    """A line of the source, without its indent."""
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _split_off_include_options(token: Token) -> None:
    """Reads "Title | far=5 | open", leaving only the title in the token's `content`."""
    title, *options = [part.strip() for part in token.content.split("|")]
    token.content = title
    for option in options:
        name, equals, value = option.partition("=")
        if equals:
            token.meta[name.strip()] = value.strip()
        elif option == "open":
            token.info = "open"
