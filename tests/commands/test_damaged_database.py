"""Damages a real SQLite file, and restores over it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.servers import SQLITE, run

FILE = "chargewiki.sqlite3"
PAGE = 4096


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    run(folder / "data", "import-game", "wh40k-11e", **SQLITE)
    run(folder / "data", "backup", folder / "backup", **SQLITE)
    return folder


@pytest.fixture
def data(original, tmp_path):
    return shutil.copytree(original / "data", tmp_path / "data")


def garbage(file):
    file.write_bytes(b"Not a database. " * 1000)


def truncated(file):
    file.write_bytes(file.read_bytes()[: 20 * PAGE + 100])


def corrupt_pages(file):
    with file.open("r+b") as stream:
        stream.seek(file.stat().st_size // PAGE // 2 * PAGE)
        stream.write(b"\xff" * 10 * PAGE)


def stale_log(file):
    other = file.parent.parent / "other"
    with closing(sqlite3.connect(other)) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE other (a); CREATE TABLE b(a)")
        shutil.copy(f"{other}-wal", f"{file}-wal")


def search_index(file):
    with closing(sqlite3.connect(file)) as database, database:
        query = "SELECT name FROM sqlite_master WHERE name LIKE 'search%data'"
        for (table,) in database.execute(query).fetchall():
            database.execute(f"UPDATE {table} SET block = x'ffffffffffffffffffff'")


def contents(data):
    files = [file for file in data.iterdir() if file.is_file()]
    return {file.name: file.read_bytes() for file in files if not file.name.endswith("-shm")}


@pytest.mark.parametrize("damage", [garbage, truncated, corrupt_pages, stale_log, search_index])
def test_a_damaged_file_is_replaced_and_kept(original, data, damage):
    damage(data / FILE)
    damaged = contents(data)
    refused = run(data, "restore", data / "secret-key", "--overwrite", **SQLITE)
    assert "not a backup" in refused.stderr
    assert contents(data) == damaged

    restored = run(data, "restore", original / "backup", "--overwrite", **SQLITE)
    assert restored.returncode == 0, restored.stderr
    [kept] = data.glob("*.damaged-*[0-9]")
    assert str(kept) in restored.stdout
    assert kept.read_bytes() == damaged[FILE]
    assert run(data, "backup", data / "again", **SQLITE).returncode == 0


def test_other_commands_point_to_the_cure(original, data):
    garbage(data / FILE)
    backup = shutil.copy(original / "backup", data)
    for arguments in (["set-up"], ["backup", backup], ["restore", backup]):
        result = run(data, *arguments, **SQLITE)
        assert result.returncode == 1
        assert "restore FILE --overwrite" in result.stderr


def test_a_file_that_a_server_has_open_is_not_replaced(original, data):
    corrupt_pages(data / FILE)
    with closing(sqlite3.connect(data / FILE)) as server:
        server.execute("PRAGMA schema_version").fetchall()
        result = run(data, "restore", original / "backup", "--overwrite", **SQLITE)
    assert "while it is in use. Stop the server" in result.stderr
    assert not list(data.glob("*.damaged-*"))
