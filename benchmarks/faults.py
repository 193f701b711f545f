"""Plants one fault in a rulebook's document, of a kind that a moderator might make."""

import ast
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from resolver.errors import RulebookError
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.rulebook import Rule, Rulebook

Document = dict[str, Any]

_OTHER_SIGN: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}


class Fault(NamedTuple):
    description: str
    finding_name: str
    rulebook: Rulebook


def plant(kind: str, document: Document, random: Random) -> Iterator[Fault]:
    """Yields a faulty rulebook for each rule that can take this kind of fault, in any order."""
    rulebook = load_rulebook(document, Limits())
    rules = list(rulebook.rules.values())
    random.shuffle(rules)
    for rule in rules:
        faulty = {**document, "rules": deepcopy(document.get("rules", []))}
        faulty["findings"] = deepcopy(document["findings"])
        if description := KINDS[kind](rule, rulebook, faulty, random):
            try:
                yield Fault(description, rule.finding, load_rulebook(faulty, Limits()))
            except RulebookError:
                continue  # The checks refuse it, so it would never reach a review.


def _written(rule: Rule, document: Document) -> Document:
    """The part of a document that a rule was loaded from."""
    written: dict[str, Document] = {each["id"]: each for each in document["rules"]}
    if rule.is_otherwise:
        written[rule.id] = document["findings"][rule.finding]["otherwise"]
    return written[rule.id]


def _drop_override(rule: Rule, rulebook: Rulebook, document: Document, random: Random) -> str:
    overrides = _written(rule, document).get("overrides")
    if not overrides:
        return ""
    dropped = overrides.pop(random.randrange(len(overrides)))
    return f"{rule.id} no longer overrides {dropped}"


def _move_boundary(rule: Rule, rulebook: Rulebook, document: Document, random: Random) -> str:
    places = []
    for key, expression in (("when", rule.when), ("add" if rule.adds else "then", rule.then)):
        if expression and expression.names:
            tree = ast.parse(f"({expression.source})", mode="eval")
            for node in ast.walk(tree):
                if isinstance(node, ast.Compare) and type(node.ops[0]) in _OTHER_SIGN:
                    places.append((key, tree, node))
    if not places:
        return ""
    key, tree, comparison = random.choice(places)
    if shift := random.choice([0, 1, -1]):
        comparison.comparators[0] = ast.BinOp(
            comparison.comparators[0], ast.Add(), ast.Constant(shift)
        )
    else:
        comparison.ops[0] = _OTHER_SIGN[type(comparison.ops[0])]()
    _written(rule, document)[key] = ast.unparse(tree)
    return f"{rule.id} has {ast.unparse(comparison)}"


def _flip_value(rule: Rule, rulebook: Rulebook, document: Document, random: Random) -> str:
    value = _other_value(rule, rulebook, random)
    if value:
        _written(rule, document)["add" if rule.adds else "then"] = value
    return value and f"{rule.id} gives {value}"


def _add_clashing_rule(rule: Rule, rulebook: Rulebook, document: Document, random: Random) -> str:
    """Adds a rule that has another rule's condition, perhaps of another finding, and disagrees."""
    value = _other_value(rule, rulebook, random)
    if not value or rule.adds or not rule.when:
        return ""
    conditions = [other.when.source for other in rulebook.rules.values() if other.when]
    when = random.choice(conditions)
    added = {"id": "planted", "finding": rule.finding, "when": when, "then": value}
    document["rules"].append(added | {"because": "Planted.", "cites": [rule.cites[0].id]})
    return f"{rule.finding} is {value} when {when}"


def _other_value(rule: Rule, rulebook: Rulebook, random: Random) -> str:
    """An expression for a value that differs from a rule's own, or nothing if there is none."""
    if rule.then is None:
        return ""
    finding = rulebook.findings[rule.finding]
    source = rule.then.source
    if finding.type_name == "yes_no":
        return f"not ({source})"
    if finding.type_name == "choice" and finding.type.choices:
        return random.choice([choice for choice in finding.type.choices if choice != source])
    if finding.type_name in ("number", "distance", "whole"):
        return f"({source}) + 1"
    return ""


KINDS: dict[str, Callable[[Rule, Rulebook, Document, Random], str]] = {
    "A dropped override": _drop_override,
    "A moved boundary": _move_boundary,
    "A flipped value": _flip_value,
    "A new clashing rule": _add_clashing_rule,
}
