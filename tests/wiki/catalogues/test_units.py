from dataclasses import replace

import pytest

from resolver.catalogue import StatSource
from tests.support.catalogues import (
    GAME,
    RE_ROLL,
    ability,
    as_json,
    as_xml,
    at_least,
    catalogue,
    entry,
    game_system,
    link,
    profile,
    rule,
    stat_line,
    unit,
)
from tests.support.rulebooks import starter
from wiki.catalogues.battlescribe.files import read_documents
from wiki.catalogues.reading import read_library
from wiki.catalogues.units.library import Library


@pytest.fixture(params=[as_xml, as_json])
def read(request):
    """Reads trees as profiles by name, in each of the two forms."""

    def read_trees(*trees, **mapping_changes):
        documents = []
        for number, tree in enumerate(trees):
            documents += read_documents(f"{number}.cat", request.param(tree), 10**6)
        mapping = replace(starter(GAME).catalogue, **mapping_changes)
        harvest = read_library(Library(documents), mapping, print)
        return {each.name: each for each, _ in harvest.profiles}

    return read_trees


def names(found):
    return {each.name for each in found.abilities}


def hiding(condition, hidden=True):
    return [{"type": "set", "field": "hidden", "value": hidden, "conditions": [condition]}]


def test_a_unit_has_what_is_required_and_none_of_its_options(read):
    parts = [
        entry("Drum", ability("Beat"), constraints=at_least(1)),
        entry("Banner", ability("Flutter")),
    ]
    campaign = {"id": "Honours", "selectionEntries": [entry("Scar", ability("Limp"))]}
    riders = unit(
        "Riders",
        ability("Surge", RE_ROLL),
        selectionEntries=parts,
        entryLinks=[link("Honours", "selectionEntryGroup")],
    )
    found = read(catalogue(riders, sharedSelectionEntryGroups=[campaign]))["Riders"]
    bearing = {each.name: each.may_bear_on_charge for each in found.abilities}
    assert (bearing, found.stats) == ({"Surge": True, "Beat": False}, {"move": "6"})


def test_a_choice_gives_only_what_all_its_options_have(read):
    options = [
        entry("Oath of Reeds", ability("Sworn"), ability("Bend")),
        entry("Oath of Stone", ability("Sworn"), ability("Stand")),
    ]
    oaths = {"id": "Oaths", "constraints": at_least(1), "selectionEntries": options}
    found = read(catalogue(unit("Riders", selectionEntryGroups=[oaths])))
    assert names(found["Riders"]) == {"Sworn"}


def test_hiding_is_judged_for_an_ordinary_army_with_nothing_picked(read):
    in_a_raid = {"type": "instanceOf", "scope": "force", "childId": "raid"}
    picked = {"field": "selections", "scope": "force", "childId": "Doctrine", "value": 1}
    at_home = {"type": "instanceOf", "scope": "primary-catalogue", "childId": "Fenfolk"}
    riders = unit(
        "Riders",
        ability("Not in raids", modifiers=hiding(in_a_raid)),
        ability("Hidden until picked", modifiers=hiding(picked | {"type": "lessThan"})),
        ability(
            "Shown once picked", hidden=True, modifiers=hiding(picked | {"type": "atLeast"}, False)
        ),
        ability("At home", hidden=True, modifiers=hiding(at_home, False)),
    )
    assert names(read(catalogue(riders), game_system())["Riders"]) == {"Not in raids", "At home"}


def test_a_hidden_unit_is_read_with_the_switch_that_shows_it(read):
    switch = {"type": "lessThan", "field": "selections", "childId": "Retired", "value": 1}
    model = entry("Rider", stat_line("Rider", "9"), type="model", modifiers=hiding(switch))
    riders = entry("Riders", type="unit", selectionEntries=[model], modifiers=hiding(switch))
    assert read(catalogue(riders))["Riders"].stats == {"move": "9"}


def test_a_rule_gives_its_text_to_a_blank_profile_of_its_name(read):
    found = read(catalogue(unit("Riders", ability("Aide", ""), rules=[rule("Aide")])))["Riders"]
    assert [(each.name, each.may_bear_on_charge) for each in found.abilities] == [("Aide", False)]


def test_a_link_is_resolved_in_its_own_file_first_and_takes_its_modifiers(read):
    append = [{"type": "append", "field": "name", "value": "5+"}]
    riders = unit(
        "Riders", infoLinks=[link("Tough", "rule", modifiers=append), link("Sly", "rule")]
    )
    own = rule("Sly") | {"name": "Own Sly"}
    found = read(
        catalogue(name="Aliens", sharedRules=[rule("Tough") | {"name": "Not imported"}]),
        catalogue(riders, sharedRules=[own]),
        game_system(sharedRules=[rule("Tough"), rule("Sly")]),
    )
    assert names(found["Riders"]) == {"Tough 5+", "Own Sly"}


def test_a_dangling_rule_is_kept_as_one_that_may_bear_on_a_charge(read):
    found = read(catalogue(unit("Riders", infoLinks=[link("Lost", "rule")])))["Riders"]
    assert [(each.name, each.may_bear_on_charge) for each in found.abilities] == [("Lost", True)]


def test_weapons_rules_are_not_the_units(read):
    spear = entry(
        "Spear",
        profile("Spear", "Melee Weapons", Keywords="Barbed 2, Long"),
        constraints=at_least(1),
        infoLinks=[link("Keen", "rule")],
    )
    riders = unit("Riders", selectionEntries=[spear], infoLinks=[link("Barbed", "rule")])
    found = read(catalogue(riders, sharedRules=[rule("Keen"), rule("Barbed")]))
    assert names(found["Riders"]) == set()


def test_the_stat_line_of_most_models_comes_first(read):
    models = [
        entry("Chief", stat_line("Chief", '8"'), type="model", constraints=at_least(1)),
        entry("Rider", stat_line("Rider", "10"), type="model", constraints=at_least(4)),
        entry("Totem", stat_line("Totem", "-"), type="model", constraints=at_least(9)),
    ]
    found = read(catalogue(entry("Riders", type="unit", selectionEntries=models)))["Riders"]
    assert found.stats == {"move": "10"}
    assert [line.name for line in found.stat_lines] == ["Rider", "Chief"]


def test_a_conditional_change_to_a_stat_is_skipped(read):
    always = {"type": "increment", "field": "M", "value": 1}
    condition = {"type": "lessThan", "field": "selections", "childId": "Boots", "value": 1}
    line = stat_line("Rider", '6"') | {"modifiers": [always, always | {"conditions": [condition]}]}
    assert read(catalogue(entry("Rider", line, type="model")))["Rider"].stats == {"move": "7"}


def test_the_mapping_says_which_characteristic_is_which_stat(read):
    spear = entry("Spear", profile("Spear", "Melee Weapons", Range='2"'), constraints=at_least(1))
    riders = unit("Riders", rules=[rule("Base", "30 x 60mm")], selectionEntries=[spear])
    stats = {
        "depth": StatSource("", "", "base", "", 2),
        "reach": StatSource("melee weapons", "range", "", "", None),
    }
    found = read(catalogue(riders), stats=stats)["Riders"]
    assert (found.stats, found.abilities) == ({"depth": "60"}, ())
    assert [(each.name, each.stats) for each in found.weapons] == [("Spear", {"reach": "2"})]


def test_a_librarys_unit_belongs_to_the_faction_that_it_names(read):
    at_home = {"type": "notInstanceOf", "scope": "primary-catalogue", "childId": "Wet - Fenfolk"}
    riders = unit("Riders", ability("Marsh Call", modifiers=hiding(at_home)))
    scouts = unit("Scouts", categoryLinks=[{"name": "Faction: Bog Cult", "targetId": "cult"}])
    library = catalogue(riders, scouts, name="Library - Fenfolk", library=True)
    imports = [link("Library - Fenfolk", "catalogue", importRootEntries=True)]
    found = read(
        catalogue(name="Wet - Allies", catalogueLinks=imports),
        catalogue(name="Wet - Bog Cult", catalogueLinks=imports),
        catalogue(name="Wet - Fenfolk", catalogueLinks=imports),
        library,
    )
    assert (found["Riders"].faction, names(found["Riders"])) == ("Wet - Fenfolk", {"Marsh Call"})
    assert found["Scouts"].faction == "Wet - Bog Cult"


def test_a_library_that_comes_alone_still_gives_its_units(read):
    library = catalogue(library=True, sharedSelectionEntries=[unit("Riders")])
    assert list(read(library)) == ["Riders"]


def test_catalogues_may_import_each_other(read):
    one = catalogue(unit("Riders"), catalogueLinks=[link("Other", "catalogue")])
    other = catalogue(name="Other", catalogueLinks=[link("Fenfolk", "catalogue")])
    assert list(read(one, other)) == ["Riders"]


def test_the_word_charge_is_not_always_a_charge(read):
    found = read(catalogue(unit("Sappers", ability("Bang", "It throws a **demolition charge**."))))
    assert not found["Sappers"].abilities[0].may_bear_on_charge
