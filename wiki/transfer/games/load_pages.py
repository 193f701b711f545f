"""Imports a folder's pages. A page that both sides changed waits for review."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db import transaction

from resolver.errors import Problem
from wiki.articles import graph, operations
from wiki.articles.bulk_import import History, add_histories
from wiki.articles.edits import Edit
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Origin, Revision
from wiki.articles.profile_details import profile_of
from wiki.articles.titles import TitleError, clean_title, title_key
from wiki.profiles.last_import import remember_import
from wiki.profiles.naming import new_title
from wiki.transfer.games.import_run import QUEUED_NOTE, ImportRun
from wiki.transfer.games.merge_starter_page import last_starter_text, merge_starter_page
from wiki.transfer.games.read import PageFile, RulingDetails, text_digest

# The target of a Markdown link to the folder's images, as in `![words](../images/name.png)`.
_IMAGE_LINK = re.compile(r"(?<=\]\()(?:\.\./)?images/(?P<name>[^\s()]+)")
_PROFILES_A_BATCH = 200


def import_pages(run: ImportRun) -> None:
    for article_file in run.folder.articles:
        _import_page(run, article_file, Kind(article_file.details.kind), details={})
    for ruling_id in _successors_first(run.folder.rulings):
        ruling_file = run.folder.rulings[ruling_id]
        _import_page(run, ruling_file, Kind.RULING, _ruling_details(ruling_id, ruling_file))
    _import_profiles(run)
    # Old titles come last, so that they never take a title that a page has now.
    for file in run.folder.pages:
        _add_old_titles(run.game, file)


def _import_profiles(run: ImportRun) -> None:
    """A profile is known by its id. There may be thousands, so the ids are read only once."""
    profiles = run.game.articles.filter(kind=Kind.PROFILE, current__isnull=False)
    pk_by_id = {details["id"]: pk for pk, details in profiles.values_list("pk", "current__details")}
    titles = set(graph.every_title(run.game))
    added: list[History] = []
    last_imports = []
    for profile_id, file in run.folder.profiles.items():
        details = file.details.to_details(profile_id, default_name=file.details.title)
        edit = _edit_from(run, file, details)
        with _reporting_errors(run, file):
            if profile_id in pk_by_id:
                article = profiles.select_related("game", "current").get(pk=pk_by_id[profile_id])
                _update_article(run, article, file, Kind.PROFILE, edit)
            else:
                article = _new_profile(run, file, edit, titles)
                revision = Revision(
                    lead=edit.lead,
                    body=edit.body,
                    details=details,
                    summary=edit.summary,
                    origin=run.origin,
                )
                added.append((article, [revision]))
                run.report.added.append(file.name)
            if last_import := file.details.last_import:
                last_imports.append((article, details, last_import.to_details(last_import.id)))

    for start in range(0, len(added), _PROFILES_A_BATCH):
        add_histories(run.game, added[start : start + _PROFILES_A_BATCH])
    for article, details, imported in last_imports:
        if article.current and article.current.details == details:
            remember_import(article, imported)


def _new_profile(run: ImportRun, file: PageFile[Any], edit: Edit, titles: set[str]) -> Article:
    """An unsaved article for a profile. If its title is taken, the faction is added to it."""
    title = clean_title(file.details.title)
    if title_key(title) in titles:
        title = new_title(profile_of(edit.details), titles)
    operations.check_text(Article(game=run.game, title=title), edit.body)
    titles.add(title_key(title))
    return Article(game=run.game, kind=Kind.PROFILE, title=title, lead=edit.lead)


def _successors_first(rulings: dict[str, PageFile[RulingDetails]]) -> Iterator[str]:
    """Yields the rulings' ids, so that a ruling exists before another names it as its successor."""
    waiting = {ruling_id: file.details.superseded_by for ruling_id, file in rulings.items()}
    while waiting:
        ready = [ruling_id for ruling_id, successor in waiting.items() if successor not in waiting]
        if not ready:
            # These supersede each other in a circle. Saving them gives the error that says so.
            ready = list(waiting)
        for ruling_id in ready:
            del waiting[ruling_id]
            yield ruling_id


def _ruling_details(ruling_id: str, file: PageFile[RulingDetails]) -> dict[str, str]:
    details = file.details.model_dump(mode="json", by_alias=True)
    details["id"] = ruling_id
    details["asked_as"] = "\n".join(file.details.asked_as)
    return {name: value for name, value in details.items() if value}


def _import_page(run: ImportRun, file: PageFile[Any], kind: Kind, details: dict[str, str]) -> None:
    edit = _edit_from(run, file, details)
    with _reporting_errors(run, file):
        if article := _find_article(run, file, details.get("id")):
            _update_article(run, article, file, kind, edit)
        else:
            article = operations.create_article(run.game, file.details.title, kind, edit)
            _record_origin(run, article)
            run.report.added.append(file.name)


def _edit_from(run: ImportRun, file: PageFile[Any], details: dict[str, str]) -> Edit:
    body = _link_to_uploads(file.body, run.image_urls)
    was_stored = run.origin == Origin.EXPORT
    return Edit(body, file.details.lead, run.summary, details=details, may_be_long=was_stored)


@contextmanager
def _reporting_errors(run: ImportRun, file: PageFile[Any]) -> Iterator[None]:
    """Undoes the import of one page if it is refused, and reports that."""
    try:
        with transaction.atomic():
            yield
    except (TitleError, ArticleError) as error:
        # A new game has nothing to conflict with, so the fault is the folder's.
        if run.is_new_game:
            path = ("title",) if isinstance(error, TitleError) else ()
            raise file.document.error([Problem(path, str(error))]) from None
        run.report.conflicts.append(f"{file.name}: {error} It was left out.")


def _link_to_uploads(body: str, image_urls: dict[str, str]) -> str:
    def upload_url(link: re.Match[str]) -> str:
        return image_urls.get(link["name"], link[0])

    return _IMAGE_LINK.sub(upload_url, body)


def _find_article(run: ImportRun, file: PageFile[Any], ruling_id: str | None) -> Article | None:
    """Finds the site's copy of a page: a ruling by its id, an article by any title it has had."""
    if run.is_new_game:
        return None
    articles = Article.objects.filter(current__isnull=False).select_related("game", "current")
    if ruling_id:
        return articles.filter(game=run.game, ruling__key=ruling_id).first()
    articles = articles.exclude(kind__in=[Kind.RULING, Kind.PROFILE])
    for title in [file.details.title, *file.details.formerly]:
        key = title_key(title)
        for is_deleted in (False, True):
            candidates = articles.filter(is_deleted=is_deleted)
            if matches := graph.find_by_title(run.game, [key], candidates):
                return matches[key]
    return None


def _update_article(
    run: ImportRun, article: Article, file: PageFile[Any], kind: Kind, edit: Edit
) -> None:
    assert article.current is not None
    title = clean_title(file.details.title)
    if article.is_deleted:
        run.report.kept.append(f"{file.name}: It was deleted here.")
        return
    is_same_text = edit.says_the_same(article.current)
    is_edited = not is_same_text and _was_edited_on_site(run, article, file)
    starter_base = None
    if is_edited and run.origin == Origin.STARTER:
        starter_base = last_starter_text(article)
    if is_edited and starter_base is None:
        _keep_site_text(run, article, file, edit)
        return

    # If the article had the folder's title before, the site renamed it, and the new name stands.
    is_renamed = title != article.title and not article.revisions.filter(title=title).exists()
    if is_renamed and kind == Kind.PROFILE:
        # Its title may differ from the folder's because another page has that one.
        others = run.game.articles.published().exclude(pk=article.pk)
        is_renamed = not graph.find_by_title(run.game, [title_key(title)], others)
    if is_renamed:
        article = operations.rename(article, title, run.summary, None)
    if starter_base is not None:
        merge_starter_page(run, article, file.name, starter_base, edit)
    elif is_renamed or kind != article.kind or not is_same_text:
        article.kind = kind
        operations.publish(article, edit)
        _record_origin(run, article)
        run.report.updated.append(file.name)


def _was_edited_on_site(run: ImportRun, article: Article, file: PageFile[Any]) -> bool:
    """Says whether the site's text is neither what was exported nor what was last imported."""
    assert article.current is not None
    site_digest = text_digest(article.current)
    if site_digest == run.folder.exported.pages.get(file.name):
        return False
    last_imported = _last_imported_revision(run, article)
    return last_imported is None or site_digest != text_digest(last_imported)


def _last_imported_revision(run: ImportRun, article: Article) -> Revision | None:
    return article.revisions.filter(origin__in=run.replaceable_origins).order_by("pk").last()


def _keep_site_text(run: ImportRun, article: Article, file: PageFile[Any], edit: Edit) -> None:
    """Leaves an edited article as it is, and proposes the folder's text if that is new."""
    revisions = article.revisions.order_by("pk").iterator()
    revisions_by_digest = {text_digest(revision): revision for revision in revisions}
    same_revision = revisions_by_digest.get(text_digest(edit))
    if same_revision and same_revision.state != Revision.State.PENDING:
        run.report.kept.append(f"{file.name}: It was edited here.")
        return
    if same_revision is None:
        exported = revisions_by_digest.get(run.folder.exported.pages.get(file.name, ""))
        # The proposal starts from the text that the folder started from, so that approving it
        # merges the two sides. The article itself is not saved.
        article.current = exported or _last_imported_revision(run, article) or article.current
        proposal = replace(edit, summary=f"{run.summary}: {file.name}")
        operations.save_revision(article, proposal, state=Revision.State.PENDING, origin=run.origin)
    run.report.conflicts.append(f"{file.name}: It was edited here too. {QUEUED_NOTE}")


def _record_origin(run: ImportRun, article: Article) -> None:
    """Marks the current revision as imported, so that a later import may replace it."""
    assert article.current_id is not None
    Revision.objects.filter(pk=article.current_id).update(origin=run.origin)


def _add_old_titles(game: Game, file: PageFile[Any]) -> None:
    old_keys = [title_key(title) for title in file.details.formerly]
    if not old_keys:
        return
    key = title_key(file.details.title)
    articles = graph.find_by_title(game, [key, *old_keys], Article.objects.published())
    if key not in articles:
        return
    for old_key in old_keys:
        if old_key not in articles:
            operations.add_old_title(articles[key], old_key)
