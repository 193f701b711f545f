"""The review queue, and the page of one proposed edit."""

from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from wiki.accounts.models import Rank
from wiki.articles.edits import ConflictError, normalise_newlines
from wiki.articles.limits import ArticleError
from wiki.articles.markup.includes import expand_article
from wiki.articles.models import Revision
from wiki.articles.titles import TitleError
from wiki.community.models import Report
from wiki.moderation.forms import ReviewForm, SettledTextForm
from wiki.moderation.hiding import compare_publicly, set_proposal_hidden
from wiki.moderation.proposals import SettledText, approve, rebase_proposal, reject, withdraw
from wiki.rulebooks.models import Draft
from wiki.views.access import (
    FORM_METHODS,
    Target,
    checked_view,
    rank_of,
    require_rank,
    signed_in_user,
)
from wiki.views.responses import add_error_from, int_parameter, is_undo, paginate, posted_data
from wiki.views.site.starter import newer_starter_names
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
        "drafts": drafts.defer(*Draft.LONG_FIELDS),
        "newer_starter": newer_starter_names(request),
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


@checked_view(Rank.BLOCKED, FORM_METHODS, to_post=Rank.CONTRIBUTOR, fetch=_fetch_proposal)
def proposal_page(request: HttpRequest, proposal: Revision) -> HttpResponse:
    """A proposed edit, which its author may withdraw and the game's moderators review or hide."""
    if "withdraw" in request.POST:
        return _withdraw(request, proposal)
    if request.method == "POST":
        require_rank(request, Rank.MODERATOR, proposal.article.game)
    if "hide" in request.POST:
        set_proposal_hidden(proposal, signed_in_user(request), is_hidden=not is_undo(request))
        return redirect(proposal)

    form = ReviewForm(posted_data(request), proposal)
    if form.is_valid():
        try:
            return _review(request, proposal, form)
        except TitleError as error:
            add_error_from(form, error, "title")
        except ArticleError as error:
            messages.warning(request, str(error))
            proposal.refresh_from_db()  # It may have been reviewed, amended or withdrawn.
        except ConflictError:
            form.add_error(None, "The article has been edited since. Settle the conflict below.")
    return _render_proposal(request, proposal, form)


def _render_proposal(request: HttpRequest, proposal: Revision, form: ReviewForm) -> HttpResponse:
    game = proposal.article.game
    moderates = rank_of(request, game) >= Rank.MODERATOR
    is_pending = proposal.state == Revision.State.PENDING
    context: dict[str, object] = {
        "game": game,
        "proposal": proposal,
        "moderates": moderates,
        "may_withdraw": is_pending and proposal.author == request.user,
    }
    if proposal.is_withheld and not moderates:
        template = "moderation/proposal_withheld.html"
        return render(request, template, context, status=HTTPStatus.FORBIDDEN)

    expanded = expand_article(game, proposal.public_title, proposal.body)
    context["html"] = html_with_widgets(game, expanded.parts)
    context["parts"] = compare_publicly(proposal.base, proposal)
    if is_pending:
        context["amend_url"] = _amend_url(proposal)
        context["is_title_taken"] = _is_title_taken(proposal)
    if is_pending and moderates:
        context["form"] = form
        context |= _obstacle_context(request, proposal)
    return render(request, "moderation/proposal.html", context)


def _amend_url(proposal: Revision) -> str:
    article = proposal.article
    if proposal.base is not None:
        return f"{article.url('edit')}?amend={proposal.pk}"
    editor_url = reverse("create", args=[article.game.slug])
    return f"{editor_url}?kind={article.kind}&amend={proposal.pk}"


def _is_title_taken(proposal: Revision) -> bool:
    """Whether another article has the title that is proposed for a new one."""
    article = proposal.article
    holders = article.game.articles.published().filter(title_key=article.title_key)
    return proposal.base is None and holders.exists()


def _withdraw(request: HttpRequest, proposal: Revision) -> HttpResponse:
    author = signed_in_user(request)
    if proposal.author != author:
        raise PermissionDenied("Only its author can withdraw a proposal.")
    try:
        withdraw(proposal)
    except ArticleError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, "Your proposal has been withdrawn.")
    return redirect(author)


def _review(request: HttpRequest, proposal: Revision, form: ReviewForm) -> HttpResponse:
    """Rejects or approves the proposal, according to the button pressed."""
    reviewer = signed_in_user(request)
    note = form.cleaned_data["note"]
    if "reject" in request.POST:
        reject(proposal, note, reviewer)
        messages.success(request, "The proposal has been rejected.")
        return redirect("review")
    title = form.cleaned_data.get("title", "")
    article = approve(proposal, note, reviewer, _read_settled_text(request), title)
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
