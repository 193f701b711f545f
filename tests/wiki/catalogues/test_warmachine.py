"""Mk4's mapping, on invented files. Its stat lines have a type for each kind of model."""

from copy import deepcopy

import pytest
from django.core.management import CommandError

from resolver.errors import RulebookError
from resolver.limits import Limits
from resolver.loading import load_rulebook
from tests.support import rosters
from tests.support.catalogues import as_xml, at_least, catalogue, entry, profile, rule, run_import
from tests.support.rulebooks import document

pytestmark = pytest.mark.django_db
GAME = "warmachine-mk4"
FIGURES = {"SPD": "5", "MAT": "7", "DEF": "12", "ARM": "18"}
EXTRA_DIE = rule("Weapon Master", "One more die for this weapon’s damage rolls.")
MASTER = "Weapon Master (of a weapon)"


def weapon(name, type_name, rules=(), **figures):
    stats = profile(name, type_name, **figures)
    return entry(name, stats, constraints=at_least(1), rules=list(rules))


def import_model(folder, stat_line, *weapons, **more):
    model = entry("Bog Iron", stat_line, type="model", selectionEntries=list(weapons), **more)
    (folder / "army.cat").write_bytes(as_xml(catalogue(model)))
    run_import(folder / "army.cat", game=GAME)


def fill_in(client):
    page = client.get(f"/games/{GAME}/resolve/charge?_w=charge&gap=10&_find.charger=Bog Iron")
    return dict(page.context["widget"].state.facts)


def fetch_profile(client):
    [found] = client.get(f"/api/v1/games/{GAME}/profiles?q=Bog Iron").json()["items"]
    return found


def test_a_warjack_fills_in_its_type_its_figures_and_its_melee_weapon(client, tmp_path):
    maul = weapon("Maul", "Melee Weapon", RNG="2", POW="17")
    gun = weapon("Mortar", "Ranged Weapon", RNG="12", POW="14")
    wader = rule("Pathfinder", "It wades through terrain.")
    import_model(tmp_path, profile("Bog Iron", "Warjack", **FIGURES), maul, gun, rules=[wader])
    filled = {"model_type": "warjack", "spd": "5", "melee_range": "2", "p_plus_s": "17"}
    assert fill_in(client).items() >= (filled | {"abilities": "pathfinder"}).items()


def test_a_category_gives_the_type_of_a_general_stat_line(client, tmp_path):
    categories = [{"id": "c", "name": "Warbeast", "targetId": "c"}]
    import_model(tmp_path, profile("Bog Iron", "Model", **FIGURES), categoryLinks=categories)
    assert fill_in(client)["model_type"] == "warbeast"


def test_one_weapons_ability_is_named_and_not_counted_for_the_others(client, tmp_path):
    maul = weapon("Maul", "Melee Weapon", [EXTRA_DIE], RNG="2", POW="17")
    fist = weapon("Fist", "Melee Weapon", RNG="1", POW="13")
    import_model(tmp_path, profile("Bog Iron", "Warjack", **FIGURES), maul, fist)
    [ability] = fetch_profile(client)["abilities"]
    assert (ability["name"], ability["status"]) == (MASTER, "not_counted")


def test_an_earlier_editions_catalogue_is_refused(tmp_path):
    with pytest.raises(CommandError, match="another edition: their models have “STR”"):
        import_model(tmp_path, profile("Bog Iron", "Warjack", STR="11", **FIGURES))


@pytest.mark.parametrize(
    ("more", "left_out"),
    [({}, {MASTER}), ({"STR": "11"}, {MASTER, "Differences between editions"})],
)
def test_a_roster_loads_and_an_earlier_editions_is_never_certain(client, more, left_out):
    stats = rosters.profile("Melee Weapon", "Maul", RNG="2", POW="17")
    maul = rosters.selection("upgrade", "Maul", profiles=[stats], rules=[EXTRA_DIE])
    stat_line = rosters.profile("Warjack", "Bog Iron", **FIGURES, **more)
    model = rosters.selection("model", "Bog Iron", maul, profiles=[stat_line])
    reply = rosters.send(client, rosters.as_xml(rosters.roster(model, system={})), GAME)
    unit = rosters.units_of(reply)["Bog Iron"]
    assert (unit["stats"]["model_type"], unit["stats"]["move"]) == ("warjack", "5")
    assert unit["weapons"][0]["stats"] == {"melee_range": "2", "p_plus_s": "17"}
    assert set(rosters.abilities_of(unit)) == left_out


def test_a_kind_must_give_one_of_the_facts_choices():
    changed = deepcopy(document(GAME))
    changed["catalogue"]["stats"]["model_type"]["kinds"]["Warjack"] = "warjak"
    with pytest.raises(RulebookError, match="warjak"):
        load_rulebook(changed, Limits())
