import pytest

from tests.support.profiles import RIDERS, store
from tests.support.rosters import (
    SURGES,
    abilities_of,
    ability,
    as_json,
    as_xml,
    profile,
    roster,
    rule,
    selection,
    send,
    stat_line,
    unit,
    units_of,
    zipped,
)

pytestmark = pytest.mark.django_db

FORMS = {
    "ros": as_xml,
    "json": as_json,
    "rosz": lambda tree: zipped({"any name": as_xml(tree)}),
    "marked json": lambda tree: b"\xef\xbb\xbf\r\n" + as_json(tree),
    "utf-16": lambda tree: as_xml(tree).decode().replace("utf-8", "utf-16").encode("utf-16"),
}
OTHER_SYSTEM = {"gameSystemId": "other", "gameSystemName": "Puddle Wars"}


def load(client, *selections, **more):
    return units_of(send(client, as_xml(roster(*selections, **more))))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_army_without_rule_texts(client, form):
    riders = unit("Riders", abilities=[ability("Bog Surge", SURGES)], rules=[rule("Night Eyes")])
    response = send(client, FORMS[form](roster(riders)))
    army = response.json()["army"]
    assert army["units"][0].pop("id").startswith("army-")
    abilities = [
        {"name": "Bog Surge", "may_bear_on_charge": True},
        {"name": "Night Eyes", "may_bear_on_charge": False},
    ]
    kept = {"name": "Riders", "faction": "Fenfolk", "url": "", "stats": {"move": "6"}}
    kept |= {"abilities": abilities, "stat_lines": [], "weapons": []}
    assert army == {"name": "Bog Host", "units": [kept]}
    assert "wet" not in response.text


def test_a_unit_has_its_models_and_wargears_abilities_and_its_weapons_charge_rules(client):
    spear = profile("Melee Weapons", "Spear", Keywords="Couched, Barbed 2")
    rules = [rule("Couched", "Stronger after a charge."), rule("Barbed"), rule("Vault", SURGES)]
    rider = selection(
        "model",
        "Rider",
        selection("upgrade", "Spear", profiles=[spear], rules=rules),
        selection("upgrade", "Horn", profiles=[ability("Horn", SURGES)]),
        profiles=[stat_line("Rider", '8"'), spear],
        rules=[rules[0], rule("Unseen", SURGES, hidden=True)],
    )
    riders = load(client, selection("unit", "Riders", rider))["Riders"]
    assert abilities_of(riders) == {"Couched": True, "Vault": True, "Horn": True}
    assert riders["stats"] == {"move": "8"}


def test_lone_models_nested_forces_and_units_sold_together_are_all_found(client):
    model = selection("model", "Eel", profiles=[stat_line("Eel", '20+"')])
    units = load(
        client,
        selection("upgrade", "Battle Size", selection("upgrade", "Small")),
        selection("model", "Chief", profiles=[stat_line("Chief", "5")], customName="Old Moss"),
        selection("upgrade", "Hired Band", unit("Archers"), unit("Pikes")),
        selection("upgrade", "Eels", model),
        forces=[{"catalogueName": "Allies", "selections": [unit("Herons")]}],
    )
    assert list(units) == ["Chief “Old Moss”", "Archers", "Pikes", "Eels", "Herons"]
    assert units["Eels"]["stats"] == {"move": '20+"'}
    assert units["Herons"]["faction"] == "Allies"


def test_stat_lines_that_differ_are_offered_with_the_commonest_first(client):
    boss = selection("model", "Boss", profiles=[stat_line("Boss", '5"')])
    hounds = selection("model", "Hound", profiles=[stat_line("Hound", '9"')], number=4)
    pack = load(client, selection("unit", "Pack", boss, hounds))["Pack"]
    lines = [(line["name"], line["stats"]["move"]) for line in pack["stat_lines"]]
    assert lines == [("Hound", "9"), ("Boss", "5")]


def test_units_that_are_alike_merge_and_namesakes_that_differ_are_numbered(client):
    horned = unit("Riders", abilities=[ability("Horn")])
    units = load(client, unit("Pikes"), unit("Pikes"), unit("Riders"), horned)
    assert list(units) == ["Pikes", "Riders (1)", "Riders (2)"]
    assert len({each["id"] for each in units.values()}) == 3


def test_an_army_rule_is_named_on_every_unit_unless_some_units_carry_it(client):
    detachment = selection("upgrade", "Flood", rules=[rule("High Water", SURGES), rule("Damp")])
    frenzy = rule("Frenzy", SURGES)
    units = load(client, detachment, unit("Riders", rules=[frenzy]), unit("Pikes"), rules=[frenzy])
    assert abilities_of(units["Riders"]) == {"Frenzy": True, "High Water (army rule)": True}
    assert abilities_of(units["Pikes"]) == {"High Water (army rule)": True}


def test_a_unit_with_no_profile_is_listed_and_never_certain(client):
    response = send(client, as_xml(roster(selection("unit", "Ghosts"))))
    assert abilities_of(units_of(response)["Ghosts"]) == {"The unit’s own abilities": True}
    assert "The roster gives it no profile." in response.json()["html"]


def test_another_editions_roster_says_so_and_is_never_certain(client):
    response = send(client, as_xml(roster(unit("Riders"))), "wh40k-11e")
    assert "This roster is for The tenth, and this page is for" in response.json()["html"]
    assert abilities_of(units_of(response)["Riders"]) == {"Differences between editions": True}


@pytest.mark.parametrize("game", ["wh40k-10e", "warmachine-mk3"])
def test_another_games_roster_is_refused_by_name(client, game):
    ducks = selection("unit", "Ducks", profiles=[profile("Unit", "Duck", Waddle="3")])
    response = send(client, as_xml(roster(ducks, system=OTHER_SYSTEM)), game)
    assert response.status_code == 422
    assert "This roster is for Puddle Wars" in response.json()["error"]


def test_a_game_that_cannot_read_profiles_matches_a_rosters_names(client, warmachine):
    store(warmachine, RIDERS)
    tree = roster(unit("Marsh Riders"), unit("Ducks"), system=OTHER_SYSTEM)
    response = send(client, as_xml(tree), warmachine.slug)
    assert units_of(response)["Marsh Riders"]["stats"] == RIDERS.stats
    assert "Ducks" in response.json()["html"]
    assert "This roster is for Puddle Wars" in response.json()["html"]


GOOD = as_xml(roster(unit("Riders")))
BAD_FILES = {
    "nothing to read": b" \n",
    "neither a roster nor text": b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81",
    "XML is broken at line": GOOD[:-20],
    "JSON is broken at line": b'{"roster": {',
    "other text before it": b"```json\n" + as_json(roster()),
    "can declare entities": b'<!DOCTYPE roster [<!ENTITY a "aaaa">]><roster name="&a;"/>',
    "unpacks to more than 5 MB": zipped({"a.ros": b" " * 5_000_001}),
    "zip is damaged": zipped({"a.ros": GOOD})[:-30],
    "holds no BattleScribe file": zipped({}),
    "holds several files": zipped({"a.ros": GOOD, "b.ros": GOOD}),
    "data files, and not a roster": b'<catalogue name="Fenfolk"/>',
    "not a BattleScribe": b"<html><body>Riders</body></html>",
    "has no units": as_xml(roster()),
    "more than 100,000 elements": b"<roster>" + b"<a/>" * 100_000 + b"</roster>",
    "nested more than": b"<roster>" + b"<a>" * 200,
    "201 units": as_xml(roster(*[unit("Riders")] * 201)),
    "over 100 abilities": as_xml(roster(unit("Eel", rules=[rule(f"R{n}") for n in range(101)]))),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(client, cause):
    response = send(client, BAD_FILES[cause])
    assert response.status_code == 422
    assert cause in response.json()["error"]


@pytest.mark.parametrize("text", ["It Advances 6″.", "This model can reroll charge rolls."])
def test_an_ability_whose_text_does_not_fit_its_namesake_is_not_counted(client, text):
    units = load(client, unit("Bikes", abilities=[ability("Full Throttle", text)]))
    assert abilities_of(units["Bikes"]) == {"Full Throttle (another text)": True}


def test_an_aircraft_is_named_as_one(client):
    jet = unit("Jet", categories=[{"name": "Aircraft"}, {"name": "Vehicle"}])
    listed = roster(jet, categories=[{"name": "Fortification"}])
    assert abilities_of(units_of(send(client, as_json(listed)))["Jet"]) == {"Aircraft": True}


def test_a_keyword_fills_in_its_stat(client):
    listed = roster(unit("Bat", categories=[{"name": "FLY"}]), unit("Toad"))
    units = units_of(send(client, as_json(listed)))
    assert [units[name]["stats"].get("fly") for name in ("Bat", "Toad")] == ["yes", None]
