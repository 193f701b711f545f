"""Writes examples into a draft's document, from the verdicts that the draft gives."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from typing import Any
from urllib.parse import parse_qsl

from resolver.authoring.examples import check_example, example_verdict
from resolver.limits import Budget
from resolver.names import tidy_name
from resolver.rulebook import DatedRulebook, Question, Rulebook
from resolver.situations.read import UNKNOWN
from resolver.situations.url import format_value
from resolver.typed_input import parse_date
from resolver.values import Corner, Status, Value
from resolver.verdicts.verdict import Verdict
from wiki.clock import today
from wiki.drafts.documents import RulebookDocument, named_items, replace_items
from wiki.transfer.games.read import digest
from wiki.widgets.form.state import read_state
from wiki.widgets.permalinks import evaluate_typed_facts

# A draft has no number until it is published.
DRAFT_NUMBER = 0

_DIGEST_CHARACTERS = 6
_EXPECTATION_KEYS = ["expect", "needs", "not_applicable", "not_covered", "disputed", "refused"]


def build_example(name: str, rulebook: Rulebook, question: Question, query: str) -> dict[str, Any]:
    """Builds an example of the situation in a widget's query, expecting the rulebook's answer."""
    state = read_state(parse_qsl(query))
    # The day on which an undated example is checked: when every scheduled change has happened.
    default_day = rulebook.last_change_day(today())
    day = parse_date(state.as_of) if state.as_of else default_day
    dated = DatedRulebook(rulebook, DRAFT_NUMBER, day)
    verdict = evaluate_typed_facts(dated, state.facts, Budget(rulebook.limits.steps))

    example = {"name": name, "given": _to_document_value(verdict.evaluation.situation)}
    if _rules_differ(rulebook, day, default_day):
        example["as_of"] = day.isoformat()
    return _expect_verdict(example, verdict, [question.answer])


def build_expecting_example(
    rulebook: Rulebook, name: str, given: Mapping[str, str], findings: Iterable[str]
) -> dict[str, Any]:
    """Builds an example that expects what the rulebook gives today for some findings."""
    dated = DatedRulebook(rulebook, DRAFT_NUMBER, today())
    verdict = evaluate_typed_facts(dated, list(given.items()), Budget(rulebook.limits.steps))
    return _expect_verdict({"name": name, "given": dict(given)}, verdict, findings)


def suggest_example_name(question: Question, query: str) -> str:
    """A name that says what was entered, so that two moderators' examples do not share one."""
    facts = read_state(parse_qsl(query)).facts
    entered = ", ".join(f"{key} {text}" for key, text in facts if text)
    name = tidy_name(f"{question.title} {entered}")
    if name.endswith(entered):
        return name
    return f"{name}… {digest(facts)[:_DIGEST_CHARACTERS]}"


def accept_new_answers(
    document: RulebookDocument, rulebook: Rulebook, names: Collection[str], old_answers_day: str
) -> RulebookDocument:
    """Returns a document in which the named failing examples expect what the rulebook now gives.

    With `old_answers_day`, each undated example also gets a copy that expects its old answers as
    of that day. `rulebook` must be compiled from `document`.
    """
    items = named_items(document, "examples")
    for index, example in enumerate(rulebook.examples):
        if example.name not in names or example.refused:
            continue
        if not check_example(rulebook, example, today()):
            continue

        name, old_item = items[index]
        verdict = example_verdict(rulebook, example, today())
        findings = [expectation.finding for expectation in example.expectations]
        items[index] = (name, _expect_verdict(old_item, verdict, findings))

        if old_answers_day and not example.as_of:
            copy_name = f"{name}, as of {parse_date(old_answers_day)}"
            # After a second acceptance, the "old" answers are those of the first.
            if copy_name not in dict(items):
                items.append((copy_name, old_item | {"name": copy_name, "as_of": old_answers_day}))
    return replace_items(document, "examples", items)


def _rules_differ(rulebook: Rulebook, day: date, other_day: date) -> bool:
    """Whether some rule is in force on one of two days and not on the other."""
    return any(rule.in_force(day) != rule.in_force(other_day) for rule in rulebook.dated_rules)


def _expect_verdict(
    example: Mapping[str, Any], verdict: Verdict, findings: Iterable[str]
) -> dict[str, Any]:
    """Returns a copy of an example that expects only what the verdict gives for these findings."""
    updated = {key: value for key, value in example.items() if key not in _EXPECTATION_KEYS}
    for finding in findings:
        conclusion = verdict[finding]
        if conclusion.status is Status.DECIDED:
            updated.setdefault("expect", {})[finding] = _to_document_value(conclusion.value)
        elif conclusion.status is Status.NEEDS_FACTS:
            updated.setdefault("needs", {})[finding] = list(conclusion.needs)
        else:
            # Every other status is also the key under which an example lists such findings.
            updated.setdefault(str(conclusion.status), []).append(finding)
    return updated


def _to_document_value(value: Value) -> Any:
    """Converts a parsed value to the dicts, lists and strings that an editor would write."""
    if value is None:
        return UNKNOWN
    if isinstance(value, Mapping):
        return {name: _to_document_value(member) for name, member in value.items()}
    if not isinstance(value, tuple):
        return format_value(value)
    if value and isinstance(value[0], Corner):
        return " ".join(f"{format_value(x)},{format_value(y)}" for x, y in value)
    return [_to_document_value(member) for member in value]
