from dataclasses import replace

import pytest
from django.core.management import CommandError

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
    import_tree,
    link,
    profile,
    rule,
    run_import,
    stat_line,
    unit,
    zipped,
)
from tests.support.profiles import change, stored
from wiki.articles.models import Game, Revision
from wiki.catalogues.models import AbilityText

RIDERS = catalogue(unit("Riders", ability("Bog Surge", RE_ROLL), move='10"'))
XML = as_xml(RIDERS)


@pytest.fixture
def game(db):
    return Game.objects.get(slug=GAME)


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ({"a.cat": XML}, "a.cat"),
        ({"a.json": as_json(RIDERS)}, "a.json"),
        ({"a.zip": zipped({"main/a.catz": zipped({"a.cat": XML}), "main/b.json": "{}"})}, "a.zip"),
        ({"a.cat": XML, "a.json": as_json(RIDERS), "package.json": b"{}", "notes.txt": b"x"}, ""),
        ({"a.zip": zipped({"a.cat": XML}), "b.zip": zipped({"a.txt": "", "b.txt": ""})}, ""),
    ],
)
def test_a_file_a_zip_and_a_folder_are_imported(game, tmp_path, files, given):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert "New profiles: 1\n" in run_import(tmp_path / given)
    riders = stored(game, "fenfolk-riders")
    assert (riders.name, riders.faction, riders.stats) == ("Riders", "Fenfolk", {"move": "10"})


def test_a_dry_run_reports_the_same_and_saves_nothing(game, tmp_path):
    revisions = Revision.objects.count()
    dry = import_tree(tmp_path, RIDERS, "--dry-run")
    assert (Revision.objects.count(), AbilityText.objects.count()) == (revisions, 0)
    counts = dry.partition("nothing was saved.")[2]
    assert "Abilities with proposed effects: 1" in counts
    assert counts in import_tree(tmp_path, RIDERS)


def test_a_newer_catalogue_is_taken_and_edits_are_kept(game, tmp_path, administrator):
    import_tree(tmp_path, catalogue(unit("Riders", ability("Old")), unit("Scouts")))
    change(game, "fenfolk-riders", administrator.user, stats={"move": "7"})
    renamed = unit("Riders", ability("New"), move='12"') | {"name": "Marsh Riders"}
    newer = catalogue(renamed, revision=2)

    report = import_tree(tmp_path, newer)
    riders = stored(game, "fenfolk-riders")
    assert (riders.name, riders.stats) == ("Marsh Riders", {"move": "7"})
    assert [each.name for each in riders.abilities] == ["New"]
    assert [each.name for each in AbilityText.objects.all()] == ["New"]
    assert "editors’ changes:\n    Marsh Riders" in report
    assert "left alone:\n    Scouts" in report
    assert "Unchanged profiles: 1" in import_tree(tmp_path, newer)
    assert "revision 1, after 2" in import_tree(tmp_path, RIDERS, "--dry-run")


def test_an_allys_import_does_not_take_a_factions_unit(game, tmp_path):
    library = catalogue(
        name="Fenfolk Library", library=True, sharedSelectionEntries=[unit("Riders")]
    )
    links = {"catalogueLinks": [link("Fenfolk Library")], "entryLinks": [link("Riders")]}
    factions = []
    for name in ("Allies", "Fenfolk", "Allies"):
        files = {"a.cat": as_xml(catalogue(name=name, **links)), "b.cat": as_xml(library)}
        (tmp_path / "a.zip").write_bytes(zipped(files))
        report = run_import(tmp_path)
        factions.append(stored(game, "fenfolk-library-riders").faction)
    assert factions == ["Allies", "Fenfolk", "Fenfolk"]
    assert "Riders: Import it with Fenfolk" in report


def test_dangling_links_and_missing_files_are_reported(game, tmp_path):
    tree = catalogue(
        unit("Riders", entryLinks=[link("Lost Spear")]),
        catalogueLinks=[link("Armoury", "catalogue")],
        gameSystemId="system",
    )
    report = import_tree(tmp_path, tree)
    for missing in ("Lost Spear", "Armoury", "its game system"):
        assert f"Fenfolk.cat needs {missing}" in report
    assert "New profiles: 1" in report


def doubling_links(depth):
    """Entries that each require the next one twice."""
    entries = [entry(f"e{depth}")]
    for level in range(depth):
        twice = [link(f"e{level + 1}", constraints=at_least(1))] * 2
        entries.append(entry(f"e{level}", entryLinks=twice))
    return entries


def test_a_unit_whose_links_multiply_is_skipped(game, tmp_path):
    tangled = unit("Knot", entryLinks=[link("e0", constraints=at_least(1))])
    tree = catalogue(tangled, unit("Riders"), sharedSelectionEntries=doubling_links(30))
    report = import_tree(tmp_path, tree)
    assert "Knot: Its links go too deep or too wide" in report
    assert "New profiles: 1" in report


CYCLE = [entry("Hen", entryLinks=[link("Egg")]), entry("Egg", entryLinks=[link("Hen")])]
OTHER_GAME = catalogue(entry("Riders", profile("Riders", "Unit", Move="5"), type="unit"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            as_xml(catalogue(sharedSelectionEntries=CYCLE)),
            "bad.cat: .* cycle: (Hen → Egg|Egg → Hen)",
        ),
        (b'<!DOCTYPE c [<!ENTITY a "b">]><catalogue name="&a;"/>', "bad.cat: .* entities"),
        (zipped({"a.cat": XML + b" " * 200_000}), "bad.cat: The zip unpacks to more than 0.1 MB"),
        (XML + b" " * 200_000, "bad.cat: It is larger than 0.1 MB"),
        (zipped({"a.cat": XML})[:-30], "bad.cat: The zip is damaged"),
        (XML[:-20], "bad.cat: Its XML is broken at line"),
        (as_json(RIDERS)[:-20], "bad.cat: Its JSON is broken at line 1"),
        (b"<catalogue>" + b"<a>" * 200, "bad.cat: It is nested more than"),
        (b"", "bad.cat: It is empty"),
        (b"<html/>", "bad.cat: It is not a BattleScribe"),
        (as_xml(game_system(id="other")), "several game systems"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_bad_file_stops_the_import_and_is_named(game, tmp_path, settings, content, cause):
    settings.IMPORT_LIMITS = replace(settings.IMPORT_LIMITS, catalogue_bytes=100_000)
    (tmp_path / "a.cat").write_bytes(XML)
    (tmp_path / "a.gst").write_bytes(as_xml(game_system()))
    (tmp_path / "bad.cat").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        run_import(tmp_path)
    assert not game.articles.filter(title="Riders").exists()


def test_the_limit_is_on_all_the_files_together(game, tmp_path, settings):
    settings.IMPORT_LIMITS = replace(settings.IMPORT_LIMITS, catalogue_bytes=100_000)
    for name in "ab":
        (tmp_path / f"{name}.catz").write_bytes(zipped({"a.cat": XML + b" " * 60_000}))
    with pytest.raises(CommandError, match="come to more than"):
        run_import(tmp_path)


@pytest.mark.parametrize(
    ("content", "slug", "cause"),
    [
        (b"<roster/>", GAME, "My army"),
        (as_xml(OTHER_GAME), GAME, "another game’s"),
        (as_xml(catalogue(gameSystemId="sys-352e-adc2-7639-d610")), GAME, "--game wh40k-11e"),
        (XML, "warmachine-mk3", "no “catalogue” section"),
        (XML, "wh40k-10", "wh40k-10e"),
    ],
    ids=["roster", "other game", "other edition", "no section", "no game"],
)
def test_a_file_and_a_game_that_do_not_fit_are_refused(db, tmp_path, content, slug, cause):
    (tmp_path / "a.cat").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        run_import(tmp_path / "a.cat", game=slug)


def test_an_empty_folder_and_a_missing_path_are_refused(db, tmp_path):
    with pytest.raises(CommandError, match="holds no BattleScribe catalogue"):
        run_import(tmp_path)
    with pytest.raises(CommandError, match="No such file"):
        run_import(tmp_path / "absent")


def test_a_unit_keeps_the_abilities_that_came_from_a_file_that_is_now_missing(game, tmp_path):
    riders = unit("Riders", infoLinks=[link("Quiet", "rule")])
    (tmp_path / "system.gst").write_bytes(as_xml(game_system(sharedRules=[rule("Quiet")])))
    whole = catalogue(riders, unit("Scouts"), gameSystemId="system")
    (tmp_path / "Fenfolk.cat").write_bytes(as_xml(whole))
    run_import(tmp_path)
    before = stored(game, "fenfolk-riders")

    alone = catalogue(riders, unit("Scouts", move='9"'), gameSystemId="system")
    assert "Riders: Import the missing files too" in import_tree(tmp_path, alone)
    assert stored(game, "fenfolk-riders") == before
    assert stored(game, "fenfolk-scouts").stats == {"move": "9"}


def test_a_keyword_or_a_weapons_rule_is_kept_if_it_bears_on_a_charge(game, tmp_path):
    gun = profile("Harpoon", "Ranged Weapons", Keywords="Hooked, Loud")
    rules = [
        rule("Hooked", "After a hit, add 2 to Charge rolls."),
        rule("Loud"),
        rule("Lance", RE_ROLL),
    ]
    harpoon = entry("Harpoon", gun, rules=rules, constraints=at_least(1))
    categories = [
        link("Aircraft", "category"),
        link("Vehicle", "category"),
        link("Fly", "category"),
    ]
    import_tree(
        tmp_path, catalogue(unit("Jet", selectionEntries=[harpoon], categoryLinks=categories))
    )
    assert {each.name for each in stored(game, "fenfolk-jet").abilities} == {"Aircraft", "Hooked"}
    assert stored(game, "fenfolk-jet").stats["fly"] == "yes"


def test_an_optional_mount_brings_its_abilities_with_its_stat_line(game, tmp_path):
    heron = entry(
        "Heron", stat_line("Heron", '10"'), ability("Bog Surge", RE_ROLL), ability("Loud")
    )
    ox = entry("Ox", stat_line("Ox", '10"'))
    import_tree(tmp_path, catalogue(unit("Reeve", selectionEntries=[heron, ox])))
    reeve = stored(game, "fenfolk-reeve")
    lines = {line.name: [each.name for each in line.abilities] for line in reeve.stat_lines}
    assert (reeve.abilities, lines) == ((), {"Reeve": [], "Heron": ["Bog Surge"], "Ox": []})
