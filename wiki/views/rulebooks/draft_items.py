"""Editing a draft: an item at a time, or as text."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.drafts.documents import SECTIONS, items_by_name
from wiki.drafts.editing import remove_item, save_item
from wiki.drafts.forms.drafts import DraftTextForm
from wiki.drafts.forms.items import ItemForm, build_item_form
from wiki.drafts.operations import DraftError, save_text
from wiki.drafts.presenting.editor import item_context, refused_text_context, saved_text_context
from wiki.drafts.presenting.links import draft_url, item_url
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM_METHODS, checked_view
from wiki.views.posting.stale_forms import lock_if_posted
from wiki.views.responses import int_parameter, posted_data
from wiki.views.rulebooks.ability_form import ability_form_page
from wiki.views.rulebooks.drafts import fetch_draft


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, fetch=fetch_draft)
def item_page(request: HttpRequest, draft: Draft, section: str) -> HttpResponse:
    """The form that adds, changes or removes one item of a draft."""
    name = _requested_name(request, draft, section)
    if section == "abilities":
        with lock_if_posted(request):
            draft.refresh_from_db()
            return ability_form_page(request, draft.game, draft, draft.data, name or "")

    ruling_id = request.GET.get("ruling", "")
    form = build_item_form(draft, section, name, ruling_id, posted_data(request))
    try:
        if "remove" in request.POST:
            remove_item(draft, _posted_version(request), section, name)
            return redirect(draft)
        if form.is_valid():
            return _save_item(request, draft, form, name)
    except DraftError as error:
        form.add_error(None, str(error))
    return render(request, "drafts/draft_item.html", item_context(draft, form, name))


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


def _save_item(
    request: HttpRequest, draft: Draft, form: ItemForm, old_name: str | None
) -> HttpResponse:
    name = form.cleaned_data["name"]
    save_item(draft, _posted_version(request), form.section, old_name, name, form.build_item())
    messages.success(request, "Saved in the draft.")
    if "review" in request.POST:
        return redirect(draft_url("draft-review", draft))
    return redirect(item_url(draft, form.section, name))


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
