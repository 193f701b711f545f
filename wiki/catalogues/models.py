"""The rule text of imported catalogues. It is the publisher's, so it is kept out of articles."""

from django.db import models

from wiki.articles.models import Game


class ImportedCatalogue(models.Model):
    """A catalogue or a game system, as it was last imported. `key` is the file's own id."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="imported_catalogues")
    key = models.CharField(max_length=200)
    name = models.CharField(max_length=200)
    revision = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint("game", "key", name="one_of_each_catalogue")]

    def __str__(self) -> str:
        return self.name


class AbilityText(models.Model):
    """What a catalogue says of an ability. `key` is the name's `name_key`, and may repeat."""

    catalogue = models.ForeignKey(ImportedCatalogue, models.CASCADE, related_name="texts")
    key = models.CharField(max_length=200, db_index=True)
    name = models.TextField()
    text = models.TextField()

    def __str__(self) -> str:
        return self.name
