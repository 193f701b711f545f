import pytest

from tests.support.drafts import Drafting
from wiki.drafts.abilities import AbilityEntry, AbilityError, save_abilities
from wiki.drafts.checking import check_draft
from wiki.drafts.merging import merge_documents
from wiki.drafts.new_rulings import NewRuling, RulingError

pytestmark = pytest.mark.django_db

RULING = NewRuling("Tail winds [all]", "They speed a charge.", "The club’s sheet")


def speeding(name, ruling=RULING, **more):
    item = {"name": name, "effects": [{"kind": "move_bonus", "amount": "2"}], **more}
    return AbilityEntry(item, ruling)


def test_abilities_get_ids_and_share_a_new_ruling(warmachine, moderator):
    names = ["Zéphyr’s Gift", "+1 Wind", "-1 Wind", "9 Winds", "風"]
    draft, ids = save_abilities(warmachine, moderator.user, [speeding(name) for name in names])
    assert ids == ["zephyrs_gift", "plus_1_wind", "minus_1_wind", "ability_9_winds", "ability"]
    abilities = check_draft(draft).rulebook.abilities
    assert {abilities[id].cites for id in ids} == {("tail-winds-all",)}


def test_one_bad_ability_leaves_nothing_behind(warmachine, moderator):
    entries = [speeding("Zephyr"), speeding("Gale", spellings=["pathfinder"])]
    with pytest.raises(AbilityError, match="already means"):
        save_abilities(warmachine, moderator.user, entries)
    assert not warmachine.drafts.exists()
    assert not warmachine.rulings.filter(key="tail-winds-all").exists()


def test_only_an_ability_that_does_nothing_is_filled_in(warmachine, moderator):
    empty = AbilityEntry({"name": "Zephyr", "spellings": ["Zefyr"]})
    save_abilities(warmachine, moderator.user, [empty])
    draft, ids = save_abilities(warmachine, moderator.user, [speeding("zefyr")])
    assert ids == ["zephyr"]
    assert check_draft(draft).rulebook.find_ability("Zephyr").effects
    with pytest.raises(AbilityError, match="already an ability"):
        save_abilities(warmachine, moderator.user, [speeding("Zephyr", note="Other.")])


def test_a_contributor_cannot_publish_a_ruling_this_way(warmachine, contributor):
    with pytest.raises(RulingError):
        save_abilities(warmachine, contributor.user, [speeding("Zephyr")])


def test_abilities_that_two_drafts_add_are_both_kept():
    mine = {"abilities": {"gale": {"name": "Gale"}}}
    theirs = {"abilities": {"zephyr": {"name": "Zephyr"}}}
    merged = merge_documents({}, mine, theirs, {})
    assert set(merged.document["abilities"]) == {"gale", "zephyr"}
    assert not merged.clashes


def test_a_renamed_kind_or_fact_is_followed_by_abilities_rules_and_stats(moderator):
    draft = Drafting(moderator)
    draft.item("effects", "ignores_rough", name="sure_footed")
    page = draft.item("facts", "target_arm", name="armour")
    rulebook = check_draft(page.context["draft"]).rulebook
    assert "pathfinder" in rulebook.effect_kinds["sure_footed"].effect_kind.by_ability
    assert rulebook.stats["arm"].fills["target"] == ("armour",)
