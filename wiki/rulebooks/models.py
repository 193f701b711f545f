"""Published rulebooks, drafts of new ones, and what an edition has taken from its parent."""

import json
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from wiki.articles.changes import Action, public_reason
from wiki.articles.models import Change, Game, Origin, Revision, Ruling


class PublishedRulebook(models.Model):
    """One numbered version of a game's rules. It is never changed once it is saved."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="rulebooks")
    number = models.PositiveIntegerField()
    # JSON as text: the order of its keys is the order of play, and jsonb would not keep it.
    document = models.TextField()
    digest = models.CharField(max_length=64, db_index=True)
    note = models.TextField(blank=True)
    published_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    publisher_name = models.CharField(max_length=255, blank=True)
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_rulebook_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.game}, rulebook {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("rulebook", args=[self.game.slug, self.number])

    @property
    def log_entry(self) -> Change | None:
        """The entry whose reason is the note. A rulebook that was imported has none."""
        subject = f"rulebook {self.number}"
        return self.game.changes.filter(action=Action.PUBLISH, subject=subject).first()

    @property
    def public_note(self) -> str:
        subject = f"rulebook {self.number}"
        return public_reason(self.note, Action.PUBLISH, game=self.game_id, subject=subject)

    @property
    def data(self) -> dict[str, Any]:
        return dict(json.loads(self.document))


class Draft(models.Model):
    """A rulebook being worked on, which may have errors.

    `document` is its JSON. `text` is the text view as it was last typed, until a form changes the
    document. While that text cannot be parsed, `document` stays as it was. `version` goes up with
    each save, so that a stale tab cannot overwrite a newer one.

    A draft of rules from elsewhere, the starter's or a parent's, has no `base` until it is merged
    with the game's own. `began_from` stands in for it.
    """

    class State(models.TextChoices):
        OPEN = "open"
        PROPOSED = "proposed"
        PUBLISHED = "published"
        CLOSED = "closed"

    LONG_FIELDS = ("document", "text", "starter_rules", "began_from")  # Lists leave these out.

    game = models.ForeignKey(Game, models.PROTECT, related_name="drafts")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="drafts"
    )
    base = models.ForeignKey(PublishedRulebook, models.PROTECT, null=True, related_name="+")
    document = models.TextField()
    text = models.TextField(blank=True)
    is_unreadable = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    note = models.TextField(blank=True)
    changed_at = models.DateTimeField(default=timezone.now)
    starter_rules = models.TextField(blank=True, help_text="The starter’s JSON, if it brings that.")
    began_from = models.TextField(blank=True, help_text="The JSON last taken, while no base.")
    parent_rulebook = models.ForeignKey(
        PublishedRulebook, models.PROTECT, null=True, related_name="+", help_text="If it takes one."
    )
    brought_rulings = models.JSONField(default=list, help_text="Ids: copied from the parent.")
    kept_rulings = models.JSONField(default=list, help_text="Ids: not to follow the parent’s.")

    class Meta:
        ordering = ["-changed_at"]

    def __str__(self) -> str:
        return f"Draft {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.game.slug, self.pk])

    @property
    def data(self) -> dict[str, Any]:
        return dict(json.loads(self.document))

    @property
    def public_note(self) -> str:
        """The note, unless it was published with a rulebook and has been hidden since."""
        return public_reason(self.note, Action.PUBLISH, game=self.game_id)

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.OPEN, self.State.PROPOSED)


class Parentage(models.Model):
    """The game that an edition was copied from, and the last of its rulebooks that was taken."""

    game = models.OneToOneField(Game, models.CASCADE, related_name="parentage")
    parent = models.ForeignKey(Game, models.PROTECT, related_name="+")
    taken = models.ForeignKey(PublishedRulebook, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.game}, from {self.parent}"


class InheritedRuling(models.Model):
    """Ties an edition's ruling to its parent's. Ids cannot, since both games go on making them.

    `taken` is the last revision of the parent's ruling that was taken, and the next merge's base.
    """

    ruling = models.OneToOneField(Ruling, models.CASCADE, related_name="+")
    taken = models.ForeignKey(Revision, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return str(self.ruling)
