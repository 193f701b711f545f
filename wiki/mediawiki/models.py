"""What an import remembers, for later runs and for redirects from the old addresses."""

from django.db import models

from wiki.articles.models import Article, Game, Revision


class ImportedPage(models.Model):
    """A MediaWiki page, the article that it became, and how much of its history is imported.

    `revision` is the last revision that the import wrote, so if the article's current revision is
    another, the article has been edited here. `last_time` and `last_id` identify the newest
    MediaWiki revision imported, and `count` is the number imported.
    """

    game = models.ForeignKey(Game, models.PROTECT, related_name="imported_pages")
    source = models.TextField(help_text="Which wiki it came from.")
    title = models.TextField()
    title_key = models.TextField(db_index=True)
    page_id = models.BigIntegerField(db_index=True)
    talk_title = models.TextField(blank=True, help_text="Its talk page’s title there.")
    local_title = models.TextField(blank=True)
    redirect = models.TextField(blank=True)
    section = models.TextField(blank=True)
    article = models.ForeignKey(Article, models.PROTECT, null=True, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    last_time = models.CharField(max_length=40, blank=True)
    last_id = models.BigIntegerField(default=0)
    count = models.PositiveIntegerField(default=0)
    wikitext = models.TextField(blank=True, help_text="A template’s, for a later, partial export.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "source", "title"], name="one_imported_page")
        ]

    def __str__(self) -> str:
        return self.title

    def target_article(self) -> Article | None:
        """The published article that this page became, or that it redirects to."""
        article_id = self.article_id
        if self.redirect:
            same_wiki = ImportedPage.objects.filter(game=self.game_id, source=self.source)
            target = same_wiki.filter(title=self.redirect).first()
            if target is None:
                return None
            article_id = target.article_id
        if article_id is None:
            return None
        return Article.objects.published().filter(pk=article_id).first()


class ImportedName(models.Model):
    """An image, a ruling template or a citation that a later run must remember.

    For an image, `value` is the name of its stored file.
    """

    class Kind(models.TextChoices):
        IMAGE = "image"
        TEMPLATE = "template"
        CITATION = "citation"

    game = models.ForeignKey(Game, models.PROTECT, related_name="imported_names")
    source = models.TextField()
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField()
    value = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["game", "source", "kind", "name"], name="one_imported_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


def imported_talk_title(article: Article) -> str:
    """The MediaWiki title of an imported article's talk page. Blank for any other article."""
    imported = ImportedPage.objects.filter(article=article).values_list("talk_title", flat=True)
    return imported.first() or ""
