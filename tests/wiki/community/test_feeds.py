import re

from tests.support.site import WARMACHINE, write
from wiki.articles.models import Change


def ids(client, url):
    """The feed's own id, and then its entries'."""
    return re.findall("<id>(.*?)</id>", client.get(url).text)


def test_each_feed_has_its_own_id_and_an_entry_has_the_same_id_in_each(moderator, client):
    write(moderator, "Page", "Text.")
    entry_id = f"http://testserver/changes#change-{Change.objects.get().pk}"
    assert ids(client, "/changes.atom") == ["http://testserver/changes", entry_id]
    assert ids(client, "/changes.atom?game=warmachine-mk3&utm_source=x") == [
        "http://testserver/changes?game=warmachine-mk3",
        entry_id,
    ]
    assert ids(client, "/changes.atom?game=wh40k-3e") == ["http://testserver/changes?game=wh40k-3e"]
    assert ids(client, f"{WARMACHINE}/rulebooks.atom") == [
        f"http://testserver{WARMACHINE}/rulebooks"
    ]
