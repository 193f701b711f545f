import pytest

from tests.support.site import WARMACHINE, edit, words, write
from wiki.articles.markup import html, outline
from wiki.caching import by_content, per_worker

pytestmark = pytest.mark.django_db


def test_a_text_is_not_parsed_again_after_an_edit_elsewhere(client, moderator, monkeypatch):
    write(moderator, "Table", "| a | b |\n|-|-|\n| [[Assault]] | 2 |")
    page = write(moderator, "Host", "{{include Table}}\n\n{{resolver charge}}")
    before = client.get(page).text
    edit(moderator, "Charges", "Changed.")
    monkeypatch.delattr(html, "parse")
    monkeypatch.delattr(outline, "parse")
    assert client.get(page).text == before
    assert "The charge fails." in words(client.get(f"{page}?spd=6&melee_range=1&gap=11"))


def test_a_cached_text_follows_all_that_it_points_at(client, moderator):
    part = "# Head\n\n[[Later]] {{cite spare}} {{value far=3}}\n\n::: own-page\nOwn.\n:::"
    own_page = write(moderator, "Part", part)
    page = write(moderator, "Host", "{{include Part}}")
    ruling = {"title": "Spare", "id": "spare", "authority": "errata", "source": "S", "body": "B."}
    changes = [
        lambda: write(moderator, "Later", "x"),
        lambda: moderator.post(f"{WARMACHINE}/articles/later/rename", {"title": "Latest"}),
        lambda: moderator.post(f"{WARMACHINE}/articles/latest/delete"),
        lambda: moderator.post(f"{WARMACHINE}/new?kind=ruling", ruling),
        lambda: edit(moderator, "Spare", "B.", authority="official"),
        lambda: edit(moderator, "Host", "# Head\n\n{{include Part}}"),
        lambda: edit(moderator, "Host", "{{include Part | far=9}}"),
    ]
    for change in changes:
        before = client.get(page).text
        change()
        after = client.get(page).text
        by_content.clear()
        per_worker.clear()
        assert before != after == client.get(page).text
    assert ["Own." in client.get(each).text for each in (page, own_page)] == [False, True]
