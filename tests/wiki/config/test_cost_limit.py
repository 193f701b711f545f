from dataclasses import replace
from itertools import count

import pytest
from django.test import Client

from tests.support.site import WARMACHINE

SMALL = f"{WARMACHINE}/resolve/charge?_w=charge&spd=6&melee_range=1&gap=9"
LARGE = SMALL + "&_padding=" + "x" * 5000
FRAGMENT = {"HX-Request": "true"}
pytestmark = pytest.mark.django_db


@pytest.fixture
def ask(settings, monkeypatch):
    """Sends a request that takes `cost` seconds of work, `at` some second, and gives its reply."""
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, costly_seconds_a_minute=12)

    def send(path, cost, at=0, client=None, **more):
        readings = count(0, cost)
        monkeypatch.setattr("time.thread_time", lambda: next(readings))
        monkeypatch.setattr("time.time", lambda: 2e9 + at)
        return (client or Client()).get(path, headers=FRAGMENT, **more)

    return send


def test_a_costly_request_must_wait_until_the_allowance_has_paid_for_it(ask):
    replies = [ask(LARGE, cost=2) for _ in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert replies[3]["Retry-After"] == "10"
    assert "the limit is 12 seconds" in replies[3].text
    assert [ask(LARGE, cost=2, at=at).status_code for at in (9, 10, 11)] == [429, 200, 429]


def test_others_at_the_same_address_are_not_held_up(ask):
    assert [ask(LARGE, cost=30).status_code for _ in range(2)] == [200, 200]
    assert ask(LARGE, cost=0).status_code == 429
    assert ask(SMALL, cost=0.01).status_code == 200
    assert ask(f"{WARMACHINE}/articles/charges", cost=0.01).status_code == 200
    assert ask(LARGE, cost=0, REMOTE_ADDR="192.0.2.1").status_code == 200


def test_cheap_requests_are_never_counted(ask):
    assert {ask(SMALL, cost=0.049).status_code for _ in range(100)} == {200}


def test_a_trusted_editor_is_neither_counted_nor_refused(ask, trusted):
    assert {ask(LARGE, cost=30, client=trusted).status_code for _ in range(3)} == {200}
    assert [ask(LARGE, cost=30).status_code for _ in range(3)] == [200, 200, 429]
    assert ask(LARGE, cost=30, client=trusted).status_code == 200


def test_sharing_is_counted_and_signing_in_is_not(ask, client):
    ask(SMALL, cost=30)  # From here on, every request takes that long.
    share = f"{WARMACHINE}/resolve/charge/share"
    assert [client.post(share, {"situation": "gap=3"}).status_code for _ in "123"] == [
        302,
        302,
        429,
    ]
    assert {client.post("/sign-in").status_code for _ in "123"} == {200}


def test_a_refused_preview_is_a_fragment_and_a_refused_form_can_be_sent_again(ask, contributor):
    ask(SMALL, cost=30)
    script = {"X-Requested-With": "XMLHttpRequest"}
    form = {"Host": "testserver", "Origin": "http://testserver"}
    for _ in range(3):
        preview = contributor.post(f"{WARMACHINE}/preview", {"content": "x"}, headers=script)
        save = contributor.post(f"{WARMACHINE}/new", {"body": "My text."}, headers=form)
    assert (preview.status_code, "<html" in preview.text) == (429, False)
    assert (save.status_code, "My text." in save.text) == (429, True)
    assert "Send it again" in save.text


def test_a_length_that_is_no_number_is_no_fault(client):
    reply = client.generic("POST", f"/api/v1{WARMACHINE}/resolve", CONTENT_LENGTH="many")
    assert reply.status_code == 422
