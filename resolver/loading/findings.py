"""Checks and builds a rulebook's findings and their rules."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from resolver.errors import Path, quoted
from resolver.expressions import types
from resolver.expressions.types import Kind, Type
from resolver.loading.checker import Checker
from resolver.loading.schema import FindingSchema, RulebookSchema, RuleSchema
from resolver.rulebook import Fan, Finding, Rule, Ruling
from resolver.situations.facts import Fact
from resolver.situations.read import read_situation

_TYPES = {
    "yes_no": types.YES_NO,
    "number": types.NUMBER,
    "distance": types.DISTANCE,
    "chance": types.CHANCE,
    "text": types.TEXT,
    "names": types.list_of(types.TEXT),
    "dice": types.DICE,
    "base": types.BASE,
    "pieces": types.list_of(types.PIECE),
    "fan": types.list_of(types.NUMBER),
}
_ONLY_INTERNAL = {"dice", "base", "pieces", "fan"}

Placed = tuple[Path, RuleSchema]


def finding_type(shape: FindingSchema) -> Type:
    return _TYPES.get(shape.type) or Type(Kind.TEXT, choices=shape.choices)


def build_findings(
    book: RulebookSchema, facts: Mapping[str, Fact], rulings: Mapping[str, Ruling], checker: Checker
) -> dict[str, Finding]:
    checker.unique((("rules", i, "id"), rule.id) for i, rule in enumerate(book.rules))
    rules: dict[str, list[Placed]] = defaultdict(list)
    for index, rule in enumerate(book.rules):
        checker.known(("rules", index, "finding"), "finding", [rule.finding], book.findings)
        rules[rule.finding].append((("rules", index), rule))
    findings = []
    for name, shape in book.findings.items():
        _check(name, shape, book, checker)
        finding = _finding(name, shape, rules[name], rulings, checker)
        findings.append(replace(finding, fan=_fan(name, book, facts, checker)))
    places = {step: place for place, step in enumerate(book.steps)}
    return {each.name: each for each in sorted(findings, key=lambda f: places.get(f.step, -1))}


def _check(name: str, shape: FindingSchema, book: RulebookSchema, checker: Checker) -> None:
    path = ("findings", name)
    checker.known((*path, "step"), "step", filter(None, [shape.step]), book.steps)
    if book.steps and not shape.step and not shape.internal:
        checker.refuse(path, "This needs a “step”: its place in the order of play.")
    if bool(shape.choices) != (shape.type == "choice"):
        checker.refuse(path, "A finding has “choices” if, and only if, its type is choice.")
    if shape.type in _ONLY_INTERNAL and not shape.internal:
        checker.refuse(path, f"A finding of type {shape.type} must be internal.")


def _fan(
    name: str, book: RulebookSchema, facts: Mapping[str, Fact], checker: Checker
) -> Fan | None:
    path, shape = ("findings", name), book.findings[name]
    if (shape.type == "fan") != bool(shape.varies):
        checker.refuse(path, "A finding has “varies” if, and only if, its type is fan.")
    if not shape.varies:
        return None
    numbers = [n for n, each in book.findings.items() if each.internal and each.type == "number"]
    checker.known((*path, "varies"), "internal number", [shape.varies], numbers)
    ignoring = checker.known((*path, "ignoring"), "fact", shape.ignoring, facts)
    with checker.at(*path, "supposing"):
        return Fan(shape.varies, read_situation(shape.supposing, facts, checker.limits), ignoring)
    return None


def _finding(
    name: str,
    shape: FindingSchema,
    placed: list[Placed],
    rulings: Mapping[str, Ruling],
    checker: Checker,
) -> Finding:
    path, value_type = ("findings", name), finding_type(shape)
    beaten_by = _beaten_by(placed, checker)
    rules = [
        replace(_rule(place, rule, value_type, rulings, checker), beaten_by=beaten_by[rule.id])
        # Sorted, so that nothing in a verdict can depend on the order in the file.
        for place, rule in sorted(placed, key=lambda each: each[1].id)
    ]
    if shape.otherwise:
        fallback = RuleSchema.model_construct(
            id=f"{name}:otherwise", finding=name, **dict(shape.otherwise)
        )
        rule = _rule((*path, "otherwise"), fallback, value_type, rulings, checker)
        setters = frozenset(each.id for each in rules if not each.adds)
        rules.append(replace(rule, is_otherwise=True, beaten_by=setters))
    if rules and all(rule.adds for rule in rules):
        checker.refuse(path, "Its modifiers have nothing to add to: give it an “otherwise”.")
    closed = shape.not_applicable
    return Finding(
        name,
        shape.type,
        value_type,
        shape.label,
        shape.step or "",
        shape.internal,
        checker.optional((*path, "only_if"), shape.only_if, types.YES_NO),
        checker.sentence((*path, "not_applicable"), closed) if closed else None,
        tuple(rules),
    )


def _rule(
    path: Path, shape: RuleSchema, value_type: Type, rulings: Mapping[str, Ruling], checker: Checker
) -> Rule:
    if (shape.then is not None) + (shape.add is not None) + shape.not_covered != 1:
        checker.refuse(path, "A rule needs exactly one of “then”, “add” and “not_covered”.")
    if shape.add is not None and value_type.kind is not Kind.NUMBER:
        checker.refuse((*path, "add"), "Only a number can be added to.")
    if not shape.cites:
        checker.refuse(
            (*path, "cites"), "No rule without a ruling: “cites” must name at least one."
        )
    key, source = ("then", shape.then) if shape.add is None else ("add", shape.add)
    return Rule(
        shape.id,
        shape.finding,
        checker.optional((*path, "when"), shape.when, types.YES_NO),
        checker.optional((*path, key), source, value_type),
        checker.sentence((*path, "because"), shape.because),
        tuple(
            rulings[id] for id in checker.known((*path, "cites"), "ruling", shape.cites, rulings)
        ),
        adds=shape.add is not None,
    )


def _beaten_by(placed: list[Placed], checker: Checker) -> Mapping[str, frozenset[str]]:
    by_id = {rule.id: (path, rule) for path, rule in placed}
    above: dict[str, list[str]] = {id: [] for id in by_id}
    for path, rule in placed:
        place = (*path, "overrides")
        for id in checker.known(place, f"rule of {quoted(rule.finding)}", rule.overrides, by_id):
            if rule.add is not None and by_id[id][1].add is None:
                checker.refuse(place, "A modifier can override only other modifiers.")
            above[id].append(rule.id)
    beaten_by: dict[str, frozenset[str]] = defaultdict(frozenset)
    try:
        for id in TopologicalSorter(above).static_order():
            beaten_by[id] = frozenset(above[id]).union(*(beaten_by[each] for each in above[id]))
    except CycleError as error:
        cycle = error.args[1]
        place = (*by_id[cycle[0]][0], "overrides")
        checker.refuse(place, f"These rules override each other in a circle: {' → '.join(cycle)}.")
    return beaten_by
