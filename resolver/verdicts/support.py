"""Follows an evaluation's trace down to the rules and assumptions that a reading rests on."""

from collections.abc import Iterable
from typing import NamedTuple

from resolver.evaluation.decisions import Decision
from resolver.limits import Budget
from resolver.rulebook import Rule
from resolver.values import Reading, Undecided, Value

# What following a trace costs from the budget.
_READS_SCANNED_PER_STEP = 4
_ENTRIES_MERGED_PER_STEP = 8


class Support(NamedTuple):
    """All that a reading rests on, directly or not.

    `rules` is an ordered set, with the deciding rules first. `assumed` has the assumed values by
    their facts' paths.
    """

    rules: dict[Rule, None]
    assumed: dict[str, Value]


def follow_trail(trail: Iterable[Reading]) -> list[Reading]:
    """Returns the readings on a trail and all that they rest on, once each and nearest first."""
    readings = list(dict.fromkeys(trail))
    reached = set(readings)
    # The list grows as it is walked.
    for reading in readings:
        for source in reading.reads:
            if source not in reached:
                reached.add(source)
                readings.append(source)
    return readings


def find_support(reading: Reading, cache: dict[Reading, Support], budget: Budget) -> Support:
    """Collects a reading's support. Findings share foundations, so each result goes in `cache`."""
    if reading in cache:
        return cache[reading]

    support = Support(rules={}, assumed={})
    if isinstance(reading, Decision):
        for contender in reading.standing:
            support.rules[contender.rule] = None
    if reading.assumed and not isinstance(reading.value, Undecided):
        support.assumed[reading.name] = reading.value

    budget.spend(len(reading.reads) // _READS_SCANNED_PER_STEP)
    for source in dict.fromkeys(reading.reads):
        # Most sources are plain facts, which are not worth a call and an entry in the cache.
        if type(source) is Reading and not source.reads:
            if source.assumed and not isinstance(source.value, Undecided):
                support.assumed[source.name] = source.value
            continue
        inherited = find_support(source, cache, budget)
        entry_count = len(inherited.rules) + len(inherited.assumed)
        budget.spend(1 + entry_count // _ENTRIES_MERGED_PER_STEP)
        support.rules.update(inherited.rules)
        support.assumed.update(inherited.assumed)

    cache[reading] = support
    return support
