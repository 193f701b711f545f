"""The facts, findings and kinds of effect that rows can speak of.

They are read from a draft's document, which may have errors, and not from a compiled rulebook.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from resolver.abilities import Role
from wiki.drafts.ability_names import (
    AbilityNames,
    marker_name,
    markers_by_name,
)
from wiki.drafts.documents import RulebookDocument, is_yes, items_by_name, named_items
from wiki.drafts.rows.controls import Options

NUMBER_TYPES = ("distance", "whole", "number", "roll", "angle")

_FACTS = "What players enter"
_FINDINGS = "What is worked out"
_EFFECTS = "What abilities do"
_INTERNAL = "Working values"


@dataclass(frozen=True)
class Subject:
    """Something that has a value. `type` is as the document spells it."""

    type: str
    label: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    heading: str = ""
    is_fact: bool = False


class Subjects:
    """A document's subjects by name. Menus list them in the order of play, internal ones last."""

    def __init__(self, document: RulebookDocument) -> None:
        self.abilities = AbilityNames(document)
        self.markers = markers_by_name(document)
        self.roles: list[Role] = []
        self.by_name: dict[str, Subject] = {}
        for name, item in _mappings(document, "facts"):
            self.by_name[name] = _subject(name, item, _FACTS, is_fact=True)
            if item.get("abilities_of") in list(Role):
                self.roles.append(Role(item["abilities_of"]))

        steps = items_by_name(document, "steps")
        headings = {id: str(step.get("label", id)) for id, step in _mappings(document, "steps")}
        self.findings: list[str] = []
        for name, item in _mappings(document, "findings"):
            heading = headings.get(str(item.get("step")), _FINDINGS)
            if is_yes(item.get("internal")):
                heading = _INTERNAL
            self.by_name[name] = _subject(name, item, heading)
            self.findings.append(name)
        for name, item in _mappings(document, "effects"):
            self.by_name[name] = _subject(name, item, _EFFECTS)

        in_play_order = [headings[id] for id in steps if id in headings]
        self._headings = [_FACTS, *in_play_order, _FINDINGS, _EFFECTS, _INTERNAL]

    def get(self, name: str) -> Subject:
        """The subject with this name. An unknown name gives one of no type."""
        return self.by_name.get(name, Subject(""))

    @property
    def facts(self) -> list[str]:
        return [name for name, subject in self.by_name.items() if subject.is_fact]

    @property
    def public_findings(self) -> list[str]:
        return [name for name in self.findings if self.by_name[name].heading != _INTERNAL]

    def of_type(self, *types: str) -> list[str]:
        return [name for name, subject in self.by_name.items() if subject.type in types]

    def menu(self, names: Collection[str]) -> list[Options]:
        """The named subjects under their headings."""
        labels: dict[str, dict[str, str]] = {heading: {} for heading in self._headings}
        for name, subject in self.by_name.items():
            if name in names:
                labels[subject.heading][name] = subject.label
        return [Options(heading, labels[heading]) for heading in labels]

    def marker_of(self, role: Role, ability_name: str) -> str:
        """The kind of effect that says that a side has an ability. Neither need exist yet."""
        return marker_name(role, self.abilities.id_for(ability_name))


def _mappings(document: RulebookDocument, section: str) -> list[tuple[str, dict[str, Any]]]:
    return [(name, item) for name, item in named_items(document, section) if isinstance(item, dict)]


def _subject(name: str, item: dict[str, Any], heading: str, *, is_fact: bool = False) -> Subject:
    label = str(item.get("label") or name)
    return Subject(
        str(item.get("type")), label, choice_labels(item.get("choices")), heading, is_fact
    )


def choice_labels(choices: Any) -> dict[str, str]:
    """The label of each choice, however the document gives them."""
    if isinstance(choices, dict):
        return {str(name): str(label) for name, label in choices.items()}
    if isinstance(choices, list):
        return {str(name): str(name).replace("_", " ").capitalize() for name in choices}
    return {}
