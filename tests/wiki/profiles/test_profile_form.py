from dataclasses import replace

import pytest

from resolver.profiles import ProfileAbility, Variant
from tests.support.profiles import RIDERS, article_of, store, stored
from tests.support.site import WARMACHINE, words, write
from wiki.articles.models import Revision

PAGE = f"{WARMACHINE}/articles/marsh-riders"
NEW = f"{WARMACHINE}/new?kind=profile"


@pytest.fixture(autouse=True)
def _riders(warmachine):
    store(warmachine, RIDERS)


def opened(client, url=f"{PAGE}/edit"):
    """What a browser would send if nothing were typed."""
    form = client.get(url).context["form"]
    return {field.name: field.value() or "" for field in form}


def save(client, changes, form=None):
    return client.post(f"{PAGE}/edit", {**(form or opened(client)), **changes})


def test_a_new_profile_is_used_by_the_resolver(moderator, client):
    typed = {"name": "Fen Ogre", "stat:move": "5", "weapons": "Club; Melee range = 2; Bog Surge"}
    assert "Club (Bog Surge) 2" in words(
        moderator.post(NEW, {**typed, "source": "A card"}, follow=True)
    )
    request = {"charger": "fen ogre", "situation": {"gap": 9}}
    reply = client.post(f"/api/v1{WARMACHINE}/resolve", request, content_type="application/json")
    assert reply.json()["findings"]["threat_range"]["value"] == 10


def test_an_edit_has_a_history_and_can_be_reverted(moderator, warmachine, client):
    save(moderator, {"stat:move": "9"})
    assert stored(warmachine, "riders") == replace(RIDERS, stats={**RIDERS.stats, "move": "9"})
    old = words(client.get(f"{PAGE}/revisions/1"))
    assert "Stat: move 8" in old
    assert "Reed Spear: melee_range 2" in old
    moderator.post(f"{PAGE}/revisions/1/revert", {"base": 2})
    assert stored(warmachine, "riders") == RIDERS


def test_saving_an_untouched_form_changes_nothing(moderator, warmachine):
    odd = Variant("Claw; left = x", {"melee_range": "D6"}, (ProfileAbility("A; b", False),))
    store(warmachine, replace(RIDERS, stats={"move": "2D6", "gone": "1"}, weapons=(odd,)))
    assert save(moderator, {}).status_code == 302
    assert article_of(warmachine, "riders").current.number == 2


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("stat:move", "fast", "fast"),
        ("stat:move", "-1", "SPD"),
        ("stat:model_type", "warjak", "Did you mean"),
        ("stat:p_plus_s", "20", "“Weapons” overrules it"),
        ("weapons", "Club; Mele range = 2", "Did you mean “Melee range”"),
        ("weapons", "Club; Melee range 2", "with an equals sign"),
        ("weapons", "Club; P+S = 2; P+S = 3", "given twice"),
        ("weapons", "Club\nclub; P+S = 3", "listed twice"),
        ("source_url", "javascript:alert(1)", "A link starts with"),
        ("name", "", "required"),
    ],
)
def test_bad_input_is_refused_and_kept(moderator, warmachine, field, typed, message):
    reply = save(moderator, {field: typed, "body": "My notes"})
    assert field in reply.context["form"].errors
    assert message in words(reply)
    assert "My notes" in reply.text
    assert stored(warmachine, "riders") == RIDERS


def test_edits_to_different_stats_merge_and_a_clash_comes_back(moderator, warmachine):
    form = opened(moderator)
    save(moderator, {"stat:move": "9"}, form)
    save(moderator, {"stat:mat": "7"}, form)
    assert stored(warmachine, "riders").stats == {"move": "9", "mat": "7", "def": "13"}
    clash = save(moderator, {"stat:move": "4"}, form)
    assert clash.status_code == 409
    save(moderator, {}, {field.name: field.value() or "" for field in clash.context["form"]})
    assert stored(warmachine, "riders").stats == {"move": "4", "mat": "7", "def": "13"}


def test_a_contributors_edit_waits_for_review(contributor, moderator, warmachine):
    proposal = save(contributor, {"stat:move": "9"}).url
    assert stored(warmachine, "riders") == RIDERS
    assert "Stat: move" in words(moderator.get(proposal))
    moderator.post(proposal, {"approve": ""})
    assert stored(warmachine, "riders").stats["move"] == "9"


def test_a_proposed_profile_is_amended_in_the_same_form(contributor, moderator, warmachine):
    proposal = contributor.post(NEW, {"name": "Fen Ogre", "source": "A card"}).url
    amend = contributor.get(proposal).context["amend_url"]
    contributor.post(amend, {**opened(contributor, amend), "stat:move": "5"})
    moderator.post(Revision.objects.get(state="pending").get_absolute_url(), {"approve": ""})
    assert stored(warmachine, "fen-ogre").stats == {"move": "5"}


def test_a_new_name_keeps_the_id_and_the_old_address(moderator, warmachine, client):
    new_page = save(moderator, {"name": "Fen Riders"}).url
    assert article_of(warmachine, "riders").title == "Fen Riders"
    assert client.get(PAGE).url == new_page
    picked = client.get(f"{WARMACHINE}/resolve/charge", {"charger": "Marsh Riders"})
    assert "Remove Fen Riders" in picked.text


def test_the_title_follows_a_name_that_was_proposed(contributor, moderator, warmachine):
    save(contributor, {"name": "Fen Riders"})
    moderator.post(Revision.objects.get(state="pending").get_absolute_url(), {"approve": ""})
    assert article_of(warmachine, "riders").title == "Fen Riders"


def test_a_name_that_an_article_has_gets_the_faction_in_its_title(moderator, warmachine):
    write(moderator, "Fen Ogre", "A guide.")
    moderator.post(NEW, {"name": "Fen Ogre", "faction": "Fenfolk", "source": "A card"})
    assert article_of(warmachine, "fenfolk-fen-ogre").title == "Fen Ogre (Fenfolk)"


def test_a_deleted_profile_is_no_longer_offered(moderator, client):
    moderator.post(f"{PAGE}/delete", {"reason": "Wrong"})
    assert client.get(f"/api/v1{WARMACHINE}/profiles?q=marsh").json()["count"] == 0


def test_someone_who_was_signed_out_gets_their_typing_back(client):
    reply = client.post(NEW, {"name": "Fen Ogre"})
    assert reply.status_code == 403
    assert "Fen Ogre" in reply.text
