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
    CONTRIBUTOR = "contributor"
    TRUSTED = "trusted", "Trusted editor"
    MODERATOR = "moderator"
    ADMIN = "admin", "Administrator"


class Rank(IntEnum):
    """What someone may do in one game. Each may do all that those below may."""

    READER = 0
    BLOCKED = 1
    CONTRIBUTOR = 2
    TRUSTED = 3
    MODERATOR = 4
    ADMIN = 5


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """Phones capitalise the first letter, so signing in ignores case."""
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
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
        """In a game that is not theirs, a moderator is a trusted editor."""
        if self.is_blocked:
            return Rank.BLOCKED
        if self.role == Role.MODERATOR and game and not self.moderated.filter(pk=game.pk).exists():
            return Rank.TRUSTED
        return Rank[self.role.upper()]

    @property
    def moderated(self) -> models.QuerySet[Game]:
        if self.is_blocked or self.role not in (Role.MODERATOR, Role.ADMIN):
            return Game.objects.none()
        return (
            Game.objects.all()
            if self.role == Role.ADMIN or self.has_every_game
            else self.games.all()
        )


class Site(models.Model):
    """The one row of what administrators set."""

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
        return cls.objects.first() or cls(pk=1)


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
