from dataclasses import replace

import pytest

from resolver.profiles import Profile, ProfileAbility
from tests.support.profiles import RIDERS, store
from tests.support.rosters import abilities_of, send, units_of

CHIEF = Profile("chief", "Chief Éowa", "Fenfolk", abilities=(ProfileAbility("Rally"),))
DETACHMENT = {"Its detachment’s or theme’s rules": True}
UNKNOWN = {"The unit’s own abilities": True} | DETACHMENT

APP = """Bog Host (215 points)

Fenfolk
Skirmish (1,000 points)
Flood Tide

LEADERS

Chief Éowa (75 Points)
  • Warlord
  • Enhancement: Eel Crown

OTHER UNITS

Marsh Riders (140 points)
  • 1x Rider Boss
     ◦ 1x Reed Spear
  • 4x Rider
     ◦ 4x Reed Spear
       1x Net

Exported with App Version: v1.2.3 (94), Data Version: v5
"""
LISTS = {
    "app": APP,
    "windows": "\ufeff" + APP.replace("\n", "\r\n"),
    "chat": "\n".join(line.strip() for line in APP.splitlines()),
    "stale total": APP.replace("215", "190"),
    "bracketed title": APP.replace("Bog Host", "<Bog> {Host}"),
    "translated": APP.replace("points", "Punkte")
    .replace("Enhancement", "Verbesserung")
    .replace("Exported with App Version:", "Exportiert mit App-Version:"),
    "regiments": """Bog Host 215/1000 pts
-----
Fenfolk | Flood Tide
Auxiliaries: 1 (+0 Points)
Regiment 1
Chief Éowa (75)
• General
• Eel Crown
-----
Auxiliary Units
Marsh Riders (140)
-----
Faction Terrain
Mud Tower
App: v1.2.3 (1) | Data: v4""",
    "tournament": """++++++++++
+ FACTION KEYWORD: Fenfolk
+ TOTAL ARMY POINTS: 215pts
++++++++++
Char1: 1x Chief Eowa (75 pts): Warlord, Club
Enhancement: Eel Crown (+20 pts)

5x MARSH RIDERS (140 pts)
• 5x Rider: 5 with Reed Spear""",
}


@pytest.fixture
def paste(client, warmachine):
    store(warmachine, RIDERS, CHIEF)
    return lambda text: send(client, text.encode(), warmachine.slug)


@pytest.mark.parametrize("builder", LISTS)
def test_each_builders_list_gives_the_sites_profiles_with_enhancements(paste, builder):
    units = units_of(paste(LISTS[builder]))
    assert list(units) == ["Chief Éowa", "Marsh Riders"]
    assert abilities_of(units["Chief Éowa"]) == {"Rally": True, "Eel Crown": True} | DETACHMENT
    assert units["Marsh Riders"]["stats"] == RIDERS.stats


def test_what_matched_nothing_is_listed_and_a_near_name_is_no_match(paste):
    response = paste(APP.replace("Chief Éowa", "Chief Éowb") + "\nBring <b>dice</b>")
    assert abilities_of(units_of(response)["Chief Éowb"]) == UNKNOWN | {"Eel Crown": True}
    html = response.json()["html"]
    for line in ("Chief Éowb (75 Points)", "Flood Tide", "Net", "Bring &lt;b&gt;dice"):
        assert line in html
    assert "Reed Spear" not in html


def test_a_list_loads_by_name_where_the_site_has_no_profiles(client, db):
    response = send(client, APP.encode())
    assert response.json()["army"]["name"] == "Bog Host"
    assert abilities_of(units_of(response)["Marsh Riders"]) == UNKNOWN
    assert "None of these units has a profile" in response.json()["html"]


def test_names_need_no_costs(paste):
    assert list(units_of(paste("marsh riders\nChief Eowa"))) == ["Marsh Riders", "Chief Éowa"]


def test_the_lists_faction_chooses_between_namesakes(paste, warmachine):
    store(warmachine, replace(RIDERS, id="hill", faction="Hillfolk", stats={"move": "5"}))
    riders = "Marsh Riders (140 points)"
    assert units_of(paste(f"Hillfolk\n\n{riders}"))["Marsh Riders"]["stats"] == {"move": "5"}
    unsaid = paste(riders)
    assert abilities_of(units_of(unsaid)["Marsh Riders"]) == UNKNOWN
    assert "Several profiles have this name (Fenfolk, Hillfolk)" in unsaid.json()["html"]


def test_a_profile_of_another_faction_is_never_certain(paste):
    response = paste("Seafolk\n\nChief Éowa (75 points)")
    assert "Differences between factions" in abilities_of(units_of(response)["Chief Éowa"])
    assert "was taken from Fenfolk" in response.json()["html"]


def test_units_that_were_bought_as_a_set_need_no_costs_and_name_its_rules(paste):
    units = units_of(
        paste("Chief Éowa (75)\n---\nHired Bands\nMud Larks (300)\nMarsh Riders\nEels")
    )
    assert list(units) == ["Chief Éowa", "Marsh Riders", "Eels"]
    assert "Mud Larks" in abilities_of(units["Marsh Riders"])


def test_an_attached_units_abilities_are_named_on_its_partner(paste):
    units = units_of(
        paste("""Attached Unit 1
Chief Éowa (75 points)
• Attached as: Leader
Marsh Riders (140 points)
• Attached as: Bodyguard
Attached Unit 2
Eels (50 points)
• Attached as: Bodyguard""")
    )
    assert abilities_of(units["Marsh Riders"])["Rally (attached unit)"] is True
    assert "Night Eyes (attached unit)" not in abilities_of(units["Chief Éowa"])
    assert abilities_of(units["Eels"]) == UNKNOWN


BAD_TEXTS = {
    "No unit was found": "Dear diary",
    "over 2,000 lines": "a\n" * 2001,
    "Line 2 is over 2,000 characters": "a\n" + "b" * 2001,
    "over 100,000 characters": "a" * 100_001,
    "201 units": "Eels (50 points)\n" * 201,
}


@pytest.mark.parametrize("cause", BAD_TEXTS)
def test_a_bad_text_is_refused_with_its_cause(client, db, cause):
    assert cause in send(client, BAD_TEXTS[cause].encode()).json()["error"]
