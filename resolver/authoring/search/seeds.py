"""The situations that a search may start from."""

from contextlib import suppress

from resolver.authoring.conversion import convert_situation
from resolver.errors import SituationError
from resolver.rulebook import Rulebook
from resolver.situations.read import Situation


def collect_seeds(old: Rulebook | None, new: Rulebook) -> list[Situation]:
    """Returns the empty situation, both rulebooks' examples, and what the widgets open with.

    Situations that the new rulebook refuses are left out.
    """
    written = [(example.given, new) for example in new.examples]
    if old is not None:
        kept = {example.name: example.given for example in new.examples}
        for example in old.examples:
            if kept.get(example.name) != example.given:
                written.append((example.given, old))
    for question in new.questions.values():
        written.append((question.opens_with, new))

    seeds: list[Situation] = [{}]
    for raw, rulebook in written:
        with suppress(SituationError):
            seeds.append(convert_situation(raw, rulebook, new))
    return seeds
