"""Editing a draft: an item at a time, or as text."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.drafts.documents import SECTIONS, items_by_name
from wiki.drafts.forms.catching_up import BEGAN_WITH, catch_up, describe_saved
from wiki.drafts.forms.drafts import DraftTextForm
from wiki.drafts.forms.items import ItemForm
from wiki.drafts.forms.rules import RuleForm, suggest_rule
from wiki.drafts.items import remove_item, save_item
from wiki.drafts.new_rulings import RulingError
from wiki.drafts.operations import DraftError, save_text
from wiki.drafts.presenting.editor import refused_text_context, saved_text_context
from wiki.drafts.presenting.item_form import item_context
from wiki.drafts.presenting.links import draft_url, item_url
from wiki.drafts.presenting.rule_check import RuleCheck, check_rule
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM_METHODS, checked_view, rank_of, signed_in_user
from wiki.views.posting.stale_forms import lock_if_posted
from wiki.views.responses import int_parameter
from wiki.views.rulebooks.ability_form import ability_form_page
from wiki.views.rulebooks.drafts import fetch_draft

# The buttons that send an item's form only to have it shown again, with other fields.
_REFRESHING_BUTTONS = {"refresh", "drop_entry", "raise_entry", "wins_over", "gives_way_to"}


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, fetch=fetch_draft)
def item_page(request: HttpRequest, draft: Draft, section: str) -> HttpResponse:
    """The form that adds, changes or removes one item of a draft."""
    name = _requested_name(request, draft, section)
    if section == "abilities":
        with lock_if_posted(request):
            draft.refresh_from_db()
            return ability_form_page(request, draft.game, draft, draft.data, name or "")

    form = _build_form(request, draft, section, name, request.POST.dict() or None)
    is_refresh = not _REFRESHING_BUTTONS.isdisjoint(request.POST)
    if form.is_bound and not is_refresh:
        form = _caught_up(request, draft, form)
    try:
        if "remove" in request.POST:
            remove_item(draft, _posted_version(request), section, name)
            return redirect(draft)
        if not is_refresh and form.is_valid():
            return _save_item(request, draft, form)
    except RulingError as error:
        form.add_error("ruling_text", str(error))
    except DraftError as error:
        form.add_error(None, str(error))

    # Trying a rule takes a moment, so the page's script asks for the rows first.
    wants_check = is_refresh or "check" in request.GET
    check = None
    if section == "rules" and wants_check and request.POST.get("refresh") != "rows":
        check = _check_rule_in(request, draft, form)
    context = item_context(draft, form, shows_errors=not is_refresh)
    context["check"] = check
    # A refreshed form is as old as it was. A refused one is brought up to date.
    context["version"] = _posted_version(request) if is_refresh else draft.version
    context["began_with"] = request.POST.get(BEGAN_WITH) if is_refresh else describe_saved(form)
    return render(request, "drafts/draft_item.html", context)


def _caught_up(request: HttpRequest, draft: Draft, form: ItemForm) -> ItemForm:
    """The form as posted, or with an error and the changes that were saved since it was opened."""
    texts, notes = catch_up(form)
    if not notes:
        return form
    form = _build_form(request, draft, form.section, form.saved_name, texts)
    message = " ".join(["It was changed elsewhere meanwhile.", *notes, "Check it, and save again."])
    form.add_error(None, message)
    return form


def _build_form(
    request: HttpRequest,
    draft: Draft,
    section: str,
    name: str | None,
    posted: dict[str, Any] | None,
) -> ItemForm:
    document = draft.data
    if section != "rules":
        return ItemForm(draft.game, document, section, name, posted)
    return RuleForm(
        draft.game,
        document,
        section,
        name,
        posted,
        suggested=suggest_rule(draft.game, document, request.GET.dict()) if name is None else None,
        may_write_rulings=rank_of(request, draft.game) >= Rank.MODERATOR,
    )


def _check_rule_in(request: HttpRequest, draft: Draft, form: ItemForm) -> RuleCheck | None:
    """Tries the rule in a form, unless the form does not yet say what the rule does."""
    if not form.is_bound:
        form = _build_form(request, draft, "rules", form.saved_name, form.texts)
    assert isinstance(form, RuleForm)
    return check_rule(draft, form.build_edit()) if form.can_be_tried() else None


def _requested_name(request: HttpRequest, draft: Draft, section: str) -> str | None:
    """The name of the item that the address asks for, or None for a new item."""
    if section not in SECTIONS:
        raise Http404
    name = request.GET.get("name")
    if name is None or name in items_by_name(draft.data, section):
        return name
    if request.method == "POST":
        # The item was removed or renamed meanwhile. A 404 would lose what the user typed.
        return None
    raise Http404


def _save_item(request: HttpRequest, draft: Draft, form: ItemForm) -> HttpResponse:
    edit = form.build_edit()
    save_item(draft, _posted_version(request), edit, form.build_ruling(), signed_in_user(request))
    messages.success(request, "Saved in the draft.")
    url = item_url(draft, form.section, edit.name)
    if "review" not in request.POST:
        return redirect(url)

    if form.section == "rules":
        check = _check_rule_in(
            request, draft, _build_form(request, draft, "rules", edit.name, None)
        )
        asked = request.POST.get("clashes_shown", "").split()
        if check and any(clash.id not in asked for clash in check.clashes):
            messages.warning(request, "It disagrees with another rule. Say below which wins.")
            return redirect(f"{url}&check#item--check")
    return redirect(draft_url("draft-review", draft))


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, fetch=fetch_draft)
def text_page(request: HttpRequest, draft: Draft) -> HttpResponse:
    """The whole draft as YAML, in one text box."""
    if request.method != "POST":
        return render(request, "drafts/draft_text.html", saved_text_context(draft))

    form = DraftTextForm(request.POST)
    if not form.is_valid():
        return _refuse_text(request, draft, request.POST["body"], str(form.errors["body"][0]))
    text = form.cleaned_data["body"]
    try:
        save_text(draft, _posted_version(request), text)
    except DraftError as error:
        return _refuse_text(request, draft, text, str(error))
    messages.success(request, "Saved in the draft.")
    return redirect(draft_url("draft-text", draft))


def _refuse_text(request: HttpRequest, draft: Draft, text: str, reason: str) -> HttpResponse:
    return render(request, "drafts/draft_text.html", refused_text_context(draft, text, reason))


def _posted_version(request: HttpRequest) -> int:
    """The version of the draft that the form showed. No draft has the version 0."""
    return int_parameter(request, "version") or 0
