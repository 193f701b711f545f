from tests.support.site import words
from tests.wiki.editions.games import (
    amend,
    publish_errata,
    publish_rules,
    reach,
    record,
    rule,
    ruling,
    take,
)
from wiki.moderation import hiding, operations


def test_a_ruling_is_superseded_only_when_the_draft_is_published(moderator, parent, edition):
    record(parent, "uncited")
    publish_errata(parent)
    draft = take(moderator, edition)
    review = words(draft.get("/review"))
    assert (
        "stay if you close the draft. Errata errata Rulings that the parent has changed" in review
    )
    assert ruling(edition, "core").superseded_by is None

    draft.publish()
    assert (reach(edition), reach(edition, as_of="2019-01-01")) == (8, 6)
    assert not edition.rulings.filter(key="uncited").exists()


def test_the_review_checks_examples_under_the_parents_dates(moderator, parent, edition):
    publish_errata(parent)
    draft = take(moderator, edition)
    example = "examples:\n- {name: Eight, given: {gap: 1}, expect: {reach: 8}}\n"
    draft.text(lambda text: text + example)
    assert not draft.get("/review").context["impact"].failing


def test_a_taken_id_and_title_get_numbers_that_later_takings_remember(moderator, parent, edition):
    record(edition, "errata", "Ours.", until="2001-01-01")
    publish_errata(parent)
    draft = take(moderator, edition)
    review = words(draft.get("/review"))
    assert "Errata-2 errata-2" in review
    assert "Rules that would lapse" not in review
    draft.publish()
    assert reach(edition) == 8

    amend(parent, "errata", "Reach is 9.")
    publish_rules(parent, rule("base-errata", "errata", then="9"))
    take(moderator, edition).publish()
    assert reach(edition) == 9
    assert ruling(edition, "errata").article.body == "Ours."
    assert ruling(edition, "errata-2").article.body == "Reach is 9."


def test_a_new_ruling_comes_with_its_successors(moderator, parent, edition):
    record(parent, "withdrawn", **{"from": "2021-01-01"})
    record(parent, "bonus", superseded_by="withdrawn")
    publish_rules(parent, rule("bonus", "bonus", add="2"))
    take(moderator, edition).publish()
    assert (reach(edition), reach(edition, as_of="2020-01-01")) == (6, 8)
    assert ruling(edition, "bonus").superseded_by.key == "withdrawn"


def test_a_ruling_whose_successor_was_deleted_still_lapses(moderator, parent, edition):
    successor = record(parent, "withdrawn", "Unwanted.", **{"from": "2021-01-01"})
    record(parent, "bonus", superseded_by="withdrawn")
    publish_rules(parent, rule("bonus", "bonus", add="2"))
    amend(parent, "bonus", superseded_by="")
    operations.delete(successor, "", moderator.user)
    take(moderator, edition).publish()
    assert (reach(edition), reach(edition, as_of="2020-01-01")) == (6, 8)
    assert not edition.rulings.filter(key="withdrawn").exists()


def test_hidden_text_does_not_come_along(moderator, parent, edition):
    record(parent, "bonus", "Unwanted.")
    amend(parent, "core", "Unwanted.")
    publish_rules(parent, rule("bonus", "bonus", add="2"))
    for id in ("core", "bonus"):
        unwanted = ruling(parent, id).article.current
        amend(parent, id, "Mended.")
        hiding.set_hidden(unwanted, "", moderator.user, is_hidden=True)
    take(moderator, edition).publish()
    assert [ruling(edition, id).article.body for id in ("core", "bonus")] == ["Mended."] * 2


def test_a_ruling_that_the_edition_deleted_stays_deleted(moderator, parent, edition):
    publish_errata(parent)
    moderator.post(take(moderator, edition).url)
    operations.delete(ruling(edition, "errata").article, "", moderator.user)
    draft = take(moderator, edition)
    assert "cites rulings that this edition lacks: errata." in words(draft.get("/review"))
    assert "cannot be published" in words(draft.publish())
    assert edition.rulings.live().count() == 2


def test_the_editions_side_of_a_ruling_is_kept(moderator, parent, edition):
    amend(edition, "core", "Ours.", authority="community")
    amend(parent, "core", "Theirs.", authority="official", source="Page 2")
    publish_rules(parent)
    draft = take(moderator, edition)
    assert "kept as this edition has it: Text, Authority." in words(draft.get("/review"))
    draft.publish()
    core = ruling(edition, "core")
    assert (core.article.body, core.authority, core.source) == ("Ours.", "community", "Page 2")


def test_own_work_that_would_end_is_named_and_the_supersession_can_be_declined(
    moderator, parent, edition
):
    exception = rule("close", "arriving", when="gap > 20", then="1", overrides=["base"])
    publish_rules(edition, rule("house", add="1"), exception)
    publish_errata(parent)
    draft = take(moderator, edition)
    assert "own work rests on it: rule house, rule close." in words(draft.get("/review"))

    assert "Left as it is" in words(draft.review(choose_rulings="", kept_ruling="core"))
    draft.item("rules", "base-errata", remove="")
    draft.publish()
    amend(parent, "core", "Reworded.")
    publish_rules(parent)
    take(moderator, edition).publish()
    assert reach(edition) == 7
    assert ruling(edition, "core").article.body == "Reworded."


def test_dates_that_do_not_fit_stop_the_publishing_whole(moderator, parent, edition):
    amend(edition, "core", **{"from": "2020-01-01"})
    amend(parent, "arriving", "Reworded.")
    amend(parent, "core", until="2010-01-01")
    publish_rules(parent)
    assert "“Core” cannot take the parent’s change" in words(take(moderator, edition).publish())
    assert ruling(edition, "arriving").article.body == "A point."


def test_a_ruling_that_was_copied_by_hand_is_not_copied_again(moderator, parent, edition):
    record(edition, "errata", "Reach is 8.", **{"from": "2020-01-01"})
    publish_errata(parent)
    take(moderator, edition).publish()
    assert (reach(edition), edition.rulings.count()) == (8, 3)
