"""An article's history: listing, reading, comparing and reverting its revisions."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.edits import ConflictError, labelled_details
from wiki.articles.forms import MAX_REVISION_NUMBER, ReasonForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Revision
from wiki.articles.titles import TitleError
from wiki.moderation import operations
from wiki.moderation.hiding import compare_publicly
from wiki.moderation.proposals import review_reason
from wiki.views.access import FORM_METHODS, checked_view, rank_of, signed_in_user
from wiki.views.articles.read import revision_context, tools_context
from wiki.views.responses import (
    add_error_from,
    int_parameter,
    paginate,
    posted_data,
    render_form_page,
)

_DEFAULT_ROWS = 20
_MAX_ROWS = 500
_ROW_FIELDS = [
    "article",
    "number",
    "title",
    "is_hidden",
    "is_summary_hidden",
    "is_title_hidden",
    "created_at",
    "author",
    "author_name",
    "reviewer_name",
    "summary",
]
_EDITED_MEANWHILE = "The article has been edited meanwhile. Check what reverting would now do."


@checked_view()
def history(request: HttpRequest, article: Article) -> HttpResponse:
    """The list of published revisions, newest first. `?rows=` sets how many go on a page."""
    rows = article.revisions.filter(number__isnull=False).only(*_ROW_FIELDS)
    per_page = min(int_parameter(request, "rows") or _DEFAULT_ROWS, _MAX_ROWS)
    context = tools_context(request, article)
    context["page"] = paginate(request, rows, per_page)
    context["most_rows"] = _MAX_ROWS
    return render(request, "articles/editing/history.html", context)


@checked_view()
def revision(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    """The article as it was at one revision."""
    old = get_readable_revision(request, article, number)
    old.title = old.public_title
    details = labelled_details(old)
    context = revision_context(request, article, old) | {"revision": old, "details": details}
    return render(request, "articles/article.html", context)


@checked_view()
def diff(request: HttpRequest, article: Article) -> HttpResponse:
    """The differences between revisions `?from=` and `?to=`, which may come in either order.

    `to` defaults to the current revision, and `from` to the last readable one before it.
    """
    new = _get_revision_or_current(request, article, "to")
    from_number = int_parameter(request, "from")
    old: Revision | None
    if from_number:
        old = get_readable_revision(request, article, from_number)
        assert new.number is not None
        if from_number > new.number:
            old, new = new, old
    else:
        earlier = article.revisions.filter(number__lt=new.number)
        if rank_of(request, article.game) < Rank.MODERATOR:
            earlier = earlier.filter(is_hidden=False)
        old = earlier.first()

    # What the revisions in between did shows in the comparison, but is not the last editor's work.
    between = article.revisions.filter(number__lt=new.number)
    if old is not None:
        between = between.filter(number__gt=old.number)
    comparison = {
        "old": old,
        "new": new,
        "parts": compare_publicly(old, new),
        "count_between": between.count(),
        "spans_hidden": between.filter(is_hidden=True).exists(),
    }
    context = tools_context(request, article) | comparison
    return render(request, "articles/editing/diff.html", context)


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS)
def revert(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    """Shows what going back to a revision would change, and on a POST does it or proposes it."""
    old = get_readable_revision(request, article, number)
    old.title = old.public_title  # So that reverting does not bring back a hidden title.
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        base = _get_revision_or_current(request, article, "base")
        reason = form.cleaned_data["reason"]
        try:
            result = operations.revert(article, base, old, reason, signed_in_user(request))
        except (ArticleError, TitleError, ThrottledError) as error:
            add_error_from(form, error)
        except ConflictError:
            form.add_error(None, _EDITED_MEANWHILE)
        else:
            return _redirect_after_reverting(request, result)
    return _revert_page(request, article, old, form)


def _redirect_after_reverting(request: HttpRequest, result: Revision) -> HttpResponse:
    if result.number is None:
        messages.success(request, "Your revert is waiting for a moderator.")
        return redirect(result)
    messages.success(request, "Reverted.")
    return redirect(result.article)


def _revert_page(
    request: HttpRequest, article: Article, old: Revision, form: ReasonForm
) -> HttpResponse:
    assert article.current is not None
    why_reviewed = review_reason(signed_in_user(request), article)
    parts = compare_publicly(article.current, old)
    if why_reviewed:
        # A rename cannot be proposed, so the title would stay as it is.
        parts = [(label, passages) for label, passages in parts if label != "Title"]
    return render_form_page(
        request,
        f"Revert “{article.title}” to revision {old.number}",
        form,
        "Revert",
        game=article.game,
        intro=why_reviewed,
        parts=parts,
        base=article.current.number,
        back=article.url("history"),
    )


def get_readable_revision(request: HttpRequest, article: Article, number: int | None) -> Revision:
    """Fetches a published revision, and refuses a hidden one to all but the game's moderators."""
    if number is None or number > MAX_REVISION_NUMBER:
        raise Http404
    numbered = get_object_or_404(article.revisions, number=number)
    if numbered.is_hidden and rank_of(request, article.game) < Rank.MODERATOR:
        raise PermissionDenied(f"A moderator has hidden revision {number}.")
    return numbered


def _get_revision_or_current(request: HttpRequest, article: Article, parameter: str) -> Revision:
    """Fetches the revision whose number is in a request parameter, or else the current one."""
    assert article.current is not None
    number = int_parameter(request, parameter) or article.current.number
    return get_readable_revision(request, article, number)
