"""The editor for a profile, which the routes of the article editor hand over to."""

from dataclasses import replace
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.throttle import ThrottledError
from wiki.articles import graph
from wiki.articles.edits import ConflictError, Edit, edit_of
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.profile_details import profile_of
from wiki.articles.titles import TitleError
from wiki.locking import write_lock
from wiki.moderation import proposals
from wiki.profiles.forms import ProfileForm, typed_values
from wiki.profiles.naming import follow_name, new_id, new_title, taken_ids
from wiki.rulebooks.current import CurrentRulebook
from wiki.views.access import signed_in_user
from wiki.views.responses import add_error_from, form_status, int_parameter, posted_data

_CONFLICT = (
    "Someone else changed the same part while you were editing, so nothing has been saved yet. "
    "The form now has their changes and yours. Where they clash it has yours: check them, and save."
)
_REPLACED = "The profile that you were editing has been deleted, and another has its title now."


def create_profile(request: HttpRequest, game: Game, amended: Revision | None) -> HttpResponse:
    form = _build_form(game, amended or Edit(""), posted_data(request))
    if form.is_valid():
        try:
            revision = _submit_new(game, form.to_edit(request.user), amended)
        except (ArticleError, TitleError, ThrottledError) as error:
            add_error_from(form, error)
        else:
            return _redirect_after_saving(request, revision)
    return _render(request, Article(game=game, kind=Kind.PROFILE), form, form_status(form))


@write_lock()
def _submit_new(game: Game, edit: Edit, amended: Revision | None) -> Revision:
    profile = profile_of(edit.details)
    title = new_title(profile, set(graph.every_title(game)))
    edit = replace(edit, details={**edit.details, "id": new_id(profile, taken_ids(game))})
    if amended is not None:
        return proposals.amend_new_article(amended, title, Kind.PROFILE, edit)
    return proposals.submit_new_article(game, title, Kind.PROFILE, edit)


def edit_profile(request: HttpRequest, article: Article, amended: Revision | None) -> HttpResponse:
    base = _find_base(request, article, amended)
    form = _build_form(article.game, amended or base, posted_data(request))
    form.initial.update(base=base.number, article=article.pk)
    if form.is_valid():
        try:
            revision = _submit_edit(request, form, article, base, amended)
        except (ArticleError, TitleError, ThrottledError) as error:
            add_error_from(form, error)
        except ConflictError as conflict:
            return _show_conflict(request, article, base, conflict)
        else:
            return _redirect_after_saving(request, revision)
    return _render(request, article, form, form_status(form))


def _find_base(request: HttpRequest, article: Article, amended: Revision | None) -> Revision:
    """The revision that the edit began from, or begins from now."""
    assert article.current is not None
    if request.method == "POST":
        posted = article.revisions.filter(number=int_parameter(request, "base") or 0).first()
        return posted or article.current
    if amended is not None and amended.base is not None:
        return amended.base
    return article.current


@write_lock()
def _submit_edit(
    request: HttpRequest,
    form: ProfileForm,
    article: Article,
    base: Revision,
    amended: Revision | None,
) -> Revision:
    if form.cleaned_data["article"] not in (None, article.pk):
        raise ArticleError(_REPLACED)
    if form.cleaned_data["base"] != base.number:
        raise ArticleError("This profile has no such revision to start from.")
    edit = form.to_edit(request.user)
    if amended is not None:
        revision = proposals.amend_edit(amended, base, edit)
    else:
        revision = proposals.submit_edit(article, base, edit)
    if revision.number is not None:
        revision.article = follow_name(revision.article, base.details, request.user)
    return revision


def _show_conflict(
    request: HttpRequest, article: Article, base: Revision, conflict: ConflictError
) -> HttpResponse:
    """The form again, based on the current revision, with both sides of each clash."""
    content = conflict.edit
    clashes = conflict.clashes
    rulebook = CurrentRulebook(article.game).catalogue.rulebook
    data = typed_values(content, rulebook)
    if base.is_hidden:
        # Merging would reveal the hidden revision, so the form stays as it was typed.
        content = edit_of(conflict.current, "", None)
        data = request.POST.dict()
        clashes = []
    data["summary"] = request.POST.get("summary", "")
    data.update(base=conflict.current.number, article=article.pk)
    form = ProfileForm(article.game, rulebook, content, data)
    form.add_error(None, _CONFLICT)
    return _render(request, article, form, HTTPStatus.CONFLICT, clashes=clashes)


def _build_form(game: Game, before: Revision | Edit, data: object) -> ProfileForm:
    return ProfileForm(game, CurrentRulebook(game).catalogue.rulebook, before, data)


def _render(
    request: HttpRequest, article: Article, form: ProfileForm, status: int, **more: object
) -> HttpResponse:
    context = {
        "game": article.game,
        "title": f"Edit “{article.title}”" if article.pk else "Add a profile",
        "intro": proposals.review_reason(signed_in_user(request), article),
        "form": form,
        "button": "Save",
        "back": (article if article.pk else article.game).get_absolute_url(),
        **more,
    }
    return render(request, "profiles/editor.html", context, status=status)


def _redirect_after_saving(request: HttpRequest, revision: Revision) -> HttpResponse:
    if revision.number is None:
        messages.success(request, "Thank you. Your change is waiting for a moderator.")
        return redirect(revision)
    return redirect(revision.article)
