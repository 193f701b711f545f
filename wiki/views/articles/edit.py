import re
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.situations.url import encode
from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.edits import ConflictError, Edit, edit_of, normalise_newlines
from wiki.articles.forms import EditorForm
from wiki.articles.limits import ArticleError
from wiki.articles.markup.html import problem_html
from wiki.articles.markup.includes import expand
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.titles import TitleError, title_key
from wiki.moderation.proposals import submit, submit_new, why_reviewed
from wiki.rulebooks.compiled import find_rulebook
from wiki.views.access import BUTTON, FORM, checked_view, rank_of, require, signed_in_user
from wiki.views.responses import add_error_from, form_status, int_parameter, posted_data
from wiki.views.widgets.in_articles import html_with_widgets
from wiki.widgets.form.state import State, write_embed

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
_MOST_PICKS = 12


@checked_view(methods=FORM)
def edit(request: HttpRequest, article: Article) -> HttpResponse:
    current, section = article.current, int_parameter(request, "section")
    assert current is not None
    if (
        request.method == "POST"
    ):  # After a conflict the form holds the whole text, whatever the address says.
        section = section if request.POST.get("section") else None
    elif section and not parse(current.body, settings.ARTICLE_LIMITS).section(section):
        section = None  # It has gone. A draft of it that the browser kept can still be saved.
    body = current.body if request.method == "POST" else _split(current, section)[1]
    initial = {
        **current.details,
        "body": body,
        "lead": article.lead,
        "base": current.number,
        "section": section,
        "article": article.pk,
    }
    form = EditorForm(article.game, article, article.kind, posted_data(request), initial)
    context: dict[str, object] = {"game": article.game, "article": article}
    if rank_of(request) >= Rank.CONTRIBUTOR and form.is_valid():
        base = article.revisions.filter(number=form.cleaned_data["base"]).first()
        try:
            if form.cleaned_data["article"] not in (None, article.pk):
                raise ArticleError(_REPLACED)
            return _saved(
                request, form, submit(article, *_whole(base, form.edit_by(request.user), section))
            )
        except (ArticleError, ThrottledError) as error:
            return _refused(request, form, context, error, None)
        except ConflictError as conflict:
            is_secret = base is not None and base.is_hidden
            form = _settling_form(request, article, conflict, is_secret=is_secret)
            context["clashes"] = (
                [("Text", request.POST["body"], "")] if is_secret else conflict.clashes
            )
    return _editor(request, form, context)


def _split(revision: Revision, section: int | None) -> tuple[list[str], str, list[str]]:
    """The lines before a section, its text, and the lines after it."""
    if not section:
        return [], revision.body, []
    lines, span = (
        revision.body.split("\n"),
        parse(revision.body, settings.ARTICLE_LIMITS).section(section),
    )
    if span is None:
        raise Http404
    own = lines[span[0] : span[1]]
    while not own[-1].strip():
        own.pop()
    return lines[: span[0]], "\n".join(own), lines[span[0] + len(own) :]


def _whole(base: Revision | None, edit: Edit, section: int | None) -> tuple[Revision, Edit]:
    if base is None:
        raise ArticleError("This article has no such revision to start from.")
    try:
        before, _, after = _split(base, section)
    except Http404:
        raise ArticleError("This article has no such section.") from None
    return base, replace(
        edit,
        body="\n".join([*before, *([edit.body] if edit.body else []), *after[not edit.body :]]),
    )


def _settling_form(
    request: HttpRequest, article: Article, conflict: ConflictError, *, is_secret: bool
) -> EditorForm:
    """A clash with a hidden revision would show it, so that starts from the current text."""
    text = conflict.current if is_secret else conflict.edit
    fresh = {**text.details, "body": text.body, "lead": text.lead, "base": conflict.current.number}
    kept = {name: request.POST.get(name, "") for name in ("summary", "draft")}
    form = EditorForm(article.game, article, article.kind, fresh | kept, {})
    form.add_error(None, _CONFLICT)
    return form


@checked_view(methods=FORM)
def create(request: HttpRequest, game: Game) -> HttpResponse:
    kind, title = request.GET.get("kind", ""), request.GET.get("title", "")
    form = EditorForm(game, None, kind, posted_data(request), {"title": title})
    supersedes = request.GET.get("supersedes", "").replace("\0", "") if kind == Kind.RULING else ""
    older = game.articles.with_text().filter(ruling__key=supersedes).first() if supersedes else None
    context: dict[str, object] = {"game": game, "is_ruling": kind == Kind.RULING, "older": older}
    if rank_of(request) >= Rank.CONTRIBUTOR and form.is_valid():
        title, kind = form.cleaned_data["title"], form.cleaned_data.get("kind", kind)
        try:
            with transaction.atomic():
                revision = submit_new(game, title, Kind(kind), form.edit_by(request.user))
                if older and revision.number:
                    _supersede(older, revision)
            return _saved(request, form, revision)
        except (TitleError, ArticleError, ThrottledError) as error:
            return _refused(
                request, form, context, error, "title" if isinstance(error, TitleError) else None
            )
    return _editor(
        request, form, context, unwritten=Article(game=game, kind=kind, title_key=title_key(title))
    )


def _supersede(older: Article, successor: Revision) -> None:
    current = older.current
    assert current is not None
    edit = edit_of(current, f"Superseded by “{successor.title}”", successor.author)
    submit(
        older,
        current,
        replace(edit, details={**current.details, "superseded_by": successor.details["id"]}),
    )


def _saved(request: HttpRequest, form: EditorForm, revision: Revision) -> HttpResponse:
    response = redirect(revision.article if revision.number else revision)
    if revision.number is None:
        messages.success(request, "Thank you. Your change is waiting for a moderator.")
    if draft := form.cleaned_data["draft"]:  # Tells the editor's script to let go of its copy.
        earlier = re.findall(r"[\w-]+", request.COOKIES.get("saved_draft", ""))[:20]
        response.set_cookie(
            "saved_draft", ".".join([draft, *earlier]), max_age=365 * 86400, samesite="Lax"
        )
    return response


def _refused(
    request: HttpRequest,
    form: EditorForm,
    context: dict[str, object],
    error: Exception,
    field: str | None,
) -> HttpResponse:
    add_error_from(form, error, field)
    return _editor(request, form, context, status=form_status(form))


def _editor(
    request: HttpRequest,
    form: EditorForm,
    context: dict[str, Any],
    status: int = 200,
    unwritten: Article | None = None,
) -> HttpResponse:
    """Someone whose sign-in ran out, or who was blocked, during an edit gets their text back."""
    if form.is_bound and rank_of(request) < Rank.CONTRIBUTOR:
        status = 403
        form.add_error(
            None, "Your account is blocked." if request.user.is_authenticated else _SIGNED_OUT
        )
    else:
        require(request, Rank.CONTRIBUTOR)
        article = context.get("article") or unwritten
        context["why_reviewed"] = why_reviewed(signed_in_user(request), article) if article else ""
    status = 409 if "clashes" in context else status
    return render(request, "articles/editing/editor.html", context | {"form": form}, status=status)


@checked_view(methods=BUTTON)
def preview(request: HttpRequest, game: Game) -> HttpResponse:
    """markdownx shows whatever comes back, so even a refusal is a fragment."""
    if rank_of(request) < Rank.CONTRIBUTOR:
        return HttpResponse(problem_html("Sign in to see a preview."), status=403)
    parts = expand(game, "", normalise_newlines(request.POST.get("content", ""))).parts
    return HttpResponse(html_with_widgets(game, parts))


@checked_view(Rank.CONTRIBUTOR)
def picker(request: HttpRequest, game: Game) -> HttpResponse:
    """Things to insert, each as a label, a note and its text."""
    what, words = (
        request.GET.get("what"),
        title_key(request.GET.get("q", "")[:200].replace("\0", "")).split(),
    )
    articles = game.articles.published()
    for word in words:
        articles = articles.filter(title_key__contains=word)
    if what == "widget":
        dated = find_rulebook(game)
        picks = [
            (each.title, each.about, write_embed(each.id, State(encode(each.opens_with))))
            for each in (dated.rulebook.questions.values() if dated else ())
            if all(word in title_key(f"{each.title} {each.about}") for word in words)
        ]
    elif what == "cite":
        rulings = [
            (each.title, each.ruling) for each in articles.filter(kind=Kind.RULING)[:_MOST_PICKS]
        ]
        picks = [
            (title, game.authority_label(r.authority), f"{{{{cite {r.key}}}}}")
            for title, r in rulings
        ]
    else:
        shape = "{{{{include {}}}}}" if what == "include" else "[[{}]]"
        found = articles.order_by("kind", "title_key")[:_MOST_PICKS]
        picks = [(each.title, each.get_kind_display(), shape.format(each.title)) for each in found]
    return render(
        request,
        "articles/editing/picks.html",
        {"picks": picks, "is_block": what in ("widget", "include")},
    )
