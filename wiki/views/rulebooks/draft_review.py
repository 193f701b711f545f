"""The impact review, from which a draft is proposed or published."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.errors import RulebookError, SituationError
from resolver.limits import OutOfStepsError
from resolver.typed_input import TypedInputError
from wiki.accounts.models import Rank
from wiki.drafts.editing import apply_review_choices
from wiki.drafts.forms.drafts import DraftNoteForm, read_review_choices
from wiki.drafts.operations import DraftError, keep_rulings, propose_draft, publish_draft
from wiki.drafts.presenting.links import draft_url
from wiki.drafts.presenting.review import review_context
from wiki.editions.presenting import describe_taking
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM_METHODS, checked_view, rank_of, require_rank, signed_in_user
from wiki.views.responses import int_parameter
from wiki.views.rulebooks.drafts import fetch_draft

_REFUSALS = (DraftError, RulebookError, TypedInputError, SituationError, OutOfStepsError)


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, fetch=fetch_draft)
def review(request: HttpRequest, draft: Draft) -> HttpResponse:
    """Shows what a draft would change. A POST publishes it, proposes it, or applies choices."""
    form = DraftNoteForm(initial={"note": draft.note})
    try:
        if "publish" in request.POST:
            require_rank(request, Rank.MODERATOR, draft.game)
            form = DraftNoteForm(request.POST)
            if form.is_valid():
                return _publish(request, draft, form.cleaned_data["note"])
        elif "propose" in request.POST:
            form = DraftNoteForm(request.POST)
            if form.is_valid():
                return _propose(request, draft, form.cleaned_data["note"])
        elif "choose_rulings" in request.POST:
            require_rank(request, Rank.MODERATOR, draft.game)
            return _keep_rulings(request, draft)
        elif request.method == "POST":
            return _apply_choices(request, draft)
    except _REFUSALS as error:
        first_line, _, _ = str(error).partition("\n")
        messages.warning(request, first_line)
        # The object may hold changes that were rolled back.
        draft.refresh_from_db()

    context = review_context(draft)
    context["form"] = form
    context["taking"] = describe_taking(draft)
    context["moderates"] = rank_of(request, draft.game) >= Rank.MODERATOR
    return render(request, "drafts/draft_review.html", context)


def _publish(request: HttpRequest, draft: Draft, note: str) -> HttpResponse:
    published = publish_draft(
        draft,
        version=int_parameter(request, "version") or 0,
        seen_number=int_parameter(request, "seen") or 0,
        seen_rulings=request.POST.get("rulings", ""),
        note=note,
        actor=signed_in_user(request),
    )
    messages.success(request, f"Rulebook {published.number} is published, and in use from now on.")
    return redirect(published)


def _propose(request: HttpRequest, draft: Draft, note: str) -> HttpResponse:
    propose_draft(draft, note)
    messages.success(request, "Thank you. Your draft is waiting for a moderator.")
    return redirect(draft)


def _keep_rulings(request: HttpRequest, draft: Draft) -> HttpResponse:
    ticked = draft.game.rulings.filter(key__in=request.POST.getlist("kept_ruling"))
    version = int_parameter(request, "version") or 0
    keep_rulings(draft, version, list(ticked.values_list("key", flat=True)))
    return redirect(draft_url("draft-review", draft))


def _apply_choices(request: HttpRequest, draft: Draft) -> HttpResponse:
    apply_review_choices(
        draft,
        version=int_parameter(request, "version") or 0,
        seen_number=int_parameter(request, "seen") or 0,
        choices=read_review_choices(request.POST),
    )
    return redirect(draft_url("draft-review", draft))
