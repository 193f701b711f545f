import pytest

from tests.support.site import WARMACHINE, article, edit, search, words
from wiki.articles.edits import Edit
from wiki.articles.limits import ArticleError
from wiki.articles.models import Kind
from wiki.moderation.proposals import submit_new_article

NEW = f"{WARMACHINE}/new?kind=ruling"
FORM = {
    "title": "Zephyrlance",
    "id": "zephyr",
    "body": "Text.",
    "authority": "errata",
    "source": "A test",
}
OLD = "An Assault shot cannot be part of a combined ranged attack"


def test_a_ruling_is_recorded_with_its_details_and_they_are_in_its_history(moderator, client):
    details = {"ruled_by": "A judge", "source_url": "https://example.org/x", "from": "2021-06-01"}
    url = moderator.post(NEW, FORM | details).url
    assert url == f"{WARMACHINE}/rulings/zephyr"
    assert all(part in words(client.get(url)) for part in ("A judge", "1 June 2021", "Errata"))
    edit(moderator, "Zephyrlance", "Text.", authority="official")
    assert (
        "<del>errata</del><ins>official</ins>"
        in client.get(f"{article('Zephyrlance').url('article')}/diff").text
    )
    assert search(client, "zephyrlance", authority="official") == ["zephyr"]
    moderator.post(f"{article('Zephyrlance').url('article')}/revisions/1/revert")
    assert article("Zephyrlance").ruling.authority == "errata"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "drag"}, "never used twice"),
        ({"id": "Two words"}, "Lower-case letters"),
        ({"source_url": "javascript:alert(1)"}, "starts with https://"),
        ({"from": "1/2/2021"}, "year-month-day"),
        ({"from": "2021-01-02", "until": "2021-01-02"}, "must be later"),
    ],
)
def test_bad_details_are_refused_and_the_text_kept(moderator, change, message):
    response = moderator.post(NEW, FORM | change)
    assert message in response.text
    assert "Text.</textarea>" in response.text


def test_a_superseded_ruling_says_so_and_what_still_cites_it_is_listed(moderator, client):
    moderator.post(NEW, FORM)
    edit(moderator, OLD, article(OLD).body, superseded_by="zephyr")
    assert "has been superseded by Zephyrlance" in words(
        client.get(article(OLD).get_absolute_url())
    )
    assert "(superseded)" in client.get(f"{WARMACHINE}/articles/assault-cra").text
    assert "(superseded)" in client.get("/search?q=combined+ranged").text
    assert "Assault & CRA" in words(client.get(f"{WARMACHINE}/superseded"))
    assert (
        "in a circle"
        in edit(moderator, "Zephyrlance", "Text.", superseded_by="no-assault-cra").text
    )
    assert (
        "Change that first"
        in moderator.post(f"{article('Zephyrlance').url('article')}/delete").text
    )


def test_a_ruling_that_a_rulebook_cites_cannot_be_deleted(moderator):
    assert "can only be superseded" in moderator.post(f"{article(OLD).url('article')}/delete").text


def test_only_a_moderator_publishes_a_ruling(trusted, moderator, client):
    proposal = trusted.post(NEW, FORM).url
    assert client.get(f"{WARMACHINE}/rulings/zephyr").status_code == 404
    assert edit(trusted, OLD, "Changed.").url.startswith("/review/")
    assert moderator.post(proposal, {"approve": ""}).url == f"{WARMACHINE}/rulings/zephyr"


def test_the_second_of_two_successors_recorded_at_once_is_refused(moderator, warmachine):
    stale = article(OLD)

    def supersede(key):
        details = {"id": key, "authority": "errata", "source": "A test."}
        new = Edit("Text.", author=moderator.user, details=details)
        submit_new_article(warmachine, key, Kind.RULING, new, supersedes=stale)

    supersede("first")
    with pytest.raises(ArticleError, match="Someone else has just changed what supersedes"):
        supersede("second")
    assert article(OLD).ruling.superseded_by.key == "first"
