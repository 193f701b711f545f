"""Walks every route as every kind of person, on a site where every text is an attack."""

import re
from html.parser import HTMLParser

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from tests.support.routes import PEOPLE, ROUTES, hostile_site
from tests.support.site import signed_in
from wiki.accounts.models import Role
from wiki.articles.models import Game


def names(patterns):
    for each in patterns:
        yield from names(each.url_patterns) if isinstance(each, URLResolver) else [each.name]


def test_every_route_is_known():
    assert set(names(get_resolver().url_patterns)) == set(ROUTES)


@pytest.fixture
def site(moderator, administrator):
    return hostile_site(moderator, administrator)


def client_of(person, site):
    if person == "outsider":
        client = signed_in(person, Role.MODERATOR)
        client.user.games.add(Game.objects.get(slug="wh40k-3e"))
        return client
    if person in site.clients or person == "anonymous":
        return site.clients.get(person, Client())
    return signed_in(
        person,
        Role.CONTRIBUTOR if person == "contributor" else Role.TRUSTED,
        is_blocked=person == "blocked",
    )


def attempt(client, method, url, form):
    """The response, and the tables that it wrote to. Whatever it wrote is undone."""
    cookies = {name: each.value for name, each in client.cookies.items()}
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(url, form)
        found = (re.match(r'(?:INSERT INTO|UPDATE|DELETE FROM) "?(\w+)', q["sql"]) for q in queries)
        wrote = {each[1] for each in found if each}
        transaction.set_rollback(True)
    if response.streaming:
        response.getvalue()
    client.cookies.clear()
    client.cookies.load(cookies)
    return response, wrote


def is_refused(response):
    return response.status_code == 403 or response.get("Location", "").startswith("/sign-in")


@pytest.mark.parametrize("person", PEOPLE)
def test_each_person_may_do_exactly_what_they_should_and_a_get_changes_nothing(site, person):
    client = client_of(person, site)
    for name, (address, readers, *rest) in ROUTES.items():
        url, (writers, form) = address.format(**vars(site)), rest or (None, None)
        for method, allowed in (("get", readers), ("post", writers)):
            data = (form() if callable(form) else form) if method == "post" else None
            response, wrote = attempt(client, method, url, data)
            case = (name, method, response.status_code)
            if name == "api-root":
                assert response.status_code == 404
            elif allowed is None:
                assert response.status_code == 405 or name.startswith("openapi"), case
            else:
                assert is_refused(response) is (person not in allowed), case
                assert response.status_code in (200, 204, 302, 403, 422), case
            may_write = method == "post" and person in (allowed or ())
            assert bool(wrote) is may_write or (may_write and form is None), case


class Markup(HTMLParser):
    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "script" and given.get("type") != "application/json":
            assert given.get("src", "").startswith("/static/")
        assert given.get("src") != "x"
        assert not any(name.startswith("on") for name in given)
        assert not (given.get("href") or "").lower().startswith("javascript")


def test_script_links_and_template_syntax_stay_text_on_every_page(site):
    showing = 0
    for name, (address, readers, *_) in ROUTES.items():
        response = (
            site.clients["admin"].get(address.format(**vars(site)))
            if readers and name != "image"
            else None
        )
        if response and "html" in response["Content-Type"]:
            may_frame = "frame-ancestors 'none'" not in response["Content-Security-Policy"]
            assert may_frame == ("X-Frame-Options" not in response) == ("embedded" in name), name
        if response and "ml" in response["Content-Type"]:
            Markup().feed(response.text)
            assert "382 20" not in response.text, name
            showing += "191|add:191" in response.text
    assert showing > 40
