"""Writes an HTML tree's blocks as Markdown: paragraphs, headings, lists, boxes and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

from wiki.mediawiki.dump.notes import AddNote, Cause
from wiki.mediawiki.wikitext.html_tree import Element, HtmlNode, walk
from wiki.mediawiki.wikitext.markdown.inline import (
    BOLD,
    EMPHASIS_MARKS,
    LINE_BREAK,
    Emphasis,
    code_fence,
    plain_text,
    write_line,
)
from wiki.mediawiki.wikitext.markdown.tables import TableCell, pipe_table
from wiki.mediawiki.wikitext.placeholders import MARKER, Placeholders

_Nodes: TypeAlias = Sequence[HtmlNode]
_Rows: TypeAlias = list[list[Element]]

_HEADING_TAGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_TAGS_TOO_BIG_FOR_A_CELL = {"table", "pre", *_HEADING_TAGS}
_TAGS_TOO_BIG_FOR_A_TITLE = {"li", *_TAGS_TOO_BIG_FOR_A_CELL}
# The start of a list that may follow a paragraph with no blank line between them.
_LIST_START = re.compile(r"(?:[-*]|1[.)]) \S")
_LINE_BREAKS = re.compile(r" ?(?:\{\{br\}\} ?)+")
_BOX_FENCE = re.compile(r"^[ >]*(:{3,})", re.MULTILINE)
_MIN_FENCE_LENGTH = 3
_MAX_CELLS = 50_000
_MAX_BOX_TITLE_LENGTH = 300


def join_blocks(*blocks: str) -> str:
    """Joins blocks of Markdown with blank lines, leaving out empty blocks."""
    return "\n\n".join(block for block in blocks if block)


def code_block(code: str) -> str:
    fence = code_fence(code, _MIN_FENCE_LENGTH)
    return f"{fence}\n{code}\n{fence}"


def fenced_box(opening: str, body: str) -> str:
    """Writes a `:::` box, with a longer fence than any box inside it has."""
    longest = max(map(len, _BOX_FENCE.findall(body)), default=0)
    fence = ":" * max(_MIN_FENCE_LENGTH, longest + 1)
    first_line = f"{fence} {opening}".rstrip()
    if not body:
        return f"{first_line}\n{fence}"
    return f"{first_line}\n{body}\n{fence}"


@dataclass(frozen=True)
class MarkdownWriter:
    """Writes the nodes at one place in a tree.

    `nesting_left` is how much deeper lists, quotations and boxes may nest, and `emphasis` is that
    of the elements around this place.
    """

    placeholders: Placeholders
    add_note: AddNote
    nesting_left: int
    emphasis: Emphasis = frozenset()

    def write(self, nodes: _Nodes) -> str:
        return "\n\n".join(self._write_blocks(nodes))

    def write_as_one_line(self, nodes: _Nodes) -> str:
        """Writes nodes where blocks are not allowed. Line breaks separate what were blocks."""
        text = self._write_line(list(_flatten_blocks(nodes)))
        return _LINE_BREAKS.sub(LINE_BREAK, text)

    def _nested(self) -> "MarkdownWriter":
        return replace(self, nesting_left=self.nesting_left - 1)

    def _emphasised(self, mark: str) -> "MarkdownWriter":
        return replace(self, emphasis=self.emphasis | {mark})

    def _write_line(self, nodes: _Nodes) -> str:
        if not nodes:
            return ""
        return write_line(nodes, self.emphasis, self.placeholders)

    def _write_blocks(self, nodes: _Nodes, *, in_list_item: bool = False) -> list[str]:
        """Writes nodes as blocks, none of them empty. Neighbouring inline nodes are a paragraph."""
        blocks: list[str] = []
        inline_nodes: list[HtmlNode] = []
        for node in nodes:
            if isinstance(node, str) or node.is_inline:
                inline_nodes.append(node)
                continue
            if paragraph := self._write_line(inline_nodes):
                blocks.append(paragraph)
            inline_nodes = []
            previous_block = blocks[-1] if blocks else ""
            blocks += filter(None, self._write_element(node, previous_block, in_list_item))
        if paragraph := self._write_line(inline_nodes):
            blocks.append(paragraph)
        return blocks

    def _write_element(
        self, element: Element, previous_block: str, in_list_item: bool
    ) -> list[str]:
        """Writes an element that is a block or has blocks inside it."""
        tag = element.tag
        children = element.children
        if not children:
            return ["---"] if tag == "hr" else []
        if finished := self._finished_block(element):
            return [finished]
        if tag in EMPHASIS_MARKS:
            return self._emphasised(EMPHASIS_MARKS[tag])._write_blocks(children)
        if tag in _HEADING_TAGS:
            return [self._write_heading(element)]
        if tag == "pre":
            return [code_block(plain_text(children, self.placeholders).strip("\n"))]
        if tag == "table":
            return self._write_table(element)

        # An indented line (<dd>) is a quotation, except in a list item, which it continues.
        is_quotation = tag == "blockquote" or (tag == "dd" and not in_list_item)
        is_list = tag in ("ul", "ol")
        if element.is_box or is_quotation or is_list:
            if self.nesting_left <= 0:
                self.add_note(Cause.LAYOUT, "Lists nest too deep, so the deepest were flattened")
            elif element.is_box:
                title, content = _split_box(element)
                return [self._nested()._write_box(element.box_role, title, content)]
            elif is_quotation:
                return [_quote(self._nested().write(children))]
            else:
                return [self._nested()._write_list(element, previous_block)]
        return self._write_blocks(children, in_list_item=in_list_item and tag == "dl")

    def _finished_block(self, element: Element) -> str:
        """The Markdown of an element that holds only a block's placeholder. Blank for others."""
        if len(element.children) != 1:
            return ""
        child = element.children[0]
        if not isinstance(child, str):
            return ""
        marker = MARKER.fullmatch(child)
        if marker is None:
            return ""
        content = self.placeholders.get_finished(marker[1])
        return content.markdown if content.is_block else ""

    def _write_heading(self, heading: Element) -> str:
        text = self._write_line(heading.children)
        if not text:
            return ""
        text = re.sub(r"(?<!\\)#$", r"\\#", text)  # Markdown would drop a final "#".
        level = int(heading.tag[1])
        return f"{'#' * level} {text}"

    def _write_list(self, element: Element, previous_block: str) -> str:
        if any("value" in item.attributes for item in element.child_elements("li")):
            self.add_note(Cause.LAYOUT, "A list that skips numbers is now numbered in order")
        # Two lists in a row need different marks, or they would be read as one list.
        bullet = "*" if previous_block.startswith("- ") else "-"
        after_number = ")" if re.match(r"\d+\. ", previous_block) else "."

        lines = []
        for number, item in enumerate(_list_items(element), element.int_attribute("start")):
            text = _join_item_blocks(self._write_blocks(item, in_list_item=True))
            if element.tag == "ol":
                # An empty item is kept, so that the items after it keep their numbers.
                lines.append(_hang(f"{number}{after_number} ", text or "&nbsp;"))
            elif text:
                lines.append(_hang(f"{bullet} ", text))
        return "\n".join(lines)

    def _write_box(self, state: str, title: _Nodes, content: _Nodes) -> str:
        """Writes a collapsible box. A title that is too big for one line goes above the box."""
        if not self._has_structure(title, _TAGS_TOO_BIG_FOR_A_TITLE):
            title_line = self._write_line(title)
            if len(title_line) <= _MAX_BOX_TITLE_LENGTH:
                return fenced_box(f"{state} {title_line}", self.write(content))
        box = fenced_box(state, self.write(content))
        return join_blocks(self.write(title), box)

    def _has_structure(self, nodes: _Nodes, tags: set[str]) -> bool:
        """Whether the nodes hold a box, a finished block, or an element with one of the tags."""
        for node in walk(nodes):
            if isinstance(node, str):
                continue
            if node.tag in tags or node.is_box or self._finished_block(node):
                return True
        return False

    def _write_table(self, table: Element) -> list[str]:
        rows = []
        for row in table.child_elements("tr"):
            if cells := row.child_elements("td", "th"):
                rows.append(cells)
        caption: list[HtmlNode] = []
        for element in table.child_elements("caption"):
            caption += element.children

        if not table.is_box or self.nesting_left <= 0:
            return self._emphasised(BOLD)._write_blocks(caption) + self._write_rows(rows)

        # A collapsible table is a box, whose title is the caption or else a lone first cell.
        if not caption and len(rows) > 1 and len(rows[0]) == 1:
            caption = rows.pop(0)[0].children
        body = Element("table", children=[Element("tr", children=list(row)) for row in rows])
        return [self._nested()._write_box(table.box_role, caption, [body])]

    def _write_rows(self, rows: _Rows) -> list[str]:
        """Writes rows as a pipe table if they fit one, and otherwise a cell at a time."""
        cells = list(chain.from_iterable(rows))
        if self._fits_pipe_table(rows, cells):
            return [self._write_pipe_table(rows)]
        if len(cells) > len(rows):
            self.add_note(
                Cause.LAYOUT, "A table that holds more than text was laid out a cell at a time"
            )
        blocks = []
        for cell in cells:
            blocks += self._for_cell(cell)._write_blocks(cell.children)
        return blocks

    def _fits_pipe_table(self, rows: _Rows, cells: list[Element]) -> bool:
        # A single cell, or a single column of blocks, is only a frame around its content.
        is_one_column = len(cells) == len(rows)
        if is_one_column and (len(rows) < 2 or any(cell.has_blocks for cell in cells)):
            return False
        if _grid_size(rows, cells) > _MAX_CELLS:
            return False
        return not self._has_structure(cells, _TAGS_TOO_BIG_FOR_A_CELL)

    def _write_pipe_table(self, rows: _Rows) -> str:
        has_header = all(_fits_header_row(cell) for cell in rows[0])
        written_rows = []
        for index, row in enumerate(rows):
            is_header_row = has_header and index == 0
            written_rows.append([self._write_cell(cell, is_header_row) for cell in row])
        return pipe_table(written_rows, has_header=has_header)

    def _write_cell(self, cell: Element, is_in_header_row: bool) -> TableCell:
        writer = self if is_in_header_row else self._for_cell(cell)
        return TableCell(
            writer.write_as_one_line(cell.children),
            colspan=max(cell.int_attribute("colspan"), 1),
            rowspan=max(cell.int_attribute("rowspan"), 1),
        )

    def _for_cell(self, cell: Element) -> "MarkdownWriter":
        """The writer for a cell outside the header row, where only bold can mark a `<th>`."""
        return self._emphasised(BOLD) if cell.tag == "th" else self


def _quote(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())


def _list_items(element: Element) -> list[list[HtmlNode]]:
    """The nodes of each item in a list. Anything between two items joins the earlier item."""
    items: list[list[HtmlNode]] = []
    for child in element.children:
        if isinstance(child, str) and not child.strip():
            continue
        if isinstance(child, Element) and child.tag == "li":
            items.append(list(child.children))
        elif items:
            items[-1].append(child)
        else:
            items.append([child])
    return items


def _join_item_blocks(blocks: list[str]) -> str:
    texts = []
    for block in blocks:
        texts.append("\n" if _LIST_START.match(block) else "\n\n")
        # "- ---" would be read as one horizontal rule, and not as an item.
        texts.append("___" if block == "---" else block)
    return "".join(texts).lstrip("\n")


def _hang(mark: str, text: str) -> str:
    """Puts a list mark before a text, and indents the text's later lines to match."""
    indent = " " * len(mark)
    return mark + re.sub(r"\n(?!\n)", f"\n{indent}", text)


def _split_box(box: Element) -> tuple[_Nodes, _Nodes]:
    """A box's title and content. The title is whatever comes before the part that folds away."""
    for index, child in enumerate(box.children):
        if isinstance(child, Element) and child.box_role == "content":
            return box.children[:index], box.children[index:]
    return [], [Element(box.tag, children=box.children, has_blocks=True)]


def _fits_header_row(cell: Element) -> bool:
    return cell.tag == "th" and cell.int_attribute("rowspan") <= 1


def _grid_size(rows: _Rows, cells: list[Element]) -> int:
    """An estimate of a table's cell count, once spans and short rows are filled in."""
    covered = 0
    for cell in cells:
        covered += cell.int_attribute("colspan") * min(cell.int_attribute("rowspan"), len(rows))
    longest_row = max(map(len, rows))
    return max(covered, len(rows) * longest_row)


def _flatten_blocks(nodes: _Nodes, *, is_numbered: bool = False) -> Iterator[HtmlNode]:
    """Turns each block into inline nodes between line breaks. A list item keeps its mark."""
    number = 0
    for node in nodes:
        if isinstance(node, str) or node.is_inline:
            yield node
            continue
        yield Element("br")
        if node.tag == "li":
            number += 1
            yield f"{number}. " if is_numbered else "• "
        children = list(_flatten_blocks(node.children, is_numbered=node.tag == "ol"))
        yield Element(_inline_tag(node.tag), children=children)
        yield Element("br")


def _inline_tag(tag: str) -> str:
    """An inline tag that gives the same emphasis as `tag`."""
    if tag == "dt":
        return "b"
    return tag if tag in EMPHASIS_MARKS else "span"
