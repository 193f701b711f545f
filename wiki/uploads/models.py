"""Uploaded images, and their content when the database holds it."""

import re

from django.db import models
from django.urls import reverse
from django.utils import timezone

from wiki.accounts.models import User
from wiki.articles.models import Game

# The characters that could end an image's description in Markdown, or start markup within it.
_MARKDOWN_SPECIAL = re.compile(r"[\\\[\]`<]")


class Upload(models.Model):
    """An image that was uploaded to a game.

    `file` is named after a digest of the content, so its address never shows anything else.
    """

    game = models.ForeignKey(Game, models.PROTECT, related_name="uploads")
    file = models.CharField(max_length=80, db_index=True)
    description = models.CharField(max_length=200)
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="uploads")
    created_at = models.DateTimeField(default=timezone.now)
    is_removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["game", "file"], name="one_upload_per_file")]

    def __str__(self) -> str:
        return self.description

    def get_absolute_url(self) -> str:
        return reverse("image", args=[self.file])

    @property
    def markdown(self) -> str:
        """The Markdown that shows this image in an article."""
        escaped = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", self.description)
        return f"![{escaped}]({self.get_absolute_url()})"


class StoredFile(models.Model):
    """The content of an image, on a site that uses `DatabaseStorage`."""

    name = models.CharField(max_length=80, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
