"""Errata, renames and roll-backs, and the links that must outlive them."""

from datetime import timedelta
from urllib.parse import parse_qs

import pytest

from tests.support.drafts import Drafting
from tests.support.site import WARMACHINE, words, write
from wiki.articles.models import Ruling
from wiki.caching import per_worker
from wiki.clock import today

GAME = "/games/wh40k-11e"
MAY, MAY_NOT = "This unit may charge.", "This unit may not charge."


@pytest.fixture
def draft(administrator):
    return Drafting(administrator, GAME)


def supersede(client, old, days, game=GAME):
    day = (today() + timedelta(days)).isoformat()
    form = {"title": "New", "id": "new", "body": "x", "authority": "errata", "source": "x"}
    reply = client.post(f"{game}/new?kind=ruling&supersedes={old}", form | {"from": day})
    assert reply.status_code == 302


def headline(client, path):
    return client.get(GAME + path).context["widget"].verdict.answer.text


def roll_back(draft):
    reply = draft.client.post(f"{GAME}/drafts", {"roll_back": 1})
    draft.url = reply.url.removesuffix("/review")


@pytest.mark.parametrize("old", ["short-charge", "failed-charge", "charge-attack", "assault-shot"])
def test_encoding_a_successor_changes_no_verdict_until_a_copy_is_edited(moderator, old):
    draft = Drafting(moderator)
    supersede(moderator, old, -5, WARMACHINE)
    assert draft.get("/review").context["lapsing"]
    moderator.post(f"{WARMACHINE}/drafts", {"encode": "new"})
    review = draft.get("/review").context
    impact = review["impact"]
    assert (review["lapsing"], impact.examples, impact.embeds) == ([], [], [])
    assert (impact.search.troubles, impact.search.differences, impact.search.stale) == ([], [], [])


def test_errata_from_tomorrow_must_pass_the_examples_too(draft, administrator):
    supersede(administrator, "within-12", 1)
    assert "is published" not in words(draft.publish())
    draft.review(carry=["may_charge:otherwise new", "too-far-to-declare new"])
    assert "is published" in words(draft.publish())


def test_a_ruling_changed_after_the_review_stops_the_publishing(draft, administrator):
    review = draft.get("/review")
    supersede(administrator, "within-12", 1)
    assert "A ruling was changed meanwhile" in words(draft.publish(review))


@pytest.mark.parametrize("change", [{"name": "may-i"}, {"remove": ""}])
def test_a_permalink_outlives_its_question(draft, client, change):
    query = client.get(f"{GAME}/resolve/declare?gap=7").context["widget"].permalinks.permalink
    draft.item("questions", "declare", **change)
    assert "is published" in words(draft.publish())
    assert headline(client, f"/resolve/declare?{query}") == MAY


def test_links_that_use_a_new_name_survive_its_roll_back(draft, client):
    draft.item("facts", "fell_back", name="retreated")
    draft.item("questions", "declare", name="may-i")
    draft.publish()
    roll_back(draft)
    assert "Rulebook 3 is published" in words(draft.publish())
    assert headline(client, "/resolve/may-i?gap=7&retreated=yes") == MAY_NOT


def test_rolling_back_errata_names_the_rules_that_would_lapse(draft, administrator):
    supersede(administrator, "within-12", -5)
    administrator.post(f"{GAME}/drafts", {"encode": "new"})
    draft.publish()
    roll_back(draft)
    lapsing = {row.choice for row in draft.get("/review").context["lapsing"]}
    assert lapsing == {"too-far-to-declare new", "may_charge:otherwise new"}
    assert draft.url not in administrator.post(f"{GAME}/drafts", {"encode": "new"}).url


def test_a_draft_follows_a_rename_that_was_published_meanwhile(draft, administrator, client):
    other = Drafting(administrator, GAME)
    other.item("rules", "engaged-with-another", when="engaged or fell_back and reroll")
    draft.item("facts", "fell_back", name="retreated")
    draft.publish()
    assert "Rulebook 3 is published" in words(other.publish())
    assert "retreated and reroll" in client.get(f"{GAME}/rules/engaged-with-another").text


def test_a_fact_cannot_take_a_findings_name(draft):
    assert "already has one" in words(draft.item("facts", "engaged", name="may_charge"))


def test_text_that_would_replace_a_newer_save_shows_the_difference(draft):
    text = draft.get("/text").context["text"]
    draft.item("rules", "advanced", because="Zebra.")
    page = draft.client.post(f"{draft.url}/text", {"body": text, "version": 1})
    assert "<del>" in page.text
    assert "Zebra." in words(page)


def test_a_ruling_reads_as_superseded_only_from_its_successors_first_day(administrator, client):
    paths = [
        "/rulings",
        "/articles/charges",
        "/resolve/declare?gap=13",
        "/rules/too-far-to-declare",
    ]
    urls = [*(GAME + path for path in paths), "/search?game=wh40k-11e&q=within+12"]
    supersede(administrator, "within-12", 1)
    assert "will be superseded by" in words(client.get(f"{GAME}/rulings/within-12"))
    assert [url for url in urls if "(superseded)" in client.get(url).text] == []

    Ruling.objects.filter(key="new").update(in_force_from=today())
    per_worker.clear()
    assert "has been superseded by" in words(client.get(f"{GAME}/rulings/within-12"))
    assert [url for url in urls if "(superseded)" not in client.get(url).text] == []


@pytest.mark.parametrize(("days", "label"), [(0, "Lapsed on"), (1, "Lapses on")])
def test_an_end_that_is_still_to_come_is_not_put_in_the_past(db, client, days, label):
    Ruling.objects.filter(key="within-12").update(in_force_until=today() + timedelta(days))
    assert label in words(client.get(f"{GAME}/rulings/within-12"))


def test_accepting_new_answers_twice_keeps_the_first_old_answers(draft):
    situation = {"situation": "declare?gap=12.5"}
    [name] = parse_qs(draft.client.post(f"{draft.url}/examples", situation).url.partition("?")[2])[
        "name"
    ]
    for limit in (13, 12):
        draft.item("rules", "too-far-to-declare", when=f"gap > {limit}")
        draft.review(example=[name], pin="2020-01-01")
    examples = draft.get().context["draft"].data["examples"]
    kept = [each["expect"] for each in examples if each["name"].startswith(f"{name}, as of")]
    assert kept == [{"may_charge": "no"}]


def test_examples_that_fail_through_someone_elses_errata_say_so(draft, administrator):
    supersede(administrator, "within-12", -1)
    draft.item("rules", "advanced", because="It Advanced.")
    assert "This draft may not be the cause" in words(draft.get("/review"))


def test_other_editions_and_old_links_follow_a_rename(draft, administrator, client):
    article = write(administrator, "Asked", "{{resolver declare gap=7}}", game=GAME)
    draft.item("facts", "gap", name="distance")
    draft.item("findings", "may_charge", name="allowed")
    draft.item("questions", "declare", name="may-i")
    review = draft.get("/review")
    assert review.context["impact"].lost == []
    for old, new in (("gap", "distance"), ("may_charge", "allowed"), ("declare", "may-i")):
        assert f"“{old}” is renamed “{new}”" in words(review)
    assert "is published" in words(draft.publish(review))

    assert MAY_NOT in words(client.get(f"{article}?_w=declare&gap=13"))
    for game, question in ((GAME, "may-i"), ("/games/wh40k-10e", "declare")):
        page = client.get(f"{game}/resolve/{question}?gap=1.5&_open=editions")
        comparison = page.context["widget"].details.comparison
        assert {column.headline for column in comparison.columns} == {MAY, MAY_NOT}
        assert "May charge" in dict(comparison.rows)

    for wanted in ({}, {"findings": ["may_charge"]}):
        body = {"situation": {"gap": 13}, **wanted}
        reply = client.post(f"/api/v1{GAME}/resolve", body, "application/json").json()
        assert reply["findings"]["may_charge"]["value"] is False
