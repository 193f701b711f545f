"""The review queue, and the page of one proposed edit."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.articles.edits import ConflictError, compare_revisions, normalise_newlines
from wiki.articles.limits import ArticleError
from wiki.articles.markup.includes import expand_article
from wiki.articles.models import Revision
from wiki.articles.titles import TitleError
from wiki.community.models import Report
from wiki.moderation.forms import ReviewForm, SettledTextForm
from wiki.moderation.proposals import SettledText, approve, rebase_proposal, reject
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM_METHODS, Target, checked_view, rank_of, signed_in_user
from wiki.views.responses import int_parameter, paginate, posted_data
from wiki.views.widgets.in_articles import html_with_widgets


@checked_view(Rank.MODERATOR)
def queue(request: HttpRequest) -> HttpResponse:
    """What waits in the moderator's games: proposed edits, proposed drafts and open reports."""
    games = signed_in_user(request).moderated_games
    proposals = (
        Revision.objects.filter(state=Revision.State.PENDING, article__game__in=games)
        .select_related("article__game")
        .defer("body")
        .order_by("pk")
    )
    drafts = Draft.objects.filter(game__in=games, state=Draft.State.PROPOSED)
    context = {
        "page": paginate(request, proposals),
        "drafts": drafts.defer("document", "text"),
        "open_reports": Report.objects.filter(game__in=games, is_closed=False).count(),
    }
    return render(request, "moderation/queue.html", context)


def _fetch_proposal(request: HttpRequest, pk: int) -> Target:
    signed_in_user(request)  # First, so that a stranger cannot tell which proposals exist.
    proposals = Revision.objects.filter(number=None).select_related("article__game")
    proposal = get_object_or_404(proposals, pk=pk)
    return Target(
        {"proposal": proposal}, proposal.article.game, is_private=True, author=proposal.author
    )


@checked_view(Rank.BLOCKED, FORM_METHODS, to_post=Rank.MODERATOR, fetch=_fetch_proposal)
def proposal_page(request: HttpRequest, proposal: Revision) -> HttpResponse:
    """A proposed edit, which its author may read and the game's moderators may review."""
    game = proposal.article.game
    moderates = rank_of(request, game) >= Rank.MODERATOR
    if not moderates and not _is_based_on_public_text(proposal):
        raise PermissionDenied("The text that this proposal was based on is no longer public.")

    form = ReviewForm(posted_data(request))
    if form.is_valid():
        try:
            return _review(request, proposal, form.cleaned_data["note"])
        except (ArticleError, TitleError) as error:
            messages.warning(request, str(error))
            proposal.refresh_from_db()  # Another moderator may have reviewed it.
        except ConflictError:
            form.add_error(None, "The article has been edited since. Settle the conflict below.")

    expanded = expand_article(game, proposal.title, proposal.body)
    context: dict[str, object] = {
        "game": game,
        "proposal": proposal,
        "parts": compare_revisions(proposal.base, proposal),
        "html": html_with_widgets(game, expanded.parts),
    }
    if moderates and proposal.state == Revision.State.PENDING:
        context["form"] = form
        context |= _obstacle_context(request, proposal)
    return render(request, "moderation/proposal.html", context)


def _is_based_on_public_text(proposal: Revision) -> bool:
    if proposal.article.is_deleted:
        return False
    return proposal.base is None or not proposal.base.is_hidden


def _review(request: HttpRequest, proposal: Revision, note: str) -> HttpResponse:
    """Rejects or approves the proposal, according to the button pressed."""
    reviewer = signed_in_user(request)
    if "reject" in request.POST:
        reject(proposal, note, reviewer)
        messages.success(request, "The proposal has been rejected.")
        return redirect("review")
    article = approve(proposal, note, reviewer, _read_settled_text(request))
    messages.success(request, "The proposal has been published.")
    return redirect(article)


def _read_settled_text(request: HttpRequest) -> SettledText | None:
    """The text with which the reviewer settled a conflict, if the page showed them one."""
    base_number = int_parameter(request, "base")
    if base_number is None:
        return None
    form = SettledTextForm(request.POST)
    if not form.is_valid():
        raise ArticleError(str(form.errors["body"][0]))
    return SettledText(base_number, normalise_newlines(form.cleaned_data["body"]))


def _obstacle_context(request: HttpRequest, proposal: Revision) -> dict[str, object]:
    """What stands in the way of approval: a conflict to settle, a deleted article, or nothing."""
    try:
        rebase_proposal(proposal)
    except ConflictError as conflict:
        text = conflict.edit.body
        if int_parameter(request, "base") == conflict.current.number:
            # The reviewer has already worked on this same conflict, so give their text back.
            text = request.POST.get("body", "")
        return {"clashes": conflict.clashes, "base": conflict.current.number, "text": text}
    except ArticleError as error:
        return {"obstacle": str(error)}
    return {}
