"""Takes a starter game's newer content into a site."""

from dataclasses import replace
from pathlib import Path

from wiki.accounts.models import User
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.jobs.unfinished_games import require_finished_if_exists
from wiki.locking import write_lock
from wiki.starter.rules import take_rules
from wiki.text.yaml_read import ParsedYaml
from wiki.transfer.games.import_run import ImportReport
from wiki.transfer.games.load import STARTER_SUMMARY, import_game
from wiki.transfer.games.load_rulebook import has_unpublished_ruling_edits
from wiki.transfer.games.read import GameFolder, read_folder
from wiki.transfer.games.starter_files import record_taken


def take_starter_game(path: Path, actor: User | None = None) -> ImportReport:
    """Adds a starter game, or merges its folder with what the site has made of it.

    It is one transaction, and taking the same folder again changes nothing. Raises `FileError` or
    `UnfinishedGameError`.
    """
    folder = read_folder(path)
    with write_lock():
        require_finished_if_exists(folder.game.slug)
        game = Game.objects.filter(slug=folder.game.slug).first()
        if game is None or not game.rulebooks.exists():
            report = import_game(folder, STARTER_SUMMARY)
        else:
            report = _update(game, folder)
        record_taken(report.game, path)
        if report.added or report.updated or report.merged:
            subject = "the starter content to this release’s"
            record_change(Action.CONFIGURE, actor, report.game, subject=subject)
    return report


def _update(game: Game, folder: GameFolder) -> ImportReport:
    # This is asked before the pages are imported, since they may change rulings too.
    had_ruling_edits = has_unpublished_ruling_edits(game)
    pages_only = replace(folder, rulebook=ParsedYaml(folder.rulebook.file))
    report = import_game(pages_only, STARTER_SUMMARY)
    if folder.rulebook.data:
        take_rules(report, folder.rulebook.data, had_ruling_edits=had_ruling_edits)
    return report
