"""Stops and kills real processes in the middle of their work."""

import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count

import pytest

from tests.support.servers import MANAGE, answers, editor, environment, fetch, run, serving, started
from tests.support.site import PASSWORD
from tests.wiki.mediawiki.exports import export

GAME = "/games/wh40k-11e"


@pytest.fixture
def data(tmp_path):
    run(tmp_path / "data", "import-game", "wh40k-11e")
    run(tmp_path / "data", "adduser", "moderator", "--role", "admin", stdin=PASSWORD)
    return tmp_path / "data"


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def articles(site):
    return json.loads(fetch(f"{site}/api/v1{GAME}/articles"))["count"]


def keep_writing(post, name, acknowledged):
    with suppress(OSError, HTTPException):
        for n in count():
            form = {"title": f"{name} {n}", "kind": "guide", "body": f"Zephyr {name} {n}."}
            status, path = post(f"{GAME}/new", **form)
            assert status == 200
            acknowledged[path] = form["body"]


def keep_publishing(post, acknowledged):
    with suppress(OSError, HTTPException):
        for n in count():
            _, example = post(f"{GAME}/drafts/examples", situation=f"declare?gap={n}")
            review = example.partition("/examples/")[0] + "/review"
            form = dict(
                re.findall(r'name="(version|seen|rulings)" value="(\w*)"', post.get(review))
            )
            acknowledged[post(review, **form, publish="", note="Again.")[1]] = "Again."


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_a_server_that_is_stopped_loses_nothing_that_it_acknowledged(data, how):
    acknowledged = {}
    with ThreadPoolExecutor() as pool, started(data) as (site, server):
        editors, before = {name: editor(site) for name in "ABCP"}, articles(site)
        jobs = [pool.submit(keep_writing, editors[name], name, acknowledged) for name in "ABC"]
        jobs.append(pool.submit(keep_publishing, editors["P"], acknowledged))
        begun = [f"{GAME}/rulebooks/3", *(f"{GAME}/articles/{name}-0" for name in "abc")]
        until(lambda: all(map(acknowledged.get, begun)) or any(job.done() for job in jobs))
        getattr(server, how)()
        assert server.wait(60) == (0 if how == "terminate" else -9)
        until(lambda: not answers(site))
    assert [job.result() for job in jobs] == [None] * 4
    with serving(data) as site:
        assert [path for path, text in acknowledged.items() if text not in fetch(site + path)] == []
        made = articles(site) - before
        assert f'"count": {made},' in fetch(f"{site}/api/v1/search?q=zephyr")
        newest = re.search(r'"rulebook": (\d+)', fetch(f"{site}/api/v1{GAME}"))[1]
        post = editor(site)
        post(f"{GAME}/drafts/1", note="")
        assert post.text.count('"badge">Published') == int(newest) - 1


def test_an_import_that_is_killed_leaves_whole_pages_and_resumes(data, tmp_path):
    file = tmp_path / "export.xml"
    file.write_text(export({f"P{n}": ["Old.", f"Zephyr {n}. " * 40] for n in range(900)}))
    arguments = ["import-mediawiki", str(file), "--game", "wh40k-11e"]
    with serving(data) as site:

        def found():
            return int(re.search(r"\d+", fetch(f"{site}/api/v1/search?q=zephyr&limit=1"))[0])

        with subprocess.Popen([*MANAGE, *arguments], env=environment(data)) as importer:
            until(found)
            importer.kill()
        done = found()
        report = run(data, *arguments).stdout
        assert f"New pages: {900 - done}\n" in report
        assert f"Revisions: {2 * (900 - done)}\n" in report
        assert found() == 900
