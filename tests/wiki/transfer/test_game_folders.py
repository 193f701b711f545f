import shutil

import pytest

from tests.support.rulebooks import ROOT
from wiki.articles.models import Article, Game
from wiki.text.yaml_read import FileError
from wiki.transfer.games.load import import_game, load_starter_content
from wiki.transfer.games.read import read_folder

RULES = "rulebook/1-declare.yaml"


@pytest.fixture
def copy(tmp_path):
    folder = shutil.copytree(ROOT / "fixtures/wh40k-11e", tmp_path / "game")
    change(folder / "game.yaml", "slug: wh40k-11e", "slug: copy")
    return folder


def change(file, old, new):
    """Returns the number of the line that it changed."""
    text = file.read_text()
    file.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (RULES, "when: direct_distance > 12", "when: gpa > 12", "Did you mean “gap”?"),
        (RULES, "when: direct_distance > 12", "when: 'x' in y", "needs quotes"),
        (RULES, "when: direct_distance > 12", "when: &a gap > 12", "aliases are not allowed"),
        (RULES, "It has Advanced", "See rule #3 on", "Put the value in quotes"),
        ("rulings/within-12.md", "authority: rulebook", "authority: me", "authority"),
        ("game.yaml", "format: 1", "format: 2", "format"),
    ],
)
def test_an_error_gives_its_file_and_line_and_leaves_nothing(db, copy, file, old, new, message):
    line = change(copy / file, old, new)
    with pytest.raises(FileError) as refusal:
        import_game(read_folder(copy), "Test")
    assert f"{copy / file}:{line}:" in str(refusal.value)
    assert message in str(refusal.value)
    assert not Game.objects.filter(slug="copy").exists()


def test_a_failing_example_stops_the_game_from_loading(db, copy):
    change(copy / RULES, "when: direct_distance > 12", "when: direct_distance > 11")
    with pytest.raises(FileError, match="“Exactly 12″ away”: may_charge should be yes"):
        import_game(read_folder(copy), "Test")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(copy, encoding):
    def content(folder):
        return folder.game, folder.rulebook.data, [(a.details, a.body) for a in folder.articles]

    clean = content(read_folder(copy))
    for file in [*copy.rglob("*.yaml"), *copy.rglob("*.md")]:
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert content(read_folder(copy)) == clean


def test_starter_content_is_loaded_only_into_a_new_site(db):
    before = Article.objects.count()
    load_starter_content(ROOT / "fixtures")
    assert Article.objects.count() == before
