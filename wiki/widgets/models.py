"""Short links to situations. Only views use this module, since widgets do not import Django."""

import hashlib

from django.db import models


class SavedSituation(models.Model):
    """A query that is too long to share, under a hash of itself. Links rely on it for ever."""

    digest = models.CharField(max_length=32, primary_key=True)
    query = models.TextField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def from_query(cls, query: str) -> "SavedSituation":
        """An unsaved row for the query."""
        digest = hashlib.sha256(query.encode()).hexdigest()[:32]
        return cls(digest=digest, query=query)
