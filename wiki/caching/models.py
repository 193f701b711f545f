from django.db import models


class Stamp(models.Model):
    """The version of one scope of cached things. `stamps.py` reads and renews it."""

    scope = models.CharField(max_length=100, primary_key=True)
    value = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.scope
