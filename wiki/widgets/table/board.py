"""A widget's table as its templates show it: the picture, and the tools beneath."""

from dataclasses import dataclass, field
from functools import cached_property

from resolver.figures.declarations import Shade
from resolver.figures.table import Drawn, DrawnFan
from resolver.geometry.shapes import Disc
from resolver.situations.facts import FactType
from resolver.situations.url import Pairs
from wiki.widgets.form.controls import Control, Controls
from wiki.widgets.form.entries import as_pairs
from wiki.widgets.form.state import State
from wiki.widgets.table.picture import Picture
from wiki.widgets.table.pieces import Layout, Placed


@dataclass
class Board:
    """Every typed value is in the form once: in a control of the selected piece, or hidden."""

    layout: Layout
    state: State
    controls: Controls
    chosen: str
    tool_error: str
    overlays: list[Drawn] = field(default_factory=list)
    fan: DrawnFan | None = None
    flawed: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.layout.table.fact.name

    @property
    def selected(self) -> Placed | None:
        return self.layout.pieces.get(self.chosen)

    @property
    def tools_changed(self) -> bool:
        """Tools are replaced only when they must be, since one of them may have the focus."""
        pressed = any(each in self.state.tools for each in ("add", "remove", "place", "resize"))
        return pressed or self.state.tool("shown") != (self.selected.path if self.selected else "")

    @cached_property
    def others(self) -> list[Placed]:
        """What the selected piece can be measured from."""
        if self.selected is None:
            return []
        from_a_base = isinstance(self.selected.piece, Disc)
        pieces = (each for each in self.layout.pieces.values() if each is not self.selected)
        return [each for each in pieces if from_a_base or isinstance(each.piece, Disc)]

    @cached_property
    def measured_from(self) -> Placed | None:
        named = (each for each in self.others if each.path == self.state.tool("from"))
        return next(named, self.others[0] if self.others else None)

    @cached_property
    def picture(self) -> Picture:
        return Picture(
            self.layout, self.overlays, self.fan, (self.selected, self.measured_from), self.flawed
        )

    @property
    def shades(self) -> list[Shade]:
        return (
            list({band.shade.label: band.shade for band in self.fan.bands}.values())
            if self.fan
            else []
        )

    @property
    def addable(self) -> list[tuple[str, str]]:
        found = []
        for name, entry in self.layout.table.fields.items():
            path, fact = f"{self.name}.{name}", entry.fact
            if fact.placing and path not in self.layout.pieces:
                found.append((path, fact.item if fact.type is FactType.LIST else fact.label))
        return found

    @cached_property
    def own_controls(self) -> list[Control]:
        fields = self.layout.table.fields.items()
        return [self.controls.of(e, f"{self.name}.{n}") for n, e in fields if not e.fact.placing]

    @cached_property
    def piece_controls(self) -> list[Control]:
        piece = self.selected
        return (
            [self.controls.of(e, f"{piece.path}.{n}") for n, e in piece.fields.items()]
            if piece
            else []
        )

    @property
    def hidden(self) -> Pairs:
        shown = {control.path for control in (*self.own_controls, *self.piece_controls)}
        return [pair for pair in as_pairs({self.name: self.layout.table}) if pair[0] not in shown]
