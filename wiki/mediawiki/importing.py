"""Runs an import: plans the titles, then converts and commits the pages in batches.

Each batch is complete in itself, so an interrupted import can be resumed.
"""

from collections.abc import Callable, Iterator, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import F

from resolver.errors import no_such_message
from wiki.articles import graph
from wiki.articles.games import save_game
from wiki.articles.models import Article, Game
from wiki.articles.operations import add_old_title
from wiki.articles.titles import title_key
from wiki.locking import write_lock
from wiki.mediawiki.articles import PageConverter
from wiki.mediawiki.dump.names import TEMPLATE, PageTitle
from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.dump.read import DumpError
from wiki.mediawiki.dump.store import Dump, DumpPage
from wiki.mediawiki.images import ImageImporter
from wiki.mediawiki.models import ImportedName, ImportedPage
from wiki.mediawiki.planning import find_moved_title, plan_titles
from wiki.mediawiki.preparing import PagePreparer, PreparedPage
from wiki.mediawiki.saving import BatchSaver, ImportCounts, ImportRecords

# Small enough that an editor waits a fraction of a second for the lock.
_BATCH_PAGES = 100
_BATCH_CHARACTERS = 150_000


class Importer:
    """Imports a dump into a game, which may be unsaved. A dry run writes nothing."""

    def __init__(
        self, dump: Dump, game: Game, ruling_templates: Sequence[str], *, is_dry_run: bool
    ) -> None:
        self.dump = dump
        self.game = game
        self.is_dry_run = is_dry_run
        self.records = ImportRecords(game, dump.source)

        # Ruling templates that were named in an earlier run still count.
        self.ruling_templates = self.records.names(ImportedName.Kind.TEMPLATE)
        for name in ruling_templates:
            self.ruling_templates.add(self._find_template(name))

        self.images = ImageImporter(dump, game, is_dry_run=is_dry_run)
        self.converter = PageConverter(
            dump, settings.ARTICLE_LIMITS, self.images.image_url, frozenset(self.ruling_templates)
        )
        self.preparer = PagePreparer(dump, game, self.converter)

    def run(self, progress: Callable[[int], None]) -> ImportCounts:
        """Imports every page. `progress` is called with the number of pages done so far."""
        if not self.is_dry_run:
            self._save_game_and_templates()
        plan_titles(self.dump, self.game, self.records.pages(), self.converter.is_includable)
        if not self.is_dry_run:
            self._record_moves(self._find_moves())

        counts = ImportCounts()
        saver = BatchSaver(self.dump, self.records, counts)
        pages_done = 0
        for pages in self._batches():
            batch = self._prepare(pages)
            if self.is_dry_run:
                saver.count_only(batch)
            else:
                saver.save(batch)
            self.dump.clear_converted()
            pages_done += len(pages)
            progress(pages_done)
        counts.images = self.images.imported_count

        if not self.is_dry_run:
            self._add_old_titles()
        return counts

    def _find_template(self, name: str) -> str:
        """The full title of a template that the operator named. An unknown name is refused."""
        title = self.dump.namespaces.parse_title(name, TEMPLATE)
        if title:
            page = self.dump.follow_redirects(title.full)
            if page:
                return page.title.full
            was_imported = self.records.pages().filter(title=title.full).exists()
            if was_imported or self._is_template_used(title):
                return title.full
        rows = self.dump.execute("SELECT name FROM page WHERE namespace = ?", TEMPLATE)
        raise DumpError(no_such_message("template", name, [known_name for (known_name,) in rows]))

    def _is_template_used(self, title: PageTitle) -> bool:
        # In LIKE, "_" matches any character, and so both ways of writing a space.
        pattern = "%{{" + title.name.replace(" ", "_") + "|%"
        return self.dump.has_row("SELECT 1 FROM page WHERE text LIKE ?", pattern)

    @write_lock()
    def _save_game_and_templates(self) -> None:
        if self.game.pk is None:
            save_game(self.game)
        self.records.add_names(ImportedName.Kind.TEMPLATE, self.ruling_templates)

    def _find_moves(self) -> dict[str, str]:
        """Maps the new title of each page that has been moved to its old title."""
        moves = {}
        for record in self.records.pages().iterator():
            new_title = find_moved_title(self.dump, record)
            if new_title:
                moves[new_title] = record.title
        return moves

    @transaction.atomic
    def _record_moves(self, moves: dict[str, str]) -> None:
        """Moves each page's record to its new title, and leaves a redirect at the old title."""
        pages = self.records.pages()
        for new_title, old_title in moves.items():
            if pages.filter(title=new_title, redirect="").exists():
                continue
            pages.filter(title=new_title).delete()  # The page has replaced a redirect.
            old_key = pages.get(title=old_title).title_key
            pages.filter(title=old_title).update(title=new_title, title_key=title_key(new_title))
            ImportedPage.objects.create(
                game=self.game,
                source=self.dump.source,
                title=old_title,
                title_key=old_key,
                page_id=0,
                redirect=new_title,
            )
            message = f"It has been moved to “{new_title}” since, and keeps its title here"
            self.dump.add_note(Cause.OUT_OF_STEP, message, old_title)

    def _batches(self) -> Iterator[list[DumpPage]]:
        pages = []
        characters = 0
        for page in self.dump.exported_pages(templates_first=True):
            pages.append(page)
            characters += len(page.text or "")
            if len(pages) == _BATCH_PAGES or characters > _BATCH_CHARACTERS:
                yield pages
                pages = []
                characters = 0
        yield pages

    def _prepare(self, pages: list[DumpPage]) -> list[PreparedPage]:
        titles = [page.title.full for page in pages]
        records = self.records.pages().filter(title__in=titles)
        records = records.select_related("article__current", "revision")
        old_records = {record.title: record for record in records}
        return [self.preparer.prepare(page, old_records.get(page.title.full)) for page in pages]

    def _add_old_titles(self) -> None:
        """Lets a link typed later reach an article by a redirect or by its MediaWiki title."""
        records = self.records.pages().defer("wikitext")
        for record in records.exclude(redirect="", title=F("local_title")):
            if record.redirect or record.title_key != title_key(record.local_title):
                self._add_old_title(record)

    @write_lock()
    def _add_old_title(self, record: ImportedPage) -> None:
        article = record.target_article()
        if article is None:
            return
        is_taken = graph.find_by_title(self.game, [record.title_key], Article.objects.published())
        if not is_taken:
            add_old_title(article, record.title_key)
