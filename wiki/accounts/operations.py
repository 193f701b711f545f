"""Operations on accounts, roles, passwords and the site's settings. Forms must be valid."""

import hashlib
import secrets
from collections.abc import Sequence

from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.forms.models import model_to_dict
from django.urls import reverse

from wiki.accounts.forms import (
    AccountForm,
    NewNameForm,
    NewUserForm,
    RoleForm,
    SignUpForm,
    SiteForm,
)
from wiki.accounts.models import EmailState, Role, SetupToken, Site, User
from wiki.accounts.throttle import throttle
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_site
from wiki.locking import write_lock


class AccountError(Exception):
    """A change to an account is refused. The message is for the person who asked."""


class SetupLinkUsedError(Exception):
    """The link that creates the first administrator is no longer valid."""


@transaction.atomic
def issue_setup_token() -> str | None:
    """Makes the token of the link that creates the first administrator, and voids earlier ones.

    Returns None if the site already has an administrator.
    """
    SetupToken.objects.all().delete()
    if User.objects.filter(role=Role.ADMIN).exists():
        return None
    token = secrets.token_urlsafe(24)
    SetupToken.objects.create(digest=digest_token(token))
    return token


def is_setup_token(token: str) -> bool:
    return SetupToken.objects.filter(digest=digest_token(token)).exists()


def digest_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@write_lock()
def add_first_administrator(form: NewUserForm, token: str) -> User:
    """Creates an administrator from the set-up link, which two people may have opened at once."""
    if not is_setup_token(token):
        raise SetupLinkUsedError
    return add_user(form, Role.ADMIN)


@write_lock()
def sign_up(form: SignUpForm, client_address: str) -> User:
    """Creates a contributor, within the rate limit of the network address that asks."""
    throttle("sign_ups", client_address)
    return add_user(form, Role.CONTRIBUTOR)


def count_wrong_answer(client_address: str) -> None:
    """Counts a wrong answer to the sign-up question as a sign-up, so that guessing is limited.

    Other mistakes, such as a weak password, are not counted.
    """
    throttle("sign_ups", client_address)


@write_lock()
def add_user(form: NewUserForm, role: Role, games: Sequence[Game] = ()) -> User:
    """Creates an account. A moderator who is given no games moderates them all."""
    _require_free_name(form.instance.username)
    form.instance.role = role
    form.instance.has_every_game = role is Role.MODERATOR and not games
    user: User = form.save()
    user.games.set(games)
    if role is Role.ADMIN:
        SetupToken.objects.all().delete()
    return user


@write_lock()
def invite(form: NewNameForm, actor: User) -> User:
    """Creates a contributor who has no password yet, for an administrator to pass a link to."""
    _require_free_name(form.instance.username)
    form.instance.set_unusable_password()
    user: User = form.save()
    record_change(Action.RESET, actor, subject=user.username, reason="Created the account")
    return user


def _require_free_name(name: str) -> None:
    # The form checked this too, but before the lock was held.
    if User.objects.named(name).exists():
        raise AccountError("That name is taken.")


@transaction.atomic
def update_account(form: AccountForm) -> None:
    """Saves a person's mail settings alone, so as not to undo a block or a role set meanwhile."""
    user = form.instance
    fields = ["wants_mail"]
    if "email" in form.changed_data:
        user.email_state = EmailState.UNCONFIRMED
        fields += ["email", "email_state"]
    user.save(update_fields=fields)


@transaction.atomic
def set_password(form: "SetPasswordForm[User]") -> User:
    """Saves a new password, which ends the person's sessions and voids their password links."""
    user = form.save(commit=False)
    user.save(update_fields=["password"])
    return user


def reset_path(user: User) -> str:
    """The path of a link that sets a new password. It works once, and for three days."""
    return reverse("reset-confirm", args=[user.pk, default_token_generator.make_token(user)])


@write_lock()
def issue_reset_link(user: User, actor: User) -> str:
    """Returns the path of a password link for an administrator to pass on, and logs that."""
    record_change(Action.RESET, actor, subject=user.username)
    return reset_path(user)


@write_lock()
def appoint(form: RoleForm, actor: User) -> None:
    """Saves a person's role and games, unless that would leave the site with no administrator."""
    user: User = form.instance
    user.save(update_fields=["role", "has_every_game"])
    user.games.set(form.cleaned_data["games"])
    if not User.objects.filter(role=Role.ADMIN, is_blocked=False).exists():
        raise AccountError("The site must keep one administrator.")
    record_change(Action.APPOINT, actor, subject=user.username, reason=_describe_role(user))


def _describe_role(user: User) -> str:
    role = user.get_role_display()
    if user.role != Role.MODERATOR:
        return role
    if user.has_every_game:
        return f"{role} of every game"
    game_names = [game.name for game in user.games.all()]
    if not game_names:
        return f"{role} of no game"
    return f"{role} of {', '.join(game_names)}"


@write_lock()
def update_site(form: SiteForm, actor: User) -> None:
    """Saves the site's settings. Every page shows them, so a change invalidates every page."""
    before = model_to_dict(Site.get())
    after = model_to_dict(form.save())
    if after != before:
        invalidate_site()
    record_change(Action.CONFIGURE, actor, subject="the site’s settings")
