"""A game out to a folder, and back into a site that has moved on."""

import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.drafts import Drafting
from tests.support.rulebooks import GAMES, ROOT
from tests.support.site import WARMACHINE, article, edit, image_file, words, write
from wiki.articles.models import Game, Revision
from wiki.rulebooks.models import Draft

GAME = "/games/wh40k-11e"
pytestmark = pytest.mark.django_db


def command(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def files(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def change(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def round_trip(slug, folder):
    command("export-game", slug, folder / "first")
    Game.objects.filter(slug=slug).update(slug="moved-aside")
    command("import-game", folder / "first")
    command("export-game", slug, folder / "second")
    return files(folder / "first"), files(folder / "second")


@pytest.mark.parametrize("slug", [each for each in GAMES if each != "warmachine-mk3"])
def test_export_import_export_gives_the_same_files(slug, tmp_path):
    first, second = round_trip(slug, tmp_path)
    assert first == second


def test_so_it_does_with_awkward_titles_renames_and_photographs(moderator, client, tmp_path):
    for title in ("null", "Con", "A: b", "a b", "---", "灰の道", "'x' \"y\""):
        write(moderator, title, "---\ntitle: x\n---\n    code", lead="# no: [1]")
    moderator.post(f"{article('Charges').url('article')}/rename", {"title": "Rushes"})
    moderator.post(f"{WARMACHINE}/uploads", {"image": image_file("a.jpg", "JPEG")})
    first, second = round_trip("warmachine-mk3", tmp_path)
    assert first == second
    assert [each.suffix for each in first if each.parts[0] == "images"] == [".jpg"]
    assert "not written yet" not in client.get(f"{WARMACHINE}/articles/assault").text


def test_an_export_never_overwrites_unless_it_is_told_to(tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(CommandError, match="not empty"):
        command("export-game", "wh40k-11e", tmp_path)
    command("export-game", "wh40k-11e", tmp_path, "--overwrite")
    assert (tmp_path / "notes.txt").exists()


def test_an_edited_export_comes_back_as_revisions_and_a_clash_goes_to_review(moderator, tmp_path):
    for title in ("Folder", "Site", "Both"):
        write(moderator, title, "One.\n\nTwo.")
    command("export-game", "warmachine-mk3", tmp_path)
    for title in ("folder", "both"):
        change(tmp_path / f"articles/{title}.md", "One.", "Theirs.")
    for title in ("Site", "Both"):
        edit(moderator, title, "One.\n\nOurs.")
    for _ in range(2):
        report = command("import-game", tmp_path)
        assert "Conflicts: 1\n    articles/both.md: It was edited here too" in report
    bodies = [article(title).body for title in ("Folder", "Site", "Both")]
    assert bodies == ["Theirs.\n\nTwo.", "One.\n\nOurs.", "One.\n\nOurs."]
    moderator.post(Revision.objects.get(state="pending").get_absolute_url(), {"approve": ""})
    assert article("Both").body == "Theirs.\n\nOurs."
    assert "Conflicts: 0" in command("import-game", tmp_path)


@pytest.fixture
def newer(tmp_path):
    folder = shutil.copytree(ROOT / "fixtures/wh40k-11e", tmp_path / "game")
    change(folder / "rulebook/1-declare.yaml", "It has Advanced", "Upstream says it Advanced")
    return folder


def test_a_site_takes_newer_starter_content(newer, client):
    change(newer / "rulings/within-12.md", "No bonus", "No trick")
    assert "Updated: 2\n    rulings/within-12.md\n    rulebook" in command("import-game", newer)
    assert "Upstream says" in words(
        client.get(f"{GAME}/resolve/declare?gap=5&advanced_this_turn=1")
    )
    assert "Updated: 0" in command("import-game", newer)


def test_newer_rules_wait_as_a_draft_where_a_moderator_has_published(newer, administrator, client):
    own = Drafting(administrator, GAME)
    own.item("rules", "fell-back", because="Ours.")
    own.publish()
    for _ in range(2):
        assert "Conflicts: 1\n    rulebook" in command("import-game", newer)
    own.url = Draft.objects.get(state="proposed").get_absolute_url()
    own.publish()
    page = client.get(f"{GAME}/resolve/declare?gap=5&advanced_this_turn=1&fell_back=1")
    assert all(part in words(page) for part in ("Upstream says", "Ours."))


def test_a_bad_folder_leaves_a_live_game_as_it_was(newer):
    change(newer / "rulings/within-12.md", "No bonus", "No trick")
    change(newer / "rulebook/1-declare.yaml", "direct_distance > 12", "gpa > 12")
    with pytest.raises(CommandError, match="Did you mean “gap”"):
        command("import-game", newer)
    assert not Revision.objects.filter(body__contains="No trick").exists()


def test_a_link_that_climbs_out_of_the_folder_is_refused(newer, tmp_path):
    (tmp_path / "secret.md").write_text("---\ntitle: S\nkind: guide\n---\nSecret")
    (newer / "articles/secret.md").symlink_to(tmp_path / "secret.md")
    with pytest.raises(CommandError, match="leads out of the game’s folder"):
        command("import-game", newer)


@pytest.mark.parametrize("is_moved", [False, True])
def test_an_edit_that_came_through_an_export_is_still_local(administrator, tmp_path, is_moved):
    ruling = Game.objects.get(slug="wh40k-11e").rulings.get(key="within-12").article
    form = {**ruling.current.details, "body": "Ours.", "base": 1}
    administrator.post(f"{ruling.url('article')}/edit", form)
    command("export-game", "wh40k-11e", tmp_path)
    Game.objects.filter(slug="wh40k-11e" if is_moved else "").update(slug="moved-aside")
    command("import-game", tmp_path)
    command("import-game", "wh40k-11e")
    assert "Ours." in administrator.get(f"{GAME}/rulings/within-12").text
