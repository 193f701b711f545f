"""Saves prepared pages, a batch to a transaction, and counts them for the report."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from wiki.articles.bulk_import import add_histories
from wiki.articles.models import Article, Game, Revision
from wiki.locking import write_lock
from wiki.mediawiki.citations import propose_ruling
from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.dump.read import DumpError
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.models import ImportedName, ImportedPage
from wiki.mediawiki.preparing import PreparedPage
from wiki.mediawiki.wikitext.convert import Citation

_EDITED_HERE = "It has been edited or deleted here, so its newer text was not brought in"
_MAX_TITLE_LENGTH = 180
_MAX_AUTHOR_LENGTH = 255
_MAX_SUMMARY_LENGTH = 500


@dataclass
class ImportCounts:
    """The totals that end the report."""

    new_pages: int = 0
    updated_pages: int = 0
    unchanged_pages: int = 0
    revisions: int = 0
    redirects: int = 0
    images: int = 0
    rulings: int = 0


class _NewCitation(NamedTuple):
    citation: Citation
    cited_in: str


class ImportRecords:
    """What imports of one wiki into one game have stored. An unsaved game has no records."""

    def __init__(self, game: Game, source: str) -> None:
        self.game = game
        self.source = source

    def pages(self) -> QuerySet[ImportedPage]:
        return ImportedPage.objects.filter(game=self.game.pk or 0, source=self.source)

    def names(self, kind: ImportedName.Kind) -> set[str]:
        records = ImportedName.objects.filter(game=self.game.pk or 0, source=self.source, kind=kind)
        return set(records.values_list("name", flat=True))

    def add_names(self, kind: ImportedName.Kind, names: Iterable[str]) -> None:
        records = [
            ImportedName(game=self.game, source=self.source, kind=kind, name=name) for name in names
        ]
        ImportedName.objects.bulk_create(records, ignore_conflicts=True)


class BatchSaver:
    """Saves the articles, revisions, records and proposed rulings of each batch of pages."""

    def __init__(self, dump: Dump, records: ImportRecords, counts: ImportCounts) -> None:
        self.dump = dump
        self.game = records.game
        self.records = records
        self.counts = counts
        self._seen_citation_keys = records.names(ImportedName.Kind.CITATION)

    def count_only(self, batch: list[PreparedPage]) -> None:
        """Counts and reports what `save` would do, for a dry run."""
        self._select_changed_pages(batch)
        self._select_new_citations(batch)

    @write_lock()
    def save(self, batch: list[PreparedPage]) -> None:
        # The batch was prepared without the lock, so the site may have changed since.
        self._refuse_concurrent_import(batch)
        _reload_articles(batch)

        changed = self._select_changed_pages(batch)
        self._save_revisions([prepared for prepared in changed if prepared.revision_count])
        _replace_records(changed)

        new_citations = self._select_new_citations(batch)
        for citation, cited_in in new_citations:
            propose_ruling(self.game, citation, cited_in)
        keys = [new.citation.key for new in new_citations]
        self.records.add_names(ImportedName.Kind.CITATION, keys)

    def _refuse_concurrent_import(self, batch: list[PreparedPage]) -> None:
        expected = {}
        for prepared in batch:
            if prepared.old_record:
                expected[prepared.new_record.title] = prepared.old_record.revision_id
        titles = [prepared.new_record.title for prepared in batch]
        stored = self.records.pages().filter(title__in=titles).values_list("title", "revision")
        if dict(stored) != expected:
            raise DumpError("Another import of this wiki is running. Let that one finish.")

    def _select_changed_pages(self, batch: list[PreparedPage]) -> list[PreparedPage]:
        """Returns the pages that have something to save, and counts or reports every page."""
        changed = []
        for prepared in batch:
            if prepared.revision_count and _is_edited_here(prepared.new_record):
                self.dump.add_note(Cause.OUT_OF_STEP, _EDITED_HERE, prepared.new_record.title)
            elif _has_changes(prepared):
                changed.append(prepared)
                self._count_changed_page(prepared)
            else:
                self.counts.unchanged_pages += 1
        return changed

    def _count_changed_page(self, prepared: PreparedPage) -> None:
        self.counts.revisions += prepared.revision_count
        if prepared.new_record.redirect:
            self.counts.redirects += 1
        elif prepared.new_record.article:
            self.counts.updated_pages += 1
        else:
            self.counts.new_pages += 1

    def _select_new_citations(self, batch: list[PreparedPage]) -> list[_NewCitation]:
        """Returns and counts the citations that no earlier page or run has had."""
        new_citations = []
        for prepared in batch:
            for citation in prepared.citations:
                if citation.key not in self._seen_citation_keys:
                    self._seen_citation_keys.add(citation.key)
                    new_citations.append(_NewCitation(citation, prepared.new_record.local_title))
        self.counts.rulings += len(new_citations)
        return new_citations

    def _save_revisions(self, pages: list[PreparedPage]) -> None:
        """Adds each page's new revisions to its article, which is created if need be."""
        histories = []
        for prepared in pages:
            article = prepared.new_record.article or self._new_article(prepared)
            histories.append((article, self._new_revisions(prepared)))
        add_histories(self.game, histories)

        for prepared, (article, _) in zip(pages, histories, strict=True):
            record = prepared.new_record
            is_new = not record.article_id
            if is_new and article.title != record.local_title and article.is_live:
                message = f"Its title was just taken, so it is “{article.title}”"
                self.dump.add_note(Cause.TITLE, message, record.title)
            record.article = article
            record.revision = article.current

    def _new_article(self, prepared: PreparedPage) -> Article:
        page = prepared.page
        return Article(
            game=self.game,
            kind=prepared.kind,
            # A redirect whose title was taken has no local title.
            title=page.local_title or page.title.name[:_MAX_TITLE_LENGTH],
            is_deleted=bool(prepared.new_record.redirect),
        )

    def _new_revisions(self, prepared: PreparedPage) -> Iterator[Revision]:
        for converted in self.dump.converted_revisions(prepared.new_record.title):
            yield Revision(
                created_at=datetime.fromisoformat(converted.time),
                author_name=converted.author[:_MAX_AUTHOR_LENGTH],
                summary=converted.comment[:_MAX_SUMMARY_LENGTH],
                body=converted.body or "",
                is_hidden=converted.body is None,
            )


def _reload_articles(batch: list[PreparedPage]) -> None:
    records = [prepared.new_record for prepared in batch]
    article_ids = [record.article_id for record in records if record.article_id]
    articles = Article.objects.select_related("game", "current").in_bulk(article_ids)
    for record in records:
        record.article = articles.get(record.article_id)


def _replace_records(pages: list[PreparedPage]) -> None:
    old_ids = [prepared.old_record.pk for prepared in pages if prepared.old_record]
    ImportedPage.objects.filter(pk__in=old_ids).delete()
    ImportedPage.objects.bulk_create(prepared.new_record for prepared in pages)


def _is_edited_here(record: ImportedPage) -> bool:
    """Whether someone has edited or deleted a page's article since it was imported."""
    article = record.article
    if article is None:
        return False
    if article.current_id != record.revision_id:
        return True
    # The import itself stores a redirect's history as a deleted article.
    return article.is_deleted and not record.redirect


def _has_changes(prepared: PreparedPage) -> bool:
    old = prepared.old_record
    new = prepared.new_record
    if prepared.revision_count or old is None:
        return True
    return old.redirect != new.redirect or old.section != new.section
