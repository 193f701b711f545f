"""Puts each problem with a situation where the player will see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from resolver.errors import Problem
from resolver.rulebook import Rulebook
from resolver.situations.facts import fact_at
from wiki.widgets.form.entries import Entries, walk
from wiki.widgets.form.links import FactLink, FactLinker
from wiki.widgets.table.pieces import TypedPiece, TypedTable


@dataclass(frozen=True)
class FormErrors:
    """What is wrong with a widget's input."""

    # The message beside each control.
    by_path: dict[str, str]
    # Links from the answer to those controls.
    links: list[FactLink]
    # The messages under the answer.
    general: list[str]
    # The paths of the pieces to mark in the table's picture.
    flawed_pieces: set[str]


def place_errors(
    problems: Sequence[Problem],
    state_errors: Sequence[str],
    entries: Entries,
    table: TypedTable | None,
    rulebook: Rulebook,
    linker: FactLinker,
) -> FormErrors:
    """Puts a problem beside its control if it has one, and otherwise under the answer."""
    by_path: dict[str, str] = {}
    general = list(state_errors)
    flawed_pieces: set[str] = set()
    if not problems:
        return FormErrors(by_path, [], general, flawed_pieces)

    control_paths = {path for path, _ in walk(entries)}
    for problem in problems:
        has_control = problem.field in control_paths
        if has_control:
            earlier = by_path.get(problem.field, "")
            by_path[problem.field] = f"{earlier} {problem.message}".strip()

        if table is None or not _is_on_table(problem.field, rulebook):
            if not has_control:
                general.append(problem.message)
            continue

        # Only the selected piece has its controls in sight, so this goes under the answer too.
        message = problem.message
        if piece := _find_piece(table, problem):
            flawed_pieces.add(piece.path)
            if has_control:
                message = _name_the_piece(problem, piece, rulebook)
        general.append(message)

    links = [linker.link(path) for path in by_path if not _is_on_table(path, rulebook)]
    return FormErrors(by_path, links, general, flawed_pieces)


def _is_on_table(path: str, rulebook: Rulebook) -> bool:
    return path.partition(".")[0] == rulebook.table


def _find_piece(table: TypedTable, problem: Problem) -> TypedPiece | None:
    """The piece that a problem is in: a row like `table.models.0`, or `table.target`."""
    parts = [str(part) for part in problem.path]
    row_path = ".".join(parts[:3])
    record_path = ".".join(parts[:2])
    return table.pieces.get(row_path) or table.pieces.get(record_path)


def _name_the_piece(problem: Problem, piece: TypedPiece, rulebook: Rulebook) -> str:
    """The problem's message, led by the piece and the field unless it names the piece already."""
    if piece.name.casefold() in problem.message.casefold():
        return problem.message
    label = fact_at(rulebook.facts, problem.field).label
    return f"{piece.name}, {label}: {problem.message}"
