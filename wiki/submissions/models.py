from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that is being acted on, or a browser's last one with the response that it got.

    `key` and `browser` are keyed hashes, so they give away nothing that was typed.
    """

    key = models.CharField(max_length=64, primary_key=True)
    browser = models.CharField(max_length=64, db_index=True)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)
    status = models.PositiveSmallIntegerField(null=True, help_text="Empty until it is answered.")
    headers = models.JSONField(default=dict)
    cookies = models.JSONField(default=list)
    content = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.key
