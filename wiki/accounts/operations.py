import hashlib
import secrets
from collections.abc import Sequence

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.forms.models import model_to_dict
from django.urls import reverse

from wiki.accounts.forms import NewUserForm, RoleForm, SiteForm
from wiki.accounts.models import Role, SetupToken, Site, User
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_site
from wiki.locking import write_lock


class AccountError(Exception):
    pass


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def issue_setup_token() -> str | None:
    """A new link's token, which replaces any earlier one; or None if the site has its admin."""
    SetupToken.objects.all().delete()
    if User.objects.filter(role=Role.ADMIN).exists():
        return None
    token = secrets.token_urlsafe(24)
    SetupToken.objects.create(digest=_digest(token))
    return token


def is_setup_token(token: str) -> bool:
    return SetupToken.objects.filter(digest=_digest(token)).exists()


@write_lock()
def add_user(form: NewUserForm, role: Role, games: Sequence[Game] = ()) -> User:
    """A moderator who is given no games has them all."""
    if User.objects.filter(username__iexact=form.instance.username).exists():
        raise AccountError("That name is taken.")
    form.instance.role = role
    form.instance.has_every_game = role is Role.MODERATOR and not games
    user: User = form.save()
    user.games.set(games)
    if role is Role.ADMIN:
        SetupToken.objects.all().delete()
    return user


@write_lock()
def appoint(form: RoleForm, actor: User) -> None:
    user: User = form.save()
    if not User.objects.filter(role=Role.ADMIN, is_blocked=False).exists():
        raise AccountError("The site must keep one administrator.")
    games = (
        "every game"
        if user.has_every_game
        else ", ".join(g.name for g in user.games.all()) or "no game"
    )
    role = user.get_role_display() + (f" of {games}" if user.role == Role.MODERATOR else "")
    record_change(Action.APPOINT, actor, subject=user.username, reason=role)


@write_lock()
def update_site(form: SiteForm, actor: User) -> None:
    """Saves the site's settings from a valid form."""
    before = model_to_dict(Site.get())
    if model_to_dict(form.save()) != before:
        invalidate_site()
    record_change(Action.CONFIGURE, actor, subject="the site’s settings")


def reset_path(user: User) -> str:
    """It works once, and for three days."""
    return reverse("reset-confirm", args=[user.pk, default_token_generator.make_token(user)])
