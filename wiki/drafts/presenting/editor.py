"""The template contexts of the pages on which a draft is edited: overview, item and text."""

from typing import NamedTuple

from django.forms import BoundField

from resolver.authoring.plain_english import rule_text
from resolver.errors import Problem
from resolver.rulebook import Rulebook
from wiki.drafts.checking import TEXT_FILE_NAME, CheckedDraft, check_draft, item_with_problem
from wiki.drafts.documents import (
    SECTIONS,
    ItemDiff,
    ItemKey,
    compare_documents,
    item_noun,
    items_by_name,
    named_items,
)
from wiki.drafts.forms.items import ItemForm
from wiki.drafts.forms.vocabulary import build_vocabulary, ruling_titles
from wiki.drafts.merging import base_document
from wiki.drafts.presenting.links import item_url, link_problems
from wiki.rulebooks.models import Draft
from wiki.text.diff import diff_words
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.text.yaml_write import dump_yaml


class SectionListing(NamedTuple):
    """A section of a draft, what one of its items is called, and the names of its items."""

    section: str
    noun: str
    names: list[str]


class FieldWithErrors(NamedTuple):
    """A field of an item's form, with the form's errors in it and the compiler's."""

    field: BoundField
    errors: list[str]


def overview_context(draft: Draft) -> dict[str, object]:
    """A draft's errors, its items, the questions that can be tried, and what it changes."""
    document = draft.data
    rulebook, problems = check_draft(draft)
    sections = []
    for section in SECTIONS:
        names = [name for name, _ in named_items(document, section)]
        sections.append(SectionListing(section, item_noun(section), names))
    return {
        "game": draft.game,
        "draft": draft,
        "problems": link_problems(draft, document, problems),
        "questions": rulebook.questions.values() if rulebook else (),
        "parts": compare_documents(base_document(draft), document),
        "sections": sections,
    }


def item_context(draft: Draft, form: ItemForm, name: str | None) -> dict[str, object]:
    """An item's form, with the compiler's errors beside their fields. A new item has no name."""
    # The compiler's errors are about the saved item, which a new or refused form does not show.
    checked = CheckedDraft(None, ())
    item_problems = []
    if name is not None and not form.is_bound:
        checked = check_draft(draft)
        item_problems = _problems_in_item(draft, checked, ItemKey(form.section, name))
    messages = _messages_by_field(form, item_problems)

    rows = []
    for field in form:
        form_errors = [str(error) for error in field.errors]
        rows.append(FieldWithErrors(field, form_errors + messages.get(field.name, [])))

    read_back = ""
    other_new_rules = []
    rulebook = checked.rulebook
    if rulebook and form.section == "rules" and name and name in rulebook.rules:
        read_back = rule_text(rulebook.rules[name], rulebook)
        other_new_rules = _link_other_new_rules(draft, rulebook, name)

    return {
        "game": draft.game,
        "draft": draft,
        "noun": item_noun(form.section),
        "name": name,
        "form": form,
        "rows": rows,
        "others": messages.get(None, []),
        "also_new": other_new_rules,
        "elsewhere": len(checked.problems) - len(item_problems),
        "words": form.vocabulary,
        "read_back": read_back,
    }


def ability_problems(draft: Draft, id: str) -> list[str]:
    """The compiler's errors in an ability, as the draft has it saved."""
    problems = _problems_in_item(draft, check_draft(draft), ItemKey("abilities", id))
    return [problem.message for problem in problems]


def _problems_in_item(draft: Draft, checked: CheckedDraft, item: ItemKey) -> list[Problem]:
    document = draft.data
    return [problem for problem in checked.problems if item_with_problem(document, problem) == item]


def _messages_by_field(form: ItemForm, problems: list[Problem]) -> dict[str | None, list[str]]:
    """Groups the problems' messages by field name. Those that have no field are under None."""
    messages: dict[str | None, list[str]] = {}
    for problem in problems:
        messages.setdefault(_field_with_problem(form, problem), []).append(problem.message)
    return messages


def _field_with_problem(form: ItemForm, problem: Problem) -> str | None:
    """The name of the most specific field that holds the place of a problem."""
    # The path starts with the section and the item.
    parts = [str(part) for part in problem.path[2:]]
    while parts:
        key = ".".join(parts)
        if key in form.fields:
            return key
        parts.pop()
    return None


def _link_other_new_rules(draft: Draft, rulebook: Rulebook, name: str) -> list[tuple[str, str]]:
    """The English text and the address of each rule that the draft adds, except the named rule."""
    published_rules = items_by_name(base_document(draft), "rules")
    links = []
    for rule_id, rule in rulebook.rules.items():
        if rule_id == name or rule_id in published_rules or rule.is_otherwise:
            continue
        links.append((rule_text(rule, rulebook), item_url(draft, "rules", rule_id)))
    return links


def saved_text_context(draft: Draft) -> dict[str, object]:
    """A draft's saved text, with its errors by line."""
    text = _saved_text(draft)
    return _text_context(draft, text, _errors_by_line(draft, text), [])


def refused_text_context(draft: Draft, text: str, reason: str) -> dict[str, object]:
    """Text that was not saved, with the reason, and how it differs from what is saved now."""
    diffs = []
    if draft.is_open:
        passages = diff_words(_saved_text(draft), text)
        diffs.append(ItemDiff("What saving again would change", passages))
    return _text_context(draft, text, [reason], diffs)


def _text_context(
    draft: Draft, text: str, errors: list[str], diffs: list[ItemDiff]
) -> dict[str, object]:
    return {
        "game": draft.game,
        "draft": draft,
        "text": text,
        "errors": errors,
        "words": build_vocabulary(draft.data, ruling_titles(draft.game)),
        "parts": diffs,
    }


def _saved_text(draft: Draft) -> str:
    """The text as it was last typed, or the document as YAML if a form has changed it since."""
    return draft.text or dump_yaml(draft.data)


def _errors_by_line(draft: Draft, text: str) -> list[str]:
    """A draft's errors, each starting with its place in the text, such as "Line 12"."""
    problems = check_draft(draft).problems
    if not problems:
        return []
    try:
        report = str(parse_yaml(text, TEXT_FILE_NAME).error(problems))
    except FileError as error:
        report = str(error)
    lines = report.split("\n")
    return [line.replace(f"{TEXT_FILE_NAME}:", f"{TEXT_FILE_NAME} ", 1) for line in lines]
