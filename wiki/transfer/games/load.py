"""Brings a game's folder into the site. What was changed here is never overwritten."""

import json
import re
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import Any

from django.db import transaction

from resolver.errors import Problem, RulebookError
from wiki.articles import graph, operations
from wiki.articles.edits import Edit
from wiki.articles.games import save_game
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Game, Kind, Origin, Revision
from wiki.articles.titles import TitleError, clean_title, title_key
from wiki.locking import write_lock
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.models import Draft
from wiki.rulebooks.operations import editable, publish
from wiki.rulebooks.ruling_copies import edited_since
from wiki.text.yaml_read import FolderError
from wiki.transfer.games.export import details_of
from wiki.transfer.games.read import GameFolder, PageFile, digest, read_folder, text_digest
from wiki.uploads.images import ImageError, reencoded, within_limit
from wiki.uploads.operations import file_name, save_image

STARTER = "Starter content (model-written)"
_QUEUED = "The folder’s version is in the review queue."


@dataclass
class Outcome:
    """Each is a list of lines for the report."""

    game: Game
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)


@write_lock()
def load_starter_content(fixtures: Path) -> None:
    """Loads the starter games into a site with none. From then on the database is the truth."""
    if Game.objects.exists():
        return
    for file in sorted(fixtures.glob("*/game.yaml")):
        import_game(read_folder(file.parent), STARTER)


def import_game(folder: GameFolder, summary: str) -> Outcome:
    """Raises `FolderError`, and leaves nothing behind, if any part is refused."""
    images = {file: _image(file) for file in folder.images}
    addresses = {file.name: f"/uploads/{file_name(*image)}" for file, image in images.items()}
    with write_lock():
        game = Game.objects.filter(slug=folder.game.slug).first()
        if game:
            with transaction.atomic():  # On its own first, to tell its errors from conflicts.
                _Import(folder, Game(slug=f"{game.slug[:70]}_"), summary, addresses).run()
                transaction.set_rollback(True)
        outcome = _Import(folder, game or Game(slug=folder.game.slug), summary, addresses).run()
        for file, image in images.items():
            try:
                save_image(
                    outcome.game, *image, folder.exported.images.get(file.name, file.stem)[:200]
                )
            except ImageError as error:
                outcome.conflicts.append(f"images/{file.name}: {error}")
    return outcome


def _image(file: Path) -> tuple[bytes, str]:
    try:
        with file.open("rb") as opened:
            original = within_limit(opened)
        fresh, as_given = reencoded(BytesIO(original)), (original, file.suffix[1:])
        # An export's image is named by its digest, which encoding it once more would change.
        return as_given if file_name(*as_given) == file.name and fresh[1] == as_given[1] else fresh
    except ImageError as error:
        raise FolderError([f"{file}: {error}"]) from None


class _Import:
    def __init__(
        self, folder: GameFolder, game: Game, summary: str, images: dict[str, str]
    ) -> None:
        self.folder, self.game, self.summary, self.images = folder, game, summary, images
        self.is_new = game.pk is None
        own = Origin.EXPORT if folder.exported.game else Origin.OTHER
        self.origin = Origin.STARTER if summary == STARTER else own
        # What came from another kind of folder may hold somebody's edits, and counts as one.
        self.replaceable = {self.origin, Origin.STARTER}
        self.outcome = Outcome(game)

    def run(self) -> Outcome:
        self.details()
        newest = find_rulebook(self.game)
        is_in_step = not newest or not any(edited_since(self.game, newest.rulebook).values())
        for file in self.folder.articles:
            self.page(file, Kind(file.details.kind), {})
        # Successors come first. Rulings in a circle never become ready, and are then refused.
        waiting = dict(self.folder.rulings)
        while waiting:
            ready = [key for key, it in waiting.items() if it.details.superseded_by not in waiting]
            for key in ready or list(waiting):
                page = waiting.pop(key)
                details = page.details.model_dump(mode="json", by_alias=True) | {"id": key}
                self.page(page, Kind.RULING, {k: v for k, v in details.items() if v})
        for each in self.folder.pages:
            self.old_titles(each)
        if self.folder.rulebook.data:
            self.rulebook(is_in_step=is_in_step)
        return self.outcome

    def details(self) -> None:
        game, given = self.game, self.folder.game.model_dump(exclude={"slug"})
        is_as_exported = self.is_new or digest(details_of(game)) == self.folder.exported.game
        earlier = game.from_folder.get(self.origin) or game.from_folder.get(Origin.STARTER, {})
        for name, value in given.items():
            own, last = getattr(game, name), earlier.get(name)
            if own != value and (is_as_exported or own == last):
                setattr(game, name, value)
                self.outcome.updated += [] if self.is_new else [f"game.yaml: {name}"]
            elif value not in (own, last):
                self.outcome.conflicts.append(
                    f"game.yaml: Its {name} was changed here, and is kept."
                )
        game.from_folder[self.origin] = given
        save_game(game)

    def page(self, file: PageFile[Any], kind: Kind, details: dict[str, str]) -> None:
        body = re.sub(
            r"(?<=\]\()(?:\.\./)?images/([^\s()]+)",
            lambda m: self.images.get(m[1], m[0]),
            file.body,
        )
        edit = Edit(body, file.details.lead, self.summary, details=details)
        try:
            with transaction.atomic():
                if article := self.existing(file, details.get("id")):
                    self.update(article, file, kind, edit)
                else:
                    self.mark(operations.create_article(self.game, file.details.title, kind, edit))
                    self.outcome.added.append(file.name)
        except (TitleError, ArticleError) as error:
            if self.is_new:
                path = ("title",) if isinstance(error, TitleError) else ()
                raise file.document.error([Problem(path, str(error))]) from None
            self.outcome.conflicts.append(f"{file.name}: {error} It was left out.")

    def existing(self, file: PageFile[Any], key: str | None) -> Article | None:
        if self.is_new:
            return None
        written = Article.objects.filter(current__isnull=False).select_related("game", "current")
        if key:
            return written.filter(game=self.game, ruling__key=key).first()
        for title in map(title_key, [file.details.title, *file.details.formerly]):
            for is_deleted in (False, True):
                others = written.filter(is_deleted=is_deleted).exclude(kind=Kind.RULING)
                if found := graph.by_title(self.game, [title], others):
                    return found[title]
        return None

    def update(self, article: Article, file: PageFile[Any], kind: Kind, edit: Edit) -> None:
        current, title = article.current, clean_title(file.details.title)
        assert current is not None
        last = article.revisions.filter(origin__in=self.replaceable).order_by("pk").last()
        based_on = self.folder.exported.pages.get(file.name)
        is_untouched = text_digest(current) in (based_on, last and text_digest(last))
        is_renamed = title != article.title and not article.revisions.filter(title=title).exists()
        if article.is_deleted:
            self.outcome.kept.append(f"{file.name}: It was deleted here.")
            return
        if is_untouched or edit.says_the_same(current):
            if is_renamed:
                article = operations.rename(article, title, self.summary, None)
            if is_renamed or kind != article.kind or not edit.says_the_same(current):
                article.kind = kind
                operations.publish(article, edit)
                self.outcome.updated.append(file.name)
                self.mark(article)
            return
        earlier = {text_digest(each): each for each in article.revisions.order_by("pk").iterator()}
        if (same := earlier.get(text_digest(edit))) and same.state != Revision.State.PENDING:
            self.outcome.kept.append(f"{file.name}: It was edited here.")
            return
        if same is None:
            article.current = earlier.get(based_on or "") or last or current
            more = {"state": Revision.State.PENDING, "origin": self.origin}
            operations.save_revision(
                article, replace(edit, summary=f"{self.summary}: {file.name}"), **more
            )
        self.outcome.conflicts.append(f"{file.name}: It was edited here too. {_QUEUED}")

    def old_titles(self, file: PageFile[Any]) -> None:
        own, *old = map(title_key, [file.details.title, *file.details.formerly])
        found = graph.by_title(self.game, [own, *old], Article.objects.published()) if old else {}
        for key in (key for key in old if own in found and key not in found):
            operations.add_old_title(found[own], key)

    def rulebook(self, *, is_in_step: bool) -> None:
        """`is_in_step`: no change to a ruling here is waiting for a moderator to publish it."""
        game, data = self.game, self.folder.rulebook.data
        books = {digest(editable(each.data)): each for each in game.rulebooks.reverse()}
        newest, last = (
            game.rulebooks.first(),
            game.rulebooks.filter(origin__in=self.replaceable).first(),
        )
        own, given = newest and digest(editable(newest.data)), digest(editable(data))
        dated = find_rulebook(game)
        is_behind = is_in_step and dated and any(edited_since(game, dated.rulebook).values())
        is_untouched = own in (given, None, self.folder.exported.rulebook) or newest == last
        if given == own and not is_behind:
            return
        if is_untouched and is_in_step and self.publish(data):
            (self.outcome.updated if newest else self.outcome.added).append("rulebook")
        elif given in books and not is_untouched:
            self.outcome.kept.append("rulebook: It was changed here.")
        else:
            draft, is_made = game.drafts.get_or_create(
                author=None,
                note=f"{self.summary} ({given})",
                defaults={
                    "base": books.get(self.folder.exported.rulebook) or last or newest,
                    "document": json.dumps(editable(data)),
                    "state": Draft.State.PROPOSED,
                },
            )
            lines = self.outcome.conflicts if is_made or draft.is_open else self.outcome.kept
            lines.append(
                f"rulebook: The rules or their rulings were changed here. {_QUEUED * draft.is_open}"
            )

    def publish(self, data: dict[str, Any]) -> bool:
        try:
            book = publish(self.game, data, self.summary)
        except RulebookError as error:
            if self.is_new:
                raise self.folder.rulebook.error(error.problems) from None
            return False
        return bool(self.game.rulebooks.filter(pk=book.pk).update(origin=self.origin))

    def mark(self, article: Article) -> None:
        Revision.objects.filter(pk=article.current_id or 0).update(origin=self.origin)
