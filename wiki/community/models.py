"""Comments, watches, reports of wrong verdicts, and the names that verdicts left out."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from wiki.accounts.models import User
from wiki.articles.models import Article, Game


class Comment(models.Model):
    """A plain-text comment in an article's discussion.

    Threads are one level deep: a reply's `parent` is the comment that began its thread.
    """

    article = models.ForeignKey(Article, models.PROTECT, related_name="comments")
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="replies")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="comments")
    author_name = models.CharField(max_length=255)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    is_hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.author_name} on {self.article}"


class Watch(models.Model):
    """An article on a person's watchlist."""

    user = models.ForeignKey(User, models.CASCADE, related_name="watches")
    article = models.ForeignKey(Article, models.CASCADE, related_name="watches")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "article"], name="one_watch")]

    def __str__(self) -> str:
        return f"{self.user} watches {self.article}"


def _token() -> str:
    """A new report's unguessable token. A released migration names this function."""
    return secrets.token_hex(12)


class Report(models.Model):
    """A player's report that a verdict looks wrong, and a moderator's answer.

    `query` holds the situation, pinned to the rulebook and the date that gave the verdict, and
    `headline` is what the verdict said. Anyone who has the `token` may read the report.

    A question that is put to the judges is a report with no `question`, and is its own headline.
    """

    token = models.CharField(max_length=40, unique=True, default=_token)
    game = models.ForeignKey(Game, models.PROTECT, related_name="reports")
    question = models.CharField(max_length=80)
    query = models.TextField()
    headline = models.TextField()
    message = models.TextField()
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reports")
    created_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_by = models.CharField(max_length=255, blank=True)
    is_closed = models.BooleanField(default=False)

    class Meta:
        ordering = ["is_closed", "-pk"]

    def __str__(self) -> str:
        return self.headline

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.token])


class LeftOutName(models.Model):
    """A name that a player gave under "Something else applies", because the rulebook lacks it.

    `asker` is a random token for one visit to one widget, and identifies nobody.
    """

    game = models.ForeignKey(Game, models.CASCADE, related_name="left_out_names")
    asker = models.CharField(max_length=40)
    name = models.CharField(max_length=100)
    # The name without its capitals, under which its spellings are counted together.
    key = models.CharField(max_length=300)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["game", "asker"], name="left_out_by_asker")]

    def __str__(self) -> str:
        return self.name


class MissedSearch(models.Model):
    """Words that found nothing, and how often. It holds nothing about who asked, not even an hour.

    `game` is None for a search of every game.
    """

    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="missed_searches")
    text = models.CharField(max_length=300)
    count = models.PositiveIntegerField(default=1)
    last_day = models.DateField()

    class Meta:
        indexes = [models.Index(fields=["text"], name="missed_by_text")]

    def __str__(self) -> str:
        return self.text
