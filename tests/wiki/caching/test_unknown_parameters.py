import re

import pytest
from django.conf import settings
from django.test import Client

from tests.support.site import WARMACHINE, words
from wiki.caching import per_worker
from wiki.views.caching.page_cache import GAME_ROUTES, SCOPES_OF_SITE_ROUTES
from wiki.widgets.form.state import is_widget_parameter

pytestmark = pytest.mark.django_db
ASSAULT = f"{WARMACHINE}/articles/assault"
CHARGE = f"{WARMACHINE}/resolve/charge"
FACTS = "spd=6&melee_range=1&gap=11"
UNKNOWN = "fbclid=private&_ga=private&anything=private"
PAGES = {
    "home": "/",
    "sitemap": "/sitemap.xml",
    "help": "/help/community",
    "game": WARMACHINE,
    "articles": f"{WARMACHINE}/articles",
    "article": ASSAULT,
    "rulings": f"{WARMACHINE}/rulings",
    "ruling": f"{WARMACHINE}/rulings/failed-charge",
    "export-rulings": f"{WARMACHINE}/rulings.csv",
    "resolver": f"{WARMACHINE}/resolve/charge",
    "profiles": f"{WARMACHINE}/profiles",
    "abilities": f"{WARMACHINE}/abilities",
    "ability": f"{WARMACHINE}/abilities/boundless_charge",
    "rules": f"{WARMACHINE}/rules",
    "rule": f"{WARMACHINE}/rules/falls-short",
    "embedded-widget": f"{WARMACHINE}/resolve/charge/embed",
    "embedded-ruling": f"{WARMACHINE}/rulings/failed-charge/embed",
}


def test_an_unknown_parameter_neither_misses_nor_fills_nor_leaks(client):
    assert set(PAGES) == GAME_ROUTES | set(SCOPES_OF_SITE_ROUTES)
    for route, path in PAGES.items():
        # On a question's own page, any name but a tracker's is taken for a misspelt fact.
        is_question = route in ("resolver", "embedded-widget")
        first = client.get(f"{path}?{'fbclid=private' if is_question else UNKNOWN}")
        assert (first.status_code, b"=private" in first.content) == (200, False), path
        assert b"%3Dprivate" not in first.content, path
        entries = len(per_worker._entries)
        for query in ("", "gclid=1" if is_question else "other=1"):
            again = Client().get(f"{path}?{query}")
            assert (again.content, again.templates) == (first.content, []), path
        assert len(per_worker._entries) == entries, path


def test_a_signed_in_reader_gets_the_cached_body(contributor, monkeypatch):
    contributor.get(f"{ASSAULT}?{FACTS}")
    monkeypatch.delattr("wiki.views.articles.read.render_body")
    page = contributor.get(f"{ASSAULT}?fbclid=private&{FACTS}")
    assert (page.status_code, "private" in page.text) == (200, False)


@pytest.mark.parametrize("path", [f"{CHARGE}?{FACTS}", f"{CHARGE}?", f"{ASSAULT}?{FACTS}"])
def test_a_misspelt_fact_is_still_named_but_not_cached(client, path):
    assert "There is no fact" not in words(client.get(f"{path}&fbclid=1&_ga=1"))
    client.get(f"{path}&sdp=3")  # The first strange name caches the names of the game's facts.
    entries = len(per_worker._entries)
    assert "There is no fact called “gpa”" in words(client.get(f"{path}&gpa=3"))
    assert len(per_worker._entries) == entries


def test_every_parameter_that_a_widget_sends_is_kept():
    for template in (settings.TEMPLATE_DIR / "widgets").glob("*.jinja"):
        for name in re.findall(r'name="(_\w+)"', template.read_text()):
            assert is_widget_parameter(name), name
