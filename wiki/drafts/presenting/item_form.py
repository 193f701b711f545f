"""The template context of the page on which one item of a draft is edited."""

from typing import NamedTuple

from django.forms import BoundField

from resolver.authoring.plain_english import rule_text
from resolver.errors import Problem
from resolver.rulebook import Rulebook
from wiki.drafts.checking import CheckedDraft, check_draft, problems_in_item
from wiki.drafts.documents import ItemKey, item_noun, items_by_name
from wiki.drafts.forms import menus
from wiki.drafts.forms.items import ItemForm, ShownField
from wiki.drafts.forms.new_rulings import NEW_RULING_FIELDS
from wiki.drafts.forms.vocabulary import build_vocabulary
from wiki.drafts.merging import base_document
from wiki.drafts.naming import without_placeholders
from wiki.drafts.presenting.links import item_url
from wiki.drafts.rows.controls import Rows
from wiki.rulebooks.models import Draft


class FieldView(NamedTuple):
    """A field, with the form's errors in it and the compiler's.

    `entry` is the entry of a list that it is in, such as "charts.0".
    """

    field: BoundField
    errors: list[str]
    rows: Rows | None = None
    entry: str = ""


class RuleLink(NamedTuple):
    text: str
    url: str


def item_context(draft: Draft, form: ItemForm, *, shows_errors: bool) -> dict[str, object]:
    """An item's form. One that was sent only to be refreshed is unfinished, so shows no errors."""
    # The compiler's errors are about the saved item, which a new or refused form does not show.
    checked = CheckedDraft(None, ())
    item_problems = []
    if form.saved_name is not None and not form.is_bound:
        checked = check_draft(draft)
        item_problems = problems_in_item(
            draft.data, checked, ItemKey(form.section, form.saved_name)
        )
    messages = _messages_by_field(form, item_problems)
    if not shows_errors:
        form.errors.clear()

    def view(name: str, rows: Rows | None = None, entry: str = "") -> FieldView:
        errors = [str(error) for error in form[name].errors] + messages.get(name, [])
        return FieldView(form[name], errors, rows, entry)

    def views(fields: list[ShownField]) -> list[FieldView]:
        return [view(shown.field.key, shown.rows, shown.entry) for shown in fields]

    usual = views([shown for shown in form.shown if not shown.field.is_rare])
    rare = views([shown for shown in form.shown if shown.field.is_rare])
    if form.fields["name"].required:
        usual.insert(0, view("name"))
    else:
        rare.append(view("name"))

    context = {
        "game": draft.game,
        "draft": draft,
        "noun": item_noun(form.section),
        "name": form.saved_name,
        "title": form.original.get("label") or form.original.get("title") or form.saved_name,
        "form": form,
        "usual": usual,
        "rare": rare,
        "has_rare_errors": any(each.errors for each in rare),
        "new_ruling": [view(name) for name in NEW_RULING_FIELDS if name in form.fields],
        "marks_rows": shows_errors and form.is_bound,
        "others": messages.get(None, []),
        "elsewhere": len(checked.problems) - len(item_problems),
        "words": build_vocabulary(form.document, dict(form.entered.rulings)),
    }
    if form.section == "rules":
        context["siblings"] = _link_siblings(draft, form)
        context["also_new"] = _link_other_new_rules(draft, checked.rulebook, form.saved_name)
    return context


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


def _link_siblings(draft: Draft, form: ItemForm) -> list[RuleLink]:
    """The other rules that decide the same finding, and its default."""
    links = []
    for id, rule in menus.sibling_rules(form.entered).items():
        because = without_placeholders(str(rule.get("because", id)))
        links.append(RuleLink(because, item_url(draft, "rules", id)))

    name = form.entered.text("finding")
    finding = items_by_name(form.document, "findings").get(name)
    if isinstance(finding, dict) and isinstance(finding.get("otherwise"), dict):
        because = without_placeholders(str(finding["otherwise"].get("because", "")))
        links.append(
            RuleLink(f"Where no rule speaks: {because}", item_url(draft, "findings", name))
        )
    return links


def _link_other_new_rules(
    draft: Draft, rulebook: Rulebook | None, name: str | None
) -> list[RuleLink]:
    """Each rule that the draft adds, except the named rule."""
    if rulebook is None or draft.base is None:
        return []
    published_rules = items_by_name(base_document(draft), "rules")
    links = []
    for rule_id, rule in rulebook.rules.items():
        if rule_id == name or rule_id in published_rules or rule.is_otherwise:
            continue
        links.append(RuleLink(rule_text(rule, rulebook), item_url(draft, "rules", rule_id)))
    return links
