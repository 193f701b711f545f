import json
import shutil
from zipfile import ZipFile

from tests.support.rulebooks import ROOT
from tests.support.servers import run


def test_check_game_gives_file_and_line_and_touches_no_site(tmp_path):
    folder = shutil.copytree(ROOT / "fixtures/wh40k-11e", tmp_path / "game")
    assert "11th edition is sound." in run(tmp_path / "data", "check-game", folder).stdout
    page = folder / "articles/new.md"
    page.write_text("---\ntitle: N\nkind: guide\n---\nA\nb {{cite x}}\n\n{{resolver charge gpa=1}}")
    failed = run(tmp_path / "data", "check-game", folder)
    assert failed.returncode == 1
    assert f"{page}:6: There is no ruling" in failed.stderr
    assert f"{page}:8: There is no fact called “gpa”" in failed.stderr
    assert not (tmp_path / "data").exists()


def test_a_backup_from_before_a_migration_is_brought_up_to_date(tmp_path):
    """It is made from today's, by taking out what the rulebooks' later migrations added."""
    run(tmp_path / "old", "import-game", "wh40k-11e")
    run(tmp_path / "old", "backup", tmp_path / "today.zip")
    with ZipFile(tmp_path / "today.zip") as today, ZipFile(tmp_path / "old.zip", "w") as old:
        for name in today.namelist():
            text = today.read(name).decode()
            if name == "backup.json":
                about = json.loads(text)
                earlier = dict(about["migrations"]) | {"rulebooks": "0001_initial"}
                del about["rows"]["rulebooks.inheritedruling"], about["rows"]["rulebooks.parentage"]
                text = json.dumps(about | {"migrations": list(earlier.items())})
            if "publishedrulebook" in name:
                text = text.replace('"origin": "starter", ', "")
            old.writestr(name, text)
    restored = run(tmp_path / "new", "restore", tmp_path / "old.zip")
    assert restored.returncode == 0, restored.stderr
    for site in ("old", "new"):
        run(tmp_path / site, "export-game", "wh40k-11e", tmp_path / f"{site}-game")
    old, new = ((tmp_path / f"{s}-game/exported.yaml").read_text() for s in ("old", "new"))
    assert old == new
