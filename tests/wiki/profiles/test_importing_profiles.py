from dataclasses import replace
from datetime import date

from resolver.profiles import Profile, ProfileAbility, Variant
from tests.support.profiles import RIDERS, SOURCE, article_of, change, store, stored
from wiki.articles import operations
from wiki.articles.models import Revision


def test_a_profile_is_stored_whole(warmachine):
    assert store(warmachine, RIDERS).created == ["Marsh Riders"]
    assert stored(warmachine, "riders") == RIDERS


def test_an_unchanged_profile_gets_no_revision_even_with_a_newer_date(warmachine):
    store(warmachine, RIDERS)
    before = Revision.objects.count()
    report = store(warmachine, RIDERS, source=replace(SOURCE, day=date(2021, 1, 1)))
    assert report.unchanged == ["Marsh Riders"]
    assert Revision.objects.count() == before


def test_a_dry_run_reports_and_saves_nothing(warmachine):
    before = Revision.objects.count()
    assert store(warmachine, RIDERS, dry_run=True).created == ["Marsh Riders"]
    assert Revision.objects.count() == before


def test_later_imports_keep_each_edit_and_take_the_rest(warmachine, moderator):
    store(warmachine, RIDERS)
    spear, knife = RIDERS.weapons
    change(
        warmachine,
        "riders",
        moderator.user,
        stats={**RIDERS.stats, "move": "7", "base_mm": "50"},
        abilities=RIDERS.abilities[1:],
        weapons=(replace(spear, stats={**spear.stats, "melee_range": "1"}), knife),
    )
    for mat in ("7", "9"):
        newer = replace(
            RIDERS,
            stats={"move": "9", "mat": mat},
            abilities=(*RIDERS.abilities, ProfileAbility("Parry")),
            weapons=(Variant("Reed Spear", {"melee_range": "2", "p_plus_s": "12"}),),
        )
        report = store(warmachine, newer)
        assert report.updated == report.kept_edits == ["Marsh Riders"]
        merged = stored(warmachine, "riders")
        assert merged.stats == {"move": "7", "mat": mat, "base_mm": "50"}
        assert [each.name for each in merged.abilities] == ["Bog Surge", "Night Eyes", "Parry"]
        assert merged.weapons == (Variant("Reed Spear", {"melee_range": "1", "p_plus_s": "12"}),)


def test_a_deleted_profile_stays_deleted(warmachine, moderator):
    store(warmachine, RIDERS)
    operations.delete(article_of(warmachine, "riders"), "", moderator.user)
    assert store(warmachine, RIDERS).deleted == ["Marsh Riders"]


def test_a_profile_with_a_new_id_is_recognised_by_name_and_faction(warmachine):
    store(warmachine, RIDERS)
    assert store(warmachine, replace(RIDERS, id="other", stats={"move": "5"})).updated
    assert store(warmachine, replace(RIDERS, id="other", name="Fen Riders")).updated
    assert stored(warmachine, "riders").name == "Fen Riders"


def test_names_that_are_taken_or_unfit_still_get_titles(warmachine):
    profiles = [
        RIDERS,
        replace(RIDERS, id="hill", faction="Hillfolk"),
        Profile("a", "Charges"),
        Profile("b", "Old Guard [Legends]"),
        Profile("c", "###"),
    ]
    store(warmachine, *profiles)
    assert [article_of(warmachine, each.id).title for each in profiles] == [
        "Marsh Riders",
        "Marsh Riders (Hillfolk)",
        "Charges (profile)",
        "Old Guard (Legends)",
        "Unnamed",
    ]
    assert len(store(warmachine, *profiles).unchanged) == len(profiles)
