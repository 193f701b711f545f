from django.core.management import call_command

from tests.support.drafts import Drafting
from tests.support.site import words
from tests.wiki.editions.games import (
    copy,
    is_offered,
    publish_errata,
    publish_rules,
    reach,
    record,
    rule,
    take,
)
from wiki.transfer.backups.archive import back_up, restore


def test_the_parents_changes_join_the_editions_own_and_are_offered_once(moderator, parent, edition):
    publish_rules(edition, rule("house", add="1"))
    assert not is_offered(moderator, edition)
    publish_rules(parent, rule("base", then="10"))
    assert is_offered(moderator, edition)
    assert "has published rulebook 2" in words(moderator.get("/games/second/drafts"))

    draft = take(moderator, edition)
    assert reach(edition) == 7
    draft.publish()
    assert (reach(edition), reach(parent)) == (11, 10)
    assert not is_offered(moderator, edition)
    again = moderator.post("/games/second/drafts/from-parent", follow=True)
    assert "There are no changes to take" in words(again)


def test_a_clash_is_settled_once(moderator, parent, edition):
    publish_rules(edition, rule("base", then="7"))
    publish_rules(parent, rule("base", then="10"))
    draft = take(moderator, edition)
    assert "The parent’s id: base" in words(draft.get("/review"))
    assert "cannot be published" in words(draft.publish())
    draft.review(**{"keep rule base": "theirs"})
    draft.publish()
    assert not is_offered(moderator, edition)

    publish_rules(parent, rule("bonus", add="1"))
    take(moderator, edition).publish()
    assert reach(edition) == 8


def test_a_second_tap_finds_the_same_draft_and_a_closed_one_takes_nothing(
    moderator, parent, edition
):
    publish_errata(parent)
    draft = take(moderator, edition)
    assert take(moderator, edition).url == draft.url
    assert "waits for review" in words(moderator.get("/games/second"))
    moderator.post(draft.url, {"note": "Not now."})
    assert "can no longer be changed" in words(draft.publish())
    publish_rules(edition, rule("house", "arriving", add="1"))
    assert reach(edition) == 7

    take(moderator, edition).publish()
    assert reach(edition) == 9
    assert edition.rulings.count() == 3


def test_what_either_game_publishes_while_the_draft_is_open_is_not_lost(moderator, parent, edition):
    publish_rules(parent, rule("base", then="10"))
    draft = take(moderator, edition)
    publish_rules(parent, rule("bonus", add="2"))
    publish_rules(edition, rule("house", add="1"))
    assert "First has published again since" in words(draft.get("/review"))
    draft.publish()
    assert reach(edition) == 11
    take(moderator, edition).publish()
    assert reach(edition) == 13


def test_changes_pass_down_a_chain_one_game_at_a_time(moderator, parent, edition):
    third = copy(moderator, edition, "third")
    record(edition, "errata", "Something else.")
    publish_errata(parent)
    assert not is_offered(moderator, third)
    take(moderator, edition).publish()
    take(moderator, third).publish()
    assert (reach(third), reach(third, as_of="2019-01-01")) == (8, 6)


def test_a_copy_of_a_game_with_no_rules_takes_its_first(moderator, parent):
    document = parent.rulebooks.get().document
    parent.rulebooks.all().delete()
    edition = copy(moderator, parent, "second")
    assert not is_offered(moderator, edition)
    parent.rulebooks.create(number=1, document=document)
    take(moderator, edition).publish()
    assert reach(edition) == 6


def test_only_the_editions_moderators_are_offered_the_changes(contributor, client, parent, edition):
    publish_errata(parent)
    assert not is_offered(client, edition)
    assert "parent" not in words(contributor.get("/games/second/drafts"))
    assert contributor.post("/games/second/drafts/from-parent").status_code == 403
    assert edition.rulings.count() == 2


def test_each_side_follows_the_others_renames(moderator, parent, edition):
    own = Drafting(moderator, "/games/second")
    own.item("facts", "gap", name="distance")
    own.publish()
    publish_rules(edition, rule("house", when="distance < 2", add="1"))
    parents = Drafting(moderator, "/games/first")
    parents.item("findings", "reach", name="threat")
    parents.publish()
    publish_rules(parent, rule("bonus", finding="threat", when="gap < 2", add="2"))

    take(moderator, edition).publish()
    rules = edition.rulebooks.first().data["rules"]
    written = {each["id"]: (each["finding"], each.get("when")) for each in rules}
    assert written["house"] == written["bonus"] == ("threat", "distance < 2")


def test_an_open_draft_follows_the_rename_of_a_finding(moderator, parent):
    waiting = Drafting(moderator, "/games/first")
    waiting.text(lambda text: text.replace("gap <= reach", "gap < reach"))
    renaming = Drafting(moderator, "/games/first")
    renaming.item("findings", "reach", name="threat")
    renaming.publish()
    waiting.publish()
    findings = parent.rulebooks.first().data["findings"]
    assert findings["arrives"]["otherwise"]["then"] == "gap < threat"


def test_a_backup_keeps_the_parent_and_the_open_draft(moderator, parent, edition, tmp_path):
    publish_errata(parent)
    draft = take(moderator, edition)
    back_up(tmp_path / "site.zip")
    restore(tmp_path / "site.zip", overwrite=True)
    moderator.force_login(moderator.user)
    draft.publish()
    assert reach(edition) == 8
    publish_rules(parent)
    assert is_offered(moderator, edition)


def test_importing_its_folder_leaves_an_edition_its_parent(moderator, parent, edition, tmp_path):
    call_command("export-game", "second", str(tmp_path / "second"))
    call_command("import-game", str(tmp_path / "second"))
    publish_errata(parent)
    assert is_offered(moderator, edition)
