"""Drafts beside each other: proposals, stale drafts, and copies of a game."""

import pytest

from tests.support.drafts import Drafting
from tests.support.site import words, write
from wiki.rulebooks.models import Draft

GAME = "/games/wh40k-11e"


@pytest.fixture
def draft(administrator):
    return Drafting(administrator, GAME)


def test_a_proposal_is_queued_shown_with_its_author_and_rejected(contributor, administrator):
    proposed = Drafting(contributor, GAME)
    proposed.item("rules", "advanced", because="It Advanced.")
    proposed.review(propose="", note="Shorter.")
    assert "Nothing is waiting" not in words(administrator.get("/review"))

    review = administrator.get(f"{proposed.url}/review")
    assert "contributor proposes this: Shorter." in words(review)
    assert f'action="{proposed.url}"' in review.text
    administrator.post(proposed.url, {"note": "Too short."})
    assert Draft.objects.get().state == Draft.State.CLOSED
    assert "Shorter. (Closed: Too short.)" in words(proposed.get())


def test_a_draft_that_changes_nothing_is_not_published(draft):
    assert 'name="publish"' not in draft.get("/review").text
    assert "changes nothing, so there is nothing to publish" in words(draft.publish())


def test_changing_a_rule_starts_from_the_newest_rulebook(draft, contributor):
    stale = Drafting(contributor, GAME)
    stale.item("rules", "fell-back", because="Mine.")
    draft.item("rules", "advanced", name="ran", because="Newer.")
    draft.publish()
    page = contributor.post(f"{GAME}/drafts", {"rule": "ran"}, follow=True)
    assert page.context["form"]["because"].value() == "Newer."
    assert "Mine." in page.context["draft"].document


@pytest.mark.parametrize("shared", ["", "&abilities=full_throttle" * 6])
def test_two_peoples_different_examples_have_different_names(administrator, contributor, shared):
    names = set()
    for client, gap in ((administrator, 5), (contributor, 6)):
        reply = client.post(f"{GAME}/drafts/examples", {"situation": f"declare?{shared}&gap={gap}"})
        names.add(reply.url.partition("?name=")[2])
    assert len(names - {""}) == 2


def test_a_copied_game_keeps_its_rulebooks_numbers_and_retired_facts(draft, administrator, client):
    draft.item("facts", None, name="fog", type="yes_no", label="Fog")
    draft.publish()
    later = Drafting(administrator, GAME)
    later.item("facts", "fog", remove="")
    later.item("rules", "advanced", because="It ran.")
    later.publish()
    facts = "declare gap=7 advanced_this_turn=yes"
    text = f"{{{{resolver {facts} fog=yes}}}}\n\n{{{{resolver {facts} _rulebook=1}}}}"
    write(administrator, "Pinned", text, game=GAME)

    source = Draft.objects.first().game
    administrator.post("/new-game", {"name": "Next", "slug": "next", "source": source.pk})
    page = words(client.get("/games/next/articles/pinned"))
    assert page.count("This unit may not charge.") == 2
    assert page.index("It ran.") < page.index("It has Advanced this turn.")
