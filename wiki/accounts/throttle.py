"""Rate limits. They are counted in the database, so they hold across workers."""

from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.db import connection, transaction
from django.http import HttpRequest
from django.utils import timezone

from wiki.accounts.models import Attempt, Rank, User


class ThrottledError(Exception):
    pass


def client_address(request: HttpRequest) -> str:
    """Its address; for IPv6 its network, since one machine may use all of that."""
    text = str(request.META.get("REMOTE_ADDR", ""))
    try:
        address = IPv6Address(text)
    except ValueError:
        return text
    return str(address.ipv4_mapped or IPv6Network((address, 64), strict=False))


@transaction.atomic
def throttle(limit: str, who: User | str) -> None:
    """Counts one use by an account or an address. Call it in the transaction that it guards."""
    if isinstance(who, User) and who.rank() >= Rank.MODERATOR:
        return
    most = getattr(settings.COMMUNITY_LIMITS, f"{limit}_an_hour")
    key = f"{limit} {f'#{who.pk}' if isinstance(who, User) else who}"
    if connection.vendor == "postgresql":  # On SQLite the transaction is lock enough.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('throttle'))")
    Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(hours=1)).delete()
    if Attempt.objects.filter(key=key).count() >= most:
        things = limit.replace("sign_ups", "sign-ups")
        raise ThrottledError(f"The limit is {most} {things} an hour. Please try again later.")
    Attempt.objects.create(key=key)
