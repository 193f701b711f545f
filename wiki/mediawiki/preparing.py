"""Converts a page's new revisions, ready for saving. Nothing here holds the write lock."""

from dataclasses import dataclass, field

from django.conf import settings
from django.utils import timezone

from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Game, Kind
from wiki.articles.titles import title_key
from wiki.mediawiki.articles import PageConverter
from wiki.mediawiki.dump.names import FIRST_CUSTOM, HELP, MAIN, MODULE, PROJECT, TEMPLATE, PageTitle
from wiki.mediawiki.dump.store import ConvertedRevision, Dump, DumpPage, DumpRevision
from wiki.mediawiki.models import ImportedPage
from wiki.mediawiki.wikitext.convert import Citation, ConvertedText

_GUIDE_NAMESPACES = {MAIN, PROJECT, HELP}


@dataclass
class PreparedPage:
    """A page that is ready to save. Its new revisions wait in `Dump.converted_revisions`.

    `old_record` is what an earlier run stored, and the unsaved `new_record` will replace it.
    """

    page: DumpPage
    kind: Kind
    old_record: ImportedPage | None
    new_record: ImportedPage
    revision_count: int = 0
    citations: list[Citation] = field(default_factory=list)


class PagePreparer:
    """Compares pages with what was imported before, and converts whatever is new."""

    def __init__(self, dump: Dump, game: Game, converter: PageConverter) -> None:
        self.dump = dump
        self.game = game
        self.converter = converter

    def prepare(self, page: DumpPage, old_record: ImportedPage | None) -> PreparedPage:
        title = page.title.full
        record = self._new_record(page)
        was_article = False
        if old_record:
            _copy_progress(old_record, record)
            was_article = old_record.article is not None and not old_record.redirect
        prepared = PreparedPage(page, self._article_kind(page.title), old_record, record)

        if not page.redirect:
            if old_record and old_record.redirect:
                _reset_progress(record)  # A former redirect starts a new article.
            self._convert(prepared)
        elif was_article:
            record.redirect = ""
            record.section = ""
            self.dump.add_note("It has become a redirect since, and stays an article here", title)
        elif self._once_had_text(page):
            self.dump.add_note("It is a redirect, and its history is a deleted article", title)
            self._convert(prepared)
        return prepared

    def _new_record(self, page: DumpPage) -> ImportedPage:
        record = ImportedPage(
            game=self.game,
            source=self.dump.source,
            title=page.title.full,
            title_key=title_key(page.title.full),
            page_id=page.id,
            talk_title=self.dump.namespaces.talk_title(page.title),
            local_title=page.local_title,
        )
        if page.redirect and (target := self.dump.follow_redirects(page.title.full)):
            record.redirect = target.title.full
            record.section = target.section
        if page.title.namespace == TEMPLATE:
            record.wikitext = page.text or ""
        return record

    def _article_kind(self, title: PageTitle) -> Kind:
        namespace = title.namespace
        if namespace == TEMPLATE and self.converter.is_includable(title):
            return Kind.CLARIFICATION
        is_custom = namespace >= FIRST_CUSTOM and namespace != MODULE and not title.is_talk
        if is_custom or namespace in _GUIDE_NAMESPACES:
            return Kind.GUIDE
        return Kind.ARCHIVE

    def _once_had_text(self, redirect: DumpPage) -> bool:
        for revision in self.dump.revisions(redirect.title.full):
            if revision.text and not self.dump.match_redirect(revision.text):
                return True
        return False

    def _convert(self, prepared: PreparedPage) -> None:
        page = prepared.page
        newest = self.converter.convert(page.title, page.text or "", page.model)
        self._add_notes(page, newest)
        # Talk pages are the only archives whose citations become rulings.
        if prepared.kind is not Kind.ARCHIVE or page.title.is_talk:
            prepared.citations = newest.citations

        last_in_dump = self._add_new_revisions(prepared, newest.markdown)
        if _needs_extra_revision(prepared, last_in_dump, newest.markdown):
            extra = ConvertedRevision(
                time=timezone.now().isoformat(),
                author="MediaWiki import",
                comment="Converted again",
                body=newest.markdown,
            )
            self._add_revision(prepared, extra)

    def _add_notes(self, page: DumpPage, converted: ConvertedText) -> None:
        for message in converted.notes:
            self.dump.add_note(message, page.title.full)
        try:
            parse(converted.markdown, settings.ARTICLE_LIMITS)
        except ArticleError as error:
            message = f"{error} This one is stored, and is shown once the limit is raised"
            self.dump.add_note(message, page.title.full)

    def _add_new_revisions(self, prepared: PreparedPage, newest_body: str) -> DumpRevision:
        """Converts the revisions after the last imported. Returns the dump's last revision."""
        page = prepared.page
        record = prepared.new_record
        last_imported = (record.last_time, record.last_id)
        imported_count = record.count
        skipped_count = 0
        for revision in self.dump.revisions(page.title.full):
            if (revision.time, revision.id) <= last_imported:
                skipped_count += 1
                continue
            if revision.text is None:
                body = None
            elif revision.text == page.text:
                body = newest_body
            else:
                body = self.converter.convert(page.title, revision.text, revision.model).markdown
            converted = ConvertedRevision(revision.time, revision.author, revision.comment, body)
            self._add_revision(prepared, converted)
            record.last_time = revision.time
            record.last_id = revision.id
            record.count += 1

        if skipped_count > imported_count:
            message = "Revisions older than those already imported were left out"
            self.dump.add_note(message, page.title.full)
        return revision  # The reader stores no page without a revision.

    def _add_revision(self, prepared: PreparedPage, revision: ConvertedRevision) -> None:
        self.dump.add_converted(prepared.new_record.title, revision)
        prepared.revision_count += 1


def _needs_extra_revision(
    prepared: PreparedPage, last_in_dump: DumpRevision, newest_body: str
) -> bool:
    """Whether the article would otherwise end on a revision that is not the page's newest text."""
    if prepared.revision_count:
        return last_in_dump.text is None  # A hidden revision cannot be the current revision.

    record = prepared.new_record
    is_dump_outdated = (record.last_time, record.last_id) > (last_in_dump.time, last_in_dump.id)
    if is_dump_outdated or record.revision is None:
        return False
    # The wikitext is the same as before, but a template that it uses may have changed.
    return record.revision.body != newest_body


def _copy_progress(old_record: ImportedPage, new_record: ImportedPage) -> None:
    new_record.pk = old_record.pk
    new_record.article = old_record.article
    new_record.revision = old_record.revision
    new_record.last_time = old_record.last_time
    new_record.last_id = old_record.last_id
    new_record.count = old_record.count


def _reset_progress(record: ImportedPage) -> None:
    record.article = None
    record.revision = None
    record.last_time = ""
    record.count = 0
