"""A widget's table editor: the picture, and the tools beneath it."""

from dataclasses import dataclass
from functools import cached_property

from resolver.figures.declarations import Shade
from resolver.figures.table import DrawnFan, DrawnOverlay
from resolver.geometry.shapes import Disc
from resolver.rulebook import Rulebook
from resolver.situations.facts import FactType
from resolver.situations.url import QueryPairs
from resolver.values import Value
from wiki.widgets.form.controls import Control, ControlBuilder
from wiki.widgets.form.entries import as_pairs
from wiki.widgets.form.links import FactLink, FactLinker
from wiki.widgets.form.state import WidgetState
from wiki.widgets.table.picture import Picture
from wiki.widgets.table.pieces import TypedPiece, TypedTable


@dataclass(frozen=True)
class TableFigures:
    """What a verdict adds to the picture. A table that is refused is drawn with none of it."""

    parsed_table: Value = None
    overlays: tuple[DrawnOverlay, ...] = ()
    fan: DrawnFan | None = None


@dataclass(frozen=True)
class TableEditor:
    """A table, as its templates show it.

    Every typed value is in the form exactly once: in a control, or else in a hidden field.
    """

    table: TypedTable
    # The state as it was sent, with its tools.
    state: WidgetState
    builder: ControlBuilder
    selected_path: str
    tool_error: str
    flawed_paths: set[str]
    figures: TableFigures
    better_lane: FactLink | None

    @property
    def selected(self) -> TypedPiece | None:
        return self.table.pieces.get(self.selected_path)

    @cached_property
    def reference_pieces(self) -> list[TypedPiece]:
        """The pieces that the selected one can be measured from. One of the two must be a base."""
        selected = self.selected
        if selected is None:
            return []
        others = [other for other in self.table.pieces.values() if other is not selected]
        if isinstance(selected.piece, Disc):
            return others
        return [other for other in others if isinstance(other.piece, Disc)]

    @cached_property
    def measured_from(self) -> TypedPiece | None:
        """The reference piece that was chosen, or else the first."""
        if not self.reference_pieces:
            return None
        chosen_path = self.state.tool("from")
        for piece in self.reference_pieces:
            if piece.path == chosen_path:
                return piece
        return self.reference_pieces[0]

    @cached_property
    def picture(self) -> Picture:
        taped = (self.selected, self.measured_from)
        figures = self.figures
        return Picture(self.table, figures.overlays, figures.fan, taped, self.flawed_paths)

    @property
    def shades(self) -> list[Shade]:
        """The fan's shades, once each, for the legend."""
        if self.figures.fan is None:
            return []
        shades_by_label = {band.shade.label: band.shade for band in self.figures.fan.bands}
        return list(shades_by_label.values())

    @property
    def addable(self) -> list[tuple[str, str]]:
        """The path and label of each kind of piece that can be added."""
        addable = []
        for name, entry in self.table.fields.items():
            path = f"{self.table.name}.{name}"
            fact = entry.fact
            if fact.placing and path not in self.table.pieces:
                label = fact.item if fact.type is FactType.LIST else fact.label
                addable.append((path, label))
        return addable

    @cached_property
    def table_controls(self) -> list[Control]:
        """The controls for the table's fields that are not pieces, such as its width."""
        fields = {
            name: entry for name, entry in self.table.fields.items() if not entry.fact.placing
        }
        return self.builder.build_fields(fields, self.table.name)

    @cached_property
    def piece_controls(self) -> list[Control]:
        """The controls for the selected piece."""
        if self.selected is None:
            return []
        return self.builder.build_fields(self.selected.fields, self.selected.path)

    @property
    def hidden_fields(self) -> QueryPairs:
        """All that was typed for the table and has no control."""
        controls = [*self.table_controls, *self.piece_controls]
        control_paths = {control.path for control in controls}
        pairs = as_pairs({self.table.name: self.table.entry})
        return [(path, text) for path, text in pairs if path not in control_paths]


def link_to_better_lane(
    rulebook: Rulebook, fan: DrawnFan | None, linker: FactLinker
) -> FactLink | None:
    """A button that aims the move along a better heading, if the fan has found one."""
    declared_fan = rulebook.drawing.fan if rulebook.drawing else None
    if declared_fan is None or fan is None or not fan.better:
        return None
    heading, shade = fan.better
    button = linker.setter(declared_fan.sets, heading, shade.label)
    # The fan was worked out without these facts, so the button clears them.
    ignored_facts = rulebook.fans[declared_fan.fan].ignoring
    cleared = "".join(f"&{name}=" for name in ignored_facts)
    return button._replace(sets=button.sets + cleared)
