"""An article's history: listing, reading, comparing, reverting and hiding its revisions."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.edits import DETAILS, ConflictError, compare_revisions
from wiki.articles.forms import MAX_REVISION_NUMBER, ReasonForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Revision
from wiki.articles.titles import TitleError
from wiki.moderation import operations
from wiki.moderation.hiding import set_hidden
from wiki.moderation.proposals import review_reason
from wiki.views.access import FORM_METHODS, checked_view, rank_of, signed_in_user
from wiki.views.articles.read import revision_context, tools_context
from wiki.views.responses import (
    add_error_from,
    int_parameter,
    is_undo,
    paginate,
    posted_data,
    render_form_page,
)

_DEFAULT_ROWS = 20
_MAX_ROWS = 500
# The template unpacks each row in this order.
_ROW_FIELDS = [
    "pk",
    "number",
    "title",
    "is_hidden",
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
    rows = article.revisions.filter(number__isnull=False).values_list(*_ROW_FIELDS)
    per_page = min(int_parameter(request, "rows") or _DEFAULT_ROWS, _MAX_ROWS)
    context = tools_context(request, article)
    context["page"] = paginate(request, rows, per_page)
    context["most_rows"] = _MAX_ROWS
    return render(request, "articles/editing/history.html", context)


@checked_view()
def revision(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    """The article as it was at one revision."""
    old = _get_readable_revision(request, article, number)
    details = [(label, old.details[name]) for name, label in DETAILS.items() if name in old.details]
    context = revision_context(request, article, old) | {"revision": old, "details": details}
    return render(request, "articles/article.html", context)


@checked_view()
def diff(request: HttpRequest, article: Article) -> HttpResponse:
    """The differences between revisions `?from=` and `?to=`, which may come in either order.

    `to` defaults to the current revision, and `from` to the nearest earlier one that is not hidden.
    """
    new = _get_revision_or_current(request, article, "to")
    from_number = int_parameter(request, "from")
    old: Revision | None
    if from_number:
        old = _get_readable_revision(request, article, from_number)
        assert new.number is not None
        if from_number > new.number:
            old, new = new, old
    else:
        old = article.revisions.filter(number__lt=new.number, is_hidden=False).first()
    comparison = {"old": old, "new": new, "parts": compare_revisions(old, new)}
    context = tools_context(request, article) | comparison
    return render(request, "articles/editing/diff.html", context)


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS)
def revert(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    """Shows what going back to a revision would change, and on a POST does it or proposes it."""
    old = _get_readable_revision(request, article, number)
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
    parts = compare_revisions(article.current, old)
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
        back=_history_url(article),
    )


@checked_view(Rank.MODERATOR, FORM_METHODS)
def hide(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    """Hides or unhides a revision."""
    old = _get_readable_revision(request, article, number)
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        moderator = signed_in_user(request)
        try:
            set_hidden(old, reason, moderator, is_hidden=not is_undo(request))
        except ArticleError as error:
            add_error_from(form, error)
        else:
            return redirect(_history_url(article))
    verb = "Unhide" if old.is_hidden else "Hide"
    return render_form_page(
        request,
        f"{verb} revision {number} of “{article.title}”",
        form,
        verb,
        game=article.game,
        intro="Only this game’s moderators can read a hidden revision’s text and summary.",
        undo=old.is_hidden,
        back=_history_url(article),
    )


def _get_readable_revision(request: HttpRequest, article: Article, number: int | None) -> Revision:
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
    return _get_readable_revision(request, article, number)


def _history_url(article: Article) -> str:
    return reverse("history", args=[article.game.slug, article.slug])
