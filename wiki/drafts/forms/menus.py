"""The menus of an item's form, and the tests of which fields it shows."""

from collections.abc import Callable, Mapping
from typing import Any

from resolver.loading.facts import ALLOWED_IN
from wiki.drafts.documents import listed_under, named_items
from wiki.drafts.forms.choices import read_choices
from wiki.drafts.forms.fields import Entered
from wiki.drafts.forms.vocabulary import describe_items, group_label, listed_names
from wiki.drafts.naming import without_placeholders
from wiki.drafts.rows.controls import Options
from wiki.drafts.rows.subjects import NUMBER_TYPES, Subject, Subjects

Menu = Callable[[Entered], list[Options]]
Test = Callable[[Entered], bool]

# The other types have parts, which only the text view can edit.
FACT_TYPES = {
    "yes_no": "Yes or no",
    "distance": "A distance",
    "whole": "A whole number",
    "number": "Any number",
    "roll": "The result of a roll",
    "choice": "One of some choices",
    "set": "Any of some choices, or abilities",
    "text": "A name",
}
FINDING_TYPES = {
    "yes_no": "Yes or no",
    "distance": "A distance",
    "number": "A number",
    "chance": "A chance",
    "choice": "One of some choices",
    "dice": "Some dice, for rules to use",
    "text": "A name",
    "names": "A list of names",
}
EFFECT_TYPES = {"yes_no": "Yes or no", "number": "A number", "distance": "A distance"}


def fixed(labels: Mapping[str, str]) -> Menu:
    return lambda _: [Options("", labels)]


def items_of(section: str, label_key: str = "label") -> Menu:
    return lambda entered: [Options("", describe_items(entered.document, section, label_key))]


def subjects_that(names: Callable[[Subjects], list[str]]) -> Menu:
    return lambda entered: entered.subjects.menu(names(entered.subjects))


facts = subjects_that(lambda subjects: subjects.facts)
findings = subjects_that(lambda subjects: subjects.findings)
public_findings = subjects_that(lambda subjects: subjects.public_findings)


def numeric_facts(entered: Entered) -> list[Options]:
    subjects = entered.subjects
    return subjects.menu(set(subjects.facts) & set(subjects.of_type(*NUMBER_TYPES)))


def rulings(entered: Entered) -> list[Options]:
    by_title = sorted(entered.rulings.items(), key=lambda ruling: ruling[1].casefold())
    return [Options("", dict(by_title))]


def other_steps(entered: Entered) -> list[Options]:
    steps = describe_items(entered.document, "steps", "label")
    steps.pop(entered.saved_name or "", None)
    return [Options("", steps)]


def circumstances(entered: Entered) -> list[Options]:
    """The declared circumstances, and the facts that stand as their own."""
    grouped: set[str] = set()
    for _, item in named_items(entered.document, "circumstances"):
        grouped.update(map(str, listed_under(item, "facts")))
    alone = set(entered.subjects.facts) - grouped
    return [*items_of("circumstances")(entered), *entered.subjects.menu(alone)]


def its_facts(entered: Entered) -> list[Options]:
    return entered.subjects.menu(listed_names(entered.text("facts")))


def sibling_rules(entered: Entered) -> dict[str, dict[str, Any]]:
    """The other rules that decide the same finding as the one in the form."""
    siblings = {}
    for id, rule in named_items(entered.document, "rules"):
        if isinstance(rule, dict) and rule.get("finding") == entered.text("finding"):
            siblings[id] = rule
    siblings.pop(entered.saved_name or "", None)
    return siblings


def siblings(entered: Entered) -> list[Options]:
    rules = sibling_rules(entered)
    labels = {id: without_placeholders(str(rule.get("because", id))) for id, rule in rules.items()}
    return [Options("Rules", labels)]


def siblings_and_groups(entered: Entered) -> list[Options]:
    groups = [str(rule["group"]) for rule in sibling_rules(entered).values() if rule.get("group")]
    labels = {group: f"Every rule of “{group_label(group)}”" for group in groups}
    return [Options("Groups", labels), *siblings(entered)]


def rule_effects(entered: Entered) -> list[Options]:
    effects = {"then": "is", "add": "goes up by", "not_covered": "is not settled by the rulings"}
    if type_of_finding(entered).type not in ("number", "distance", "chance", ""):
        del effects["add"]
    return [Options("", effects)]


def questions_findings(entered: Entered) -> list[str]:
    """The findings that a question's headlines may test."""
    return listed_names(
        " ".join(entered.texts.get(key, "") for key in ("answer", "findings", "odds"))
    )


def type_of_finding(entered: Entered) -> Subject:
    return entered.subjects.get(entered.text("finding"))


def own_type(entered: Entered) -> Subject:
    """The type of the fact or the finding in the form."""
    return Subject(entered.text("type"), choices=read_choices(entered.text("choices")))


def type_of_chart(entered: Entered) -> Subject:
    """What a chart must show, which depends on the fact along its axis."""
    if not entered.text("by"):
        return Subject("dice")
    if entered.subjects.get(entered.text("by")).type == "roll":
        return Subject("yes_no")
    return Subject("chance")


def of_type(type: str) -> Callable[[Entered], Subject]:
    return lambda _: Subject(type)


def when(key: str, *texts: str) -> Test:
    """Shows a field if another has one of these texts or, with none given, any text."""
    if texts:
        return lambda entered: entered.text(key) in texts
    return lambda entered: bool(entered.text(key))


def if_fact_takes(key: str) -> Test:
    return when("type", *ALLOWED_IN[key])
