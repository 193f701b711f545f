"""Writes an HTML tree as an article's Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from wiki.mediawiki.wikitext.html_tree import BLOCKS, Element
from wiki.mediawiki.wikitext.markdown_inline import BREAK, MARKS, Marks, fence, line, plain
from wiki.mediawiki.wikitext.placeholders import MARKER, Pieces

Nodes = Sequence[Element | str]

_LIST_START = re.compile(r"(?:[-*]|1[.)]) \S")
_MOST_CELLS = 50_000
_LONGEST_BOX_TITLE = 300


def code_block(text: str) -> str:
    return f"{fence(text, 3)}\n{text}\n{fence(text, 3)}"


def boxed(opening: str, body: str) -> str:
    colons = ":" * max([3, *(len(run) + 1 for run in re.findall(r"(?m)^[ >]*(:{3,})", body))])
    return "\n".join(filter(None, [f"{colons} {opening}".rstrip(), body, colons]))


@dataclass(frozen=True)
class Writer:
    """`room` is how much deeper lists, quotations and boxes may nest."""

    pieces: Pieces
    note: Callable[[str], None]
    room: int
    marks: Marks = frozenset()

    def text(self, nodes: Nodes) -> str:
        return "\n\n".join(self.blocks(nodes))

    def line(self, nodes: Nodes) -> str:
        return line(nodes, self.marks, self.pieces)

    def blocks(self, nodes: Nodes, *, is_item: bool = False) -> list[str]:
        found: list[str] = []
        run: list[Element | str] = []
        for node in [*nodes, Element("p")]:
            if isinstance(node, str) or not (node.has_blocks or node.tag in BLOCKS):
                run.append(node)
                continue
            if run and (paragraph := self.line(run)):
                found.append(paragraph)
            run = []
            found += filter(None, self.block(node, found[-1] if found else "", is_item))
        return found

    def block(self, node: Element, previous: str, is_item: bool) -> list[str]:
        tag, children, inner = node.tag, node.children, replace(self, room=self.room - 1)
        if not children:
            return ["---"] * (tag == "hr")
        if finished := self.finished(node):
            return [finished]
        if tag in MARKS:
            return replace(self, marks=self.marks | {MARKS[tag]}).blocks(children)
        if re.fullmatch(r"h\d", tag):
            text = re.sub(r"(?<!\\)#$", r"\\#", self.line(children))
            return [f"{'#' * int(tag[1])} {text}"] if text else []
        if tag == "pre":
            return [code_block(plain(children, self.pieces).strip("\n"))]
        if tag == "table":
            return self.table(node)
        is_box = node.role in ("open", "closed")
        is_quoted = tag == "blockquote" or (tag == "dd" and not is_item)
        if (is_box or is_quoted or tag in ("ul", "ol")) and self.room <= 0:
            self.note("Lists nest too deep, so the deepest were flattened")
        elif is_box:
            return [inner.box(node.role, *_title_and_content(node))]
        elif is_quoted:
            return ["\n".join(f"> {each}".rstrip() for each in inner.text(children).splitlines())]
        elif tag in ("ul", "ol"):
            return [inner.listed(node, previous)]
        return self.blocks(children, is_item=is_item and tag == "dl")

    def finished(self, node: Element) -> str:
        only = node.children[0] if len(node.children) == 1 else None
        marker = MARKER.fullmatch(only) if isinstance(only, str) else None
        piece = self.pieces.done(marker[1]) if marker else None
        return piece.markdown if piece and piece.is_block else ""

    def listed(self, node: Element, previous: str) -> str:
        """Two lists in a row need different marks, or they would be one."""
        if any("value" in each.attributes for each in node.within("li")):
            self.note("A list that skips numbers is now numbered in order")
        bullet, stop = "-*"[previous.startswith("- ")], ".)"[bool(re.match(r"\d+\. ", previous))]
        items: list[list[Element | str]] = []
        for child in node.children:
            if isinstance(child, Element) and child.tag == "li":
                items.append(list(child.children))
            elif isinstance(child, Element) or child.strip():
                items[-1:] = [[*(items[-1] if items else ()), child]]
        written = []
        for number, item in enumerate(items, node.number("start")):
            blocks = [
                each.replace("---", "___") if each == "---" else each
                for each in self.blocks(item, is_item=True)
            ]
            mark = f"{number}{stop} " if node.tag == "ol" else f"{bullet} "
            gaps = ("\n" if _LIST_START.match(each) else "\n\n" for each in blocks)
            text = "".join(gap + each for gap, each in zip(gaps, blocks, strict=True)).lstrip("\n")
            if text or node.tag == "ol":
                written.append(mark + re.sub(r"\n(?!\n)", "\n" + " " * len(mark), text or "&nbsp;"))
        return "\n".join(written)

    def box(self, state: str, title: Nodes, content: Nodes) -> str:
        if _has_structure(title, self) or len(self.line(title)) > _LONGEST_BOX_TITLE:
            body = boxed(state, self.text(content))
            return "\n\n".join(filter(None, [self.text(title), body]))
        return boxed(f"{state} {self.line(title)}", self.text(content))

    def table(self, node: Element) -> list[str]:
        rows = [cells for row in node.within("tr") if (cells := row.within("td", "th"))]
        caption: Nodes = [child for each in node.within("caption") for child in each.children]
        if node.role not in ("open", "closed") or self.room <= 0:
            bold = replace(self, marks=self.marks | {"**"})
            return [*bold.blocks(caption), *self.grid(rows)]
        if not caption and len(rows) > 1 and len(rows[0]) == 1:
            caption = rows.pop(0)[0].children
        rest = Element("table", children=[Element("tr", children=list(each)) for each in rows])
        return [replace(self, room=self.room - 1).box(node.role, caption, [rest])]

    def grid(self, rows: list[list[Element]]) -> list[str]:
        cells = [cell for row in rows for cell in row]
        is_column = len(cells) == len(rows) and (len(rows) < 2 or any(c.has_blocks for c in cells))
        size = sum(c.number("colspan") * min(c.number("rowspan"), len(rows)) for c in cells)
        size = max(size, len(rows) * max(map(len, rows), default=0))
        if is_column or size > _MOST_CELLS or _has_structure(cells, self, lists_too=False):
            if len(cells) > len(rows):
                self.note("A table that holds more than text was laid out a cell at a time")
            return [each for cell in cells for each in self.headed(cell).blocks(cell.children)]
        has_head = all(cell.tag == "th" and cell.number("rowspan") <= 1 for cell in rows[0])
        placed: list[dict[int, str]] = [{} for _ in rows]
        for top, row in enumerate(rows):
            left = 0
            for cell in row:
                while left in placed[top]:
                    left += 1
                text = (self if has_head and not top else self.headed(cell)).cell(cell.children)
                for down, others in enumerate(placed[top : top + (cell.number("rowspan") or 1)]):
                    for across in range(cell.number("colspan") or 1):
                        others[left + across] = "^^" if down else "<<" if across else text
        width = max(max(each) for each in placed) + 1
        lines = [[each.get(column, "") for column in range(width)] for each in placed]
        lines[has_head:has_head] = [[""] * width] * (not has_head) + [["---"] * width]
        return ["\n".join(f"| {' | '.join(each)} |" for each in lines)]

    def headed(self, cell: Element) -> "Writer":
        return replace(self, marks=self.marks | {"**"}) if cell.tag == "th" else self

    def cell(self, nodes: Nodes) -> str:
        text = self.one_line(nodes)
        text = text[1:] if text.startswith("\\") and text[1] in "#>|=+:-" else text
        return text.replace("|", "\\|") if text != "^^" else "\\^^"

    def one_line(self, nodes: Nodes) -> str:
        """Where blocks cannot be, each is a line of its own, and an item keeps its mark."""
        text = self.line(list(_flattened(nodes, self.pieces)))
        return re.sub(r" ?(?:\{\{br\}\} ?)+", BREAK, text)


def _flattened(nodes: Nodes, pieces: Pieces, is_numbered: bool = False) -> Iterator[Element | str]:
    number = 0
    for node in nodes:
        if isinstance(node, str) or not (node.has_blocks or node.tag in BLOCKS):
            yield node
            continue
        number += node.tag == "li"
        mark = (f"{number}. " if is_numbered else "• ") * (node.tag == "li")
        inside = list(_flattened(node.children, pieces, node.tag == "ol"))
        tag = "b" if node.tag == "dt" else node.tag if node.tag in MARKS else "span"
        yield from (Element("br"), mark, Element(tag, children=inside), Element("br"))


def _has_structure(nodes: Nodes, writer: Writer, *, lists_too: bool = True) -> bool:
    tags = {"table", "pre", "h1", "h2", "h3", "h4", "h5", "h6", *["li"] * lists_too}
    inside = (e for e in Element("", children=list(nodes)).walk() if isinstance(e, Element))
    return any(e.tag in tags or e.role in ("open", "closed") or writer.finished(e) for e in inside)


def _title_and_content(box: Element) -> tuple[Nodes, Nodes]:
    """What stands before the part that folds away is always in sight, and so is its title."""
    for place, child in enumerate(box.children):
        if isinstance(child, Element) and child.role == "content":
            return box.children[:place], box.children[place:]
    return [], [Element(box.tag, children=box.children, has_blocks=True)]
