"""Renaming, protecting, deleting and restoring an article."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.articles.forms import ReasonForm, RenameForm, TitleForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game
from wiki.articles.operations import restore
from wiki.articles.titles import TitleError
from wiki.moderation import operations
from wiki.views.access import FORM, checked_view, signed_in_user
from wiki.views.responses import form_page, paginate, posted_data


@checked_view(Rank.TRUSTED, FORM)
def rename(request: HttpRequest, article: Article) -> HttpResponse:
    form = RenameForm(posted_data(request), initial={"title": article.title})
    if form.is_valid():
        try:
            title, reason = form.cleaned_data["title"], form.cleaned_data["reason"]
            return redirect(operations.rename(article, title, reason, signed_in_user(request)))
        except (TitleError, ArticleError) as error:
            form.add_error("title", str(error))
    intro = "Links, includes and addresses that use the old title will go on working."
    return _about(request, article, "Rename", form, intro)


@checked_view(Rank.MODERATOR, FORM)
def protect(request: HttpRequest, article: Article) -> HttpResponse:
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        protects = "undo" not in request.POST
        operations.protect(
            article, form.cleaned_data["reason"], signed_in_user(request), is_protected=protects
        )
        return redirect(article)
    intro = (
        "Every change to a protected page, or to a page that it includes, waits for a moderator."
    )
    verb = "Unprotect" if article.is_protected else "Protect"
    return _about(request, article, verb, form, intro, undo=article.is_protected)


@checked_view(Rank.MODERATOR, FORM)
def delete(request: HttpRequest, article: Article) -> HttpResponse:
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        try:
            operations.delete(article, form.cleaned_data["reason"], signed_in_user(request))
            messages.success(request, f"“{article.title}” has been deleted.")
            return redirect("deleted", article.game.slug)
        except ArticleError as error:
            form.add_error(None, str(error))
    intro = "Its history is kept, and a moderator can restore it."
    return _about(request, article, "Delete", form, intro)


def _about(
    request: HttpRequest, article: Article, verb: str, form: BaseForm, intro: str, **more: object
) -> HttpResponse:
    more |= {"game": article.game, "intro": intro, "back": article.get_absolute_url()}
    return form_page(request, f"{verb} “{article.title}”", form, verb, **more)


@checked_view(Rank.MODERATOR)
def deleted(request: HttpRequest, game: Game) -> HttpResponse:
    articles = game.articles.filter(is_deleted=True)
    return render(
        request, "articles/deleted.html", {"game": game, "page": paginate(request, articles)}
    )


@checked_view(Rank.MODERATOR, FORM)
def restore_page(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    article = get_object_or_404(game.articles, pk=pk, is_deleted=True)
    form = TitleForm(posted_data(request), initial={"title": article.title})
    if form.is_valid():
        try:
            return redirect(restore(article, form.cleaned_data["title"], signed_in_user(request)))
        except (TitleError, ArticleError) as error:
            form.add_error("title", str(error))
    return form_page(
        request, f"Restore “{article.title}”", form, "Restore", game=game, text=article.body
    )
