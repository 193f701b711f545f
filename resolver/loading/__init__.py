"""The one validator: every rulebook, from whatever source, is loaded through here.

A document's shape is checked first, against `schema`. The other modules then each check and
build one section, and report their problems to a shared `Checker`.
"""

import keyword
from collections.abc import Mapping
from dataclasses import replace

from pydantic import ValidationError

from resolver.abilities import CONDITIONS
from resolver.errors import Path, Problem, RulebookError, quoted
from resolver.expressions.compiler import TRUTH_WORDS, Scope
from resolver.limits import Limits
from resolver.loading.abilities import add_abilities_to_facts, build_abilities
from resolver.loading.bearing import add_what_bears_on
from resolver.loading.catalogue import build_catalogue
from resolver.loading.checker import Checker, schema_problems
from resolver.loading.circumstances import build_circumstances
from resolver.loading.dependencies import check_dependencies
from resolver.loading.drawings import build_drawing
from resolver.loading.effects import EFFECT_TYPES, build_effect_kinds
from resolver.loading.examples import build_examples
from resolver.loading.facts import compile_facts, declare_facts
from resolver.loading.findings import build_findings, finding_type
from resolver.loading.questions import build_questions
from resolver.loading.rulings import build_rulings
from resolver.loading.schema import LANGUAGE, SINCE_LANGUAGE_2, RulebookSchema, all_keys
from resolver.loading.stats import build_stats
from resolver.rulebook import Rulebook, Step
from resolver.situations.facts import Fact, FactType, fact_paths


def load_rulebook(document: object, limits: Limits) -> Rulebook:
    """Checks and compiles a rulebook document.

    Raises a `RulebookError` that lists every defect found, each with its path.
    """
    book = _validate_shape(document, limits)
    checker = Checker(limits)

    # Every name needs its type before any expression can be compiled.
    abilities = build_abilities(book, checker)
    declared_facts = add_abilities_to_facts(declare_facts(book.facts, checker), abilities, checker)
    _check_names(book, checker)
    checker.scope = _build_scope(book, declared_facts, limits)

    facts = compile_facts(declared_facts, book.facts, checker)
    rulings = build_rulings(book.rulings, checker)
    effect_kinds, conditions = build_effect_kinds(book, facts, abilities, rulings, checker)
    facts |= conditions
    circumstances = build_circumstances(book, facts, checker)
    findings = effect_kinds | build_findings(book, facts, rulings, checker)
    rulebook = Rulebook(
        scope=book.scope,
        steps={id: Step(id, step.label, step.who, step.about) for id, step in book.steps.items()},
        facts=facts,
        circumstances=circumstances,
        findings=findings,
        abilities=abilities,
        stats=build_stats(book, facts, checker),
        catalogue=build_catalogue(book, checker),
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
        if str(language) not in [str(number) for number in range(1, LANGUAGE + 1)]:
            message = f"This is language {quoted(language)}; this version reads 1 to {LANGUAGE}."
            raise RulebookError([Problem(("language",), message)])
        for section in SINCE_LANGUAGE_2:
            if str(language) == "1" and document.get(section):
                message = f"“{section}” needs “language: 2”."
                raise RulebookError([Problem((section,), message)])
        for section, limit in (("rules", limits.rules), ("abilities", limits.abilities)):
            items = document.get(section)
            if isinstance(items, list | dict) and len(items) > limit:
                message = f"A rulebook may have at most {limit:,} {section}."
                raise RulebookError([Problem((section,), message)])
    try:
        return RulebookSchema.model_validate(document)
    except ValidationError as error:
        raise RulebookError(schema_problems(error, all_keys())) from None


def _check_names(book: RulebookSchema, checker: Checker) -> None:
    """Facts, findings and kinds of effect share one namespace with the words of the language."""
    names: list[tuple[Path, str]] = [(("facts", name), name) for name in book.facts]
    names += [(("findings", name), name) for name in book.findings]
    names += [(("effects", name), name) for name in book.effects]
    if book.effects:
        names.insert(0, (("effects",), CONDITIONS))
    checker.require_unique(names)
    for path, name in names:
        if keyword.iskeyword(name) or name in TRUTH_WORDS:
            checker.refuse(path, f"{quoted(name)} is a word of the rule language.")


def _build_scope(book: RulebookSchema, facts: Mapping[str, Fact], limits: Limits) -> Scope:
    types = {name: fact.value_type for name, fact in facts.items()}
    for name, finding in book.findings.items():
        types[name] = finding_type(finding)
    for name, kind in book.effects.items():
        types[name] = EFFECT_TYPES[kind.type]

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
