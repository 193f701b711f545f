"""Accounts and their ranks, the site's settings, and the rows behind rate limits and set-up."""

from enum import IntEnum
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from wiki.accounts.names import name_key
from wiki.articles.changes import Action, public_reason
from wiki.articles.models import Game

MAX_NAME_LENGTH = 60


class Role(models.TextChoices):
    """What an administrator has appointed a person to be, across the site."""

    CONTRIBUTOR = "contributor"
    TRUSTED = "trusted", "Trusted editor"
    MODERATOR = "moderator"
    ADMIN = "admin", "Administrator"


class Rank(IntEnum):
    """What a visitor may do in one game, given their role, their games and any block.

    A higher rank may do all that a lower one may.
    """

    READER = 0  # Not signed in.
    BLOCKED = 1  # The least that anyone signed in has.
    CONTRIBUTOR = 2
    TRUSTED = 3
    MODERATOR = 4
    ADMIN = 5


class EmailState(models.TextChoices):
    """What is known of a mail address, which decides the mail that it gets."""

    UNCONFIRMED = "unconfirmed"  # Only the link that confirms it.
    INHERITED = "inherited"  # From a release that confirmed none. It still gets password links.
    CONFIRMED = "confirmed"


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        """The accounts with this name, in any case or Unicode form."""
        return self.filter(name_key=name_key(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        """Finds the account to sign in. Case is ignored, since phones capitalise a first letter.

        Earlier releases let "émile" and "Émile" both sign up, so the nearest spelling wins.
        """
        namesakes = self.named(username or "")
        user = (
            namesakes.filter(username=username).first()
            or namesakes.filter(username__iexact=username).first()
            or namesakes.first()
        )
        if user is None:
            raise User.DoesNotExist
        return user


class User(AbstractBaseUser):
    """An account. `games` and `has_every_game` matter only for a moderator."""

    username = models.CharField(
        "name",
        max_length=MAX_NAME_LENGTH,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": "That name is taken."},
    )
    # Not unique, since old accounts may share one. A new name is checked under the write lock.
    name_key = models.TextField(db_index=True, editable=False)
    email = models.EmailField(blank=True)
    email_state = models.CharField(
        max_length=20, choices=EmailState, default=EmailState.UNCONFIRMED
    )
    role = models.CharField(max_length=20, choices=Role, default=Role.CONTRIBUTOR)
    games = models.ManyToManyField(Game, blank=True, related_name="moderators")
    has_every_game = models.BooleanField(default=False)
    is_blocked = models.BooleanField(default=False)
    block_reason = models.CharField(max_length=500, blank=True)
    wants_mail = models.BooleanField("mail me when a page that I watch changes", default=False)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = name_key(self.username)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("person", args=[self.pk])

    def rank(self, game: Game | None = None) -> Rank:
        """The user's rank in a game, or with no game their highest rank anywhere.

        In a game that is not theirs, a moderator is a trusted editor.
        """
        if self.is_blocked:
            return Rank.BLOCKED
        if (
            self.role == Role.MODERATOR
            and game
            and not self.moderated_games.filter(pk=game.pk).exists()
        ):
            return Rank.TRUSTED
        return self.role_rank

    @property
    def public_block_reason(self) -> str:
        return public_reason(self.block_reason, Action.BLOCK, subject=self.username)

    @property
    def role_rank(self) -> Rank:
        """The rank that the user's role gives, leaving aside their games and any block."""
        return Rank[self.role.upper()]

    @property
    def moderated_games(self) -> models.QuerySet[Game]:
        """The games that the user may moderate."""
        if self.is_blocked or self.role not in (Role.MODERATOR, Role.ADMIN):
            return Game.objects.none()
        if self.role == Role.ADMIN or self.has_every_game:
            return Game.objects.all()
        return self.games.all()

    @property
    def has_confirmed_email(self) -> bool:
        return bool(self.email) and self.email_state == EmailState.CONFIRMED

    @property
    def gets_password_links(self) -> bool:
        return bool(self.email) and self.email_state != EmailState.UNCONFIRMED

    @property
    def is_missing_news(self) -> bool:
        """Whether the user asked for mail about watched pages, and has no address to get it at."""
        return settings.SENDS_MAIL and self.wants_mail and not self.has_confirmed_email


class Site(models.Model):
    """The settings that administrators edit. The table has at most one row."""

    name = models.CharField("site name", max_length=60, default="Chargewiki")
    home_heading = models.CharField(max_length=200, default="Settle the charge.")
    home_text = models.TextField(
        blank=True,
        help_text="In Markdown.",
        default=(
            "Pick your game, enter what is on the table, "
            "and get a verdict with the ruling behind each step."
        ),
    )
    licence = models.CharField(
        "content licence",
        max_length=200,
        blank=True,
        help_text="Such as CC BY-SA 4.0. Editors are shown it.",
    )
    licence_url = models.URLField("link to the licence", max_length=500, blank=True)
    is_open = models.BooleanField("anyone may sign up", default=True)
    question = models.CharField(
        "sign-up question", max_length=300, blank=True, help_text="One that a player can answer."
    )
    answers = models.TextField(
        blank=True, help_text="One to a line. Case and spacing do not count."
    )
    shows_catalogue_text = models.BooleanField(
        "show catalogues’ rule text to everyone",
        default=False,
        help_text="The text is the publisher’s. Otherwise only moderators see it.",
    )

    def __str__(self) -> str:
        return self.name

    @classmethod
    def get(cls) -> "Site":
        """The saved settings, or the defaults if none have been saved."""
        site = cls.objects.first()
        if site is None:
            return cls(pk=1)  # A fixed key, so that two first saves cannot make two rows.
        return site


class Attempt(models.Model):
    """One use of something that is rate-limited."""

    key = models.CharField(max_length=100)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key


class SetupToken(models.Model):
    """The digest of a link that creates the first administrator."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.digest
