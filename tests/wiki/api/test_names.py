"""`charger`, `target` and `not_counted`."""

from dataclasses import replace

import pytest

from resolver.profiles import ProfileAbility, Variant
from tests.support.profiles import RIDERS, store
from tests.wiki.api.test_api import CHARGE, errors, resolve

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _profiles(warmachine):
    store(warmachine, RIDERS)


def ask(client, situation, **names):
    return resolve(client, {"situation": situation, **names}).json()


def test_profiles_fill_in_what_was_left_out_and_abilities_are_added(client):
    situation = {"gap": 14, "abilities": ["Boundless Charge"]}
    reply = ask(client, situation, charger="storm lances", target="houseguard-halberdiers")
    findings = reply["findings"]
    assert (findings["threat_range"]["value"], findings["charge_succeeds"]["value"]) == (15, True)
    assert (findings["assault_shot"]["value"], findings["hit_chance"]["status"]) == (
        True,
        "decided",
    )
    assert (reply["not_counted"], reply["assumed"]["has_order"]) == ([], True)


@pytest.mark.parametrize(("spd", "status"), [(2, "decided"), (None, "needs_facts")])
def test_a_given_fact_overrules_the_profile_even_if_it_is_unknown(client, spd, status):
    reply = ask(client, {"spd": spd, "gap": 8, "can_pay": True}, charger="Juggernaut")
    succeeds = reply["findings"]["charge_succeeds"]
    assert (succeeds["status"], succeeds.get("value", False)) == (status, False)
    assert "has_order" not in reply["assumed"]


@pytest.mark.parametrize("abilities", [[], "[]", "", "Quicken, Parry"])
def test_a_profiles_abilities_count_however_the_others_are_written(client, abilities):
    reply = ask(client, {"gap": 8, "abilities": abilities}, charger="Storm Lances")
    assert reply["findings"]["assault_shot"]["value"] is True


def test_abilities_that_may_bear_and_have_no_effects_are_named(client):
    assert ask(client, CHARGE)["not_counted"] == []
    assert ask(client, CHARGE, target="Marsh Riders")["not_counted"] == ["Bog Surge"]
    given = CHARGE | {"abilities": ["bog surge", "Night Eyes"]}
    assert ask(client, given, charger="riders")["not_counted"] == ["Bog Surge"]


def test_an_ability_of_one_weapon_is_not_counted_until_it_is_given(client, warmachine):
    lance = Variant("Lance", {"melee_range": "2"}, (ProfileAbility("Brutal Charge"),))
    store(warmachine, replace(RIDERS, abilities=(), weapons=(lance, Variant("Fist"))))
    reply = ask(client, {"gap": 12}, charger="riders")
    assert reply["findings"]["charge_succeeds"]["needs"] == ["melee_range"]
    assert reply["not_counted"] == ["Brutal Charge"]
    assert ask(client, {"abilities": ["brutal_charge"]}, charger="riders")["not_counted"] == []


def test_bad_names_are_all_reported_at_once(client, warmachine):
    store(warmachine, replace(RIDERS, id="hill-riders", faction="Hillfolk"))
    body = {"situation": {"gap": -1}, "charger": "Marsh Riders", "target": "Jugernaut"}
    messages = errors(resolve(client, body))
    assert "hill-riders (Hillfolk)" in messages["charger"]
    assert "riders (Fenfolk)" in messages["charger"]
    assert "Did you mean “Juggernaut”?" in messages["target"]
    assert "gap" in messages
    assert "id or name" in errors(resolve(client, {"situation": {}, "charger": 3}))["charger"]


def test_a_misspelt_condition_is_refused(client):
    reply = resolve(client, {"situation": {"conditions": {"bloodthirst_972": True}}})
    assert reply.status_code == 422
    assert "bloodthirst_9729" in reply.text
