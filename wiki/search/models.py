"""The stored part of the search index. Its full-text tables are made by a migration."""

from django.db import models


class Entry(models.Model):
    """An article or an ability as search results show it. Its full-text row shares this id."""

    id = models.BigIntegerField(primary_key=True)
    game = models.CharField(max_length=80)
    kind = models.CharField(max_length=20)
    authority = models.CharField(max_length=20, blank=True)
    is_superseded = models.BooleanField(default=False)
    title = models.TextField()
    url = models.TextField()
    text = models.TextField()
    # For each heading, the index of its line in `text`, and its anchor.
    sections = models.JSONField(default=list)
    # An entry of an older `index.VERSION` still works, until it is made again.
    version = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.title
