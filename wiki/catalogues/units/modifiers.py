"""Applies modifiers as they stand for a unit in an ordinary army, with nothing optional picked."""

import math
import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from wiki.catalogues.battlescribe.tree import Node

_COMPARISONS = {
    "atLeast": operator.ge,
    "atMost": operator.le,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
}
_ARMY_SCOPES = ("force", "roster", "primary-catalogue")
_CONDITION_LISTS = ("conditions", "conditionGroups", "localConditionGroups")


@dataclass(frozen=True)
class Setting:
    """What conditions are judged against.

    `army` has the ids of the faction's catalogue and of the ordinary force. `lineage` has the ids
    and categories of each entry, from the unit down to the one at hand. `counts` says how many of
    each id the unit must have.
    """

    army: frozenset[str]
    lineage: tuple[frozenset[str], ...]
    counts: Mapping[str, float]

    def within(self, ids: frozenset[str]) -> "Setting":
        return Setting(self.army, (*self.lineage, ids), self.counts)


def is_hidden(nodes: tuple[Node, ...], setting: Setting) -> bool:
    """Whether an item is hidden. `nodes` are the item, and then the link to it if there is one."""
    hidden = any(node.is_set("hidden") for node in nodes)
    for modifier in _modifiers(nodes, "hidden", setting):
        hidden = modifier.is_set("value")
    return hidden


def picks_that_show(nodes: tuple[Node, ...], setting: Setting) -> dict[str, float]:
    """The one pick that would show a hidden entry, such as a switch for retired units, if any."""
    if not is_hidden(nodes, setting):
        return {}
    for node in nodes:
        for modifier in node.children("modifiers"):
            if modifier.get("field") != "hidden":
                continue
            for _, condition in modifier.descendants():
                picks = {condition.get("childId"): 1.0}
                if not is_hidden(nodes, replace(setting, counts=picks)):
                    return picks
    return {}


def modified(text: str, field: str, nodes: tuple[Node, ...], setting: Setting | None) -> str:
    """A field's text after its modifiers. With no `setting`, conditional ones are skipped."""
    for modifier in _modifiers(nodes, field, setting):
        value = modifier.get("value")
        joint = modifier.attributes.get("join", " ")
        match modifier.get("type"):
            case "set":
                text = value
            case "append":
                text = f"{text}{joint}{value}"
            case "prepend":
                text = f"{value}{joint}{text}"
            case "replace" if modifier.get("arg"):
                text = text.replace(modifier.get("arg"), value, 1)
            case "increment":
                text = _add(text, number(value))
            case "decrement":
                text = _add(text, -number(value))
    return text


def least_required(nodes: tuple[Node, ...], setting: Setting) -> float:
    """How many of an entry, or of a group's choices, its parent must have."""
    least = 0.0
    for node in nodes:
        for constraint in node.children("constraints"):
            is_minimum = constraint.get("type") == "min" and constraint.get("field") == "selections"
            if is_minimum and constraint.get("scope") not in _ARMY_SCOPES:
                value = modified(constraint.get("value"), constraint.get("id"), nodes, setting)
                least = max(least, number(value))
    return least


def number(text: str) -> float:
    """The number that the text is, or else 0."""
    try:
        value = float(text)
    except ValueError:
        return 0
    return value if math.isfinite(value) else 0


def _add(text: str, amount: float) -> str:
    """Adds to a figure such as `6"`, and keeps what follows the number."""
    unit = text.lstrip("0123456789.")
    if unit == text:
        return text
    return f"{number(text.removesuffix(unit)) + amount:g}{unit}"


def _modifiers(nodes: tuple[Node, ...], field: str, setting: Setting | None) -> Iterator[Node]:
    for node in nodes:
        for modifier in node.children("modifiers"):
            # One that `affects` other entries does not change its own.
            is_for_field = modifier.get("field") == field and not modifier.get("affects")
            if is_for_field and _applies(modifier, setting):
                yield modifier
        for group in node.children("modifierGroups"):
            inner = list(_modifiers((group,), field, setting))
            if inner and _applies(group, setting):
                yield from inner


def _applies(modifier: Node, setting: Setting | None) -> bool:
    if setting is None:
        return not any(modifier.children(plural) for plural in (*_CONDITION_LISTS, "repeats"))
    # It repeats for each of something picked, and so not at all.
    return not modifier.children("repeats") and all(_outcomes(modifier, setting))


def _outcomes(parent: Node, setting: Setting) -> Iterator[bool]:
    for condition in parent.children("conditions"):
        yield _holds(condition, setting)
    for group in parent.children("conditionGroups"):
        yield _group_holds(group, setting)
    # These count the army's other selections that pass some test, and there are none.
    for group in parent.children("localConditionGroups"):
        yield _compare(group, 0)


def _group_holds(group: Node, setting: Setting) -> bool:
    outcomes = list(_outcomes(group, setting))
    match group.get("type"):
        case "or":
            return any(outcomes) or not outcomes
        case "not":
            return not any(outcomes)
        case "count":
            most = number(group.get("max")) if group.get("max") else math.inf
            return number(group.get("min")) <= sum(outcomes) <= most
    return all(outcomes)


def _holds(condition: Node, setting: Setting) -> bool:
    wanted = condition.get("childId")
    match condition.get("type"), condition.get("field"):
        case "instanceOf", _:
            return _is_instance(wanted, condition.get("scope"), setting)
        case "notInstanceOf", _:
            return not _is_instance(wanted, condition.get("scope"), setting)
        case _, "selections":
            return _compare(condition, setting.counts.get(wanted, 0))
        case _, "forces":
            return _compare(condition, int(wanted in setting.army))
    return _compare(condition, 0)


def _compare(condition: Node, count: float) -> bool:
    comparison = _COMPARISONS.get(condition.get("type"))
    return bool(comparison and comparison(count, number(condition.get("value"))))


def _is_instance(wanted: str, scope: str, setting: Setting) -> bool:
    if scope in _ARMY_SCOPES:
        return wanted in setting.army
    # Authors use "self" and "parent" loosely, so any entry from the unit down will do.
    is_in_lineage = any(wanted in ids for ids in setting.lineage)
    return is_in_lineage or (scope in ("parent", "ancestor") and wanted in setting.army)
