"""An article's discussion page."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Article
from wiki.community.forms import CommentForm
from wiki.community.models import Comment
from wiki.community.operations import add_comment, set_comment_hidden
from wiki.community.threads import (
    REPLIES_PER_PAGE,
    THREADS_PER_PAGE,
    comment_url,
    list_threads,
    page_in_list,
)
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
    """The threads about an article, with a form to start one or, with `?reply=`, to answer one.

    With `?thread=`, it shows that thread alone, and the form answers it.
    """
    opened_thread = _requested_thread(request, article, "thread")
    parent = opened_thread or _requested_thread(request, article, "reply")
    form = CommentForm(posted_data(request))
    if form.is_valid():
        body = form.cleaned_data["body"]
        try:
            comment = add_comment(article, parent, body, signed_in_user(request))
        except ThrottledError as error:
            add_error_from(form, error)
        else:
            return redirect(comment_url(article, comment))

    if opened_thread:
        page = paginate(request, opened_thread.replies.all(), REPLIES_PER_PAGE)
    elif parent and "page" not in request.GET:
        page = Paginator(list_threads(article), THREADS_PER_PAGE).get_page(page_in_list(parent))
    else:
        page = paginate(request, list_threads(article), THREADS_PER_PAGE)

    may_comment = rank_of(request) >= Rank.CONTRIBUTOR
    context = {
        **tools_context(request, article),
        "page": page,
        "opened_thread": opened_thread,
        "form": form if may_comment else None,
        "parent": parent,
        **companion_context(
            article.game, imported_talk_title(article)
        ),  # A talk page imported from MediaWiki.
    }
    return render(request, "community/discussion.html", context, status=form_status(form))


def _requested_thread(request: HttpRequest, article: Article, parameter: str) -> Comment | None:
    pk = int_parameter(request, parameter)
    if pk is None:
        return None
    return article.comments.filter(parent=None, pk=pk).first()


@checked_view(Rank.MODERATOR, POST_ONLY)
def hide(request: HttpRequest, article: Article, pk: int) -> HttpResponse:
    """Hides or unhides a comment."""
    comment = get_object_or_404(article.comments, pk=pk)
    set_comment_hidden(comment, signed_in_user(request), is_hidden=not is_undo(request))
    return redirect(comment_url(article, comment))
