from xml.etree import ElementTree

import pytest

from tests.support.site import WARMACHINE, write
from wiki.caching.stamps import invalidate_site
from wiki.views.site.sitemap import ArticleSitemap

CHARGE = f"{WARMACHINE}/resolve/charge"
pytestmark = pytest.mark.django_db


def links(response):
    return [
        element.text for element in ElementTree.fromstring(response.content).iterfind(".//{*}loc")
    ]


def test_the_sitemap_lists_what_is_published_and_splits_when_it_is_long(
    client, moderator, contributor, monkeypatch
):
    def paths(url):
        return [link.removeprefix("http://testserver") for link in links(client.get(url))]

    write(contributor, "Proposed", "x")
    moderator.post(write(moderator, "Deleted", "x") + "/delete")
    live = write(moderator, "灰 & 道", "x")
    whole = paths("/sitemap.xml")
    assert {"/", CHARGE, live, f"{WARMACHINE}/rulings/drag"} <= set(whole)
    assert not any("proposed" in each or "deleted" in each for each in whole)
    monkeypatch.setattr(ArticleSitemap, "limit", 100)
    invalidate_site()
    assert [path for part in paths("/sitemap.xml") for path in paths(part)] == whole


def test_the_index_and_its_parts_use_the_sites_own_url(client, settings, monkeypatch):
    settings.SITE_URL = "https://wiki.example.org:8443"
    monkeypatch.setattr(ArticleSitemap, "limit", 100)
    parts = links(client.get("/sitemap.xml"))
    assert parts[1] == f"{settings.SITE_URL}/sitemap.xml?page=2"
    assert links(client.get("/sitemap.xml?page=1"))[0] == f"{settings.SITE_URL}/"
    assert links(client.get("/sitemap.xml?page=2"))[0].startswith(f"{settings.SITE_URL}/games/")
    for number in (0, len(parts) + 1):
        assert client.get(f"/sitemap.xml?page={number}").status_code == 404
