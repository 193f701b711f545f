"""Links from a verdict back to the form: to a fact's control, or to another value for a fact."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from resolver.expressions.wording import value_text
from resolver.situations.facts import Fact, fact_at, label_at
from resolver.situations.url import encode
from resolver.values import Value


class FactLink(NamedTuple):
    """A button that leads to a fact's control, or that changes the fact."""

    label: str
    path: str
    # For a button that changes the fact: the query that it sends as `_set`.
    sets: str = ""
    # A value of the fact, in words.
    value: str = ""

    @property
    def fact_name(self) -> str:
        return self.path.partition(".")[0]


@dataclass(frozen=True)
class FactLinker:
    """Makes the fact links of one widget."""

    facts: Mapping[str, Fact]

    def link(self, path: str) -> FactLink:
        """A button that shows the fact's control, and goes to it."""
        return FactLink(label_at(self.facts, path), path)

    def setter(self, path: str, value: Value, label: str = "") -> FactLink:
        """A button that gives the fact this value. Without a label, it takes the fact's."""
        fact = fact_at(self.facts, path)
        return FactLink(
            label=label or label_at(self.facts, path),
            path=path,
            sets=urlencode(encode({path: value})),
            value=value_text(value, fact.value_type),
        )
