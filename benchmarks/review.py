"""How many planted faults the impact review shows: python -m benchmarks.review [SEED [COUNT]]

COUNT faults of each kind are planted in each starter game, one at a time. A fault counts if any
situation is known in which it changes a public finding. Those tried are the review's own, which are
worked out again here, and thousands that are made at random with no help from the review's search.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from enum import Enum
from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random

import django

from benchmarks.faults import KINDS, Document, Fault, plant
from resolver.authoring.review import Review
from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.evaluation.rolls import find_impossible_rolls
from resolver.limits import Limits, OutOfStepsError
from resolver.loading import load_rulebook
from resolver.rulebook import Rulebook
from resolver.situations.facts import NUMERIC_TYPES, WHOLE_NUMBERS, Fact, FactType
from resolver.situations.read import Situation, parse_situation
from resolver.values import Status, Undecided, Value

_STARTERS = Path(__file__).parent.parent / "fixtures"
_DAY = date(2026, 1, 1)
_RANDOM_SITUATIONS = 3000
_MOST_FACTS_VARIED = 6
_LARGEST_NUMBER = 24


class Result(Enum):
    SHOWN = "shown"
    MISSED = "missed"
    HARMLESS = "no change known"


def judge(original: Rulebook, fault: Fault, random: Random, tries: int) -> Result:
    """Reviews a fault. If the review shows nothing, this tries as many random situations."""
    review = Review(original, fault.rulebook, _DAY)
    shown = [difference.situation for difference in review.troubles + review.differences]
    if _changes_any(original, fault, shown):
        return Result.SHOWN
    if _changes_any(original, fault, islice(_random_situations(original, fault, random), tries)):
        return Result.MISSED
    return Result.HARMLESS


def _changes_any(original: Rulebook, fault: Fault, situations: Iterable[Situation]) -> bool:
    dependents = fault.rulebook.dependents(fault.finding_name)
    names = [name for name in original.public_findings if name in dependents]
    for situation in situations:
        before = Evaluation(original, situation, _DAY)
        after = Evaluation(fault.rulebook, situation, _DAY)
        with suppress(OutOfStepsError):
            if not _differs(fault.finding_name, before, after) or find_impossible_rolls(before):
                continue
            if any(_differs(name, before, after) for name in names):
                return True
    return False


def _differs(name: str, before: Evaluation, after: Evaluation) -> bool:
    values = [evaluation.read(name).value for evaluation in (before, after)]
    was, now = [value.status if isinstance(value, Undecided) else value for value in values]
    return was != now and Status.NEEDS_FACTS not in (was, now)


def _random_situations(original: Rulebook, fault: Fault, random: Random) -> Iterator[Situation]:
    """The examples, and then pairs of examples mixed together, with some facts made up."""
    examples = [dict(example.given) for example in original.examples if not example.refused]
    facts = []
    for name, fact in original.facts.items():
        if fault.finding_name in fault.rulebook.dependents(name):
            facts.append(fact)

    def mix() -> dict[str, object]:
        raw = random.choice([{}, random.choice(examples)]) | random.choice(examples)
        for fact in random.sample(facts, min(len(facts), random.randint(1, _MOST_FACTS_VARIED))):
            if (value := _random_value(fact, random)) is not None:
                raw[fact.name] = value
        return raw

    waiting = list(examples)
    while True:
        with suppress(SituationError):
            raw = waiting.pop() if waiting else mix()
            yield parse_situation(raw, original.facts, original.limits)


def _random_value(fact: Fact, random: Random) -> Value:
    if fact.type is FactType.YES_NO:
        return random.random() < 0.5
    if fact.type in WHOLE_NUMBERS:
        return random.randint(0, _LARGEST_NUMBER // 2)
    if fact.type in NUMERIC_TYPES:
        return Fraction(random.randint(0, 2 * _LARGEST_NUMBER), 2)
    if fact.type is FactType.CHOICE:
        return random.choice(list(fact.choices))
    if fact.type is FactType.SET and fact.choices:
        return sorted(set(random.choices(list(fact.choices), k=random.randint(1, 3))))
    return None


def _starter_documents() -> Iterator[tuple[str, Document]]:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wiki.config.settings")
    django.setup()
    from wiki.transfer.games.read import read_folder

    for path in sorted(_STARTERS.glob("*/game.yaml")):
        folder = read_folder(path.parent)
        assert folder.rulebook is not None
        rulings = {}
        for key, page in folder.rulings.items():
            rulings[key] = {"title": page.details.title, "authority": page.details.authority}
        yield path.parent.name, {**folder.rulebook.data, "rulings": rulings}


def main(seed: int = 1, count: int = 12) -> None:
    results: dict[str, Counter[Result]] = {kind: Counter() for kind in KINDS}
    for game, document in _starter_documents():
        original = load_rulebook(document, Limits())
        for kind in KINDS:
            for fault in islice(plant(kind, document, Random(f"{seed} {game} {kind}")), count):
                result = judge(original, fault, Random(seed), _RANDOM_SITUATIONS)
                results[kind][result] += 1
                if result is not Result.SHOWN:
                    print(f"{game}, {result.value}: {fault.description}", flush=True)

    results["All"] = sum(results.values(), Counter())
    for kind, counts in results.items():
        shown = counts[Result.SHOWN]
        harmful = shown + counts[Result.MISSED]
        print(f"| {kind} | {counts.total()} | {harmful} | {shown} | {shown / harmful:.1%} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
