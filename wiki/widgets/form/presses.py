"""What a form's buttons do to the typed entries: adding and removing circumstances and rows.

A press is sent again, with the same entries, until a reply comes. So a request may hold several.
"""

from collections.abc import Set
from dataclasses import dataclass
from urllib.parse import urlencode

from resolver.rulebook import Question, Rulebook
from resolver.situations.circumstances import Circumstance
from resolver.situations.facts import FactType
from resolver.situations.read import EMPTY, UNKNOWN, Situation
from resolver.situations.url import QueryPairs, encode
from wiki.widgets.form.entries import (
    Entries,
    add_row,
    as_pairs,
    clear_facts,
    remove_rows,
    sort_entries,
)
from wiki.widgets.form.state import WidgetState


@dataclass(frozen=True)
class Undo:
    """A note of what has just gone from the form, and the `_set` query that brings it back."""

    note: str
    sets: str


@dataclass(frozen=True)
class Pressed:
    """What the buttons have left to say: facts to show though they are blank, and a removal."""

    shown: frozenset[str]
    undo: Undo | None


def press_buttons(
    entries: Entries,
    rulebook: Rulebook,
    question: Question,
    state: WidgetState,
    filled_facts: Set[str],
) -> Pressed:
    """Changes the entries as the buttons ask. The table's own are left to its tools.

    `filled_facts` came from a model, and stay when their circumstance is removed.
    """
    shown = set(state.tool_values("show"))
    for name in state.tool_values("ask"):
        _ask_for(name, entries)

    undo = None
    removed = _find_circumstances(rulebook, state.tool_values("remove_circumstance"))
    row_paths = _off_the_table(state.tool_values("remove"), rulebook)
    if removed or row_paths:
        before = as_pairs(entries)
        labels = remove_rows(entries, row_paths)
        for circumstance in removed:
            clear_facts(set(_own_facts(circumstance, question)) - filled_facts, entries)
            shown -= set(circumstance.facts)
            labels.append(circumstance.label)
        if sets := _query_to_restore(before, as_pairs(entries)):
            undo = Undo(f"Removed: {', '.join(labels)}.", sets)

    for circumstance in _find_circumstances(rulebook, state.tool_values("add_circumstance")):
        fill_in(circumstance.sets, entries, rulebook)
        for name in circumstance.asks:
            _ask_for(name, entries)
        shown.update(_own_facts(circumstance, question)[:1])
    for path in _off_the_table(state.tool_values("add"), rulebook):
        add_row(entries, path)
    return Pressed(frozenset(shown), undo)


def _find_circumstances(rulebook: Rulebook, ids: list[str]) -> list[Circumstance]:
    known = rulebook.circumstances
    return [known[id] for id in dict.fromkeys(ids) if id in known]


def _off_the_table(paths: list[str], rulebook: Rulebook) -> list[str]:
    on_no_table = [path for path in paths if path.partition(".")[0] != rulebook.table]
    return on_no_table[: rulebook.limits.list_items]


def _own_facts(circumstance: Circumstance, question: Question) -> list[str]:
    """The facts of a circumstance that come and go with it. The question's own always stay."""
    return [name for name in circumstance.facts if name not in question.facts]


def _ask_for(name: str, entries: Entries) -> None:
    """Marks a blank fact unknown, so that nothing is assumed for it."""
    entry = entries.get(name)
    if entry is not None and entry.is_blank:
        entry.texts = [UNKNOWN]


def fill_in(situation: Situation, entries: Entries, rulebook: Rulebook) -> None:
    """Gives values to the facts that have none yet. A set keeps its choices, and gains these."""
    if not situation:
        return
    facts = {name: rulebook.facts[name] for name in situation}
    new_entries, _ = sort_entries(encode(situation), facts)
    for name, new in new_entries.items():
        old = entries[name]
        if old.is_blank or old.texts in ([UNKNOWN], [EMPTY]):
            entries[name] = new
        elif old.fact.type is FactType.SET:
            old.texts += [text for text in new.texts if text not in old.texts]


def _query_to_restore(before: QueryPairs, after: QueryPairs) -> str:
    """The `_set` query that turns one list of pairs back into another."""
    changed_keys = {key for key, _ in set(before) ^ set(after)}
    pairs = [(key, text) for key, text in before if key in changed_keys]
    new_keys = changed_keys - {key for key, _ in before}
    return urlencode(pairs + [(key, "") for key in sorted(new_keys)])
