"""The one validator: every rulebook, from whatever source, is loaded through here."""

import keyword
from collections.abc import Mapping

from pydantic import ValidationError

from resolver.errors import Problem, RulebookError, quoted
from resolver.expressions.compiler import TRUTHS, Scope
from resolver.limits import Limits
from resolver.loading.checker import Checker, shape_problems
from resolver.loading.dependencies import check_dependencies
from resolver.loading.drawings import build_drawing
from resolver.loading.examples import build_examples
from resolver.loading.facts import compile_facts, declare_facts
from resolver.loading.findings import build_findings, finding_type
from resolver.loading.questions import build_questions
from resolver.loading.schema import LANGUAGE, RulebookSchema, Schema
from resolver.rulebook import Rulebook, Ruling, Step
from resolver.situations.facts import Fact, FactType, fact_paths
from resolver.typed_input import read_date

_KEYS = {
    field.alias or name
    for shape in Schema.__subclasses__()
    for name, field in shape.model_fields.items()
}


def load_rulebook(document: object, limits: Limits) -> Rulebook:
    """Raises a `RulebookError` that lists every defect found, each with its path."""
    book = _shaped(document, limits)
    checker = Checker(limits)
    declared = declare_facts(book.facts, checker)
    checker.scope = _scope(book, declared, checker)
    facts = compile_facts(declared, book.facts, checker)
    rulings = _rulings(book, checker)
    findings = build_findings(book, facts, rulings, checker)
    rulebook = Rulebook(
        book.scope,
        {id: Step(id, step.label, step.who, step.about) for id, step in book.steps.items()},
        facts,
        findings,
        rulings,
        build_questions(book, facts, findings, checker),
        build_examples(book, facts, findings, checker),
        build_drawing(book.drawing, facts, checker),
        frozenset(book.retired) - fact_paths(facts),
        limits,
    )
    check_dependencies(rulebook, checker)
    checker.finish()
    return rulebook


def _shaped(document: object, limits: Limits) -> RulebookSchema:
    if isinstance(document, Mapping):
        language, rules = document.get("language", LANGUAGE), document.get("rules")
        if str(language) != str(LANGUAGE):
            message = f"This is language {quoted(language)}; this version reads {LANGUAGE}."
            raise RulebookError([Problem(("language",), message)])
        if isinstance(rules, list) and len(rules) > limits.rules:
            message = f"A rulebook may have at most {limits.rules:,} rules."
            raise RulebookError([Problem(("rules",), message)])
    try:
        return RulebookSchema.model_validate(document)
    except ValidationError as error:
        raise RulebookError(shape_problems(error, _KEYS)) from None


def _scope(book: RulebookSchema, facts: Mapping[str, Fact], checker: Checker) -> Scope:
    places = [(("facts", name), name) for name in facts]
    places += [(("findings", name), name) for name in book.findings]
    checker.unique(places)
    for path, name in places:
        if keyword.iskeyword(name) or name in TRUTHS:
            checker.refuse(path, f"{quoted(name)} is a word of the rule language.")
    types = {name: fact.value_type for name, fact in facts.items()}
    types |= {name: finding_type(shape) for name, shape in book.findings.items()}
    return Scope(
        types,
        checker.limits,
        assumable={n for n, f in facts.items() if f.has_assumption or book.facts[n].assume_from},
        rolls={name for name, shape in book.facts.items() if shape.dice},
        fans={name for name, shape in book.findings.items() if shape.type == "fan"},
        table=next((name for name, fact in facts.items() if fact.type is FactType.TABLE), None),
    )


def _rulings(book: RulebookSchema, checker: Checker) -> dict[str, Ruling]:
    rulings = {}
    for id, shape in book.rulings.items():
        start = until = None
        with checker.at("rulings", id, "from"):
            start = read_date(shape.start) if shape.start else None
        with checker.at("rulings", id, "until"):
            until = read_date(shape.until) if shape.until else None
        if start and until and until <= start:
            checker.refuse(("rulings", id, "until"), "This must be later than “from”.")
        line = [id]
        while (later := book.rulings[line[-1]].superseded_by) in book.rulings and later not in line:
            line.append(later)
        rulings[id] = Ruling(
            id, shape.title, shape.authority, start, until, shape.revision, tuple(line[1:])
        )
    return rulings
