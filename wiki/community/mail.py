"""The site's outgoing mail: links, answers to reports, and news of changes for watchers.

Each mail is a task of its own. A task is given ids and writes its mail when it runs, so nothing
that has been hidden meanwhile is sent, and no link is stored in the queue.
"""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django_tasks import task

from wiki.accounts.confirming import confirmation_path, count_confirmation_mail
from wiki.accounts.models import EmailState, User
from wiki.accounts.operations import reset_path
from wiki.accounts.throttle import ThrottledError, throttle
from wiki.articles import graph
from wiki.articles.changes import recent_changes
from wiki.articles.models import Change
from wiki.community.models import Report
from wiki.community.sending import send

# An older change that is still unmailed was made before mail was set up, and is no longer news.
_MAX_AGE_OF_NEWS = timedelta(days=1)
_CHANGES_A_TASK = 500
_MAX_CHANGES_DESCRIBED = 50
_MAX_RESET_MAILS = 5  # Several accounts may share one mail address.
_LINK_PRIORITY = 10  # Someone is waiting for a link, so it goes before any news.


@transaction.atomic
def mail_confirmation_link(user: User) -> None:
    """Queues the link that confirms a person's address, or raises `ThrottledError`."""
    count_confirmation_mail(user)
    send_confirmation_link.enqueue(user.pk, user.email)


@task(priority=_LINK_PRIORITY)
def send_confirmation_link(user_id: int, email: str) -> None:
    # The rate limit was counted against this address, so the mail must not follow a change.
    user = User.objects.filter(pk=user_id, email=email).first()
    if user is None or user.has_confirmed_email:
        return
    # Never from the request's Host header, which the sender of the request chooses.
    link = settings.SITE_URL + confirmation_path(user)
    text = (
        f"To confirm this address for the account {user.username}, open this within three days "
        f"and press the button:\n\n{link}\n\n"
        "You can then reset your password by mail, and get news of the pages that you watch.\n\n"
        "If the account is not yours, you need do nothing."
    )
    send(user, "Confirm your mail address", text)


@transaction.atomic
def mail_reset_links(name_or_email: str, client_address: str) -> None:
    """Queues a password link for each account with this name or address, within a rate limit.

    An unconfirmed address gets the link that confirms it instead, after which it may ask again.
    """
    throttle("resets", client_address)
    matches = User.objects.named(name_or_email) | User.objects.filter(email__iexact=name_or_email)
    users = list(matches.exclude(email="").order_by("pk"))
    # Anyone can give another's address, and must not crowd out its owner by doing so.
    users.sort(key=lambda user: not user.gets_password_links)
    for user in users[:_MAX_RESET_MAILS]:
        if user.gets_password_links:
            send_reset_link.enqueue(user.pk)
        else:
            with suppress(ThrottledError):  # To report it would reveal that the account exists.
                mail_confirmation_link(user)


@task(priority=_LINK_PRIORITY)
def send_reset_link(user_id: int) -> None:
    user = User.objects.filter(pk=user_id).first()
    if user is None or not user.gets_password_links:
        return
    link = settings.SITE_URL + reset_path(user)
    text = (
        f"To set a new password for {user.username}, open this within three days:\n\n"
        f"{link}\n\n"
        "If you did not ask for it, you need do nothing."
    )
    send(user, "Reset your password", text)


def mail_answer(report: Report) -> None:
    """Queues the answer to a report for whoever filed it, if their address is confirmed."""
    if settings.SENDS_MAIL and report.reporter and report.reporter.has_confirmed_email:
        send_answer.enqueue(report.pk)


@task()
def send_answer(report_id: int) -> None:
    report = Report.objects.filter(pk=report_id).first()
    if report is None or report.reporter is None or not report.reporter.has_confirmed_email:
        return
    text = f"{report.answer}\n\n{settings.SITE_URL}{report.get_absolute_url()}"
    noun = "report" if report.question else "question"
    send(report.reporter, f"Your {noun} has been answered", text)


def mail_watchers() -> None:
    """Queues news of the changes that nobody has been told of yet, whatever made them.

    Each watcher gets one mail, however many pages were changed at once.
    """
    if settings.SENDS_MAIL and _unmailed_changes().exists():
        address_news.enqueue()


@task()
def address_news() -> None:
    """Finds who watches the unmailed changes, and queues a mail for each of them."""
    changes = _unmailed_changes().order_by("pk")[:_CHANGES_A_TASK]
    # This is the slow part, so it is done before the transaction, while others can still write.
    watcher_ids = {change.pk: _ids_of_watchers(change) for change in changes}

    with transaction.atomic():
        change_ids_by_watcher = defaultdict(list)
        for change_id in _claim_changes(list(watcher_ids)):
            for watcher_id in watcher_ids[change_id]:
                change_ids_by_watcher[watcher_id].append(change_id)
        for watcher_id, change_ids in change_ids_by_watcher.items():
            send_news.enqueue(watcher_id, change_ids)
        mail_watchers()  # There may be more than one task's worth.


def _unmailed_changes() -> QuerySet[Change]:
    return recent_changes().filter(
        is_mailed=False,
        article__isnull=False,
        created_at__gt=timezone.now() - _MAX_AGE_OF_NEWS,
    )


def _claim_changes(change_ids: list[int]) -> list[int]:
    """Marks changes as mailed, and returns the ids of those that no other runner had marked."""
    unmailed = Change.objects.filter(pk__in=change_ids, is_mailed=False)
    claimed_ids = list(unmailed.select_for_update().values_list("pk", flat=True))
    Change.objects.filter(pk__in=claimed_ids).update(is_mailed=True)
    return claimed_ids


def _subscribers() -> QuerySet[User]:
    """Those who want news, and have confirmed an address for it."""
    return User.objects.filter(wants_mail=True, email_state=EmailState.CONFIRMED).exclude(email="")


def _ids_of_watchers(change: Change) -> set[int]:
    """The subscribers who watch the article or a page that includes it, but for the actor."""
    article = change.article
    assert article is not None
    hosts = graph.find_hosts(article.game, graph.titles_of([article]))
    watchers = _subscribers().filter(watches__article__in=[article, *hosts])
    return set(watchers.values_list("pk", flat=True)) - {change.actor_id}


@task()
def send_news(watcher_id: int, change_ids: list[int]) -> None:
    watcher = _subscribers().filter(pk=watcher_id).first()
    changes = list(recent_changes().filter(pk__in=change_ids))
    if watcher is None or not changes:
        return
    if len(changes) == 1:
        subject = str(changes[0])
    else:
        subject = f"{len(changes)} changes to pages that you watch"
    paragraphs = [_describe(change) for change in changes[:_MAX_CHANGES_DESCRIBED]]
    if len(changes) > _MAX_CHANGES_DESCRIBED:
        paragraphs.append(f"The rest are on your watchlist: {_link_to('watchlist')}")
    paragraphs.append(
        f"You watch this page, or one that includes it. To stop these mails: {_link_to('account')}"
    )
    send(watcher, subject, "\n\n".join(paragraphs))


def _describe(change: Change) -> str:
    lines = [str(change)]
    if change.note:
        lines.append(change.note)
    if change.url:
        lines.append(settings.SITE_URL + change.url)
    return "\n".join(lines)


def _link_to(route: str) -> str:
    return f"{settings.SITE_URL}{reverse(route)}"
