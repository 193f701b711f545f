from tests.support.site import WARMACHINE, article, search, words, write


def delete(moderator, title):
    """Deletes an article, and returns the address at which to restore it."""
    found = article(title)
    moderator.post(found.url("delete"))
    return f"{WARMACHINE}/deleted/{found.pk}"


def test_deleting_warns_of_the_pages_that_use_an_article_under_any_title(moderator):
    url = write(moderator, "Old", "See [[Old]].")
    assert "page that uses it" not in moderator.get(f"{url}/delete").text
    write(moderator, "A <b>host", "{{include Old}}")
    write(moderator, "Linker", "[[Old]]")
    moderator.post(f"{url}/rename", {"title": "New"})
    page = words(moderator.get(article("New").url("delete")))
    assert "1 page includes it, and will lose its text: A <b>host 1 page links to it." in page


def test_deleting_a_ruling_counts_its_citations(moderator):
    ruling = article("A boost adds one die, once")
    write(moderator, "Citer", "{{cite " + ruling.ruling.key + "}}")
    assert moderator.get(ruling.url("delete")).context["citing_count"] >= 1


def test_restoring_under_a_new_title_keeps_every_old_title_and_address(moderator, client):
    oldest = write(moderator, "Oldest", "Zebras graze.")
    old = moderator.post(f"{oldest}/rename", {"title": "Old"}).url
    hosts = [write(moderator, f"Has {t}", "{{include " + t + "}}") for t in ("Old", "Oldest")]
    new = moderator.post(delete(moderator, "Old"), {"title": "New"}).url
    assert client.get(oldest).url == client.get(old).url == new
    assert all("Zebras graze." in client.get(host).text for host in hosts)
    assert set(search(client, "zebras")) == {"new", "has-old", "has-oldest"}


def test_an_article_that_took_the_title_keeps_it_even_once_renamed(moderator, client):
    url = write(moderator, "Page", "Zebras graze.")
    host = write(moderator, "Host", "{{include Page}}")
    restore_url = delete(moderator, "Page")
    assert write(moderator, "Page", "Newer.") == url
    moderator.post(restore_url, {"title": "Restored"})
    assert "Newer." in client.get(url).text
    assert search(client, "zebras") == ["restored"]

    moved = moderator.post(f"{url}/rename", {"title": "Moved"}).url
    assert client.get(url).url == moved
    assert "Newer." in client.get(host).text


def test_restoring_after_the_address_was_taken_gives_a_new_one(moderator, client):
    url = write(moderator, "Page", "Older.")
    restore_url = delete(moderator, "Page")
    assert write(moderator, "Page!", "Newer.") == url
    assert moderator.post(restore_url, {"title": "Page"}).url == f"{url}-2"
    assert "Newer." in client.get(url).text
