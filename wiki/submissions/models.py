"""The record of a form that was just sent."""

from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that is being acted on, or a browser's last form with the response that it got.

    `key` is a keyed hash of the form. The response may hold a session's key or a one-time link, so
    a row is kept for minutes, is never backed up, and is replayed only to the same browser.
    """

    key = models.CharField(max_length=64, primary_key=True)
    # Keyed hashes of the CSRF cookie that came with the form, and of the one that signing in gave.
    browser = models.CharField(max_length=64, db_index=True)
    browser_afterwards = models.CharField(max_length=64, db_index=True)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)
    status = models.PositiveSmallIntegerField(null=True, help_text="Empty until it is answered.")
    headers = models.JSONField(default=dict)
    cookies = models.JSONField(default=list)
    content = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.key
