"""The menus and boxes that rows are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from resolver.abilities import Role

# The values of some controls, by their names.
Values = dict[str, str]

# Stands, in a text, for a control that has not been filled in.
MISSING = "…"
# The value of the option that leads to a box for an expression. No name can have it.
EXPRESSION = ":expression"
MOST_ROWS = 40


class Options(NamedTuple):
    """Some of a menu's options, as labels by value. The heading may be blank."""

    heading: str
    labels: Mapping[str, str]


AN_EXPRESSION = Options("Something else", {EXPRESSION: "An expression…"})


@dataclass
class Control:
    """A menu, a box or, if it has no name, the words between them.

    `label` is what a screen reader calls it. `look` is a CSS class.
    """

    name: str
    label: str
    value: str = ""
    menu: Sequence[Options] = ()
    look: str = ""
    # The list in the draft's vocabulary that typing completes from.
    words: str = ""
    error: str = ""

    @property
    def groups(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """The menu as lists. A template would take a fact called "items" for a mapping's items."""
        return [(heading, list(labels.items())) for heading, labels in self.menu]


@dataclass
class Line:
    """One row. An alternative to the row above it is indented."""

    controls: list[Control] = field(default_factory=list)
    is_alternative: bool = False


class Rows:
    """Collects the controls of one form field, while their values are read."""

    def __init__(self, values: Mapping[str, str], label: str) -> None:
        self.values = values
        self.label = label
        self.lines = [Line()]
        # The abilities that the rows name, each with the side that it is on.
        self.abilities: list[tuple[Role, str]] = []

    @property
    def controls(self) -> list[Control]:
        return [control for line in self.lines for control in line.controls]

    def start_line(self, *, is_alternative: bool = False) -> None:
        if self.lines[-1].controls:
            self.lines.append(Line(is_alternative=is_alternative))

    def say(self, words: str) -> None:
        self.lines[-1].controls.append(Control("", words))

    def menu(self, name: str, label: str, menu: Sequence[Options], look: str = "") -> str:
        """Adds a menu and returns its value. A value that it does not offer gives the first."""
        menu = [options for options in menu if options.labels]
        offered = [value for options in menu for value in options.labels]
        value = self.values.get(name, "")
        if value not in offered:
            value = offered[0]
        self._add(Control(name, label, value, menu, look))
        return value

    def required_menu(self, name: str, label: str, menu: Sequence[Options]) -> str:
        """Adds a menu that starts out blank, and returns its value or else `MISSING`."""
        value = self.menu(name, label, [Options("", {"": "Choose…"}), *menu], "wide")
        return value or self.refuse("Choose one.")

    def box(self, name: str, label: str, look: str, words: str = "") -> str:
        """Adds a box to type in, and returns its text or else `MISSING`."""
        value = " ".join(self.values.get(name, "").split())
        self._add(Control(name, label, value, look=look, words=words))
        return value or self.refuse("Fill this in.")

    def expression_box(self, name: str, label: str) -> str:
        return self.box(name, label, "whole", words="names")

    def refuse(self, message: str) -> str:
        """Marks the last control as wrong, and returns `MISSING`."""
        self.lines[-1].controls[-1].error = message
        return MISSING

    def _add(self, control: Control) -> None:
        control.label = f"{self.label}: {control.label}"
        self.lines[-1].controls.append(control)
