"""Claims a submission for one request, and stores or replays its response."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.utils import timezone

from wiki.submissions.models import Submission

_REMEMBERED_FOR = timedelta(minutes=10)
# No form takes this long, so the worker that claimed it has died.
_ABANDONED_AFTER = timedelta(minutes=2)


def find(key: str) -> Submission | None:
    """The earlier copy of a form, if it is still remembered."""
    return Submission.objects.exclude(_expired()).filter(key=key).first()


@transaction.atomic
def claim(key: str, browser: str) -> bool:
    """Claims a form for the caller. Returns False if another copy of it got there first."""
    forget_expired()
    _, is_new = Submission.objects.get_or_create(key=key, defaults={"browser": browser})
    if is_new:
        # After another form, an earlier one is meant again: Watch, Stop watching, Back, Watch.
        same_browser = Q(browser=browser) | Q(browser_afterwards=browser)
        Submission.objects.filter(same_browser, status__isnull=False).delete()
    return is_new


def forget_expired() -> None:
    expired = Submission.objects.filter(_expired())
    if expired.exists():  # On SQLite, even deleting nothing takes the write lock.
        expired.delete()


def _expired() -> Q:
    now = timezone.now()
    abandoned = Q(received_at__lt=now - _ABANDONED_AFTER, status__isnull=True)
    return Q(received_at__lt=now - _REMEMBERED_FOR) | abandoned


def finish(key: str, response: HttpResponse, browser_afterwards: str) -> None:
    """Stores the response to a claimed form. A failed one is forgotten, to be tried again."""
    submission = Submission.objects.filter(key=key)
    if response.status_code >= 400 or response.streaming:
        submission.delete()
        return
    submission.update(
        browser_afterwards=browser_afterwards,
        status=response.status_code,
        headers=dict(response.headers),
        cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        content=response.content,
    )


def replay(submission: Submission) -> HttpResponse:
    """The response that an answered submission got.

    A browser drops that response when the button is tapped again, so the cookies go with it.
    """
    response = HttpResponse(
        bytes(submission.content), status=submission.status, headers=submission.headers
    )
    for cookie in submission.cookies:
        response.cookies.load(cookie)
    return response
