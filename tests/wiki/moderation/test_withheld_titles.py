"""A title or a proposal that has been hidden or deleted does not come back by another way."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.support.site import WARMACHINE, article, edit, write
from wiki.articles import operations
from wiki.articles.edits import Edit, edit_of
from wiki.articles.models import Kind
from wiki.moderation import hiding
from wiki.moderation.undoing import undo_work
from wiki.rulebooks.compiled import find_rulebook, pin_rulebook
from wiki.rulebooks.operations import editable_document, publish

LISTS = ["/changes", "/log", "/changes.atom"]


def showing(client, word, urls):
    responses = {url: client.get(url) for url in urls}
    assert {response.status_code for response in responses.values()} == {200}
    return [url for url, response in responses.items() if word in response.text]


def republish(game, user):
    return publish(game, editable_document(game.rulebooks.first().data), "Again", user)


def new_ruling(game, title):
    details = {"id": "newer", "authority": "unconfirmed", "source": "A forum"}
    return operations.create_article(game, title, Kind.RULING, Edit("Text.", details=details))


@pytest.mark.parametrize("hide", [hiding.set_title_hidden, hiding.set_hidden])
def test_rulebooks_show_the_live_title_for_a_hidden_one(moderator, warmachine, client, hide):
    user = moderator.user
    rule = next(iter(find_rulebook(warmachine).rulebook.rules.values()))
    key = rule.cites[0].id
    renamed = operations.rename(warmachine.rulings.get(key=key).article, "Zabusive", "", user)
    published = republish(warmachine, user)
    operations.rename(renamed, "Polite", "", user)
    urls = [f"{WARMACHINE}/rules", f"{WARMACHINE}/rules/{rule.id}", published.get_absolute_url()]
    assert showing(client, "Zabusive", urls) == urls

    hide(renamed.current, "", user, is_hidden=True)
    assert showing(client, "Zabusive", urls) == []
    assert showing(client, "Polite", urls) == urls
    pinned = pin_rulebook(warmachine, find_rulebook(warmachine), None, published.number)
    assert pinned.rulebook.rulings[key].title == "Polite"
    assert warmachine.rulebooks.first().document == published.document

    hide(renamed.current, "", user, is_hidden=False)
    assert showing(client, "Zabusive", urls) == urls


def test_a_deleted_ruling_is_left_out_of_comparisons(moderator, warmachine, client):
    ruling = new_ruling(warmachine, "Zabusive")
    urls = [republish(warmachine, moderator.user).get_absolute_url()]
    assert showing(client, "Zabusive", urls) == urls
    operations.delete(ruling, "", moderator.user)
    urls.append(republish(warmachine, moderator.user).get_absolute_url())
    assert showing(client, "Zabusive", urls) == []
    assert showing(client, "ruling newer", urls) == []


def test_undoing_hides_the_titles_that_only_that_person_gave(moderator, trusted, client):
    for title in ("Zabusive", "Charges", "Zabusive again"):
        current_title = "Zabusive" if title == "Charges" else "Charges"
        operations.rename(article(current_title), title, "", trusted.user)
    undo_work(trusted.user, timezone.now() - timedelta(days=1), moderator.user)
    assert showing(client, "Zabusive", [*LISTS, article("Charges").url("history")]) == []
    assert not article("Charges").revisions.filter(title="Charges", is_title_hidden=True).exists()


def test_restoring_can_hide_the_old_title(moderator, trusted, client):
    old_url = write(trusted, "Zabusive", "Fine text.")
    deleted = article("Zabusive")
    operations.delete(deleted, "", moderator.user)
    url = reverse("restore", args=[deleted.game.slug, deleted.pk])

    refused = moderator.post(url, {"title": "Zabusive", "hide_old_title": "on"})
    assert "give it a new one" in refused.text
    assert showing(client, "Zabusive", LISTS) == []

    moderator.post(url, {"title": "Good", "hide_old_title": "on"})
    assert showing(client, "Zabusive", [*LISTS, article("Good").url("history")]) == []
    assert client.get(old_url).status_code == 404


def test_a_hidden_proposal_must_be_unhidden_to_be_approved(moderator, trusted, contributor):
    write(trusted, "Page", "One.")
    url = edit(contributor, "Page", "Two.").url
    moderator.post(url, {"hide": ""})
    assert "Unhide it first" in moderator.post(url, {"approve": ""}).text
    assert article("Page").body == "One."
    moderator.post(url, {"hide": "", "undo": "1"})
    moderator.post(url, {"approve": ""})
    assert article("Page").body == "Two."


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_old_summary_does_not_name_a_withheld_successor(
    moderator, warmachine, client, is_deleted
):
    user = moderator.user
    older = warmachine.rulings.filter(superseded_by=None).first().article
    successor = new_ruling(warmachine, "Zabusive")
    superseding = edit_of(older.current, "Superseded by “Zabusive”", user)
    details = {**superseding.details, "superseded_by": "newer"}
    revision = operations.edit_article(older, older.current, replace(superseding, details=details))
    urls = ["/changes", "/changes.atom", older.url("history"), revision.get_absolute_url()]
    assert showing(client, "Zabusive", urls[:3]) == urls[:3]

    if is_deleted:
        operations.delete(successor, "", user)
    else:
        operations.rename(successor, "Polite", "", user)
        hiding.set_title_hidden(successor.current, "", user, is_hidden=True)
    assert showing(client, "Zabusive", urls) == []
    revision.refresh_from_db()
    assert revision.summary == "Superseded by “Zabusive”"
