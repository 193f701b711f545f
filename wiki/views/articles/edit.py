"""The editor, for new and existing articles, and its live preview."""

import re
from dataclasses import replace
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.edits import Clash, ConflictError, edit_of, normalise_newlines
from wiki.articles.forms import EditorForm
from wiki.articles.limits import ArticleError
from wiki.articles.markup.html import problem_html
from wiki.articles.markup.includes import expand_article
from wiki.articles.markup.outline import check_typed_size
from wiki.articles.markup.sections import read_section, replace_section
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.titles import TitleError, title_key
from wiki.moderation.proposals import (
    amend_edit,
    amend_new_article,
    review_reason,
    submit_edit,
    submit_new_article,
)
from wiki.views.access import FORM_METHODS, POST_ONLY, checked_view, signed_in_user
from wiki.views.profiles.editor import create_profile, edit_profile
from wiki.views.responses import (
    YEAR_IN_SECONDS,
    add_error_from,
    form_status,
    hand_back,
    int_parameter,
    posted_data,
)
from wiki.views.widgets.in_articles import html_with_widgets

_SIGNED_OUT = (
    "Nothing was saved, because you are not signed in. "
    "Sign in from another tab, then save again here."
)
_CONFLICT = (
    "Someone else changed the same lines while you were editing, so nothing has been saved yet. "
    "The text now has all of their changes and yours. Where they clash, keep what is right."
)
_REPLACED = (
    "The article that you were editing has been deleted, and another has its title now. "
    "Copy your text, since it cannot be saved over that one."
)

# The browser autosaves unsaved text under an id. This cookie lists the ids that have since been
# saved, so that the editor's script can discard its copies.
_SAVED_IDS_COOKIE = "saved_draft"
_MAX_EARLIER_IDS = 20

Context = dict[str, object]


# Editing an article


def _refuse_edit(request: HttpRequest, article: Article) -> HttpResponse:
    if article.kind == Kind.PROFILE:
        return _hand_back_profile(request)
    context: Context = {"game": article.game, "article": article}
    return _hand_back_in_editor(request, _edit_form(request, article, None), context)


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, refuse_post=_refuse_edit)
def edit(request: HttpRequest, article: Article) -> HttpResponse:
    """The editor for an article, or with `?section=` for one of its sections.

    With `?amend=`, the edit starts from that proposal and takes its place.
    """
    amended = _proposal_to_amend(request, article=article)
    if article.kind == Kind.PROFILE:
        return edit_profile(request, article, amended)
    form = _edit_form(request, article, amended)
    context: Context = {"game": article.game, "article": article, "amended": amended}
    if form.is_valid():
        base = article.revisions.filter(number=form.cleaned_data["base"]).first()
        try:
            revision = _submit_form(request, form, article, base, amended)
        except (ArticleError, ThrottledError) as error:
            add_error_from(form, error)
        except ConflictError as conflict:
            return _show_conflict(request, article, base, conflict)
        else:
            return _redirect_after_saving(request, form, revision)
    context["why_reviewed"] = review_reason(signed_in_user(request), article)
    return _render_editor(request, form, context, form_status(form))


def _edit_form(request: HttpRequest, article: Article, amended: Revision | None) -> EditorForm:
    if amended is not None and amended.base is not None:
        start = {"base": amended.base.number, "section": None, "article": article.pk}
        proposed = _proposed_values(amended) | start
        return EditorForm(article.game, article, article.kind, posted_data(request), proposed)

    current = article.current
    assert current is not None
    body = current.body
    section = int_parameter(request, "section")

    if request.method == "POST":
        # After a conflict the form holds the whole text, though the address still has a section.
        if not request.POST.get("section"):
            section = None
    elif section:
        section_text = read_section(body, section)
        if section_text is None:
            # The section has gone. The editor still opens, so that autosaved text can be saved.
            section = None
        else:
            body = section_text

    initial = {
        **current.details,
        "body": body,
        "lead": article.lead,
        "base": current.number,
        "section": section,
        "article": article.pk,
    }
    return EditorForm(article.game, article, article.kind, posted_data(request), initial)


def _submit_form(
    request: HttpRequest,
    form: EditorForm,
    article: Article,
    base: Revision | None,
    amended: Revision | None,
) -> Revision:
    """Submits a valid form. A section is first put back into the revision that it came from."""
    if form.cleaned_data["article"] not in (None, article.pk):
        raise ArticleError(_REPLACED)
    if base is None:
        raise ArticleError("This article has no such revision to start from.")
    new_edit = form.to_edit(request.user)
    section = form.initial["section"]
    if section:
        new_edit = replace(new_edit, body=replace_section(base.body, section, new_edit.body))
    if amended is not None:
        return amend_edit(amended, base, new_edit)
    return submit_edit(article, base, new_edit)


def _show_conflict(
    request: HttpRequest, article: Article, base: Revision | None, conflict: ConflictError
) -> HttpResponse:
    """The editor again, based on the current revision, with both sides of each clash."""
    context: Context = {
        "game": article.game,
        "article": article,
        "why_reviewed": review_reason(signed_in_user(request), article),
    }
    if base is not None and base.is_hidden:
        # The merged text would reveal the hidden revision, so start again from the current text.
        content = edit_of(conflict.current, "", None)
        context["clashes"] = [Clash("Text", request.POST["body"], "")]
    else:
        content = conflict.edit
        context["clashes"] = conflict.clashes

    data = {
        **content.details,
        "body": content.body,
        "lead": content.lead,
        "base": conflict.current.number,
        "summary": request.POST.get("summary", ""),
        "draft": request.POST.get("draft", ""),
    }
    form = EditorForm(article.game, article, article.kind, data, initial={})
    form.add_error(None, _CONFLICT)
    return _render_editor(request, form, context, HTTPStatus.CONFLICT)


# Writing a new article


def _refuse_creation(request: HttpRequest, game: Game) -> HttpResponse:
    if request.GET.get("kind") == Kind.PROFILE:
        return _hand_back_profile(request)
    context = _creation_context(request, game, _ruling_to_supersede(request, game))
    return _hand_back_in_editor(request, _creation_form(request, game, None), context)


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, refuse_post=_refuse_creation)
def create(request: HttpRequest, game: Game) -> HttpResponse:
    """The editor for a new article. `?kind=ruling` makes a ruling, which `?supersedes=` another.

    With `?amend=`, the article starts from that proposal and takes its place.
    """
    amended = _proposal_to_amend(request, article__game=game, base=None)
    if request.GET.get("kind") == Kind.PROFILE:
        return create_profile(request, game, amended)
    form = _creation_form(request, game, amended)
    older = _ruling_to_supersede(request, game)
    if form.is_valid():
        try:
            revision = _submit_creation_form(request, form, game, older, amended)
        except TitleError as error:
            add_error_from(form, error, "title")
        except (ArticleError, ThrottledError) as error:
            add_error_from(form, error)
        else:
            return _redirect_after_saving(request, form, revision)

    key = title_key(form["title"].value() or "")
    unwritten = Article(game=game, kind=request.GET.get("kind", ""), title_key=key)
    context = _creation_context(request, game, older)
    context["why_reviewed"] = review_reason(signed_in_user(request), unwritten)
    context["amended"] = amended
    return _render_editor(request, form, context, form_status(form))


def _creation_form(request: HttpRequest, game: Game, amended: Revision | None) -> EditorForm:
    initial: dict[str, object] = {name: request.GET.get(name, "") for name in ("title", "asked_as")}
    if amended is not None:
        initial = _proposed_values(amended)
    return EditorForm(game, None, request.GET.get("kind", ""), posted_data(request), initial)


def _submit_creation_form(
    request: HttpRequest,
    form: EditorForm,
    game: Game,
    older: Article | None,
    amended: Revision | None,
) -> Revision:
    title = form.cleaned_data["title"]
    kind = Kind(form.cleaned_data.get("kind", Kind.RULING))  # A ruling's form has no such field.
    new_edit = form.to_edit(request.user)
    if amended is not None:
        return amend_new_article(amended, title, kind, new_edit)
    return submit_new_article(game, title, kind, new_edit, older)


def _creation_context(request: HttpRequest, game: Game, older: Article | None) -> Context:
    is_ruling = request.GET.get("kind") == Kind.RULING
    return {"game": game, "is_ruling": is_ruling, "older": older}


def _ruling_to_supersede(request: HttpRequest, game: Game) -> Article | None:
    key = request.GET.get("supersedes")
    if not key or request.GET.get("kind") != Kind.RULING:
        return None
    return game.articles.with_text().filter(ruling__key=key).first()


# What both editors share


def _proposal_to_amend(request: HttpRequest, **scope: object) -> Revision | None:
    """The user's own proposal that `?amend=` names, if any. `scope` says where it must belong."""
    pk = int_parameter(request, "amend")
    if pk is None:
        return None
    own_proposals = Revision.objects.filter(author=signed_in_user(request), number=None)
    proposal = get_object_or_404(own_proposals, pk=pk, **scope)
    if proposal.is_withheld:
        raise PermissionDenied("This proposal holds text that is no longer public.")
    return proposal


def _proposed_values(proposal: Revision) -> dict[str, object]:
    """A proposal's content, as the first values of the editor's fields."""
    return {
        **proposal.details,
        "title": proposal.public_title,
        "kind": proposal.article.kind,
        "lead": proposal.lead,
        "body": proposal.body,
        "summary": proposal.public_summary,
    }


def _render_editor(
    request: HttpRequest, form: EditorForm, context: Context, status: int
) -> HttpResponse:
    return render(request, "articles/editing/editor.html", context | {"form": form}, status=status)


def _hand_back_in_editor(request: HttpRequest, form: EditorForm, context: Context) -> HttpResponse:
    """The editor as it was posted, for someone who was signed out or blocked during their edit."""
    if request.user.is_authenticated:
        form.add_error(None, "Your account is blocked.")
    else:
        form.add_error(None, _SIGNED_OUT)
    return _render_editor(request, form, context, HTTPStatus.FORBIDDEN)


def _hand_back_profile(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return hand_back(request, "Your account is blocked.", HTTPStatus.FORBIDDEN)
    return hand_back(request, "You are no longer signed in.", HTTPStatus.FORBIDDEN, may_resend=True)


def _redirect_after_saving(
    request: HttpRequest, form: EditorForm, revision: Revision
) -> HttpResponse:
    """Redirects to the article, or to the proposal if the edit waits for review."""
    if revision.number is None:
        messages.success(request, "Thank you. Your change is waiting for a moderator.")
        response = redirect(revision)
    else:
        response = redirect(revision.article)

    autosave_id = form.cleaned_data["draft"]
    if autosave_id:
        earlier_ids = re.findall(r"[\w-]+", request.COOKIES.get(_SAVED_IDS_COOKIE, ""))
        saved_ids = ".".join([autosave_id, *earlier_ids[:_MAX_EARLIER_IDS]])
        response.set_cookie(_SAVED_IDS_COOKIE, saved_ids, max_age=YEAR_IN_SECONDS, samesite="Lax")
    return response


def _refuse_preview(request: HttpRequest, game: Game) -> HttpResponse:
    """A refusal as a fragment, because markdownx shows whatever comes back as the preview."""
    return HttpResponse(problem_html("Sign in to see a preview."), status=HTTPStatus.FORBIDDEN)


@checked_view(Rank.CONTRIBUTOR, POST_ONLY, refuse_post=_refuse_preview)
def preview(request: HttpRequest, game: Game) -> HttpResponse:
    """The HTML of the text being edited, which markdownx posts as `content`."""
    text = normalise_newlines(request.POST.get("content", ""))
    try:
        check_typed_size(text, "", settings.ARTICLE_LIMITS)
    except ArticleError as error:
        return HttpResponse(problem_html(str(error)))
    parts = expand_article(game, "", text).parts
    return HttpResponse(html_with_widgets(game, parts))
