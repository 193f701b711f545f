"""A site takes one release's starter content after another, and keeps its own edits."""

import shutil
from io import StringIO
from itertools import count

import pytest
from django.core.management import CommandError, call_command

from tests.support.drafts import Drafting
from tests.support.site import words
from wiki.articles.models import Change, Game, Revision
from wiki.rulebooks.models import Draft, PublishedRulebook

pytestmark = pytest.mark.django_db

SLUG = "wh40k-11e"
GAME = f"/games/{SLUG}"
RULES = "rulebook/1-declare.yaml"
RULING = "rulings/within-12.md"
FIRST_LINE = "A charge can be declared only"
LAST_LINE = "stretches that limit."
FELL_BACK = "because: It has Fallen Back this turn."
ADVANCED = "because: It has Advanced this turn."
NOTICE = "newer starter content"


@pytest.fixture
def release(settings, tmp_path):
    """Its function upgrades the site to a release that differs from the last in one file."""
    numbers = count()

    def upgrade(file, *replacements):
        fixtures = tmp_path / f"release-{next(numbers)}"
        folder = shutil.copytree(settings.STARTER_DIR / SLUG, fixtures / SLUG)
        text = (folder / file).read_text()
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (folder / file).write_text(text)
        settings.STARTER_DIR = fixtures
        return folder

    return upgrade


def update(*slugs):
    output = StringIO()
    call_command("update-starter", *slugs, stdout=output)
    return output.getvalue()


def stored():
    return [
        list(model.objects.order_by("pk").values())
        for model in (Game, Revision, Draft, Change, PublishedRulebook)
    ]


def update_twice():
    """The first run's report. The second must change nothing."""
    report = update()
    before = stored()
    update()
    assert stored() == before
    return report


def ruling():
    return Game.objects.get(slug=SLUG).rulings.get(key="within-12").article


def edit_ruling(client, old, new, **details):
    current = ruling().current
    form = {**current.details, **details, "body": current.body.replace(old, new)}
    client.post(ruling().url("edit"), form | {"base": current.number})
    assert ruling().current != current


def edit_rule(client, id, **changes):
    draft = Drafting(client, GAME)
    draft.item("rules", id, **changes)
    assert "is published" in words(draft.publish())


def rule(id):
    rules = Game.objects.get(slug=SLUG).rulebooks.first().data["rules"]
    return next((rule for rule in rules if rule["id"] == id), None)


def queued_draft(client):
    return Drafting(client, url=Draft.objects.get(state="proposed").get_absolute_url())


def test_those_who_can_take_it_are_told_until_it_is_taken(
    release, administrator, moderator, contributor, client
):
    assert NOTICE not in words(administrator.get("/"))
    release(RULING, "No bonus", "No trick")
    for path in ("/", GAME, "/review"):
        assert NOTICE in words(administrator.get(path))
    for other in (moderator, contributor, client):
        assert NOTICE not in words(other.get("/")) + words(other.get(GAME))
    assert "not a starter game that" in words(moderator.post("/starter-content", {"take": SLUG}))
    assert "No trick" not in ruling().body

    moderator.user.games.add(Game.objects.get(slug=SLUG))
    assert NOTICE in words(moderator.get(GAME))
    assert f"Updated: 1 {RULING}" in words(moderator.post("/starter-content", {"take": SLUG}))
    assert "No trick" in client.get(f"{GAME}/rulings/within-12").text
    assert NOTICE not in words(administrator.get("/"))
    assert "moderator changed the starter content" in words(client.get("/log"))


def test_an_edited_page_is_merged_with_release_after_release(release, administrator):
    edit_ruling(administrator, LAST_LINE, f"{LAST_LINE}\n\nOur club agrees.")
    release(RULING, FIRST_LINE, "Second release")
    assert f"Merged with edits made here: 1\n    {RULING}" in update_twice()
    release(RULING, "Second release", "Third release")
    assert "Conflicts: 0" in update_twice()
    assert ruling().body.startswith("Third release")
    assert ruling().body.endswith("Our club agrees.")


def test_a_page_that_clashes_is_kept_and_only_the_newest_text_waits(release, administrator):
    edit_ruling(administrator, FIRST_LINE, "Ours")
    release(RULING, FIRST_LINE, "Second release")
    assert f"{RULING}: It was edited here too (Text)." in update_twice()
    release(RULING, "Second release", "Third release")
    update_twice()
    assert ruling().body.startswith("Ours")
    proposal = Revision.objects.get(state="pending")
    assert "Third release" in words(administrator.get(proposal.get_absolute_url()))

    administrator.post(proposal.get_absolute_url(), {"reject": "", "note": "Ours is right."})
    assert "Conflicts: 0" in update_twice()
    release(RULING, LAST_LINE, f"{LAST_LINE}\n\nFourth release.")
    update()
    assert ruling().body.startswith("Ours")
    assert ruling().body.endswith("Fourth release.")


def test_edited_rules_are_merged_with_release_after_release(release, administrator):
    edit_rule(administrator, "fell-back", because="Ours.")
    release(RULES, ADVANCED, "because: Second release.")
    assert "Merged with edits made here: 1\n    rulebook" in update_twice()
    release(RULES, "Second release", "Third release")
    assert "Conflicts: 0" in update_twice()
    page = administrator.get(f"{GAME}/resolve/declare?gap=5&advanced_this_turn=1&fell_back=1")
    assert "Third release." in words(page)
    assert "Ours." in words(page)


def test_a_rule_that_clashes_keeps_the_sites_keys_and_the_starters_are_offered(
    release, administrator
):
    edit_rule(administrator, "fell-back", because="Ours.")
    release(RULES, FELL_BACK, "because: Theirs.", "when: fell_back ", "when: (fell_back) ")
    assert "The rule fell-back was changed here too" in update_twice()
    assert rule("fell-back")["because"] == "Ours."
    assert rule("fell-back")["when"].startswith("(fell_back)")
    queued_draft(administrator).publish()
    assert rule("fell-back")["because"] == "Theirs."


def test_an_edited_rule_that_the_starter_dropped_holds_back_the_rules(release, administrator):
    edit_rule(administrator, "fell-back", because="Ours.")
    release(RULES, "id: fell-back\n", "id: withdrew\n")
    assert "not in use yet. They do without the rule fell-back." in update_twice()
    assert (rule("fell-back")["because"], rule("withdrew")) == ("Ours.", None)
    assert "are not in use yet" in words(administrator.get("/starter-content"))

    draft = queued_draft(administrator)
    draft.review(**{"keep rule fell-back": "mine"})
    draft.publish()
    assert rule("fell-back") is None
    # The next release is merged from the one that was settled.
    release(RULES, FELL_BACK, "because: Third release.")
    assert "Conflicts: 0" in update_twice()
    assert rule("withdrew")["because"] == "Third release."


def test_rules_that_fail_an_example_together_wait_and_can_be_asked_for_again(
    release, administrator
):
    edit_rule(
        administrator, "too-far-to-declare", when="direct_distance > 13 or direct_distance > 12"
    )
    folder = release(RULES, "when: direct_distance > 12\n", "when: direct_distance > 11\n")
    example = "{name: Eleven, given: {gap: 11.5}, expect: {may_charge: no}}"
    (folder / "examples/newer.yaml").write_text(f"examples: [{example}]")
    assert "fail a check" in update_twice()
    assert Game.objects.get(slug=SLUG).rulebooks.count() == 2
    administrator.post(queued_draft(administrator).url, {"note": "Not now."})
    assert not Draft.objects.filter(state="proposed").exists()
    assert "in the review queue" in update()


def test_a_moderators_unpublished_change_of_date_is_not_published_for_them(release, administrator):
    edit_ruling(administrator, "", "", until="2020-01-01")
    release(RULES, ADVANCED, "because: Second release.")
    assert "dates or authority were changed here" in update_twice()
    assert Game.objects.get(slug=SLUG).rulebooks.count() == 1


def test_a_rulings_new_authority_is_published_though_no_rule_changed(release):
    release(RULING, "authority: rulebook", "authority: errata")
    update_twice()
    copies = Game.objects.get(slug=SLUG).rulebooks.first().data["rulings"]
    assert copies["within-12"]["authority"] == "errata"


def test_a_later_release_adds_its_new_games_but_leaves_a_namesake_alone(release, administrator):
    folder = release(RULING)
    for slug in ("later", "ours"):
        details = shutil.copytree(folder, folder.parent / slug) / "game.yaml"
        details.write_text(details.read_text().replace(f"slug: {SLUG}", f"slug: {slug}"))
    ours = Game.objects.create(slug="ours", name="Ours")
    assert "New game" in words(administrator.get("/starter-content"))
    with pytest.raises(CommandError, match="Did you mean “later”"):
        update("latter")
    update_twice()
    assert Game.objects.get(slug="later").rulebooks.count() == 1
    assert not ours.articles.exists()
