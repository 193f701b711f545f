"""Links from a verdict back to the form: to a fact's control, or to another value for a fact."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from resolver.expressions.wording import value_text
from resolver.situations.facts import Fact, fact_at, label_at
from resolver.situations.url import encode
from resolver.values import Value
from wiki.widgets.form.controls import control_id


class FactLink(NamedTuple):
    """A link to a fact's control, or a button that changes the fact."""

    label: str
    path: str
    # For a link: the control's anchor.
    href: str = ""
    # For a button: the query that it sends as `_set`.
    sets: str = ""
    # A value of the fact, in words.
    value: str = ""


@dataclass(frozen=True)
class FactLinker:
    """Makes the fact links of one widget."""

    widget_id: str
    facts: Mapping[str, Fact]

    def link(self, path: str) -> FactLink:
        """A link to the fact's control."""
        href = f"#{control_id(self.widget_id, path)}"
        return FactLink(label_at(self.facts, path), path, href)

    def setter(self, path: str, value: Value, label: str = "") -> FactLink:
        """A button that gives the fact this value. Without a label, it takes the fact's."""
        fact = fact_at(self.facts, path)
        return FactLink(
            label=label or label_at(self.facts, path),
            path=path,
            sets=urlencode(encode({path: value})),
            value=value_text(value, fact.value_type),
        )
