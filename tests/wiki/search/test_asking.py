"""Finding the ruling that answers a question, and learning from searches that find nothing."""

from datetime import timedelta

import pytest
from django.core.management import call_command

from tests.support.site import WARMACHINE, article, edit, search, words, write
from wiki.articles.models import Ruling
from wiki.articles.search.indexing import renew_old_entries
from wiki.community.models import MissedSearch
from wiki.config.chores import do_chores
from wiki.search import rank
from wiki.search.models import Entry

pytestmark = pytest.mark.django_db

FAILED = "A failed charge ends the activation"
MISSES = f"{WARMACHINE}/missed-searches"


def test_signs_count_and_quotes_make_a_phrase(moderator):
    write(moderator, "Peering", "Add +1 to zap. It is the newt's knack.")
    write(moderator, "Ducking", "Take −1 to zap. The knack of the newt fails, at 3-1.")
    assert search(moderator, "+1 to zap") == ["peering"]
    assert search(moderator, "-1 to zap") == ["ducking"]
    assert sorted(search(moderator, "1 to zap")) == ["ducking", "peering"]
    assert search(moderator, "“newt's knack” fails") == ["peering"]
    assert search(moderator, '"-1 to zap"') == ["ducking"]
    assert search(moderator, '"knack newt"') == search(moderator, '"1 inch to zap"') == []
    assert "charge-movement" in search(moderator, 'SPD +3"', game="warmachine-mk3")[:3]


def test_a_hit_opens_at_its_section_unless_its_title_was_asked_for(moderator):
    url = write(moderator, "Newts", "Newts.\n\n## Wet\n\nOn newts.\n\n## Wet\n\nA zephyrlance.")
    assert f'href="{url}#wet-2"' in moderator.get("/search?q=zephyrlance").text
    assert f'href="{url}"' in moderator.get("/search?q=newts").text


def test_every_starter_ruling_lists_how_it_is_asked():
    details = Ruling.objects.values_list("key", "article__current__details")
    assert [key for key, each in details if each.get("asked_as", "").count("\n") < 1] == []


def test_the_ways_of_asking_are_searched_and_exported(moderator, tmp_path):
    edit(moderator, FAILED, "It ends.", asked_as=" can I  zephyr \r\n\r\nis it a lance: no")
    assert search(moderator, "zephyr") == ["failed-charge"]
    call_command("export-game", "warmachine-mk3", str(tmp_path / "game"))
    assert "can I zephyr" in (tmp_path / "game/rulings/failed-charge.md").read_text()
    before = article(FAILED).current
    call_command("import-game", str(tmp_path / "game"))
    assert article(FAILED).current == before


def test_entries_of_an_earlier_release_are_made_again():
    with_sections = Entry.objects.exclude(sections=[]).values_list("pk", flat=True)[0]
    ability = Entry.objects.filter(kind="ability").values_list("pk", flat=True)[0]
    Entry.objects.filter(pk__in=[with_sections, ability]).update(version=0, sections=[])
    renew_old_entries()
    assert not Entry.objects.filter(version=0).exists()
    assert Entry.objects.get(pk=with_sections).sections


def test_half_a_name_in_the_last_game_looks_further_and_says_so(client):
    client.cookies["game"] = "wh40k-10e"
    page = client.get("/search?q=assault+shot")
    assert "No page of Warhammer 40,000, 10th edition has these words" in words(page)
    assert page.context["hits"][0].game.family == "warmachine"


def test_a_miss_is_counted_and_tied_to_a_ruling(client, moderator):
    assert "/search/missed" in client.get("/search?q=zephyrlance").text
    assert "/search/missed" not in client.get("/search?q=charge").text
    for text in ("Zephyrlance?", " zephyrlance"):
        client.post("/search/missed", {"q": text, "game": "warmachine-mk3"})
    client.post("/search/missed", {"q": "elsewhere", "game": "wh40k-10e"})
    [(miss, _)] = moderator.get(MISSES).context["rows"]
    assert (miss.text, miss.count) == ("zephyrlance", 2)

    form = {"miss": miss.pk, "ruling": FAILED[:-1]}
    assert f"Did you mean “{FAILED}”" in words(moderator.post(MISSES, form, follow=True))
    for _ in range(2):
        moderator.post(MISSES, form | {"ruling": FAILED})
    assert search(client, "zephyrlance") == ["failed-charge"]
    assert moderator.get(MISSES).context["rows"] == []


def test_old_misses_are_forgotten(client):
    for text in ("old", "new"):
        client.post("/search/missed", {"q": text})
    old = MissedSearch.objects.get(text="old")
    old.last_day -= timedelta(days=91)
    old.save()
    do_chores()
    assert MissedSearch.objects.get().text == "new"


def test_a_question_goes_to_the_judges_and_its_answer_comes_back(client, moderator):
    url = client.post("/ask-the-judges", {"game": "warmachine-mk3", "q": "Can a newt wade?"}).url
    assert "No judge has answered yet" in words(client.get(url))
    assert "Can a newt wade?" in words(moderator.get("/reports"))
    assert "asked_as=Can%20a%20newt" in moderator.get(url).text
    moderator.post(url, {"body": "It can.", "closes": "on"})
    assert "answered: It can." in words(client.get(url))


def test_a_very_common_word_pages_through_the_same_results(client, monkeypatch):
    def urls(offset, limit):
        query = {"q": "charge", "offset": offset, "limit": limit}
        return [item["url"] for item in client.get("/api/v1/search", query).json()["items"]]

    first = urls(0, 1)
    monkeypatch.setattr(rank, "_VERY_COMMON", 0)
    assert urls(0, 1) == first
    assert urls(0, 50) + urls(50, 50) == urls(0, 100)
    assert len(set(urls(0, 100))) == 100
