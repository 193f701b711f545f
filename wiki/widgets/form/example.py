"""Tells an example from the player's own situation.

A form that shows an example holds a short digest of each of its facts. When it comes back with
any fact changed, the situation has become the player's, and the example's circumstances go.
"""

import hashlib
from dataclasses import dataclass

from resolver.errors import SituationError
from resolver.rulebook import Question, Rulebook
from resolver.situations.url import decode, encode
from wiki.widgets.form.entries import Entries, as_pairs
from wiki.widgets.form.presses import Undo, clear_facts, query_to_restore
from wiki.widgets.form.state import WHOLE_EXAMPLE, WidgetState
from wiki.widgets.picking.choosing import Chosen

_DIGEST_CHARACTERS = 6


@dataclass(frozen=True)
class ExampleStatus:
    """`marker` is the form's next `_example`. It is blank once the situation is the player's."""

    marker: str = ""
    dropped_facts: frozenset[str] = frozenset()
    undo: Undo | None = None


def settle_example(
    entries: Entries, rulebook: Rulebook, question: Question, state: WidgetState, chosen: Chosen
) -> ExampleStatus:
    """Keeps an untouched example whole. Otherwise clears its circumstances, but for any edited."""
    marker = state.example
    if not marker:
        return ExampleStatus()
    digests = _digest_facts(entries, rulebook)
    changed = set(digests) ^ set(marker.split())
    if marker == WHOLE_EXAMPLE or not (changed or chosen.has_new_pick):
        return ExampleStatus(" ".join(digests))

    edited_facts = {digest.partition(":")[0] for digest in changed}
    # Models and abilities are in plain view, and a model's numbers go with its name.
    kept = {*question.facts, *question.premise, *chosen.filled_facts}
    kept.update(fact.name for fact in rulebook.ability_facts.values())
    before = as_pairs(entries)
    dropped_facts: set[str] = set()
    labels = []
    for circumstance in rulebook.circumstances.values():
        extras = set(circumstance.facts) - kept
        is_given = any(not entries[name].is_blank for name in extras)
        if is_given and extras.isdisjoint(edited_facts):
            clear_facts(extras, entries)
            dropped_facts |= extras
            labels.append(circumstance.label)
    if not labels:
        return ExampleStatus()

    note = f"Not kept from the example: {', '.join(labels)}."
    undo = Undo(note, "Keep", query_to_restore(before, as_pairs(entries)))
    return ExampleStatus("", frozenset(dropped_facts), undo)


def _digest_facts(entries: Entries, rulebook: Rulebook) -> list[str]:
    """`name:digest` for each fact that is given."""
    digests = []
    for name, entry in entries.items():
        if entry.is_blank:
            continue
        pairs = as_pairs({name: entry})
        try:
            # A form sends a value back as its control spells it, which may not be as it was typed.
            pairs = encode(decode(pairs, rulebook.facts, rulebook.limits))
        except SituationError:
            pairs = sorted(pairs)
        digest = hashlib.sha256(ascii(pairs).encode()).hexdigest()
        digests.append(f"{name}:{digest[:_DIGEST_CHARACTERS]}")
    return digests
