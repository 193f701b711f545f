"""Profiles in game folders and backups."""

import shutil
from dataclasses import replace

import pytest
from django.core.management import CommandError

from resolver.profiles import Profile, ProfileAbility, Variant
from tests.support.profiles import RIDERS, article_of, change, store, stored
from tests.support.rulebooks import ROOT
from tests.support.site import search
from tests.wiki.transfer.test_exporting import command, round_trip
from wiki.articles.edits import Edit
from wiki.articles.models import Game, Kind, Revision
from wiki.articles.operations import create_article
from wiki.transfer.backups.archive import back_up, restore
from wiki.transfer.games.check import find_broken_parts
from wiki.transfer.games.load import import_game
from wiki.transfer.games.read import read_folder

SLUG = "wh40k-11e"
NEWT = "---\ntitle: Newt\nfaction: Fenfolk\nstats:\n  move: 6\nsource: A card\n---\n"


@pytest.fixture
def game(db):
    return Game.objects.get(slug=SLUG)


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(ROOT / "fixtures" / SLUG, tmp_path / "game")
    (folder / "profiles").mkdir(exist_ok=True)
    (folder / "profiles/newt.md").write_text(NEWT)
    return folder


def test_an_export_keeps_profiles_and_which_edits_were_a_moderators(game, moderator, tmp_path):
    line = Variant("null", {"move": '6"'}, (ProfileAbility("- a: [b] #c", False),))
    odd = Profile("con", "Yes: [no] | 灰", "~", stat_lines=(line,))
    store(game, RIDERS, odd)
    change(game, "riders", moderator.user, faction="Hillfolk")
    first, second = round_trip(SLUG, tmp_path)
    assert first == second

    copy = Game.objects.get(slug=SLUG)
    assert stored(copy, "con") == odd
    store(copy, replace(RIDERS, stats={"move": "1"}))
    assert stored(copy, "riders") == replace(RIDERS, faction="Hillfolk", stats={"move": "1"})


def test_an_export_holds_nothing_of_an_import_that_was_hidden(game, moderator, tmp_path):
    store(game, RIDERS)
    change(game, "riders", moderator.user, faction="Hillfolk")
    article_of(game, "riders").revisions.filter(number=1).update(is_hidden=True)
    command("export-game", SLUG, tmp_path / "out")
    assert RIDERS.faction not in (tmp_path / "out/profiles/riders.md").read_text()


def test_a_newer_folder_updates_a_profile_unless_it_was_edited(game, folder, moderator):
    assert "Added: 1" in command("import-game", folder)
    (folder / "profiles/newt.md").write_text(NEWT.replace("6", "7"))
    command("import-game", folder)
    assert stored(game, "newt").stats == {"move": "7"}

    change(game, "newt", moderator.user, faction="Hillfolk")
    (folder / "profiles/newt.md").write_text(NEWT.replace("6", "8"))
    assert "profiles/newt.md: It was edited here too" in command("import-game", folder)
    moderator.user.games.add(game)
    moderator.post(Revision.objects.get(state="pending").get_absolute_url(), {"approve": ""})
    newt = stored(game, "newt")
    assert (newt.faction, newt.stats) == ("Hillfolk", {"move": "8"})


def test_a_profile_comes_in_beside_an_article_with_its_title(game, folder):
    create_article(game, "Newt", Kind.GUIDE, Edit("Ours."))
    command("import-game", folder)
    assert article_of(game, "newt").title == "Newt (Fenfolk)"
    report = command("import-game", folder)
    assert "Updated: 0" in report
    assert "Conflicts: 0" in report


def test_a_mistake_in_a_profiles_file_gives_its_line(game, folder):
    (folder / "profiles/newt.md").write_text(NEWT.replace("faction", "facton"))
    with pytest.raises(CommandError, match=r"newt\.md:3"):
        command("import-game", folder)


def test_a_check_finds_a_stat_that_the_rulebook_lacks(game, folder):
    (folder / "profiles/newt.md").write_text(NEWT.replace("move", "mvoe"))
    read = read_folder(folder)
    [problem] = find_broken_parts(read, import_game(read, "Checked").game)
    assert "newt.md:5" in problem
    assert "Did you mean “move”" in problem


def test_a_restore_brings_back_profiles_and_abilities(warmachine, moderator, client, tmp_path):
    store(warmachine, RIDERS)
    change(warmachine, "riders", moderator.user, faction="Hillfolk")
    back_up(tmp_path / "site.zip")
    change(warmachine, "riders", moderator.user, name="Later")
    restore(tmp_path / "site.zip", overwrite=True)

    assert search(client, "marsh riders") == ["marsh-riders"]
    assert search(client, "ghostly", kind="ability")[0] == "ghostly"
    store(warmachine, RIDERS)
    assert stored(warmachine, "riders") == replace(RIDERS, faction="Hillfolk")
