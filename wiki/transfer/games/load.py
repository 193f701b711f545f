"""Imports a game's folder into the site. What was changed on the site is never overwritten."""

from pathlib import Path

from django.db import transaction

from wiki.articles.games import save_game
from wiki.articles.models import Game, Origin
from wiki.locking import write_lock
from wiki.transfer.games.export import game_details
from wiki.transfer.games.import_run import ImportReport, ImportRun
from wiki.transfer.games.load_pages import import_pages
from wiki.transfer.games.load_rulebook import has_unpublished_ruling_edits, import_rulebook
from wiki.transfer.games.read import GameFolder, digest, read_folder
from wiki.transfer.games.read_images import FolderImage, read_images
from wiki.transfer.games.starter_files import record_taken, starter_folders
from wiki.uploads.images import ImageError
from wiki.uploads.operations import save_image

STARTER_SUMMARY = "Starter content (model-written)"

_MAX_DESCRIPTION_LENGTH = 200
_MAX_TRIAL_SLUG_LENGTH = 70


def load_starter_content(fixtures: Path) -> None:
    """Loads the starter games into a site with none. From then on the database is the truth."""
    if Game.objects.exists():
        return  # Without taking the lock, which a full disk may refuse.
    with write_lock():
        if Game.objects.exists():
            return
        for folder in starter_folders(fixtures).values():
            report = import_game(read_folder(folder), STARTER_SUMMARY)
            record_taken(report.game, folder)


def import_game(folder: GameFolder, summary: str) -> ImportReport:
    """Adds a game or brings it up to date.

    An image that cannot be used is left out, and reported. If any other part of the folder is
    refused, it raises `FileError` and leaves nothing behind.
    """
    images, refusals = read_images(folder.images)
    image_urls = {file.name: f"/uploads/{image.stored_name}" for file, image in images.items()}
    with write_lock():
        game = Game.objects.filter(slug=folder.game.slug).first()
        if game is None:
            game = Game(slug=folder.game.slug)
        elif summary != STARTER_SUMMARY:  # A release's own folders have been checked already.
            _try_as_new_game(folder, summary, image_urls)
        report = _import_into(game, folder, summary, image_urls)
        _save_images(images, folder, report)
    for file, reason in refusals.items():
        report.left_out.append(f"images/{file.name}: {reason}")
    return report


def _try_as_new_game(folder: GameFolder, summary: str, image_urls: dict[str, str]) -> None:
    """Imports the folder on its own and rolls back, to tell its own errors from conflicts."""
    # No real slug has an underscore.
    trial_game = Game(slug=f"{folder.game.slug[:_MAX_TRIAL_SLUG_LENGTH]}_")
    with transaction.atomic():
        _import_into(trial_game, folder, summary, image_urls)
        transaction.set_rollback(True)


def _import_into(
    game: Game, folder: GameFolder, summary: str, image_urls: dict[str, str]
) -> ImportReport:
    run = ImportRun(
        folder=folder,
        game=game,
        is_new_game=game.pk is None,
        summary=summary,
        origin=_origin_of(folder, summary),
        image_urls=image_urls,
        report=ImportReport(game),
    )
    _import_details(run)
    # This is asked before the pages are imported, since they may change rulings too.
    had_ruling_edits = has_unpublished_ruling_edits(game)
    import_pages(run)
    if folder.rulebook.data:
        import_rulebook(run, had_ruling_edits=had_ruling_edits)
    return run.report


def _origin_of(folder: GameFolder, summary: str) -> Origin:
    if summary == STARTER_SUMMARY:
        return Origin.STARTER
    if folder.exported.game:
        return Origin.EXPORT
    return Origin.OTHER


def _import_details(run: ImportRun) -> None:
    """Takes each value in `game.yaml`, unless that value was changed on the site."""
    game = run.game
    folder_values = run.folder.game.model_dump(exclude={"slug"})
    is_untouched = run.is_new_game or digest(game_details(game)) == run.folder.exported.game
    last_imported = game.from_folder.get(run.origin) or game.from_folder.get(Origin.STARTER, {})
    last_imported = {"successor": "", **last_imported}  # An earlier release had no such key.
    for name, folder_value in folder_values.items():
        site_value = getattr(game, name)
        if site_value == folder_value:
            continue
        if is_untouched or site_value == last_imported.get(name):
            setattr(game, name, folder_value)
            if not run.is_new_game:
                run.report.updated.append(f"game.yaml: {name}")
        elif folder_value != last_imported.get(name):
            run.report.conflicts.append(f"game.yaml: Its {name} was changed here, and is kept.")
    game.from_folder[run.origin] = folder_values
    save_game(game)


def _save_images(images: dict[Path, FolderImage], folder: GameFolder, report: ImportReport) -> None:
    for file, image in images.items():
        description = folder.exported.images.get(file.name, file.stem)[:_MAX_DESCRIPTION_LENGTH]
        try:
            save_image(report.game, image.content, image.extension, description)
        except ImageError as error:
            report.conflicts.append(f"images/{file.name}: {error}")
