"""Converts an export's pages, and commits them in batches that are each complete in themselves."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from resolver.errors import no_such
from wiki.articles import graph
from wiki.articles.bulk_import import add_histories
from wiki.articles.games import save_game
from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.operations import add_old_title
from wiki.articles.titles import title_key
from wiki.locking import write_lock
from wiki.mediawiki.articles import Converter
from wiki.mediawiki.citations import draft_ruling
from wiki.mediawiki.dump.names import TEMPLATE
from wiki.mediawiki.dump.read import ExportError
from wiki.mediawiki.dump.store import Export, Page
from wiki.mediawiki.images import Images
from wiki.mediawiki.models import ImportedName, ImportedPage
from wiki.mediawiki.planning import moved_to, plan
from wiki.mediawiki.wikitext.convert import Citation, Converted

# Small enough that an editor waits a fraction of a second for the lock.
_BATCH_PAGES, _BATCH_CHARACTERS = 100, 150_000
_CONTENT_NAMESPACES, _FIRST_CUSTOM, _MODULE = {0, 4, 12}, 100, 828
_EDITED_HERE = "It has been edited or deleted here, so its newer text was not brought in"

Name = ImportedName.Kind


@dataclass
class _Prepared:
    """Its new revisions are in the export's table `converted`."""

    page: Page
    before: ImportedPage | None
    after: ImportedPage
    revisions: int = 0
    citations: list[Citation] = field(default_factory=list)


class Import:
    """With `is_dry_run` it writes nothing, and `game` may be unsaved."""

    def __init__(
        self, export: Export, game: Game, ruling_templates: Sequence[str], *, is_dry_run: bool
    ) -> None:
        self.export, self.game, self.is_dry_run = export, game, is_dry_run
        self.counts: Counter[str] = Counter()
        self.known = ImportedPage.objects.filter(game=game.pk or 0, source=export.source)
        self.names = ImportedName.objects.filter(game=game.pk or 0, source=export.source)
        self.images = Images(export, game, is_dry_run=is_dry_run)
        self.templates = frozenset(
            [*self._remembered(Name.TEMPLATE), *map(self._template, ruling_templates)]
        )
        self.drafted = set(self._remembered(Name.CITATION))
        self.converter = Converter(
            export, settings.ARTICLE_LIMITS, self.images.address, self.templates
        )

    def _remembered(self, kind: Name) -> list[str]:
        return list(self.names.filter(kind=kind).values_list("name", flat=True))

    def _template(self, name: str) -> str:
        title = self.export.names.title(name, TEMPLATE)
        page = title and self.export.followed(title.full)
        if page:
            return page.title.full
        if title and (self.known.filter(title=title.full).exists() or self._is_used(title.name)):
            return title.full
        rows = self.export.run("SELECT name FROM page WHERE namespace = ?", TEMPLATE)
        raise ExportError(no_such("template", name, [each for (each,) in rows]))

    def _is_used(self, name: str) -> bool:
        used = "SELECT 1 FROM page WHERE text LIKE ?"
        return bool(self.export.run(used, f"%{{{{{name.replace(' ', '_')}|%").fetchone())

    def run(self, progress: Callable[[int], None]) -> None:
        if not self.is_dry_run:
            with write_lock():
                if self.game.pk is None:
                    save_game(self.game)
                self._remember(Name.TEMPLATE, self.templates)
            self.known = self.game.imported_pages.filter(source=self.export.source)
        plan(self.export, self.game, self.known, self.converter.is_content)
        moved = {
            new: row.title for row in self.known.iterator() if (new := moved_to(self.export, row))
        }
        if not self.is_dry_run:
            self._follow_moves(moved)
        for done, pages in self._batches():
            rows = self.known.filter(title__in=[page.title.full for page in pages])
            before = {r.title: r for r in rows.select_related("article__current", "revision")}
            batch = [self._prepared(page, before.get(page.title.full)) for page in pages]
            if self.is_dry_run:
                self._count(batch)
            else:
                self._commit(batch)
            self.export.run("DELETE FROM converted")
            progress(done)
        self.counts["images"] = self.images.count
        if not self.is_dry_run:
            self._add_old_titles()

    def _remember(self, kind: Name, names: frozenset[str]) -> None:
        rows = (
            ImportedName(game=self.game, source=self.export.source, kind=kind, name=n)
            for n in names
        )
        ImportedName.objects.bulk_create(rows, ignore_conflicts=True)

    @transaction.atomic
    def _follow_moves(self, moved: dict[str, str]) -> None:
        for new, old in moved.items():
            if self.known.filter(title=new, redirect="").exists():
                continue
            self.known.filter(title=new).delete()
            left = self.known.get(title=old)
            self.known.filter(title=old).update(title=new, title_key=title_key(new))
            ImportedPage.objects.create(
                game=self.game,
                source=left.source,
                title=old,
                title_key=left.title_key,
                page_id=0,
                redirect=new,
            )
            self.export.note(f"It has been moved to “{new}” since, and keeps its title here", old)

    def _batches(self) -> Iterator[tuple[int, list[Page]]]:
        pages, size, done = [], 0, 0
        for done, page in enumerate(self.export.pages(templates_first=True), 1):
            pages.append(page)
            size += len(page.text or "")
            if len(pages) == _BATCH_PAGES or size > _BATCH_CHARACTERS:
                yield done, pages
                pages, size = [], 0
        yield done, pages

    def _prepared(self, page: Page, before: ImportedPage | None) -> _Prepared:
        title, export = page.title.full, self.export
        end = export.followed(title) if page.redirect else None
        after = ImportedPage(
            pk=before.pk if before else None,
            game=self.game,
            source=export.source,
            title=title,
            title_key=title_key(title),
            page_id=page.id,
            talk_title=export.names.talk(page.title),
            local_title=page.local,
            redirect=end.title.full if end else "",
            section=end.section if end else "",
            wikitext=(page.text or "") if page.title.namespace == TEMPLATE else "",
        )
        if before:
            for name in ("article", "revision", "last_time", "last_id", "count"):
                setattr(after, name, getattr(before, name))
        prepared = _Prepared(page, before, after)
        if page.redirect and before and before.article and not before.redirect:
            after.redirect = after.section = ""
            export.note("It has become a redirect since, and stays an article here", title)
        elif not page.redirect or self._had_text(page):
            self._convert(prepared)
        return prepared

    def _had_text(self, page: Page) -> bool:
        texts = (each.text for each in self.export.revisions(page.title.full))
        if found := any(text and not self.export.redirect_in(text) for text in texts):
            self.export.note(
                "It is a redirect, and its history is a deleted article", page.title.full
            )
        return found

    def _convert(self, prepared: _Prepared) -> None:
        page, after, export = prepared.page, prepared.after, self.export
        if prepared.before and prepared.before.redirect and not page.redirect:
            after.article, after.revision, after.last_time, after.count = None, None, "", 0
        title, last, older = page.title.full, (after.last_time, after.last_id), -after.count
        newest = self.converter.article(page.title, page.text or "", page.model)
        self._note(page, newest)
        is_archive = self._kind(page) is Kind.ARCHIVE and not page.title.namespace % 2
        prepared.citations = [] if is_archive else newest.citations
        is_current = True
        for each in export.revisions(title):
            if (each.time, each.id) <= last:
                older += 1
                continue
            body = None if each.text is None else newest.markdown
            if each.text not in (None, page.text):
                body = self.converter.article(page.title, each.text or "", each.model).markdown
            self._add(prepared, each.time, each.author, each.comment, body)
            after.last_time, after.last_id, after.count = each.time, each.id, after.count + 1
            is_current = body is not None
        if older > 0:
            export.note("Revisions older than those already imported were left out", title)
        is_stale = not prepared.revisions and (after.last_time, after.last_id) > (
            each.time,
            each.id,
        )
        is_different = after.revision and after.revision.body != newest.markdown and not is_stale
        if not is_current or (is_different and not prepared.revisions):
            now = timezone.now().isoformat()
            self._add(prepared, now, "MediaWiki import", "Converted again", newest.markdown)

    def _add(self, prepared: _Prepared, *row: str | None) -> None:
        self.export.run("INSERT INTO converted VALUES (?, ?, ?, ?, ?)", prepared.after.title, *row)
        prepared.revisions += 1

    def _note(self, page: Page, text: Converted) -> None:
        try:
            parse(text.markdown, settings.ARTICLE_LIMITS)
        except ArticleError as error:
            text.notes.append(f"{error} This one is stored, and is shown once the limit is raised")
        for message in text.notes:
            self.export.note(message, page.title.full)

    def _kind(self, page: Page) -> Kind:
        number = page.title.namespace
        if number == TEMPLATE and self.converter.is_content(page.title):
            return Kind.CLARIFICATION
        is_custom = number >= _FIRST_CUSTOM and not number % 2 and number != _MODULE
        return Kind.GUIDE if is_custom or number in _CONTENT_NAMESPACES else Kind.ARCHIVE

    def _count(self, batch: list[_Prepared]) -> tuple[list[_Prepared], list[tuple[Citation, str]]]:
        """Those that have something to save, and the citations that are new."""
        due, citations = [], []
        for each in batch:
            old, new, article = each.before, each.after, each.after.article
            is_edited = article and (
                article.current_id != new.revision_id or (article.is_deleted and not new.redirect)
            )
            if each.revisions and is_edited:
                self.export.note(_EDITED_HERE, new.title)
            elif (
                each.revisions
                or old is None
                or (old.redirect, old.section) != (new.redirect, new.section)
            ):
                due.append(each)
                self.counts["redirects" if new.redirect else "updated" if article else "pages"] += 1
                self.counts["revisions"] += each.revisions
            else:
                self.counts["unchanged"] += 1
            for citation in each.citations:
                if citation.key not in self.drafted:
                    self.drafted.add(citation.key)
                    citations.append((citation, new.local_title))
        self.counts["rulings"] += len(citations)
        return due, citations

    @write_lock()
    def _commit(self, batch: list[_Prepared]) -> None:
        rows = self.known.filter(title__in=[each.after.title for each in batch])
        if dict(rows.values_list("title", "revision")) != {
            each.after.title: each.before.revision_id for each in batch if each.before
        }:
            raise ExportError("Another import of this wiki is running. Let that one finish.")
        held = [each.after.article_id for each in batch if each.after.article_id]
        fresh = Article.objects.select_related("game", "current").in_bulk(held)
        for each in batch:
            each.after.article = fresh.get(each.after.article_id)
        due, citations = self._count(batch)
        written = [(self._article(each), each) for each in due if each.revisions]
        add_histories(self.game, [(article, self._revisions(each)) for article, each in written])
        for article, each in written:
            if (
                not each.after.article_id
                and article.title != each.after.local_title
                and article.is_live
            ):
                self.export.note(
                    f"Its title was just taken, so it is “{article.title}”", each.after.title
                )
            each.after.article, each.after.revision = article, article.current
        ImportedPage.objects.filter(pk__in=[e.before.pk for e in due if e.before]).delete()
        ImportedPage.objects.bulk_create(each.after for each in due)
        for citation, cited_in in citations:
            draft_ruling(self.game, citation, cited_in)
        self._remember(Name.CITATION, frozenset(citation.key for citation, _ in citations))

    def _article(self, each: _Prepared) -> Article:
        title = each.page.local or each.page.title.name[:180]
        is_deleted = bool(each.after.redirect)
        new = Article(
            game=self.game, kind=self._kind(each.page), title=title, is_deleted=is_deleted
        )
        return each.after.article or new

    def _revisions(self, each: _Prepared) -> Iterator[Revision]:
        sql = "SELECT time, author, comment, body FROM converted WHERE title = ? ORDER BY rowid"
        for time, author, comment, body in self.export.run(sql, each.after.title):
            yield Revision(
                created_at=datetime.fromisoformat(time),
                author_name=author[:255],
                summary=comment[:500],
                body=body or "",
                is_hidden=body is None,
            )

    def _add_old_titles(self) -> None:
        """So that a link typed later reaches an article by a redirect, or by its old title."""
        for row in self.known.defer("wikitext").exclude(redirect="", title=F("local_title")):
            if row.redirect or row.title_key != title_key(row.local_title):
                with write_lock():
                    article, key = row.leads_to(), row.title_key
                    if article and not graph.by_title(
                        self.game, [key], Article.objects.published()
                    ):
                        add_old_title(article, key)
