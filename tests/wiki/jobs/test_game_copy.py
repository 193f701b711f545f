import pytest
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult

from tests.support.site import words
from wiki.articles import operations
from wiki.articles.edits import Edit
from wiki.articles.models import Game, Kind, Revision
from wiki.jobs import game_copy
from wiki.moderation import hiding
from wiki.search.models import Entry
from wiki.tasks.queue import run_due_tasks, run_next_task
from wiki.transfer.backups.archive import back_up, restore


@pytest.fixture
def small(db):
    """A game of three guides, one of them renamed."""
    game = Game.objects.create(slug="small", name="Small")
    for title in ("A", "B", "Old"):
        guide = operations.create_article(game, title, Kind.GUIDE, Edit(f"About {title}."))
    operations.rename(guide, "C", "", None)
    return game


def half_copied(client, source):
    form = {"name": "Next", "slug": "next", "source": source.pk, "description": "The sequel."}
    url = client.post("/new-game", form).url
    run_next_task("test")
    assert Game.objects.get(slug="next").articles.count() == 1
    return url


def titles():
    return list(Game.objects.get(slug="next").articles.values_list("title", flat=True))


def test_half_a_game_is_closed_and_gives_no_verdict(moderator, contributor, client):
    url = half_copied(moderator, Game.objects.get(slug="wh40k-11e"))
    for path in ("", "/rulings", "/articles/charges", "/resolve/charge?gap=7"):
        assert client.get(f"/games/next{path}").status_code == 404
    assert "still being copied" in words(contributor.post("/games/next/new", {"title": "X"}))
    assert "Not ready yet" in words(client.get("/"))
    assert moderator.get("/games/next").url == url
    assert contributor.get(url).status_code == 403

    run_due_tasks()
    assert "The copy is ready" in words(moderator.get(url, follow=True))
    assert "It needs 7 or more" in words(client.get("/games/next/articles/charges"))
    assert "Not ready yet" not in words(client.get("/"))
    assert Game.objects.filter(description="The sequel.").exists()


@pytest.mark.parametrize(
    "path", ["/api/v1/games", "/api/v1/search?q=quokka", "/search?q=quokka", "/sitemap.xml"]
)
def test_a_copy_is_listed_only_once_it_is_whole(moderator, client, small, path):
    operations.create_article(small, "A quokka", Kind.GUIDE, Edit("Small."))
    operations.delete(small.articles.get(title="A"), "", None)
    half_copied(moderator, small)
    assert "/games/small" in client.get(path).text
    assert "/games/next" not in client.get(path).text
    run_due_tasks()
    assert "/games/next" in client.get(path).text


@pytest.mark.parametrize("path", ["games/next", "games/next/articles", "search?q=about&game=next"])
def test_the_api_says_that_half_a_game_is_not_ready(moderator, client, small, path):
    half_copied(moderator, small)
    response = client.get(f"/api/v1/{path}")
    assert response.status_code == 404
    assert "still being copied" in response.json()["errors"][0]["message"]
    run_due_tasks()
    assert client.get(f"/api/v1/{path}").status_code == 200


def test_half_a_game_is_not_exported(moderator, small, tmp_path):
    half_copied(moderator, small)
    with pytest.raises(CommandError, match="Next is not ready"):
        call_command("export-game", "next", str(tmp_path / "next"))
    assert not (tmp_path / "next").exists()


def test_nothing_is_imported_into_half_a_game(moderator, small, tmp_path):
    call_command("export-game", "small", str(tmp_path / "next"))
    details = tmp_path / "next/game.yaml"
    details.write_text(details.read_text().replace("slug: small", "slug: next"))
    dump = tmp_path / "dump.xml"
    dump.write_text(
        "<mediawiki><page><title>D</title><ns>0</ns><id>1</id><revision><id>1</id>"
        "<timestamp>2020-01-01T00:00:00Z</timestamp><text>D.</text></revision></page></mediawiki>"
    )
    half_copied(moderator, small)
    with pytest.raises(CommandError, match="Next is not ready"):
        call_command("import-game", str(tmp_path / "next"))
    with pytest.raises(CommandError, match="Next is not ready"):
        call_command("import-mediawiki", str(dump), "--game", "next")
    assert titles() == ["A"]


def test_half_a_game_cannot_be_copied(moderator, small):
    half_copied(moderator, small)
    form = {"name": "Third", "slug": "third", "source": Game.objects.get(slug="next").pk}
    assert "itself still being copied" in words(moderator.post("/new-game", form))


def test_a_copy_is_of_the_source_as_it_was_at_the_start(moderator, small):
    half_copied(moderator, small)
    operations.rename(small.articles.get(title="B"), "Z", "", None)
    run_due_tasks()
    assert titles() == ["A", "B", "C"]
    assert Game.objects.get(slug="next").aliases.get().value == "old"


def test_text_removed_during_a_copy_stops_it_and_trying_again_leaves_that_out(moderator, small):
    url = half_copied(moderator, small)
    operations.delete(small.articles.get(title="B"), "", None)
    run_due_tasks()
    assert "hidden or deleted" in words(moderator.get(url))
    moderator.post(url)
    run_due_tasks()
    assert titles() == ["A", "C"]


def delete_article(article, user):
    operations.delete(article, "", user)


def hide_text(article, user):
    operations.edit_article(article, article.current, Edit("Better."))
    hiding.set_hidden(article.current, "", user, is_hidden=True)


def hide_title(article, user):
    operations.rename(article, "Better", "", user)
    hiding.set_title_hidden(article.current, "", user, is_hidden=True)


def hide_old_title(article, user):
    hiding.set_title_hidden(article.revisions.get(number=1), "", user, is_hidden=True)


@pytest.mark.parametrize("remove", [delete_article, hide_text, hide_title, hide_old_title])
@pytest.mark.parametrize("more_batches", [0, 2], ids=["before its batch", "after its batch"])
def test_a_copy_does_not_open_with_what_was_removed_meanwhile(
    moderator, client, small, remove, more_batches
):
    url = half_copied(moderator, small)
    for _ in range(more_batches):
        run_next_task("test")
    assert len(titles()) == 1 + more_batches
    remove(small.articles.with_text().get(title="C"), moderator.user)
    run_due_tasks()
    assert client.get("/games/next").status_code == 404
    assert "hidden or deleted" in words(moderator.get(url))

    moderator.post(url)
    run_due_tasks()
    assert client.get("/games/next").status_code == 200


def test_a_stopped_copy_can_be_discarded(moderator, monkeypatch):
    def refuse(*arguments):
        raise game_copy.JobError("No.")

    monkeypatch.setattr(game_copy, "copy_rulebooks", refuse)
    revision_count = Revision.objects.count()
    url = half_copied(moderator, Game.objects.get(slug="wh40k-11e"))
    run_due_tasks()
    moderator.post(url, {"discard": ""})
    run_due_tasks()
    assert "has been discarded" in words(moderator.get(url, follow=True))
    assert not Game.objects.filter(slug="next").exists()
    assert not Entry.objects.filter(game="next").exists()
    assert Revision.objects.count() == revision_count


def test_a_finished_copy_cannot_be_discarded(moderator, small):
    url = half_copied(moderator, small)
    run_due_tasks()
    moderator.post(url, {"discard": ""})
    run_due_tasks()
    assert titles() == ["A", "B", "C"]


def test_a_restore_empties_the_queue_and_keeps_half_a_game_closed(
    moderator, client, small, tmp_path
):
    url = half_copied(moderator, small)
    back_up(tmp_path / "site.zip")
    restore(tmp_path / "site.zip", overwrite=True)
    assert not DBTaskResult.objects.exists()
    assert client.get("/games/next").status_code == 404
    moderator.force_login(moderator.user)
    assert "It was interrupted" in words(moderator.get(url))
    moderator.post(url)
    run_due_tasks()
    assert titles() == ["A", "B", "C"]
