"""Confirms, by a mailed link, that a mail address belongs to the person who gave it."""

import hashlib

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse

from wiki.accounts.models import EmailState, User
from wiki.accounts.throttle import throttle


class _ConfirmationTokens(PasswordResetTokenGenerator):
    """Tokens for one account and one address. Unlike a password link, they outlast a sign-in."""

    key_salt = "wiki.accounts.confirming"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        assert isinstance(user, User)
        return f"{user.pk} {timestamp} {user.email}"


def confirmation_path(user: User) -> str:
    """The path of the link that confirms a person's present address. It works for three days."""
    return reverse("confirm-address", args=[user.pk, _ConfirmationTokens().make_token(user)])


def is_confirmation_token(user: User, token: str) -> bool:
    return _ConfirmationTokens().check_token(user, token)


@transaction.atomic
def count_confirmation_mail(user: User) -> None:
    """Counts one mail with a link, or raises `ThrottledError`.

    There is a limit for the account and another for the address, so that one account cannot
    pester many strangers, nor many accounts one stranger. Moderators have these limits too.
    """
    throttle("confirmations", f"#{user.pk}")
    throttle("confirmations", hashlib.sha256(user.email.lower().encode()).hexdigest())


@transaction.atomic
def confirm_address(user: User) -> None:
    """Marks the address as confirmed, unless it has been changed since `user` was read."""
    User.objects.filter(pk=user.pk, email=user.email).update(email_state=EmailState.CONFIRMED)
