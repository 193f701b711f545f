"""The template contexts of a draft's overview and of its text view."""

from typing import NamedTuple

from wiki.drafts.checking import TEXT_FILE_NAME, check_draft, problems_in_item
from wiki.drafts.documents import (
    SECTIONS,
    ItemDiff,
    ItemKey,
    compare_documents,
    item_noun,
    title_key,
)
from wiki.drafts.forms.vocabulary import build_vocabulary, describe_items, ruling_titles
from wiki.drafts.merging import base_document
from wiki.drafts.presenting.links import link_problems
from wiki.rulebooks.models import Draft
from wiki.text.diff import diff_words
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.text.yaml_write import dump_yaml


class SectionListing(NamedTuple):
    """A section of a draft, what one of its items is called, and each item's name and title."""

    section: str
    noun: str
    titles: list[tuple[str, str]]


def overview_context(draft: Draft) -> dict[str, object]:
    """A draft's errors, its items, the questions that can be tried, and what it changes."""
    document = draft.data
    rulebook, problems = check_draft(draft)
    sections = []
    for section in SECTIONS:
        titles = describe_items(document, section, title_key(section))
        sections.append(SectionListing(section, item_noun(section), list(titles.items())))
    return {
        "game": draft.game,
        "draft": draft,
        "problems": link_problems(draft, document, problems),
        "questions": rulebook.questions.values() if rulebook else (),
        "parts": compare_documents(base_document(draft), document),
        "sections": sections,
    }


def ability_problems(draft: Draft, id: str) -> list[str]:
    """The compiler's errors in an ability, as the draft has it saved."""
    problems = problems_in_item(draft.data, check_draft(draft), ItemKey("abilities", id))
    return [problem.message for problem in problems]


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
