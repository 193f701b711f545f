"""Hourly rate limits. They are counted in the database, so they hold across workers."""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from wiki.accounts.models import Attempt, Rank, User

_IPV6_PREFIX_BITS = 64


class ThrottledError(Exception):
    """A rate limit has been reached. The message is for the person who reached it."""


def client_address(request: HttpRequest) -> str:
    """The network address that a request is counted under.

    For IPv6 it is the whole network, since one machine may use any address in that.
    """
    text = str(request.META.get("REMOTE_ADDR", ""))
    try:
        address = IPv6Address(text)
    except ValueError:
        return text
    if address.ipv4_mapped is not None:
        return str(address.ipv4_mapped)
    return str(IPv6Network((address, _IPV6_PREFIX_BITS), strict=False))


@transaction.atomic
def throttle(activity: str, user_or_address: User | str) -> None:
    """Counts one use of an activity, or raises `ThrottledError` if the hour's limit is used up.

    The limit for "comments" is `CommunityLimits.comments_an_hour`, and so on. Moderators have no
    limits. Call it in the transaction that it guards, so that a use that fails is not counted.
    """
    if isinstance(user_or_address, User):
        if user_or_address.rank() >= Rank.MODERATOR:
            return
        key = f"{activity} #{user_or_address.pk}"
    else:
        key = f"{activity} {user_or_address}"
    limit = getattr(settings.COMMUNITY_LIMITS, f"{activity}_an_hour")

    _lock_attempts()
    old_attempts().delete()
    if Attempt.objects.filter(key=key).count() >= limit:
        plural_noun = activity.replace("_", "-")
        raise ThrottledError(f"The limit is {limit} {plural_noun} an hour. Please try again later.")
    Attempt.objects.create(key=key)


def old_attempts() -> QuerySet[Attempt]:
    """The uses that no longer count."""
    return Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(hours=1))


def _lock_attempts() -> None:
    """Makes workers count in turn, until the transaction ends."""
    if connection.vendor == "postgresql":  # On SQLite the transaction is lock enough.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('throttle'))")
