from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.changes import Action
from wiki.articles.edits import DETAILS, ConflictError, compare_revisions, edit_of
from wiki.articles.forms import ReasonForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Revision
from wiki.articles.titles import TitleError
from wiki.moderation import operations
from wiki.moderation.proposals import submit, why_reviewed
from wiki.views.access import FORM, checked_view, rank_of, signed_in_user
from wiki.views.articles.read import revision_context, tools_context
from wiki.views.responses import add_error_from, form_page, int_parameter, paginate, posted_data

_ROWS, _MOST_ROWS = 20, 500


def _readable(request: HttpRequest, article: Article, number: int | None) -> Revision:
    if number is None or number > 10**9:
        raise Http404
    revision = get_object_or_404(article.revisions, number=number)
    if revision.is_hidden and rank_of(request, article.game) < Rank.MODERATOR:
        raise PermissionDenied(f"A moderator has hidden revision {number}.")
    return revision


@checked_view()
def history(request: HttpRequest, article: Article) -> HttpResponse:
    fields = ["pk", "number", "title", "is_hidden", "created_at", "author", "author_name"]
    fields += ["reviewer_name", "summary"]
    revisions = article.revisions.filter(number__isnull=False).values_list(*fields)
    rows = min(int_parameter(request, "rows") or _ROWS, _MOST_ROWS)
    listed = {"page": paginate(request, revisions, rows), "most_rows": _MOST_ROWS}
    context = tools_context(request, article) | listed
    return render(request, "articles/editing/history.html", context)


@checked_view()
def revision(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    old = _readable(request, article, number)
    context = revision_context(request, article, old)
    details = [(label, old.details[name]) for name, label in DETAILS.items() if name in old.details]
    return render(request, "articles/article.html", context | {"revision": old, "details": details})


@checked_view()
def diff(request: HttpRequest, article: Article) -> HttpResponse:
    """Without `from`, against the nearest revision before `to` that is not hidden."""
    assert article.current is not None
    new = _readable(request, article, int_parameter(request, "to") or article.current.number)
    old = article.revisions.filter(number__lt=new.number, is_hidden=False).first()
    if chosen := int_parameter(request, "from"):
        old, new = sorted(
            [_readable(request, article, chosen), new], key=lambda each: each.number or 0
        )
    context = tools_context(request, article) | {
        "old": old,
        "new": new,
        "parts": compare_revisions(old, new),
    }
    return render(request, "articles/editing/diff.html", context)


@checked_view(Rank.CONTRIBUTOR, FORM)
def revert(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    old, form, user = (
        _readable(request, article, number),
        ReasonForm(posted_data(request)),
        signed_in_user(request),
    )
    current, why = article.current, why_reviewed(user, article)
    assert current is not None
    if form.is_valid():
        seen = _readable(request, article, int_parameter(request, "base") or current.number)
        summary = ": ".join(
            filter(None, [f"Reverted to revision {number}", form.cleaned_data["reason"]])
        )
        try:
            with transaction.atomic():
                saved = submit(article, seen, edit_of(old, summary, user), Action.REVERT)
                if old.title != article.title and not why:
                    article = operations.rename(article, old.title, summary, user)
            if saved == current and article.current == current:
                raise ArticleError("That would change nothing that you may change.")
            messages.success(
                request, "Reverted." if saved.number else "Your revert is waiting for a moderator."
            )
            return redirect(article if saved.number else saved)
        except (ArticleError, TitleError, ThrottledError) as error:
            add_error_from(form, error)
        except ConflictError:
            form.add_error(
                None, "The article has been edited meanwhile. Check what reverting would now do."
            )
    parts = [part for part in compare_revisions(current, old) if part[0] != "Title" or not why]
    title = f"Revert “{article.title}” to revision {number}"
    more = {"game": article.game, "intro": why, "parts": parts, "base": current.number}
    return form_page(request, title, form, "Revert", back=f"{article.home}/history", **more)


@checked_view(Rank.MODERATOR, FORM)
def hide(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    old, form = _readable(request, article, number), ReasonForm(posted_data(request))
    if form.is_valid():
        try:
            hides = request.POST.get("undo") is None
            operations.hide(
                old, form.cleaned_data["reason"], signed_in_user(request), is_hidden=hides
            )
            return redirect(f"{article.home}/history")
        except ArticleError as error:
            form.add_error(None, str(error))
    verb = "Unhide" if old.is_hidden else "Hide"
    intro = "Only this game’s moderators can read a hidden revision’s text and summary."
    more = {
        "game": article.game,
        "intro": intro,
        "undo": old.is_hidden,
        "back": f"{article.home}/history",
    }
    return form_page(request, f"{verb} revision {number} of “{article.title}”", form, verb, **more)
