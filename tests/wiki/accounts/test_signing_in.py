from datetime import timedelta
from html import unescape

import pytest
from axes.models import AccessAttempt, AccessLog
from django.contrib.sessions.models import Session
from django.db.models import F
from django.utils import timezone

from tests.support.site import PASSWORD, WARMACHINE, tag_value
from wiki.accounts.models import Attempt
from wiki.config.chores import do_chores

pytestmark = pytest.mark.django_db

SITUATION = f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1&gap=9%C2%BD+in"
RIGHT = {"username": "contributor", "password": PASSWORD}
WRONG = {"username": "contributor", "password": "wrong"}
NEWCOMER = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}


def link(response, text):
    return unescape(tag_value(response, rf'<a href="([^"]+)"[^>]*>{text}'))


def let_minutes_pass(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


def test_trying_during_a_lock_out_does_not_lengthen_it(client, contributor):
    for _ in range(5):
        client.post("/sign-in", WRONG)
    let_minutes_pass(14)
    assert [client.post("/sign-in", form).status_code for form in (RIGHT, WRONG)] == [429, 429]
    let_minutes_pass(2)
    assert client.post("/sign-in", RIGHT).status_code == 302


def test_a_sign_in_stores_no_network_address(client, contributor):
    client.post("/sign-in", RIGHT)
    assert not AccessLog.objects.exists()


def test_pruning_deletes_only_what_has_run_out(client, contributor):
    client.post("/sign-in", WRONG)
    client.post("/sign-up", NEWCOMER)
    AccessLog.objects.create(username="contributor", ip_address="127.0.0.1")
    tables = (AccessLog, AccessAttempt, Attempt, Session)
    do_chores()
    assert [table.objects.exists() for table in tables] == [False, True, True, True]

    let_minutes_pass(16)
    Attempt.objects.update(made_at=timezone.now() - timedelta(hours=2))
    Session.objects.update(expire_date=timezone.now())
    do_chores()
    assert not any(table.objects.exists() for table in tables)


@pytest.mark.parametrize("rows", [0, 1500])
def test_signing_in_returns_to_the_situation_even_after_a_mistake(client, contributor, rows):
    address = SITUATION + "&spd=6" * rows
    sign_in = link(client.get(address), "Sign in")
    assert client.post(sign_in, WRONG).context["next"] == address
    assert client.post(sign_in, RIGHT).url == address


def test_so_do_the_ways_round_by_sign_up_and_a_forgotten_password(client):
    sign_in = link(client.get(SITUATION), "Sign in")
    for way_round in ("Create an account", "Forgotten"):
        page = client.get(link(client.get(sign_in), way_round))
        assert link(page, "Sign in") == sign_in
    sign_up = link(client.get(sign_in), "Create an account")
    assert client.post(sign_up, NEWCOMER).url == SITUATION


def test_an_address_too_long_for_a_redirect_is_returned_to_by_a_page(client, contributor):
    address = "/changes?x=" + "a" * 30_000
    page = client.post(link(client.get(address), "Sign in"), RIGHT)
    assert link(page, "Go back") == address
    assert f'content="0; url={address}"' in page.text


def test_an_address_too_long_for_a_link_keeps_its_path(client):
    page = client.get("/changes?x=" + "%22" * 20_000)
    assert link(page, "Sign in") == "/sign-in?next=/changes"


@pytest.mark.parametrize(
    "address",
    ["//other.example", "https://other.example/?a", "/\\other.example", "javascript:a?b", "?a"],
)
@pytest.mark.parametrize("padding", [0, 30_000])
def test_next_never_leaves_the_site(client, contributor, address, padding):
    form = RIGHT | {"next": f"{address}?{'a' * padding}"}
    assert client.post("/sign-in", form).url == "/"
