import asyncio
import json
import logging
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import quote_plus, urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from tests.support.rosters import as_xml, roster, send, unit
from wiki.config.server.buffering import BufferingServer
from wiki.views.caching.page_parameters import read_query
from wiki.widgets.form.packing import compress_if_long

pytestmark = pytest.mark.django_db
ROSTER = as_xml(roster(unit("Secret Riders")))


def test_reading_an_army_writes_and_logs_none_of_it(contributor, caplog):
    caplog.set_level(logging.DEBUG)
    with CaptureQueriesContext(connection) as queries:
        replies = [send(contributor, each) for each in (ROSTER, b"Secret Riders (80 points)")]
    assert [reply.status_code for reply in replies] == [200, 200]
    assert all("no-store" in reply["Cache-Control"] for reply in replies)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert "Secret" not in caplog.text + str(queries.captured_queries)


def test_the_server_keeps_a_large_roster_out_of_temporary_files(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("It went to a disk."))
    body = ROSTER + b" " * 3_000_000
    scope = {"method": "POST", "raw_path": b"/games/wh40k-10e/army", "query_string": b""}
    scope |= {"server": ("localhost", 80), "client": ("127.0.0.1", 1), "headers": []}
    scope |= {"http_version": "1.1", "scheme": "http"}
    sent = []

    def echo(environ, start_response):
        start_response("200 OK", [])
        return [environ["wsgi.input"].read()]

    async def receive():
        return {"type": "http.request", "body": body, "more_body": False}

    async def record(message):
        sent.append(message)

    # In a thread, since the browser tests leave an event loop running in this one.
    with ThreadPoolExecutor() as threads:
        threads.submit(asyncio.run, BufferingServer(echo)(scope, receive, record)).result()
    assert sent[-1]["body"] == body


@pytest.mark.parametrize("prefix", ["", "_w.w2="])
def test_a_page_with_a_unit_of_the_army_is_not_cached(prefix):
    route = resolve("/games/wh40k-10e/resolve/charge")
    own = urlencode({"_picked.charger": "army:army-1|Secret Riders"})
    compressed = compress_if_long(f"{own}&_else={'a' * 3000}")
    for query, is_cached in (("_picked.charger=riders", True), (own, False), (compressed, False)):
        if prefix:
            query = prefix + quote_plus(query)
        assert read_query(route, query) == (query, is_cached)


def test_a_file_over_the_limit_is_refused(client, settings):
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, army_bytes=100_000)
    response = send(client, b" " * 100_001)
    assert response.status_code == 413
    assert "larger than 0.1 MB" in response.json()["error"]


def test_a_kept_army_shows_its_abilities_as_the_rulebook_has_them_today(client):
    abilities = [{"name": "Ghostly"}, {"name": "<i>Bog Surge"}]
    abilities.append({"name": "Night Eyes", "may_bear_on_charge": False})
    riders = {"id": "a", "name": "Riders", "stats": {"move": "8"}, "abilities": abilities}
    kept = json.dumps({"name": "Host", "units": [riders]})
    html = "".join(send(client, kept, "warmachine-mk3", "?kept").json()["html"].split())
    assert "SPD8" in html
    assert "<dt>Counted</dt><dd>Ghostly</dd><dt>Notcounted</dt><dd>&lt;i&gt;BogSurge</dd>" in html
    assert "<dt>Irrelevanttoacharge</dt><dd>NightEyes</dd>" in html


def test_a_damaged_army_says_so(client):
    assert "is damaged" in send(client, b'{"units": 3}', query="?kept").json()["error"]
