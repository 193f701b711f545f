"""Tells django-axes whose wrong passwords to count together."""

from collections.abc import Mapping

from django.http import HttpRequest

from wiki.accounts.models import MAX_NAME_LENGTH, User
from wiki.accounts.names import name_key


def lockout_username(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """The name that a failed sign-in counts against.

    It is the account's own, so that each spelling of a name does not get five tries, and signing
    in to one account does not clear the count of its namesake.
    """
    submitted = credentials or request.POST
    typed_name = str(submitted.get("username") or "")[:MAX_NAME_LENGTH]
    try:
        return User.objects.get_by_natural_key(typed_name).username
    except User.DoesNotExist:
        return name_key(typed_name)
