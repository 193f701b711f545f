"""Tells django-axes whose wrong passwords to count together."""

from collections.abc import Mapping

from django.http import HttpRequest


def lockout_username(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """The name that a failed sign-in counts against.

    Signing in ignores case, so each spelling of a name must not get five tries of its own.
    """
    submitted = credentials or request.POST
    username = submitted.get("username") or ""
    return str(username).casefold()
