"""How a discussion is divided into pages, and on which of them a comment stands."""

from urllib.parse import urlencode

from django.db.models import Count, Prefetch, QuerySet

from wiki.articles.models import Article
from wiki.community.models import Comment

THREADS_PER_PAGE = 50
REPLIES_PER_PAGE = 50
# The list of threads shows this many replies of each. A longer thread has pages of its own.
_REPLIES_IN_LIST = 20


def list_threads(article: Article) -> QuerySet[Comment]:
    """An article's threads, newest first, each with its `reply_count` and its `first_replies`."""
    first_replies = Prefetch(
        "replies", Comment.objects.all()[:_REPLIES_IN_LIST], to_attr="first_replies"
    )
    threads = article.comments.filter(parent=None).annotate(reply_count=Count("replies"))
    return threads.order_by("-pk").prefetch_related(first_replies)


def page_in_list(thread: Comment) -> int:
    """The number of the page of the list that has the thread."""
    newer = Comment.objects.filter(article=thread.article_id, parent=None, pk__gt=thread.pk)
    return newer.count() // THREADS_PER_PAGE + 1


def comment_url(article: Article, comment: Comment) -> str:
    """The address of a comment, on the page that shows it."""
    thread = comment.parent or comment
    earlier_replies = thread.replies.filter(pk__lt=comment.pk).count()
    parameters = {}
    if earlier_replies < _REPLIES_IN_LIST:
        page = page_in_list(thread)
    else:
        parameters["thread"] = thread.pk
        page = earlier_replies // REPLIES_PER_PAGE + 1
    if page > 1:
        parameters["page"] = page

    url = article.url("discussion")
    if parameters:
        url = f"{url}?{urlencode(parameters)}"
    return f"{url}#comment--{comment.pk}"
