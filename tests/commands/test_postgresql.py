"""Run by `make test-postgresql` alone."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import psycopg

from tests.commands.test_faults import until
from tests.support import postgresql
from tests.support.servers import SQLITE, answers, editor, fetch, run, serving
from tests.support.site import PASSWORD, WARMACHINE, image_file
from tests.wiki.mediawiki.exports import export


def test_two_servers_that_start_together_share_everything_through_the_database(tmp_path):
    shared = postgresql.variables(tmp_path)
    folders = [tmp_path / name / "data" for name in "ab"]
    (tmp_path / "Lane.png").write_bytes(image_file().read())
    (tmp_path / "export.xml").write_text(export({"Lane": "[[File:Lane.png]]"}))
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        for folder in folders:
            folder.parent.mkdir()
        one, other = pool.map(lambda each: stack.enter_context(serving(each, **shared)), folders)
        run(tmp_path / "c", "adduser", "moderator", "--role", "admin", stdin=PASSWORD, **shared)
        post = editor(one)
        _, page = post(f"{WARMACHINE}/new", title="Shared", kind="guide", body="Text 0.")
        for n in range(1, 7):
            assert f"Text {n - 1}." in fetch(one + page)
            assert post(f"{page}/edit", at=[one, other][n % 2], base=n, body=f"Text {n}.")[0] == 200
            assert all(f"Text {n}." in fetch(site + page) for site in (one, other))
        arguments = [tmp_path / "export.xml", "--game", "lanes", "--images", tmp_path]
        run(tmp_path / "c", "import-mediawiki", *arguments, **shared)
        image = re.search(r"/uploads/\w+\.png", fetch(f"{one}/wiki/Lane"))[0]
        with build_opener(ProxyHandler({})).open(other + image) as reply:
            assert reply.read().startswith(b"\x89PNG")
    assert {each.name for folder in folders for each in folder.iterdir()} == {"static"}


def test_the_site_recovers_by_itself_when_postgresql_restarts(tmp_path):
    cluster, done = postgresql.Cluster(), Event()
    own = {"DATABASE_URL": cluster.url("restarted")}
    run(tmp_path / "data", "adduser", "moderator", "--role", "admin", stdin=PASSWORD, **own)
    with serving(tmp_path / "data", **own) as site, ThreadPoolExecutor() as pool:

        def read():
            while not done.is_set():
                answers(f"{site}/search?q=charge")

        post, form = editor(site), {"title": "New", "kind": "guide", "body": "My long text."}
        readers = [pool.submit(read) for _ in range(4)]
        try:
            cluster.stop()
            assert not answers(f"{site}/health")
            assert (post(f"{WARMACHINE}/new", **form)[0], "My long text." in post.text) == (
                503,
                True,
            )
            cluster.start()
            until(lambda: answers(f"{site}/health"))
        finally:
            done.set()
        assert [each.result() for each in readers] == [None] * 4
        assert all(answers(f"{site}/search?q=charge") for _ in range(30))
        assert post(f"{WARMACHINE}/new", **form) == (200, f"{WARMACHINE}/articles/new")


def test_a_backup_goes_from_sqlite_to_postgresql_and_back_unchanged(tmp_path):
    (tmp_path / "Lane.png").write_bytes(image_file().read())
    (tmp_path / "export.xml").write_text(export({"灰": ["One.", "[[File:Lane.png]]"]}))
    first, files = tmp_path / "first", [tmp_path / f"{n}.zip" for n in range(3)]
    for data, variables, *arguments in [
        (first, SQLITE, "import-game", "wh40k-11e"),
        (
            first,
            SQLITE,
            "import-mediawiki",
            tmp_path / "export.xml",
            "--game",
            "a",
            "--images",
            tmp_path,
        ),
        (first, SQLITE, "adduser", "ada", "--role", "moderator", "--game", "a"),
        (first, SQLITE, "backup", files[0]),
        (tmp_path / "second", {}, "restore", files[0]),
        (tmp_path / "second", {}, "backup", files[1]),
        (tmp_path / "third", SQLITE, "restore", files[1]),
        (tmp_path / "third", SQLITE, "backup", files[2]),
        (tmp_path / "second", {}, "import-game", "wh40k-10e"),
    ]:
        done = run(data, *arguments, stdin=PASSWORD, **variables)
        assert done.returncode == 0, done.stderr
    with ZipFile(files[0]) as before, ZipFile(files[2]) as after:
        names = [name for name in before.namelist() if name != "backup.json"]
        assert any(name.startswith("uploads/") for name in names)
        assert [name for name in names if before.read(name) != after.read(name)] == []


def query(url, sql):
    with psycopg.connect(url) as connection:
        return connection.execute(sql).fetchone()[0]


def test_a_worker_never_has_more_than_three_connections(tmp_path):
    data = tmp_path / "data"
    run(data, "import-game", "wh40k-11e")
    url = postgresql.variables(data)["DATABASE_URL"]
    others = (
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
    with serving(data) as site, ThreadPoolExecutor(16) as pool:
        for _ in range(3):
            assert all(pool.map(answers, [f"{site}/search?q=charge"] * 60))
            assert 2 <= query(url, others) <= 2 * 3 + 1  # Two workers, and the task runner.


def test_commands_and_pages_work_behind_pgbouncer_and_leave_no_lock(tmp_path):
    data = tmp_path / "data"
    url = postgresql.variables(data)["DATABASE_URL"]
    with postgresql.pgbouncer(url) as pooled, ThreadPoolExecutor() as pool:
        own = {"DATABASE_URL": pooled}
        commands = [("import-game", "wh40k-11e"), ("adduser", "moderator", "--role", "admin")]
        together = pool.map(lambda words: run(data, *words, stdin=PASSWORD, **own), commands)
        assert [(done.returncode, done.stderr) for done in together] == [(0, "")] * 2
        with serving(data, **own) as site:
            post = editor(site)
            assert post("/games/wh40k-11e/new", title="New", kind="guide", body="Text.")[0] == 200
        for words in [("export-game", "wh40k-11e", tmp_path / "out"), ("backup", tmp_path / "b")]:
            assert run(data, *words, **own).returncode == 0
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        assert (
            query(url, f"SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND {here}") == 0
        )
