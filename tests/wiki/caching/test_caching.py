import gzip
from datetime import date

import brotli
import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.cache import has_vary_header

from tests.support.drafts import Drafting
from tests.support.site import WARMACHINE, edit, search, write
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_site
from wiki.rulebooks.compiled import find_rulebook

ASSAULT = f"{WARMACHINE}/articles/assault"
pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("reader", ["client", "contributor"])
def test_every_kind_of_change_shows_on_the_next_request(request, reader, administrator):
    reader = request.getfixturevalue(reader)
    write(administrator, "Part", "One.")
    page = write(
        administrator,
        "Host",
        "{{include Part}}\n\n[[Later]]\n\n{{resolver charge spd=6 melee_range=1 gap=20}}",
    )
    assert "not written yet" in reader.get(page).text
    edit(administrator, "Part", "Edited.")
    assert "Edited." in reader.get(page).text
    write(administrator, "Later", "x")
    assert "not written yet" not in reader.get(page).text
    draft = Drafting(administrator)
    draft.item("rules", "falls-short", because="Republished.")
    draft.publish()
    assert "Republished." in reader.get(page).text
    administrator.post("/settings", {"name": "Renamed", "home_heading": "H"})
    assert "Renamed" in reader.get(page).text
    administrator.post(f"{page}/delete")
    assert reader.get(page).status_code == 404


def test_a_new_day_is_a_new_page(client, monkeypatch):
    client.get(ASSAULT)
    for module in ("wiki.caching.per_worker", "wiki.rulebooks.compiled"):
        monkeypatch.setattr(f"{module}.today", lambda: date(2099, 1, 1))
    assert "_as_of=2099-01-01" in client.get(ASSAULT).text


def test_nothing_personal_is_kept_or_offered_to_a_cdn(moderator):
    anonymous = Client()
    anonymous.handler = moderator.handler  # The same worker.
    own, shared, again = (each.get(ASSAULT) for each in (moderator, anonymous, moderator))
    assert ["Sign out" in each.text for each in (own, shared, again)] == [True, False, True]
    assert own["Cache-Control"] == "private, no-cache"
    assert (shared["Cache-Control"], "Cookie" in shared["Vary"]) == ("public, no-cache", True)
    assert "private" in anonymous.get("/sign-in")["Cache-Control"]


def test_an_etag_holds_on_any_worker_until_the_page_changes(client, moderator):
    asking = {"If-None-Match": client.get(ASSAULT)["ETag"]}
    assert [each.get(ASSAULT, headers=asking).status_code for each in (client, Client())] == [
        304
    ] * 2
    edit(moderator, "Assault", "New.")
    assert client.get(ASSAULT, headers=asking).status_code == 200


def test_a_fragment_is_never_given_for_the_page(client):
    path, htmx = f"{WARMACHINE}/resolve/charge?gap=3", {"HX-Request": "true"}
    replies = [client.get(path, headers=each).text for each in (htmx, {}, htmx, {})]
    assert ["<html" in each for each in replies] == [False, True, False, True]


# Each is the count when nothing is kept, again when it is, and for someone signed in.
QUERIES = {
    "/": (5, 1, 5),
    WARMACHINE: (10, 1, 9),
    ASSAULT: (18, 1, 6),
    f"{ASSAULT}/history": (4, 4, 6),
    f"{WARMACHINE}/rulings": (6, 1, 7),
    f"{WARMACHINE}/rulings/failed-charge": (10, 1, 12),
    f"{WARMACHINE}/resolve/charge": (8, 1, 4),
    "/search?q=failed+charge": (75, 11, 13),
}


def test_the_main_pages_make_no_more_queries_than_they_did(client, contributor):
    def count(reader, path):
        with CaptureQueriesContext(connection) as queries:
            assert reader.get(path).status_code == 200
        return len(queries)

    # A worker compiles each rulebook once, and summarises it once.
    for game in Game.objects.all():
        find_rulebook(game)
    client.get("/")
    invalidate_site()
    found = {
        path: tuple(count(each, path) for each in (client, client, contributor)) for path in QUERIES
    }
    assert found == QUERIES


def test_a_verdict_follows_a_new_rulebook_at_once(client, moderator):
    def verdicts():
        facts = {"spd": 6, "melee_range": 1, "gap": 20}
        part = client.get(f"{WARMACHINE}/resolve/charge", facts, headers={"HX-Request": "true"})
        whole = client.post(
            f"/api/v1{WARMACHINE}/resolve", {"situation": facts}, "application/json"
        )
        return ["Republished." in each.text for each in (part, whole)]

    assert verdicts() == [False, False]
    draft = Drafting(moderator)
    draft.item("rules", "falls-short", because="Republished.")
    draft.publish()
    assert verdicts() == [True, True]


def test_search_follows_new_shorthand_at_once(client, moderator):
    assert not search(client, "qqz")
    moderator.post(f"{WARMACHINE}/shorthand", {"body": "qqz = countercharge"})
    assert search(client, "qqz")


@pytest.mark.parametrize(
    ("offered", "used"),
    [("gzip, br", "br"), ("gzip, br;q=0", "gzip"), ("", None), ("br;q=0.5", "br")],
)
def test_a_page_is_compressed_only_as_the_reader_allows(client, offered, used):
    plain = client.get(ASSAULT, headers={"Accept-Encoding": "br"}).content
    page = client.get(ASSAULT, headers={"Accept-Encoding": offered})
    unpack = {"br": brotli.decompress, "gzip": gzip.decompress, None: bytes}[used]
    assert (page.get("Content-Encoding"), unpack(page.content)) == (used, brotli.decompress(plain))
    assert has_vary_header(page, "Accept-Encoding")


def test_an_expired_session_is_signed_out_though_the_page_is_kept(moderator):
    assert "Sign out" in moderator.get(ASSAULT).text
    Session.objects.update(expire_date=timezone.now())
    assert "Sign out" not in moderator.get(ASSAULT).text
