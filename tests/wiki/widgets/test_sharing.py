from dataclasses import replace
from html import unescape

import pytest
from django.test import Client

from tests.support.site import WARMACHINE, article, tag_value

CHARGE = f"{WARMACHINE}/resolve/charge"
FAILS = "spd=6&melee_range=1&gap=10.5"
pytestmark = pytest.mark.django_db


def described(response):
    return unescape(tag_value(response, r'property="og:description" content="([^"]*)"'))


def test_a_link_is_described_by_its_verdict(client):
    verdict = client.get(f"{CHARGE}?{FAILS}").context["widget"].verdict.answer.text
    assert "fails" in verdict
    assert described(client.get(f"{CHARGE}?{FAILS}")) == verdict
    assert described(client.get(f"{WARMACHINE}/articles/charges?_w=charge&{FAILS}")) == verdict
    assert described(client.get(f"{WARMACHINE}/articles/charges")) == article("Charges").lead
    assert described(client.get(f"{WARMACHINE}/rulings/failed-charge")).startswith("Rulebook: ")


def test_sharing_gives_a_pinned_link_with_the_facts_and_the_verdict(client, settings):
    settings.SITE_URL = "https://wiki.test"
    page = client.get(f"{CHARGE}/share?{FAILS}").context
    shared = page["shared"]
    assert shared.url.startswith(f"https://wiki.test{CHARGE}?{FAILS}&_as_of=")
    assert "&_rulebook=1&_digest=" in shared.url
    assert "_rulebook" not in page["embed_url"]
    assert all(part in shared.text for part in ("SPD: 6", "fails", shared.url))


def test_a_situation_too_long_for_a_qr_code_is_saved_under_its_hash():
    client, table = Client(enforce_csrf_checks=True), f"{WARMACHINE}/resolve/table"
    opening = client.get(table).context["widget"].state.query
    more = (
        f"&table.models.{n}.{k}={v}"
        for n in range(1, 6)
        for k, v in {"x": n * 2, "y": 20, "name": n, "base_mm": 30}.items()
    )
    widget = client.get(f"{table}?{opening}{''.join(more)}").context["widget"]
    assert client.get(f"{table}/share?{widget.permalinks.permalink}").context["shared"].code is None
    first, again = (
        client.post(f"{table}/share", {"situation": widget.permalinks.permalink}).url for _ in "12"
    )
    shared = client.get(first).context["shared"]
    assert (first, bool(shared.code), len(shared.url) < 120) == (again, True, True)
    opened = client.get(shared.url).context["widget"]
    assert (opened.state.facts, opened.permalinks.is_corrected) == (widget.state.facts, False)
    assert client.get(f"{table}?_saved={'0' * 32}").status_code == 404


@pytest.mark.parametrize("path", [f"{CHARGE}/embed", f"{WARMACHINE}/rulings/drag/embed"])
def test_an_embed_is_the_same_for_everyone_and_sets_no_cookie(client, administrator, path):
    anonymous, signed_in = client.get(path), administrator.get(path)
    assert anonymous.text == signed_in.text
    assert not anonymous.cookies
    assert not signed_in.cookies


def test_the_api_limits_each_address_apart(client, settings, monkeypatch):
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, api_requests_a_minute=3)

    def ask(address, second):
        monkeypatch.setattr("time.time", lambda: 6000 + second)
        return client.get("/api/v1/games", REMOTE_ADDR=address, headers={"Origin": "http://a.test"})

    replies = [ask(f"2001:db8::{n}", 20) for n in range(4)]
    assert [each.status_code for each in replies] == [200, 200, 200, 429]
    assert (replies[3]["Retry-After"], replies[3]["Access-Control-Allow-Origin"]) == ("40", "*")
    assert "3 requests a minute" in replies[3].json()["errors"][0]["message"]
    assert (ask("192.0.2.1", 20).status_code, ask("2001:db8::1", 60).status_code) == (200, 200)
