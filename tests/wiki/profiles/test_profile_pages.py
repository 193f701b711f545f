"""The pages of profiles and abilities, their lists, and how search and links find them."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from resolver.profiles import Profile, ProfileAbility
from tests.support.profiles import RIDERS, store
from tests.support.rulebooks import starter
from tests.support.site import WARMACHINE, search, words, write
from wiki.caching import per_worker
from wiki.caching.stamps import invalidate_games

API = f"/api/v1{WARMACHINE}"
PAGE = f"{WARMACHINE}/articles/marsh-riders"
pytestmark = pytest.mark.django_db


@pytest.fixture
def riders(warmachine):
    store(warmachine, RIDERS)


def test_a_starter_profile_has_its_numbers_source_and_a_filled_widget(client):
    page = client.get(f"{WARMACHINE}/articles/storm-lances")
    text = words(page)
    for part in ("SPD 8", "ARM 17", "Electro Lance 2 13", "WHAC", "31 January 2017"):
        assert part in text
    assert "No base size is recorded" in text
    assert 'class="badge community"' in page.text
    assert re.search(r'name="spd"[^>]*value="8"|value="8"[^>]*name="spd"', page.text)
    assert "Brutal Charge Counted" in text


def test_every_ability_of_a_starter_profile_is_in_the_rulebook(client):
    reply = client.get(f"{API}/profiles").json()
    assert reply["count"] == 40
    rulebook = starter("warmachine-mk3")
    names = {ability["name"] for item in reply["items"] for ability in item["abilities"]}
    assert [name for name in names if not rulebook.find_ability(name)] == []


def test_a_profile_with_a_base_does_not_say_that_it_has_none(warmachine, client):
    store(warmachine, replace(RIDERS, stats={"base_mm": "50"}))
    assert "No base size" not in words(client.get(PAGE))


def test_a_clarification_is_included_on_both_pages_without_its_widget(riders, moderator, client):
    write(moderator, "Bog Surge", "It needs **mud**.\n\n{{resolver charge spd=3}}")
    page = client.get(PAGE)
    assert "<strong>mud</strong>" in page.text
    assert page.text.count('class="widget"') == 1
    assert "Bog Surge Not counted" in words(page)
    assert "Night Eyes No bearing on a charge" in words(page)
    assert "It needs mud" in words(client.get(f"{WARMACHINE}/abilities/bog_surge"))


def test_an_abilitys_page_has_rulings_a_widget_and_its_holders(client):
    page = client.get(f"{WARMACHINE}/abilities/boundless_charge")
    assert f"{WARMACHINE}/rulings/boundless-charge" in page.text
    assert [holder.name for holder in page.context["holders"]] == ["Kommander Sorscha (Sorscha 1)"]
    assert ("abilities", "boundless_charge") in page.context["widget"].state.facts
    assert page.context["widget"].verdict.answer.settled


def test_a_targets_ability_is_put_on_the_target(client):
    widget = client.get(f"{WARMACHINE}/abilities/set_defense").context["widget"]
    assert ("target_abilities", "set_defense") in widget.state.facts


def test_any_spelling_leads_to_an_abilitys_page(client):
    assert client.get(f"{WARMACHINE}/abilities/Weapon Master").url.endswith("/weapon_master")
    for name in ("nothing", "%00", "?!"):
        assert client.get(f"{WARMACHINE}/abilities/x{name}").status_code == 404


def test_names_stay_text_and_every_ability_link_works(warmachine, client):
    names = ["<script>x</script>", "灰の道", "A/B 4+", "Déjà [3]", "???", "edit"]
    abilities = tuple(map(ProfileAbility, names))
    store(warmachine, Profile("odd", "<b>Odd</b> [1]", "<i>", abilities=abilities))
    [item] = client.get(f"{API}/profiles?q=odd").json()["items"]
    page = client.get(item["url"])
    links = re.findall(r'<h3>\s*<a href="([^"]+)"', page.text)
    assert len(links) >= 5
    for url in [item["url"], *links, f"{WARMACHINE}/profiles", f"{WARMACHINE}/abilities?q=script"]:
        reply = client.get(url)
        assert reply.status_code == 200
        assert not re.search("<script>x|<b>Odd|<i>", reply.text)


def test_search_finds_profiles_and_abilities_and_holders_rank_last(client):
    assert search(client, "storm lances")[0] == "storm-lances"
    assert search(client, "brutal charge", kind="ability")[0] == "brutal_charge"
    found = search(client, "brutal charge", limit=100)
    assert found.index("brutal_charge") < found.index("storm-lances")


def test_an_article_links_to_a_profile_and_an_ability(moderator, client):
    page = client.get(write(moderator, "Tactics", "[[storm lances]] and [[Reposition]]"))
    assert f'href="{WARMACHINE}/articles/storm-lances"' in page.text
    assert 'class="missing"' not in page.text
    assert "Tactics" in words(client.get(f"{WARMACHINE}/articles/storm-lances/links"))
    picks = moderator.get(f"{WARMACHINE}/picker?q=storm+lan").context["picks"]
    assert [pick.markup for pick in picks] == ["[[Storm Lances]]"]


def test_profiles_stay_out_of_the_lists_of_articles(riders, warmachine, moderator, client):
    store(warmachine, replace(RIDERS, stats={"move": "1"}))
    lists = [WARMACHINE, f"{WARMACHINE}/articles", f"{API}/articles?limit=500", "/changes"]
    for url in [*lists, f"{WARMACHINE}/picker", f"{WARMACHINE}/picker?what=include&q=marsh"]:
        page = moderator.get(url)
        assert page.status_code == 200, url
        assert "Marsh Riders" not in page.text, url
    assert "Imported" in words(client.get(f"{PAGE}/history"))


def test_the_lists_are_filtered(riders, client):
    def names(path, key):
        return [each.name for each in client.get(f"{WARMACHINE}/{path}").context[key]]

    assert names("profiles?faction=Fenfolk", "profiles") == ["Marsh Riders"]
    assert names("profiles?q=jugernaut", "profiles") == ["Juggernaut"]
    assert names("profiles?q=juggernaut&faction=Fenfolk", "profiles") == []
    assert names("abilities?q=bog&status=not_counted", "abilities") == ["Bog Surge"]
    assert names("abilities?q=bog&status=counted", "abilities") == []


def test_the_api_lists_profiles(riders, client):
    assert client.get(f"{API}/profiles?q=marsh+rid").json() == {
        "count": 1,
        "items": [
            {
                "id": "riders",
                "name": "Marsh Riders",
                "faction": "Fenfolk",
                "url": PAGE,
                "move": 8,
                "abilities": [
                    {"name": "Ghostly", "status": "counted"},
                    {"name": "Bog Surge", "status": "not_counted"},
                    {"name": "Night Eyes", "status": "irrelevant"},
                ],
            }
        ],
    }
    last = client.get(f"{API}/profiles?limit=5&offset=39").json()
    assert (last["count"], len(last["items"])) == (41, 2)


@pytest.mark.parametrize(("typed", "move"), [('6"', 6), ("2.5", 2.5), ("2D6", None), ("", None)])
def test_a_move_is_inches_or_null(warmachine, client, typed, move):
    store(warmachine, replace(RIDERS, stats={"move": typed}))
    assert client.get(f"{API}/profiles?q=marsh").json()["items"][0]["move"] == move


def test_the_api_lists_abilities(riders, client):
    url = f"{WARMACHINE}/abilities/bog_surge"
    item = {"id": "bog_surge", "name": "Bog Surge", "url": url, "status": "not_counted"}
    assert client.get(f"{API}/abilities?q=bog+surge").json() == {"count": 1, "items": [item]}


@pytest.mark.parametrize("route", ["profiles", "abilities"])
def test_the_api_refuses_bad_queries(client, route):
    assert client.get(f"{API}/{route}?limit=-1").json()["errors"][0]["field"] == "limit"
    assert client.get(f"/api/v1/games/nothing/{route}").status_code == 404


def count_queries(client, urls):
    counts = {}
    for url in urls:
        invalidate_games("warmachine-mk3")
        per_worker.clear()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts[url] = len(queries)
    return counts


def test_two_thousand_profiles_add_no_query_to_any_page(riders, warmachine, client):
    paths = ["", "/articles", "/profiles", "/profiles?q=mar", "/abilities", "/abilities/ghostly"]
    urls = [PAGE, f"{API}/profiles", f"{API}/abilities", *(WARMACHINE + path for path in paths)]
    count_queries(client, urls)  # Compiles the rulebook.
    before = count_queries(client, urls)
    store(warmachine, *(replace(RIDERS, id=f"m{n}", name=f"Model {n}") for n in range(2000)))
    assert count_queries(client, urls) == before
    for url in urls:
        assert len(client.get(url).content) < 100_000, url


def test_more_abilities_add_no_query_to_a_profiles_page(warmachine, client):
    names = [ability.name for ability in starter("warmachine-mk3").abilities.values()]
    counts = []
    for count in (30, 30, 90):
        store(warmachine, replace(RIDERS, abilities=tuple(map(ProfileAbility, names[:count]))))
        counts.append(count_queries(client, [PAGE])[PAGE])
    assert counts[2] <= counts[1] + 2  # Another level of includes may come in.
    ids = re.findall(r' id="([^"]+)"', client.get(PAGE).text)
    assert len(ids) == len(set(ids))
