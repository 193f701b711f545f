"""Converts a page's new revisions, ready for saving. Nothing here holds the write lock."""

import re
from dataclasses import dataclass, field

from django.conf import settings
from django.utils import timezone

from wiki.articles.limits import ArticleError, size_text
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Game, Kind
from wiki.articles.titles import title_key
from wiki.mediawiki.articles import PageConverter
from wiki.mediawiki.dump.names import FIRST_CUSTOM, HELP, MAIN, MODULE, PROJECT, TEMPLATE, PageTitle
from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.dump.store import ConvertedRevision, Dump, DumpPage, DumpRevision
from wiki.mediawiki.models import ImportedPage
from wiki.mediawiki.wikitext.convert import Citation, ConvertedText

_GUIDE_NAMESPACES = {MAIN, PROJECT, HELP}
# Lua, translation units, Fandom's walls, boards and maps, gadgets, and Flow's topics.
_EXTENSION_NAMESPACES = {MODULE, 1198, 1200, 1202, 2000, 2002, 2300, 2302, 2600, 2900}
_DISCUSSION_NAMESPACE = re.compile(r"\b(?:blog|forum|message wall|board|thread)\b", re.IGNORECASE)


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
            self.dump.add_note(
                Cause.OUT_OF_STEP,
                "It has become a redirect since, and stays an article here",
                title,
            )
        elif self._once_had_text(page):
            self.dump.add_note(
                Cause.TITLE, "It is a redirect, and its history is a deleted article", title
            )
            self._convert(prepared)
        elif rest := " ".join((page.text or "").partition("]]")[2].split()):
            self.dump.add_note(Cause.LEFT_OUT, f"Text under a redirect: “{rest}”", title)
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
        if namespace in _GUIDE_NAMESPACES or self._is_for_articles(title):
            return Kind.GUIDE
        return Kind.ARCHIVE

    def _is_for_articles(self, title: PageTitle) -> bool:
        """Whether a page is in a namespace that the wiki added for articles of its own."""
        number = title.namespace
        if number < FIRST_CUSTOM or title.is_talk or number in _EXTENSION_NAMESPACES:
            return False
        return not _DISCUSSION_NAMESPACE.search(self.dump.namespaces.names[number])

    def _once_had_text(self, page: DumpPage) -> bool:
        for revision in self.dump.revisions(page.title.full):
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
        title = page.title.full
        for cause, message in converted.notes:
            self.dump.add_note(cause, message, title)
        if not page.text and self._once_had_text(page):
            message = "Its newest revision is blank, and its text is in its history"
            self.dump.add_note(Cause.MISSING_TEXT, message, title)

        limits = settings.ARTICLE_LIMITS
        try:
            parse(converted.markdown, limits)
        except ArticleError as error:
            message = f"{error} This one is stored, and is shown once the limit is raised"
            self.dump.add_note(Cause.UNREADABLE, message, title)
            return
        if len(converted.markdown.encode()) > limits.article_bytes:
            message = f"It is over {size_text(limits.article_bytes)} once converted"
            self.dump.add_note(Cause.LONG, message, title)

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
            self.dump.add_note(Cause.OUT_OF_STEP, message, page.title.full)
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
