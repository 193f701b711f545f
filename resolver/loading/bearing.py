"""Works out which consequences and circumstances bear on each question."""

from collections.abc import Set
from dataclasses import replace

from resolver.rulebook import Consequence, Question, Rulebook, reachable


def add_what_bears_on(question: Question, rulebook: Rulebook) -> Question:
    """The question, with its `consequences`, `circumstances` and `rests_on` filled in."""
    rests_on = reachable([*question.findings, *question.odds], rulebook.reads)
    consequences = _find_consequences(question, rests_on, rulebook)
    for consequence in consequences:
        rests_on |= reachable(consequence.when.names, rulebook.reads)

    addable_facts = rests_on - set(question.facts) - set(question.premise)
    circumstances = []
    for circumstance in rulebook.circumstances.values():
        is_featured = circumstance.id in question.featured
        if is_featured or not addable_facts.isdisjoint(circumstance.facts):
            circumstances.append(circumstance)
    return replace(
        question, consequences=consequences, circumstances=tuple(circumstances), rests_on=rests_on
    )


def _find_consequences(
    question: Question, rests_on: Set[str], rulebook: Rulebook
) -> tuple[Consequence, ...]:
    """The consequences of all that happens, in the order of play, up to the question's last step.

    A finding that arises only out of something that the question does not rest on is left out.
    """
    step_numbers = {step: number for number, step in enumerate(rulebook.steps)}

    def step_number(name: str) -> int:
        return step_numbers.get(rulebook.findings[name].step, 0)

    last_step = max(step_number(name) for name in (*question.findings, *question.odds))
    consequences: list[Consequence] = []
    for name, finding in rulebook.findings.items():
        if not finding.consequences or step_number(name) > last_step:
            continue
        gate_names = finding.gate.names if finding.gate else frozenset()
        if gate_names & rulebook.findings.keys() <= rests_on:
            consequences += finding.consequences
    return tuple(consequences)
