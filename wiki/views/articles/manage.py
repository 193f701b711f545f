"""Pages for renaming, protecting, deleting and restoring an article."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.articles.forms import ReasonForm, RenameForm, RestoreForm
from wiki.articles.graph import find_referrers
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Link
from wiki.articles.operations import restore
from wiki.articles.titles import TitleError
from wiki.moderation import operations
from wiki.moderation.hiding import restore_without_old_title
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.responses import add_error_from, is_undo, paginate, posted_data, render_form_page

_MOST_HOSTS_NAMED = 20


@checked_view(Rank.TRUSTED, FORM_METHODS)
def rename(request: HttpRequest, article: Article) -> HttpResponse:
    form = RenameForm(posted_data(request), initial={"title": article.title})
    if form.is_valid():
        title = form.cleaned_data["title"]
        reason = form.cleaned_data["reason"]
        try:
            renamed = operations.rename(article, title, reason, signed_in_user(request))
        except (TitleError, ArticleError) as error:
            add_error_from(form, error, "title")
        else:
            return redirect(renamed)
    intro = "Links, includes and addresses that use the old title will go on working."
    return _action_page(request, article, "Rename", form, intro)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def protect(request: HttpRequest, article: Article) -> HttpResponse:
    """Protects or unprotects an article."""
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        moderator = signed_in_user(request)
        operations.set_protected(article, reason, moderator, is_protected=not is_undo(request))
        return redirect(article)
    intro = (
        "Every change to a protected page, or to a page that it includes, waits for a moderator."
    )
    verb = "Unprotect" if article.is_protected else "Protect"
    return _action_page(request, article, verb, form, intro, undo=article.is_protected)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def delete(request: HttpRequest, article: Article) -> HttpResponse:
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        try:
            operations.delete(article, form.cleaned_data["reason"], signed_in_user(request))
        except ArticleError as error:
            add_error_from(form, error)
        else:
            messages.success(request, f"“{article.title}” has been deleted.")
            return redirect("deleted", article.game.slug)
    hosts = find_referrers(article, Link.Kind.INCLUDE)
    context = {
        "game": article.game,
        "article": article,
        "title": f"Delete “{article.title}”",
        "intro": "Its history is kept, and a moderator can restore it.",
        "form": form,
        "button": "Delete",
        "back": article.get_absolute_url(),
        "hosts": hosts[:_MOST_HOSTS_NAMED],
        "host_count": hosts.count(),
        "linking_count": find_referrers(article, Link.Kind.LINK).count(),
        "citing_count": find_referrers(article, Link.Kind.CITE).count(),
    }
    return render(request, "articles/delete.html", context)


@checked_view(Rank.MODERATOR)
def deleted_articles(request: HttpRequest, game: Game) -> HttpResponse:
    articles = game.articles.filter(is_deleted=True)
    context = {"game": game, "page": paginate(request, articles)}
    return render(request, "articles/deleted.html", context)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def restore_page(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    """Shows a deleted article's text, and on a POST restores it under the title given."""
    article = get_object_or_404(game.articles, pk=pk, is_deleted=True)
    form = RestoreForm(posted_data(request), initial={"title": article.title})
    if form.is_valid():
        operation = restore_without_old_title if form.cleaned_data["hide_old_title"] else restore
        try:
            restored = operation(article, form.cleaned_data["title"], signed_in_user(request))
        except (TitleError, ArticleError) as error:
            add_error_from(form, error, "title")
        else:
            return redirect(restored)
    title = f"Restore “{article.title}”"
    return render_form_page(request, title, form, "Restore", game=game, text=article.body)


def _action_page(
    request: HttpRequest,
    article: Article,
    verb: str,
    form: BaseForm,
    intro: str,
    *,
    undo: bool = False,
) -> HttpResponse:
    """The form that confirms an action on an article. `verb` is its heading and its button."""
    return render_form_page(
        request,
        f"{verb} “{article.title}”",
        form,
        verb,
        game=article.game,
        intro=intro,
        undo=undo,
        back=article.get_absolute_url(),
    )
