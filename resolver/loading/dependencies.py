"""Checks how facts and findings rest on each other."""

from graphlib import CycleError, TopologicalSorter

from resolver.errors import Path
from resolver.loading.checker import Checker
from resolver.rulebook import Finding, Rulebook
from resolver.situations.facts import Fact

# Evaluation recurses, at up to three frames a level, and must stay inside Python's 1,000.
_MAX_LEVELS = 280
_LEVELS_PER_NAME = 2


def check_dependencies(rulebook: Rulebook, checker: Checker) -> None:
    """Refuses a cycle, a chain that is too long to evaluate, and one what-if inside another."""
    try:
        foundations_first = list(TopologicalSorter(rulebook.reads).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"These depend on each other in a circle: {' → '.join(cycle)}."
        checker.refuse(_path_to(cycle[0], rulebook), message)
        return

    levels: dict[str, int] = {}
    resting_on_what_if: set[str] = set()
    for name in foundations_first:
        path = _path_to(name, rulebook)
        owner: Fact | Finding = rulebook.facts.get(name) or rulebook.findings[name]
        expressions = owner.expressions

        deepest_expression = max((expression.depth for expression in expressions), default=0)
        deepest_dependency = max((levels[read] for read in rulebook.reads[name]), default=0)
        levels[name] = _LEVELS_PER_NAME + deepest_expression + deepest_dependency
        if levels[name] > _MAX_LEVELS:
            checker.refuse(path, "This rests on too long a chain of findings.")
            return

        if any(expression.what_if_names & resting_on_what_if for expression in expressions):
            checker.refuse(path, "A chance() or some() here rests on another.")
        for expression in expressions:
            if expression.what_if_names or expression.names & resting_on_what_if:
                resting_on_what_if.add(name)


def _path_to(name: str, rulebook: Rulebook) -> Path:
    if name in rulebook.facts:
        return ("facts", name)
    return ("findings", name)
