from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest

from tests.support.site import WARMACHINE, write
from wiki.views.site import sitemap

CHARGE = f"{WARMACHINE}/resolve/charge"
pytestmark = pytest.mark.django_db


def test_the_sitemap_lists_what_is_published_and_splits_when_it_is_long(
    client, moderator, contributor, monkeypatch
):
    def paths(url):
        found = ElementTree.fromstring(client.get(url).content).iterfind(".//{*}loc")
        return [urlsplit(each.text)._replace(scheme="", netloc="").geturl() for each in found]

    write(contributor, "Proposed", "x")
    moderator.post(write(moderator, "Deleted", "x") + "/delete")
    live = write(moderator, "灰 & 道", "x")
    whole = paths("/sitemap.xml")
    assert {"/", CHARGE, live, f"{WARMACHINE}/rulings/drag"} <= set(whole)
    assert not any("proposed" in each or "deleted" in each for each in whole)
    monkeypatch.setattr(sitemap, "_PER_SITEMAP", 100)
    assert [path for part in paths("/sitemap.xml?split") for path in paths(part)] == whole
