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
    try:
        order = list(TopologicalSorter(rulebook.reads).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"These depend on each other in a circle: {' → '.join(cycle)}."
        checker.refuse(_path(rulebook, cycle[0]), message)
        return
    levels: dict[str, int] = {}
    what_ifs: set[str] = set()
    for name in order:
        owner: Fact | Finding = rulebook.facts.get(name) or rulebook.findings[name]
        own = max((each.depth for each in owner.expressions), default=0) + _LEVELS_PER_NAME
        levels[name] = own + max((levels[read] for read in rulebook.reads[name]), default=0)
        if levels[name] > _MAX_LEVELS:
            checker.refuse(_path(rulebook, name), "This rests on too long a chain of findings.")
            return
        if any(each.what_if_over & what_ifs for each in owner.expressions):
            checker.refuse(_path(rulebook, name), "A chance() or some() here rests on another.")
        if any(each.what_if_over or each.names & what_ifs for each in owner.expressions):
            what_ifs.add(name)


def _path(rulebook: Rulebook, name: str) -> Path:
    return ("facts" if name in rulebook.facts else "findings", name)
