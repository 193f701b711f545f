"""Finds a draft's abilities by name, and lets a rule ask whether a model has one.

Rules read kinds of effect and never an ability's name, so that an ability counts when another
grants it. "The charger has Sprint" is therefore the kind `has_sprint`, which Sprint has. Such a
kind is called a *marker*.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.utils.text import slugify

from resolver.abilities import Role
from resolver.errors import did_you_mean, quoted
from resolver.loading.schema import LANGUAGE
from resolver.names import name_key
from wiki.drafts.documents import RulebookDocument, is_yes, items_by_name, listed_under

# Leaves room, within the longest name that the language allows, for a number and a marker's prefix.
_LONGEST_ID_STEM = 45
_MARKER_PREFIXES = {Role.CHARGER: "has_", Role.TARGET: "target_has_"}


def index_abilities(abilities: Mapping[str, Any]) -> dict[str, str]:
    """The ids of a document's abilities, by the `name_key` of each id, name and spelling."""
    ids_by_key = {}
    for id, item in abilities.items():
        for spelling in (id, _name_of(id, item), *listed_under(item, "spellings")):
            ids_by_key[name_key(str(spelling))] = id
    return ids_by_key


def _name_of(id: str, item: Any) -> str:
    return str(item.get("name", id)) if isinstance(item, dict) else id


class AbilityNames:
    """A document's abilities by name."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        abilities = items_by_name(document, "abilities")
        self.names = {id: _name_of(id, item) for id, item in abilities.items()}
        self._ids_by_key = index_abilities(abilities)

    def id_for(self, name: str) -> str:
        """The id of the ability with this name, or else an id for a new one."""
        if known := self._ids_by_key.get(name_key(name)):
            return known
        # "+1 Damage" and "-1 Damage" are two abilities.
        words = name_key(name).replace("+", "plus ").replace("-", "minus ")
        stem = slugify(words).replace("-", "_")
        if not stem[:1].isalpha():
            stem = f"ability_{stem}"
        stem = stem[:_LONGEST_ID_STEM].rstrip("_")

        id = stem
        number = 1
        while id in self.names or name_key(id) in self._ids_by_key:
            number += 1
            id = f"{stem}_{number}"
        return id

    def add(self, id: str, item: Any) -> None:
        self.names[id] = _name_of(id, item)
        self._ids_by_key |= index_abilities({id: item})


def marker_name(role: Role, ability_id: str) -> str:
    return f"{_MARKER_PREFIXES[role]}{ability_id}"


def markers_by_name(document: RulebookDocument) -> dict[str, tuple[Role, str]]:
    """The side and the ability's name that each of a document's markers stands for."""
    markers = {}
    for id, item in items_by_name(document, "abilities").items():
        for role in Role:
            if {"kind": marker_name(role, id)} in listed_under(item, "effects"):
                markers[marker_name(role, id)] = (role, _name_of(id, item))
    return markers


def add_markers(
    document: RulebookDocument, named: Iterable[tuple[Role, str]], cites: Sequence[str]
) -> RulebookDocument:
    """Returns a document that has each named ability, with its marker for that side.

    An ability that cites no ruling yet is given `cites`.
    """
    names = AbilityNames(document)
    for role, name in named:
        id = names.id_for(name)
        marker = marker_name(role, id)
        kinds = items_by_name(document, "effects")
        if marker in kinds:
            continue
        abilities = items_by_name(document, "abilities")
        ability = dict(abilities[id]) if isinstance(abilities.get(id), dict) else {"name": name}
        ability.pop("irrelevant", None)
        ability["effects"] = [*listed_under(ability, "effects"), {"kind": marker}]
        ability["cites"] = listed_under(ability, "cites") or list(cites)
        names.add(id, ability)
        document = document | {
            "language": str(LANGUAGE),
            "effects": kinds | {marker: _marker_kind(role, names.names[id])},
            "abilities": abilities | {id: ability},
        }
    return document


def _marker_kind(role: Role, name: str) -> dict[str, str]:
    if role is Role.TARGET:
        label = f"As a target: counts as having {name}"
        return {
            "type": "yes_no",
            "on": "target",
            "label": label,
            "says": "The target has {ability}.",
        }
    return {"type": "yes_no", "label": f"Counts as having {name}", "says": "It has {ability}."}


def marker_warnings(document: RulebookDocument, named: Iterable[tuple[Role, str]]) -> list[str]:
    """What `add_markers` would do that its user may not expect."""
    names = AbilityNames(document)
    abilities = items_by_name(document, "abilities")
    warnings = []
    for name in dict.fromkeys(name for _, name in named):
        ability = abilities.get(names.id_for(name))
        if not isinstance(ability, dict):
            hint = did_you_mean(name, names.names.values())
            warnings.append(f"The game has no ability called {quoted(name)}. Saving adds it.{hint}")
        elif not (
            ability.get("effects") or ability.get("note") or is_yes(ability.get("irrelevant"))
        ):
            warnings.append(
                f"Verdicts now warn that {quoted(name)} is not counted. Saving ends that, so add"
                " whatever else it does to a charge in its own form."
            )
    return warnings
