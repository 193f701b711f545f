"""Checks and builds a rulebook's findings and their rules."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from resolver.errors import Path, quoted
from resolver.expressions import types
from resolver.expressions.types import Type, TypeKind
from resolver.loading.checker import Checker
from resolver.loading.schema import FindingSchema, RulebookSchema, RuleSchema
from resolver.rulebook import Consequence, Fan, Finding, Rule, Ruling
from resolver.situations.facts import Fact
from resolver.situations.read import parse_situation

_TYPES = {
    "yes_no": types.YES_NO,
    "number": types.NUMBER,
    "distance": types.DISTANCE,
    "chance": types.CHANCE,
    "text": types.TEXT,
    "names": types.list_of(types.TEXT),
    "dice": types.DICE,
    "base": types.BASE,
    "pieces": types.list_of(types.NAMED_PIECE),
    "fan": types.list_of(types.NUMBER),
}
_INTERNAL_ONLY_TYPES = {"dice", "base", "pieces", "fan"}


class _WrittenRule(NamedTuple):
    """A rule as the document has it, with its path there."""

    path: Path
    schema: RuleSchema


def finding_type(schema: FindingSchema) -> Type:
    if schema.type == "choice":
        return Type(TypeKind.TEXT, choices=schema.choices)
    return _TYPES[schema.type]


def build_findings(
    book: RulebookSchema, facts: Mapping[str, Fact], rulings: Mapping[str, Ruling], checker: Checker
) -> dict[str, Finding]:
    """Builds the findings, in the order of play. Those with no step come first."""
    rules_by_finding = _group_rules(book, checker)
    spellings = []
    for name, schema in book.findings.items():
        spellings += [(("findings", name), spelling) for spelling in (name, *schema.aliases)]
    checker.require_unique(spellings)

    findings = []
    for name, schema in book.findings.items():
        _check_finding(("findings", name), schema, book, checker)
        finding = _build_finding(name, schema, rules_by_finding[name], rulings, checker)
        findings.append(replace(finding, fan=_build_fan(name, book, facts, checker)))

    step_numbers = {step: number for number, step in enumerate(book.steps)}
    findings.sort(key=lambda finding: step_numbers.get(finding.step, -1))
    return {finding.name: finding for finding in findings}


def _group_rules(book: RulebookSchema, checker: Checker) -> dict[str, list[_WrittenRule]]:
    rules = [_WrittenRule(("rules", index), rule) for index, rule in enumerate(book.rules)]
    checker.require_unique(((*path, "id"), schema.id) for path, schema in rules)
    rules_by_finding = defaultdict(list)
    for rule in rules:
        finding = rule.schema.finding
        checker.require_known((*rule.path, "finding"), "finding", finding, book.findings)
        rules_by_finding[finding].append(rule)
    return rules_by_finding


def _check_finding(
    path: Path, schema: FindingSchema, book: RulebookSchema, checker: Checker
) -> None:
    checker.require_known((*path, "step"), "step", schema.step, book.steps)
    if book.steps and not schema.step and not schema.internal:
        checker.refuse(path, "This needs a “step”: its place in the order of play.")
    if bool(schema.choices) != (schema.type == "choice"):
        checker.refuse(path, "A finding has “choices” if, and only if, its type is choice.")
    if schema.type in _INTERNAL_ONLY_TYPES and not schema.internal:
        checker.refuse(path, f"A finding of type {schema.type} must be internal.")


def _build_fan(
    name: str, book: RulebookSchema, facts: Mapping[str, Fact], checker: Checker
) -> Fan | None:
    path = ("findings", name)
    schema = book.findings[name]
    if bool(schema.varies) != (schema.type == "fan"):
        checker.refuse(path, "A finding has “varies” if, and only if, its type is fan.")
    if not schema.varies:
        return None

    internal_numbers = []
    for other_name, other in book.findings.items():
        if other.internal and other.type == "number":
            internal_numbers.append(other_name)
    checker.require_known((*path, "varies"), "internal number", schema.varies, internal_numbers)
    ignoring = checker.keep_known((*path, "ignoring"), "fact", schema.ignoring, facts)
    with checker.at(*path, "supposing"):
        supposing = parse_situation(schema.supposing, facts, checker.limits)
        return Fan(schema.varies, supposing, ignoring)
    return None


def _build_finding(
    name: str,
    schema: FindingSchema,
    written_rules: list[_WrittenRule],
    rulings: Mapping[str, Ruling],
    checker: Checker,
) -> Finding:
    path = ("findings", name)
    value_type = finding_type(schema)
    beaten_by = _resolve_overrides(written_rules, checker)

    rules = []
    # Sorted, so that nothing in a verdict can depend on the order in the file.
    for written in sorted(written_rules, key=lambda written: written.schema.id):
        rule = _build_rule(written.path, written.schema, value_type, rulings, checker)
        rules.append(replace(rule, beaten_by=beaten_by[rule.id], group=written.schema.group or ""))

    if schema.otherwise:
        # `otherwise` is a rule with no condition, which every rule that sets a value beats.
        # It skips validation, which would refuse the colon that keeps its id from clashing.
        as_rule = RuleSchema.model_construct(
            id=f"{name}:otherwise", finding=name, **dict(schema.otherwise)
        )
        fallback = _build_rule((*path, "otherwise"), as_rule, value_type, rulings, checker)
        setters = frozenset(rule.id for rule in rules if not rule.adds)
        rules.append(replace(fallback, is_otherwise=True, beaten_by=setters))
    if rules and all(rule.adds for rule in rules):
        checker.refuse(path, "Its modifiers have nothing to add to: give it an “otherwise”.")

    return Finding(
        name=name,
        type_name=schema.type,
        type=value_type,
        label=schema.label,
        step=schema.step or "",
        internal=schema.internal,
        gate=checker.optional_expression((*path, "only_if"), schema.only_if, types.YES_NO),
        not_applicable=checker.optional_sentence((*path, "not_applicable"), schema.not_applicable),
        rules=tuple(rules),
        consequences=_build_consequences(name, schema, checker),
        aliases=tuple(schema.aliases),
    )


def _build_consequences(
    name: str, schema: FindingSchema, checker: Checker
) -> tuple[Consequence, ...]:
    """Builds a finding's consequences, which only word what its cited rules conclude."""
    consequences = []
    for index, written in enumerate(schema.consequences):
        path = ("findings", name, "consequences", index)
        if schema.internal:
            checker.refuse(path, "An internal finding is never shown, so it has no consequences.")
        problems_before = len(checker.problems)
        when = checker.expression((*path, "when"), written.when, types.YES_NO)
        compiled = len(checker.problems) == problems_before
        if compiled and name not in when.names:
            message = f"A consequence must test its own finding, {quoted(name)}."
            checker.refuse((*path, "when"), message)
        say = checker.sentence((*path, "say"), written.say)
        consequences.append(Consequence(name, when, say, written.aside))
    return tuple(consequences)


def _build_rule(
    path: Path,
    schema: RuleSchema,
    value_type: Type,
    rulings: Mapping[str, Ruling],
    checker: Checker,
) -> Rule:
    is_modifier = schema.add is not None
    effects = [schema.then is not None, is_modifier, schema.not_covered]
    if effects.count(True) != 1:
        checker.refuse(path, "A rule needs exactly one of “then”, “add” and “not_covered”.")
    if is_modifier and value_type.kind is not TypeKind.NUMBER:
        checker.refuse((*path, "add"), "Only a number can be added to.")
    if not schema.cites:
        message = "No rule without a ruling: “cites” must name at least one."
        checker.refuse((*path, "cites"), message)

    when = checker.optional_expression((*path, "when"), schema.when, types.YES_NO)
    if is_modifier:
        value = checker.optional_expression((*path, "add"), schema.add, value_type)
    else:
        value = checker.optional_expression((*path, "then"), schema.then, value_type)
    because = checker.sentence((*path, "because"), schema.because)
    cited_ids = checker.keep_known((*path, "cites"), "ruling", schema.cites, rulings)
    cites = tuple(rulings[id] for id in cited_ids)
    return Rule(schema.id, schema.finding, when, value, because, cites, adds=is_modifier)


def _resolve_overrides(rules: list[_WrittenRule], checker: Checker) -> Mapping[str, frozenset[str]]:
    """For each rule of one finding, the rules that override it, directly or through others."""
    rules_by_id = {rule.schema.id: rule for rule in rules}
    direct_overriders: dict[str, list[str]] = {id: [] for id in rules_by_id}
    ids_by_name = _index_rules_and_groups(rules, checker)
    for rule_path, schema in rules:
        path = (*rule_path, "overrides")
        noun = f"rule of {quoted(schema.finding)}"
        for name in checker.keep_known(path, noun, schema.overrides, ids_by_name):
            if name == schema.group:
                checker.refuse(path, "A rule cannot override its own group.")
                continue
            for id in ids_by_name[name]:
                if schema.add is not None and rules_by_id[id].schema.add is None:
                    checker.refuse(path, "A modifier can override only other modifiers.")
                direct_overriders[id].append(schema.id)

    beaten_by: dict[str, frozenset[str]] = defaultdict(frozenset)
    try:
        strongest_first = list(TopologicalSorter(direct_overriders).static_order())
    except CycleError as error:
        cycle = error.args[1]
        path = (*rules_by_id[cycle[0]].path, "overrides")
        checker.refuse(path, f"These rules override each other in a circle: {' → '.join(cycle)}.")
        return beaten_by
    for id in strongest_first:
        overriders = set(direct_overriders[id])
        for overrider in direct_overriders[id]:
            overriders |= beaten_by[overrider]
        beaten_by[id] = frozenset(overriders)
    return beaten_by


def _index_rules_and_groups(rules: list[_WrittenRule], checker: Checker) -> dict[str, list[str]]:
    """The ids of the rules that each name in an `overrides` stands for."""
    ids = {rule.schema.id: [rule.schema.id] for rule in rules}
    groups: dict[str, list[str]] = {}
    for path, schema in rules:
        if schema.group in ids:
            checker.refuse((*path, "group"), f"{quoted(schema.group)} is the id of a rule.")
        elif schema.group:
            groups.setdefault(schema.group, []).append(schema.id)
    return ids | groups
