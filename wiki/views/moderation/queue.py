from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.articles.edits import ConflictError, compare_revisions, normalise_newlines
from wiki.articles.limits import ArticleError
from wiki.articles.markup.includes import expand
from wiki.articles.models import Revision
from wiki.articles.titles import TitleError
from wiki.community.models import Report
from wiki.moderation.proposals import approve, reject, up_to_date
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM, checked_view, rank_of, require, signed_in_user
from wiki.views.responses import int_parameter, paginate, posted_data
from wiki.views.widgets.in_articles import html_with_widgets


class ReviewForm(forms.Form):
    note = forms.CharField(
        label="Reason", max_length=500, required=False, help_text="Its author sees this."
    )

    def clean_note(self) -> str:
        if "reject" in self.data and not self.cleaned_data["note"]:
            raise forms.ValidationError("Say why it is rejected.")
        return str(self.cleaned_data["note"])


@checked_view(Rank.MODERATOR)
def queue(request: HttpRequest) -> HttpResponse:
    games = signed_in_user(request).moderated
    pending = Revision.objects.filter(state=Revision.State.PENDING, article__game__in=games)
    context = {
        "page": paginate(
            request, pending.select_related("article__game").defer("body").order_by("pk")
        ),
        "drafts": Draft.objects.filter(game__in=games, state=Draft.State.PROPOSED).defer(
            "document", "text"
        ),
        "open_reports": Report.objects.filter(game__in=games, is_closed=False).count(),
    }
    return render(request, "moderation/queue.html", context)


@checked_view(Rank.BLOCKED, FORM)
def proposal_page(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = get_object_or_404(
        Revision.objects.select_related("article__game"), pk=pk, number=None
    )
    article, form = proposal.article, ReviewForm(posted_data(request))
    moderates = rank_of(request, article.game) >= Rank.MODERATOR
    if request.method == "POST" or proposal.author != request.user:
        require(request, Rank.MODERATOR, article.game)
    if not moderates and (article.is_deleted or (proposal.base and proposal.base.is_hidden)):
        raise PermissionDenied("The text that this proposal was based on is no longer public.")
    if form.is_valid():
        try:
            return _decide(request, proposal, form.cleaned_data["note"])
        except (ArticleError, TitleError) as error:
            messages.warning(request, str(error))
            proposal.refresh_from_db()
        except ConflictError:
            form.add_error(None, "The article has been edited since. Settle the conflict below.")
    parts = expand(article.game, proposal.title, proposal.body).parts
    context = {
        "game": article.game,
        "proposal": proposal,
        "parts": compare_revisions(proposal.base, proposal),
        "html": html_with_widgets(article.game, parts),
    }
    if moderates and proposal.state == Revision.State.PENDING:
        context |= {"form": form, **_conflict(request, proposal)}
    return render(request, "moderation/proposal.html", context)


def _decide(request: HttpRequest, proposal: Revision, note: str) -> HttpResponse:
    if "reject" in request.POST:
        reject(proposal, note, signed_in_user(request))
        messages.success(request, "The proposal has been rejected.")
        return redirect("review")
    seen = proposal.article.revisions.filter(number=int_parameter(request, "base") or 0).first()
    settled = (seen, normalise_newlines(request.POST.get("body", ""))) if seen else None
    article = approve(proposal, note, signed_in_user(request), settled)
    messages.success(request, "The proposal has been published.")
    return redirect(article)


def _conflict(request: HttpRequest, proposal: Revision) -> dict[str, object]:
    try:
        up_to_date(proposal)
    except ConflictError as conflict:
        is_fresh = int_parameter(request, "base") == conflict.current.number
        text = request.POST.get("body", "") if is_fresh else conflict.edit.body
        return {"clashes": conflict.clashes, "base": conflict.current.number, "text": text}
    except ArticleError as error:
        return {"obstacle": str(error)}
    return {}
