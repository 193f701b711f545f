"""Accounts and their ranks, the site's settings, and the rows behind rate limits and set-up."""

from enum import IntEnum
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from wiki.articles.models import Game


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


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """Finds the account to sign in. Case is ignored, since phones capitalise a first letter."""
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    """An account. `games` and `has_every_game` matter only for a moderator."""

    username = models.CharField(
        "name",
        max_length=60,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": "That name is taken."},
    )
    email = models.EmailField(blank=True)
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

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_per_name",
                violation_error_message="That name is taken.",
            )
        ]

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
