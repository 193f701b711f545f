"""The page where a moderator confirms the effects that are proposed from catalogues' texts."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from resolver.authoring.abilities import describe_effect
from resolver.rulebook import Rulebook
from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Game
from wiki.catalogues.forms import ProposalForm, has_stale_tick
from wiki.catalogues.proposals import Proposal, confirm_proposals, find_proposals
from wiki.catalogues.texts import stored_wordings
from wiki.drafts.operations import DraftError, up_to_date_document
from wiki.drafts.presenting.links import draft_url
from wiki.rulebooks.compiled import find_rulebook
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.posting.stale_forms import lock_if_posted
from wiki.views.responses import paginate


@checked_view(Rank.MODERATOR, FORM_METHODS)
def proposed_effects(request: HttpRequest, game: Game) -> HttpResponse:
    """Each proposal beside its text. A POST puts those that are ticked in the working draft."""
    newest = find_rulebook(game)
    if newest is None or newest.rulebook.catalogue is None:
        return render(request, "catalogues/proposals.html", {"game": game})

    wordings = stored_wordings(game)
    with lock_if_posted(request):
        document = up_to_date_document(game, signed_in_user(request))
        proposals = find_proposals(wordings, newest.rulebook.catalogue, document)
        error = ""
        if request.method == "POST":
            try:
                return _confirm(request, game, proposals)
            except (DraftError, ThrottledError) as refusal:
                error = str(refusal)

    page = paginate(request, proposals)
    rows = [_show(request, proposal, newest.rulebook) for proposal in page]
    context = {"game": game, "page": page, "rows": rows, "error": error}
    return render(request, "catalogues/proposals.html", context)


def _confirm(request: HttpRequest, game: Game, proposals: list[Proposal]) -> HttpResponse:
    if has_stale_tick(request.POST, proposals):
        raise DraftError("Some proposals changed meanwhile. Check the list, and confirm again.")
    confirmations = []
    for proposal in proposals:
        form = ProposalForm(proposal, request.POST)
        if not form["is_confirmed"].value():
            continue
        if not form.is_valid():
            raise DraftError(f"See what is marked under {proposal.name}.")
        confirmations.append(form.build_confirmation())
    if not confirmations:
        raise DraftError("Tick the proposals that you have checked.")

    draft = confirm_proposals(game, signed_in_user(request), confirmations)
    count = f"{len(confirmations)} abilit{pluralize(len(confirmations), 'y,ies')}"
    messages.success(request, f"Saved {count} in the draft. Nothing counts until it is published.")
    return redirect(draft_url("draft-review", draft))


def _show(
    request: HttpRequest, proposal: Proposal, rulebook: Rulebook
) -> tuple[ProposalForm, list[str]]:
    """A row's form, and its effects in words."""
    was_shown = proposal.digest in request.POST.getlist("shown")
    form = ProposalForm(proposal, request.POST if was_shown else None)
    if request.method == "POST" and not was_shown:
        form.initial["is_confirmed"] = False  # It is new, and the moderator may not notice it.
    return form, [describe_effect(effect, "", rulebook) for effect in proposal.reading.effects]
