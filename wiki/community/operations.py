from django.db import transaction
from django.db.models import QuerySet

from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles import graph
from wiki.articles.changes import Action, recent_changes, record_change
from wiki.articles.edits import normalise_newlines
from wiki.articles.models import Article, Change, Game
from wiki.community.models import Comment, Report
from wiki.locking import write_lock


@write_lock()
def comment(article: Article, parent: Comment | None, body: str, author: User) -> Comment:
    throttle("comments", author)
    record_change(Action.COMMENT, author, article)
    return article.comments.create(
        parent=parent, author=author, author_name=author.username, body=normalise_newlines(body)
    )


@write_lock()
def hide_comment(hidden: Comment, *, is_hidden: bool, actor: User) -> None:
    Comment.objects.filter(pk=hidden.pk).update(is_hidden=is_hidden)
    subject = f"a comment by {hidden.author_name} on"
    record_change(Action.HIDE if is_hidden else Action.SHOW, actor, hidden.article, subject=subject)


@transaction.atomic
def file_report(report: Report, who: User | str) -> None:
    throttle("reports", who)
    report.save()


@write_lock()
def answer_report(report: Report, answer: str, *, closes: bool, actor: User) -> None:
    report.answer, report.answered_by, report.is_closed = answer, actor.username, closes
    report.save()
    record_change(Action.CLOSE, actor, report.game, subject="a report of a wrong verdict")


def watched_changes(user: User) -> QuerySet[Change]:
    """To the pages that they watch, and to all that those include."""
    watched = list(Article.objects.filter(watches__user=user))
    games = Game.objects.filter(pk__in={each.game_id for each in watched})
    inside = [
        a
        for g in games
        for a in graph.included(g, [w for w in watched if w.game_id == g.pk], deleted_too=True)
    ]
    return recent_changes().filter(article__in=[*watched, *inside])
