"""Deletes network addresses and sessions once they have served their purpose."""

from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from wiki.accounts.throttle import old_attempts


def prune_sign_ins() -> None:
    """Deletes the wrong passwords, rate-limit counts and sessions that have run out."""
    now = timezone.now()
    stale_rows = [
        AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME),
        # Earlier releases logged the address of every sign-in. Nothing reads that log.
        AccessLog.objects.all(),
        Session.objects.filter(expire_date__lt=now),
        old_attempts(),
    ]
    for rows in stale_rows:
        if rows.exists():  # On SQLite, even deleting nothing takes the write lock.
            rows.delete()
