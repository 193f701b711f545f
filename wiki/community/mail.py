"""The site's outgoing mail: news of changes for watchers, and password links."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from wiki.accounts.models import Site, User
from wiki.accounts.operations import reset_path
from wiki.accounts.throttle import throttle
from wiki.articles import graph
from wiki.articles.changes import recent_changes
from wiki.articles.models import Change
from wiki.community.models import Report

# An older change that is still unmailed was made before mail was set up, and is no longer news.
_MAX_AGE_OF_NEWS = timedelta(minutes=10)
_MAX_RESET_MAILS = 5  # Several accounts may share one mail address.

_log = logging.getLogger(__name__)


class Mail(NamedTuple):
    recipient: str
    subject: str
    text: str


def send(mails: Sequence[Mail]) -> None:
    """Sends mails. A failure is logged, not raised."""
    if not mails:
        return
    site_name = Site.get().name
    outgoing = []
    for recipient, subject, text in mails:
        # A header must not contain a line break.
        subject_line = " ".join(f"[{site_name}] {subject}".split())
        outgoing.append((subject_line, text, settings.DEFAULT_FROM_EMAIL, [recipient]))
    try:
        send_mass_mail(outgoing)
    except OSError as error:
        _log.error("Mail could not be sent: %s", error)


def mail_reset_links(name_or_email: str, client_address: str) -> None:
    """Mails a password link to each account with this name or mail address, within a rate limit."""
    throttle("resets", client_address)
    matches = Q(username__iexact=name_or_email) | Q(email__iexact=name_or_email)
    users = User.objects.filter(matches).exclude(email="")
    send([_write_reset_mail(user) for user in users[:_MAX_RESET_MAILS]])


def _write_reset_mail(user: User) -> Mail:
    # Never from the request's Host header, which the sender of the request chooses.
    link = settings.SITE_URL + reset_path(user)
    text = (
        f"To set a new password for {user.username}, open this within three days:\n\n"
        f"{link}\n\n"
        "If you did not ask for it, you need do nothing."
    )
    return Mail(user.email, "Reset your password", text)


def mail_answer(report: Report) -> None:
    """Tells whoever filed a report how it was answered, if they have a mail address."""
    if not settings.SENDS_MAIL or report.reporter is None or not report.reporter.email:
        return
    text = f"{report.answer}\n\n{settings.SITE_URL}{report.get_absolute_url()}"
    send([Mail(report.reporter.email, "Your report has been answered", text)])


def mail_watchers() -> None:
    """Mails the changes that nobody has been told of yet. Call it once they are committed.

    Each watcher gets one mail, however many pages were changed at once.
    """
    if not settings.SENDS_MAIL:
        return
    changes_by_watcher: dict[User, list[Change]] = defaultdict(list)
    for change in _claim_unmailed_changes():
        for watcher in _watchers_to_mail(change):
            changes_by_watcher[watcher].append(change)
    send([_write_news(watcher, changes) for watcher, changes in changes_by_watcher.items()])


@transaction.atomic
def _claim_unmailed_changes() -> list[Change]:
    """Marks the new changes to articles as mailed, so that no other worker mails them too."""
    unmailed = recent_changes().filter(
        is_mailed=False,
        article__isnull=False,
        created_at__gt=timezone.now() - _MAX_AGE_OF_NEWS,
    )
    changes = list(unmailed.select_for_update(of=["self"]))
    Change.objects.filter(pk__in=[change.pk for change in changes]).update(is_mailed=True)
    return changes


def _watchers_to_mail(change: Change) -> QuerySet[User]:
    """Those who want mail and watch the article or a page that includes it, but for the actor."""
    article = change.article
    assert article is not None
    hosts = graph.find_hosts(article.game, graph.titles_of([article]))
    watchers = User.objects.filter(watches__article__in=[article, *hosts], wants_mail=True)
    return watchers.exclude(email="").exclude(username=change.actor_name).distinct()


def _write_news(watcher: User, changes: list[Change]) -> Mail:
    if len(changes) == 1:
        subject = str(changes[0])
    else:
        subject = f"{len(changes)} changes to pages that you watch"
    paragraphs = [_describe(change) for change in changes]
    account_url = settings.SITE_URL + reverse("account")
    paragraphs.append(
        f"You watch this page, or one that includes it. To stop these mails: {account_url}"
    )
    return Mail(watcher.email, subject, "\n\n".join(paragraphs))


def _describe(change: Change) -> str:
    lines = [str(change)]
    if change.note:
        lines.append(change.note)
    if change.url:
        lines.append(settings.SITE_URL + change.url)
    return "\n".join(lines)
