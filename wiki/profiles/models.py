"""What imports have said of profiles. A profile itself is an article, of the kind "profile"."""

from django.db import models

from wiki.articles.models import Article


class LastImport(models.Model):
    """The details that an import last gave a profile. Whatever differs now is an editor's work.

    The id among them is the import's own, which need not be the profile's.
    """

    article = models.OneToOneField(Article, models.CASCADE, related_name="last_import")
    details = models.JSONField()

    def __str__(self) -> str:
        return str(self.details.get("name", ""))
