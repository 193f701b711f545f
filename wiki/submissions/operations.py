"""Claims a submission for one request, and stores or replays its response."""

from datetime import timedelta

from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone

from wiki.submissions.models import Submission

_REMEMBERED_FOR = timedelta(minutes=10)
# No form takes this long, so the worker that claimed it has died.
_ABANDONED_AFTER = timedelta(minutes=2)


@transaction.atomic
def claim(key: str, browser: str) -> Submission | None:
    """Claims a submission for the caller and returns None, or returns the earlier claim."""
    now = timezone.now()
    Submission.objects.filter(received_at__lt=now - _REMEMBERED_FOR).delete()
    Submission.objects.filter(received_at__lt=now - _ABANDONED_AFTER, status=None).delete()
    submission, is_new = Submission.objects.get_or_create(key=key, defaults={"browser": browser})
    if not is_new:
        return submission
    # After another form, sending an earlier one again is meant: Watch, Stop watching, Back, Watch.
    Submission.objects.filter(browser=browser, status__isnull=False).delete()
    return None


def finish(key: str, response: HttpResponse) -> None:
    """Stores the response to a claimed submission. A failed one is forgotten, to be tried again."""
    submission = Submission.objects.filter(key=key)
    if response.status_code >= 400 or response.streaming:
        submission.delete()
        return
    submission.update(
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
