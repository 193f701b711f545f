"""What users stored with each release opens, whole, with the same verdicts.

Each folder here was made by `record.py`: `format-1` at commit 844f34a.
"""

import json
import lzma
import shutil
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from tests.releases.reading import SECRET_KEY, headline, resolved, signed_in_page, text_of
from tests.support.servers import SQLITE, editor, fetch, run, serving

RELEASES = [Path(__file__).parent / name for name in ["format-1"]]
SAME_KEY = {"CHARGEWIKI_SECRET_KEY": SECRET_KEY}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text())


def succeed(data, *arguments, **variables):
    result = run(data, *map(str, arguments), **variables)
    assert result.returncode == 0, result.stderr


def rows_in(backup):
    with ZipFile(backup) as archive:
        tables = [name for name in archive.namelist() if name.endswith(".jsonl")]
        return {name: list(map(json.loads, archive.read(name).splitlines())) for name in tables}


def assert_nothing_is_lost(release, data, **variables):
    """Every value in the release's backup is in a new one. Columns may have been added."""
    backup = data.parent / "new.zip"
    succeed(data, "backup", backup, **variables)
    new_tables = rows_in(backup)
    for table, old_rows in rows_in(release / "backup.zip").items():
        for old, new in zip(old_rows, new_tables[table], strict=True):
            assert {column: new[column] for column in old} == old, table


def assert_same_verdicts(site, verdicts):
    assert len(verdicts) > 20
    for each in verdicts:
        found = resolved(site, each["game"], each["request"])
        assert {name: found.get(name) for name in each["findings"]} == each["findings"], each


def assert_same_permalinks(site, permalinks):
    assert len(permalinks) > 10
    for link, old_headline in permalinks.items():
        page = fetch(site + link)
        assert headline(page) == old_headline, link
        assert "has been corrected since" not in text_of(page), link


def assert_same_images(site, release):
    (image,) = (release / "uploads").iterdir()
    with build_opener(ProxyHandler({})).open(f"{site}/uploads/{image.name}") as response:
        assert response.read() == image.read_bytes()


def test_a_database_opens_with_its_session_pages_and_verdicts(release, expected, tmp_path):
    data, variables = tmp_path / "data", SQLITE | SAME_KEY
    shutil.copytree(release / "uploads", data / "uploads")
    database = lzma.decompress((release / "database.sqlite3.xz").read_bytes())
    (data / "chargewiki.sqlite3").write_bytes(database)
    with serving(data, **variables) as site:
        assert_nothing_is_lost(release, data, **variables)
        for path, phrase in expected["pages"].items():
            page = text_of(signed_in_page(site + quote(path, "/?=%"), expected["session"]))
            assert "Sign out" in page, path
            assert phrase in page, path
        assert_same_verdicts(site, expected["verdicts"])
        assert_same_permalinks(site, expected["permalinks"])
        assert_same_images(site, release)


def test_a_backup_is_restored_with_its_passwords_and_verdicts(release, expected, tmp_path):
    data = tmp_path / "data"
    succeed(data, "restore", release / "backup.zip")
    assert_nothing_is_lost(release, data)
    with serving(data) as site:
        post = editor(site)
        assert post("/account") == (200, "/account")
        assert_same_permalinks(site, expected["permalinks"])
        assert_same_images(site, release)


def test_an_exported_game_is_imported_with_its_articles_and_verdicts(release, expected, tmp_path):
    data, folder = tmp_path / "data", tmp_path / "export"
    shutil.unpack_archive(release / "export.zip", folder)
    succeed(data, "import-game", folder)
    with serving(data) as site:
        listed = json.loads(fetch(f"{site}/api/v1/games/warmachine-mk3/articles?limit=500"))
        assert listed["count"] == len([*folder.glob("articles/*"), *folder.glob("rulings/*")])
        own = [each for each in expected["verdicts"] if each["game"] == "warmachine-mk3"]
        assert_same_verdicts(site, own)
        assert_same_images(site, release)
