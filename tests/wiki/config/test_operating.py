import logging
from dataclasses import replace
from ipaddress import ip_network

import pytest
from django.core.handlers.wsgi import WSGIRequest
from django.db import OperationalError
from django.test import Client

from tests.support.site import WARMACHINE, words
from wiki.config.server.proxies import behind_proxies

pytestmark = pytest.mark.django_db


CHAIN = "192.0.2.1, 192.0.2.2, 10.0.0.2"


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "seen"),
    [
        ([], "10.0.0.1", CHAIN, ("10.0.0.1", "http")),
        (["10.0.0.0/8"], "192.0.2.9", CHAIN, ("192.0.2.9", "http")),
        (["10.0.0.0/8"], "10.0.0.1", CHAIN, ("192.0.2.2", "https")),
        (["10.0.0.0/8"], "::ffff:10.0.0.1", CHAIN, ("192.0.2.2", "https")),
        (["10.0.0.0/8"], "10.0.0.1", "unknown", ("10.0.0.1", "https")),
        (["10.0.0.0/8"], "10.0.0.1", None, ("10.0.0.1", "https")),
    ],
)
def test_forwarded_headers_are_trusted_only_from_a_proxy(rf, proxies, peer, forwarded, seen):
    def application(environ, start_response):
        request = WSGIRequest(environ)
        return request.META["REMOTE_ADDR"], request.scheme

    headers = {"X-Forwarded-Proto": "https"}
    if forwarded:
        headers["X-Forwarded-For"] = forwarded
    environ = rf.get("/", REMOTE_ADDR=peer, headers=headers).environ
    assert behind_proxies(application, list(map(ip_network, proxies)))(environ, None) == seen


@pytest.mark.parametrize("query", ["a%00b", "a%0%000b", "a%%0000b", "a%%0%000%000b"])
def test_no_nul_reaches_a_view(client, query):
    headers = {"Cookie": r'sessionid="not\000a-session"'}
    request = client.get(f"/search?q={query}", headers=headers).wsgi_request
    assert "\0" not in request.GET["q"]
    assert request.COOKIES == {}


def test_health_answers_to_any_host_and_other_pages_do_not(client, settings):
    settings.ALLOWED_HOSTS = ["wiki.test"]
    assert client.get("/health").json() == {"status": "ok"}
    refused = client.get("/")
    assert (refused.status_code, "CHARGEWIKI_HOSTS" in refused.text) == (400, True)


@pytest.mark.parametrize(("error", "status"), [(ZeroDivisionError, 500), (OperationalError, 503)])
def test_a_fault_gives_a_real_page_and_hands_the_text_back(moderator, monkeypatch, error, status):
    def fail(*arguments):
        raise error

    monkeypatch.setattr("wiki.caching.stamps._renew", fail)
    moderator.raise_request_exception = False
    page = moderator.post(f"{WARMACHINE}/new", {"title": "T", "kind": "guide", "body": "<My text>"})
    assert (page.status_code, "&lt;My text&gt;" in page.text) == (status, True)


def test_a_database_lost_before_the_view_is_a_503_with_no_traceback(monkeypatch, caplog):
    def fail(scope):
        raise OperationalError("Gone.")

    monkeypatch.setattr("wiki.caching.per_worker.read_stamp", fail)
    page = Client(raise_request_exception=False).get("/")
    assert (page.status_code, page["Retry-After"]) == (503, "5")
    assert ("Gone." in caplog.text, "Traceback" in caplog.text) == (True, False)


def test_missing_things_and_huge_bodies_are_refused_by_name(client):
    assert "There is no page here" in words(client.get("/nothing"))
    assert client.get("/api/v1/nothing").json()["errors"]
    assert client.get(f"{WARMACHINE}/articles/a%00b").status_code == 404
    huge = client.post("/sign-up", CONTENT_LENGTH=str(10**10))
    assert (huge.status_code, "at most 10 MB" in huge.text) == (413, True)


def test_the_log_has_changes_and_refusals_and_no_secret(caplog, monkeypatch):
    monkeypatch.setattr("wiki.config.middleware._SLOW_SECONDS", 3600)
    caplog.set_level(logging.INFO, "wiki")
    Client().get("/")
    Client(enforce_csrf_checks=True).post("/reset/1/secret-token")
    (line,) = [each.getMessage() for each in caplog.records if each.name.startswith("wiki")]
    assert line.startswith("127.0.0.1 POST '/reset/1/…' 403 in ")


def test_one_report_too_many_is_a_429_page_that_keeps_its_text(client, settings):
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, reports_an_hour=1)
    path = f"{WARMACHINE}/resolve/charge/report?gap=3"
    first, second = (client.post(path, {"body": "My reason."}) for _ in range(2))
    assert (first.status_code, second.status_code) == (302, 429)
    assert "1 reports an hour" in second.text
    assert "My reason." in second.text
