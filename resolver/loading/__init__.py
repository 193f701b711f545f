"""The one validator: every rulebook, from whatever source, is loaded through here.

A document's shape is checked first, against `schema`. The other modules then each check and
build one section, and report their problems to a shared `Checker`.
"""

import keyword
from collections.abc import Mapping
from dataclasses import replace

from pydantic import ValidationError

from resolver.errors import Path, Problem, RulebookError, quoted
from resolver.expressions.compiler import TRUTH_WORDS, Scope
from resolver.limits import Limits
from resolver.loading.bearing import add_what_bears_on
from resolver.loading.checker import Checker, schema_problems
from resolver.loading.circumstances import build_circumstances
from resolver.loading.dependencies import check_dependencies
from resolver.loading.drawings import build_drawing
from resolver.loading.examples import build_examples
from resolver.loading.facts import compile_facts, declare_facts
from resolver.loading.findings import build_findings, finding_type
from resolver.loading.questions import build_questions
from resolver.loading.rulings import build_rulings
from resolver.loading.schema import LANGUAGE, RulebookSchema, all_keys
from resolver.rulebook import Rulebook, Step
from resolver.situations.facts import Fact, FactType, fact_paths


def load_rulebook(document: object, limits: Limits) -> Rulebook:
    """Checks and compiles a rulebook document.

    Raises a `RulebookError` that lists every defect found, each with its path.
    """
    book = _validate_shape(document, limits)
    checker = Checker(limits)

    # Every name needs its type before any expression can be compiled.
    declared_facts = declare_facts(book.facts, checker)
    _check_names(book, checker)
    checker.scope = _build_scope(book, declared_facts, limits)

    facts = compile_facts(declared_facts, book.facts, checker)
    circumstances = build_circumstances(book, facts, checker)
    rulings = build_rulings(book.rulings, checker)
    findings = build_findings(book, facts, rulings, checker)
    rulebook = Rulebook(
        scope=book.scope,
        steps={id: Step(id, step.label, step.who, step.about) for id, step in book.steps.items()},
        facts=facts,
        circumstances=circumstances,
        findings=findings,
        rulings=rulings,
        questions=build_questions(book, facts, circumstances, findings, checker),
        examples=build_examples(book, facts, findings, checker),
        drawing=build_drawing(book.drawing, facts, checker),
        retired=frozenset(book.retired) - fact_paths(facts),
        limits=limits,
    )
    check_dependencies(rulebook, checker)
    checker.raise_if_refused()

    questions = {id: add_what_bears_on(each, rulebook) for id, each in rulebook.questions.items()}
    return replace(rulebook, questions=questions)


def _validate_shape(document: object, limits: Limits) -> RulebookSchema:
    # These two come first: the schema's complaints would be beside the point, or slow to find.
    if isinstance(document, Mapping):
        language = document.get("language", LANGUAGE)
        if str(language) != str(LANGUAGE):
            message = f"This is language {quoted(language)}; this version reads {LANGUAGE}."
            raise RulebookError([Problem(("language",), message)])
        rules = document.get("rules")
        if isinstance(rules, list) and len(rules) > limits.rules:
            message = f"A rulebook may have at most {limits.rules:,} rules."
            raise RulebookError([Problem(("rules",), message)])
    try:
        return RulebookSchema.model_validate(document)
    except ValidationError as error:
        raise RulebookError(schema_problems(error, all_keys())) from None


def _check_names(book: RulebookSchema, checker: Checker) -> None:
    """Facts and findings share one namespace with the words of the language."""
    names: list[tuple[Path, str]] = [(("facts", name), name) for name in book.facts]
    names += [(("findings", name), name) for name in book.findings]
    checker.require_unique(names)
    for path, name in names:
        if keyword.iskeyword(name) or name in TRUTH_WORDS:
            checker.refuse(path, f"{quoted(name)} is a word of the rule language.")


def _build_scope(book: RulebookSchema, facts: Mapping[str, Fact], limits: Limits) -> Scope:
    types = {name: fact.value_type for name, fact in facts.items()}
    for name, finding in book.findings.items():
        types[name] = finding_type(finding)

    assumable = set()
    for name, fact in facts.items():
        # `assume_from` has not been compiled yet, so only the document shows it.
        if fact.has_assumption or book.facts[name].assume_from:
            assumable.add(name)

    tables = [name for name, fact in facts.items() if fact.type is FactType.TABLE]
    return Scope(
        types,
        limits,
        facts=set(facts),
        assumable=assumable,
        rolls={name for name, fact in book.facts.items() if fact.dice},
        fans={name for name, finding in book.findings.items() if finding.type == "fan"},
        table=tables[0] if tables else None,
    )
