"""Operations on comments and on reports of wrong verdicts."""

from django.db import transaction

from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import normalise_newlines
from wiki.articles.models import Article
from wiki.community.models import Comment, Report
from wiki.locking import write_lock


@write_lock()
def add_comment(article: Article, parent: Comment | None, body: str, author: User) -> Comment:
    """Starts a thread, or replies to the thread that `parent` began."""
    throttle("comments", author)
    record_change(Action.COMMENT, author, article)
    return article.comments.create(
        parent=parent, author=author, author_name=author.username, body=normalise_newlines(body)
    )


@write_lock()
def set_comment_hidden(comment: Comment, actor: User, *, is_hidden: bool) -> None:
    Comment.objects.filter(pk=comment.pk).update(is_hidden=is_hidden)
    action = Action.HIDE if is_hidden else Action.SHOW
    record_change(action, actor, comment.article, subject=f"a comment by {comment.author_name} on")


@transaction.atomic
def file_report(report: Report, user_or_address: User | str) -> None:
    """Saves a new report, within the rate limit of its reporter or their network address."""
    throttle("reports", user_or_address)
    report.save()


@write_lock()
def answer_report(report: Report, answer: str, *, closes: bool, actor: User) -> None:
    """Saves a moderator's answer in place of any earlier one, and closes or reopens the report."""
    report.answer = answer
    report.answered_by = actor.username
    report.is_closed = closes
    report.save()
    subject = "a report of a wrong verdict" if report.question else "a question for the judges"
    record_change(Action.CLOSE, actor, report.game, subject=subject)
