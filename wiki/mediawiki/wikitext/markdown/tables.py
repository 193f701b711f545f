"""Lays out a table's cells as a Markdown pipe table."""

from typing import NamedTuple

# What the article syntax puts in a position that another cell spans.
_SPANNED_FROM_ABOVE = "^^"
_SPANNED_FROM_LEFT = "<<"


class TableCell(NamedTuple):
    """A cell's one line of Markdown, and the number of columns and rows that it covers."""

    markdown: str
    colspan: int
    rowspan: int


def pipe_table(rows: list[list[TableCell]], *, has_header: bool) -> str:
    """Writes a table. Markdown requires a header row, so a table without one gets a blank row."""
    grid = _place_cells(rows)
    width = max(max(row) for row in grid) + 1
    lines = []
    if not has_header:
        lines.append([""] * width)
    for row in grid:
        lines.append([row.get(column, "") for column in range(width)])
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _place_cells(rows: list[list[TableCell]]) -> list[dict[int, str]]:
    """Finds each cell's column. Returns, for each row, the text by column number."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            columns = range(left, left + cell.colspan)
            grid[top].update(dict.fromkeys(columns, _SPANNED_FROM_LEFT))
            grid[top][left] = _escape_cell(cell.markdown)
            for row_below in grid[top + 1 : top + cell.rowspan]:
                row_below.update(dict.fromkeys(columns, _SPANNED_FROM_ABOVE))
    return grid


def _escape_cell(markdown: str) -> str:
    # A cell cannot start a block, so the escape that a line would need is dropped.
    if markdown.startswith("\\") and markdown[1] in "#>|=+:-":
        markdown = markdown[1:]
    if markdown == _SPANNED_FROM_ABOVE:
        return f"\\{markdown}"
    return markdown.replace("|", "\\|")
