"""A job, and the items that it works through."""

from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from wiki.articles.models import Game


class Stage(models.TextChoices):
    # Importing a spreadsheet
    CHECKING = "checking", "Checking the rows"
    PREVIEWED = "previewed", "Checked"
    SAVING = "saving", "Saving the rulings"
    SAVED = "saved", "Saved"
    # Copying a game
    PREPARING = "preparing", "Preparing the copy"
    COPYING = "copying", "Copying the articles, rulings and rules"
    COPIED = "copied", "Copied"
    DISCARDING = "discarding", "Discarding the copy"
    DISCARDED = "discarded", "Discarded"


_IMPORT_STAGES = [Stage.CHECKING, Stage.PREVIEWED, Stage.SAVING, Stage.SAVED]
_FINAL_STAGES = [Stage.PREVIEWED, Stage.SAVED, Stage.COPIED, Stage.DISCARDED]


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        """The jobs that are running, and those that have stopped on an error."""
        return self.exclude(stage__in=_FINAL_STAGES)

    def unfinished_copies(self) -> Self:
        return self.unfinished().exclude(stage__in=_IMPORT_STAGES)


class Job(models.Model):
    """One import or copy, and how far it has got.

    Jobs are backed up, so that a restored site still knows which of its games is half copied.
    """

    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    stage = models.CharField(max_length=20, choices=Stage)
    options = models.JSONField(default=dict, help_text="What the stages need, besides the items.")
    done = models.PositiveIntegerField(default=0, help_text="Items, in this stage.")
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True, help_text="Why it has stopped, if it has.")
    task_id = models.CharField(max_length=64, help_text="The one task that may carry it on.")
    updated_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.get_stage_display()

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_import(self) -> bool:
        return self.stage in _IMPORT_STAGES

    @property
    def is_finished(self) -> bool:
        return self.stage in _FINAL_STAGES

    @property
    def is_running(self) -> bool:
        return not self.is_finished and not self.error


class Item(models.Model):
    """A row to check or save, or an article to copy. Positions count from 0."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    data = models.JSONField()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["job", "position"], name="one_item_per_position")
        ]

    def __str__(self) -> str:
        return f"Item {self.position}"
