"""An article's discussion page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Article
from wiki.community.forms import CommentForm
from wiki.community.models import Comment
from wiki.community.operations import add_comment, set_comment_hidden
from wiki.mediawiki.models import imported_talk_title
from wiki.views.access import FORM_METHODS, POST_ONLY, checked_view, rank_of, signed_in_user
from wiki.views.articles.read import companion_context, tools_context
from wiki.views.responses import (
    add_error_from,
    form_status,
    int_parameter,
    is_undo,
    paginate,
    posted_data,
)


@checked_view(Rank.READER, FORM_METHODS, to_post=Rank.CONTRIBUTOR)
def discussion(request: HttpRequest, article: Article) -> HttpResponse:
    """The threads about an article, with a form to start one or, with `?reply=`, to answer one."""
    threads = article.comments.filter(parent=None)
    parent_id = int_parameter(request, "reply")
    parent = threads.filter(pk=parent_id).first() if parent_id else None
    form = CommentForm(posted_data(request))
    if form.is_valid():
        body = form.cleaned_data["body"]
        try:
            comment = add_comment(article, parent, body, signed_in_user(request))
        except ThrottledError as error:
            add_error_from(form, error)
        else:
            return _redirect_to_comment(article, comment)

    may_comment = rank_of(request) >= Rank.CONTRIBUTOR
    context = {
        **tools_context(request, article),
        "page": paginate(request, threads.order_by("-pk").prefetch_related("replies")),
        "form": form if may_comment else None,
        "parent": parent,
        **companion_context(
            article.game, imported_talk_title(article)
        ),  # A talk page imported from MediaWiki.
    }
    return render(request, "community/discussion.html", context, status=form_status(form))


@checked_view(Rank.MODERATOR, POST_ONLY)
def hide(request: HttpRequest, article: Article, pk: int) -> HttpResponse:
    """Hides or unhides a comment."""
    comment = get_object_or_404(article.comments, pk=pk)
    set_comment_hidden(comment, signed_in_user(request), is_hidden=not is_undo(request))
    return _redirect_to_comment(article, comment)


def _redirect_to_comment(article: Article, comment: Comment) -> HttpResponse:
    url = reverse("discussion", args=[article.game.slug, article.slug])
    return redirect(f"{url}#comment--{comment.pk}")
