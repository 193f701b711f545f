from dataclasses import replace

import pytest

from tests.support.site import WARMACHINE, article, edit, signed_in, words, write
from wiki.accounts.models import Role
from wiki.articles.models import Article, Revision


def test_a_proposal_is_unseen_until_approved_and_then_merges_and_credits_its_author(
    contributor, moderator, trusted, client
):
    url = write(moderator, "Page", "a\nb\nc")
    proposal = edit(contributor, "Page", "a\nb\nProposed").url
    assert all(
        "Proposed" not in client.get(each).text for each in (url, f"{url}/history", "/changes")
    )
    assert trusted.get(proposal).status_code == 403
    edit(moderator, "Page", "A\nb\nc")
    assert "<del>c</del><ins>Proposed</ins>" in moderator.get(proposal).text
    moderator.post(proposal, {"approve": ""})
    assert article("Page").body == "A\nb\nProposed"
    assert "contributor, approved by moderator" in words(client.get(f"{url}/history"))
    assert "already been reviewed" in words(moderator.post(proposal, {"reject": "", "note": "No"}))


def test_a_proposal_that_clashes_is_settled_by_its_reviewer(contributor, moderator):
    write(moderator, "Page", "a")
    proposal = edit(contributor, "Page", "mine").url
    edit(moderator, "Page", "theirs")
    assert moderator.post(proposal, {"approve": ""}).context["clashes"] == [
        ("Text", "mine", "theirs")
    ]
    moderator.post(proposal, {"approve": "", "base": 2, "body": "both"})
    assert article("Page").body == "both"


def test_a_rejection_needs_a_reason_that_its_author_sees_and_holds_no_title(
    contributor, moderator, client
):
    proposal = write(contributor, "Cheap pills", "Spam.")
    assert "Say why" in moderator.post(proposal, {"reject": ""}).text
    moderator.post(proposal, {"reject": "", "note": "Not about rules."})
    assert "Rejected: Not about rules." in words(
        contributor.get(contributor.user.get_absolute_url())
    )
    assert "pills" not in client.get("/log").text
    assert client.get(write(moderator, "Cheap pills", "Fine.")).status_code == 200


def test_the_queue_holds_only_a_moderators_own_games(contributor, moderator, administrator):
    write(contributor, "Ours", "Text.")
    contributor.post("/games/wh40k-3e/new", {"title": "Theirs", "kind": "guide", "body": "Text."})
    assert [each.title for each in moderator.get("/review").context["page"]] == ["Ours"]
    assert len(administrator.get("/review").context["page"]) == 2


def test_protection_covers_includes_however_deep_and_even_unwritten(moderator, trusted):
    write(trusted, "Inner", "{{include Missing}}")
    old = write(trusted, "Middle", "{{include Inner}}")
    free = write(trusted, "Free", "Text.")
    url = write(trusted, "Outer", "{{include Middle}}")
    trusted.post(f"{old}/rename", {"title": "Renamed"})
    moderator.post(f"{url}/protect")
    for title in ("Outer", "Renamed", "Inner"):
        assert edit(trusted, title, "Changed.").url.startswith("/review/")
    for title in ("Missing", "Middle"):
        assert write(trusted, title, "Slipped in.").startswith("/review/")
        assert "Only a moderator" in trusted.post(f"{free}/rename", {"title": title}).text
    moderator.post(f"{url}/protect", {"undo": ""})
    assert edit(trusted, "Inner", "Changed.").url == article("Inner").url("article")


def test_a_block_undoes_everything_in_one_step_and_keeps_what_others_did(
    moderator, trusted, client
):
    kept = write(moderator, "Kept", "a\nb\nc")
    write(moderator, "Tangled", "a")
    write(trusted, "Spam", "Spam.")
    edit(trusted, "Kept", "spam\nb\nc")
    edit(moderator, "Kept", "spam\nb\nC")
    trusted.post(f"{kept}/rename", {"title": "Spam title"})
    edit(trusted, "Tangled", "spam")
    edit(moderator, "Tangled", "half spam")
    trusted.post(f"{kept}/discussion", {"body": "Spam comment"}, follow=True)
    edit(trusted, "A boost adds one die, once", "Spam.")
    form = {"reason": "Spam", "reverts": "all"}
    response = moderator.post(f"/people/{trusted.user.pk}/block", form, follow=True)
    assert "“Tangled” needs mending by hand. Someone else has since" in words(response)
    assert article("Kept").body == "a\nb\nC"
    assert not Article.objects.published().filter(title="Spam").exists()
    assert not Revision.objects.filter(state="pending").exists()
    assert "Spam comment" not in client.get(f"{kept}/discussion").text
    assert edit(trusted, "Kept", "more spam").status_code == 403
    assert "moderator blocked trusted" in words(client.get("/log"))


def test_a_moderator_cannot_block_a_moderator_or_undo_work_in_another_game(
    moderator, administrator, trusted
):
    assert "Only an administrator" in moderator.post(f"/people/{administrator.user.pk}/block").text
    url = trusted.post(
        "/games/wh40k-3e/new", {"title": "Page", "kind": "guide", "body": "Text."}
    ).url
    moderator.post(f"/people/{trusted.user.pk}/block", {"reverts": "all"})
    assert moderator.get(url).status_code == 200


def test_find_and_replace_previews_and_changes_only_what_was_ticked_and_seen(moderator):
    for title in ("One", "Two", "Three"):
        write(moderator, title, "A z.ph, and zeph.")
    url = f"{WARMACHINE}/replace?find=Z.PH&put=%5C1"
    found = [each for each, _ in moderator.get(url).context["found"]]
    assert sorted(each.title for each in found) == ["One", "Three", "Two"]
    edit(moderator, "Two", "A z.ph again.")
    seen = [f"{each.pk}:1" for each in found if each.title != "Three"]
    assert "“Two” was left as it is" in words(moderator.post(url, {"seen": seen}, follow=True))
    assert [article(title).body[:6] for title in ("One", "Two", "Three")] == [
        "A \\1, ",
        "A z.ph",
        "A z.ph",
    ]


@pytest.mark.parametrize(("role", "last"), [(Role.CONTRIBUTOR, 429), (Role.MODERATOR, 302)])
def test_proposals_and_comments_are_limited_but_not_a_moderators(db, settings, role, last):
    settings.COMMUNITY_LIMITS = replace(
        settings.COMMUNITY_LIMITS, proposals_an_hour=2, comments_an_hour=2
    )
    person = signed_in("person", role)
    for _ in range(3):
        proposed = edit(person, "A boost adds one die, once", "Keep me.")
        commented = person.post(f"{WARMACHINE}/articles/assault/discussion", {"body": "Keep me."})
    for response in (proposed, commented):
        assert response.status_code == last
        assert last == 302 or ("The limit is 2" in response.text and "Keep me." in response.text)


def test_a_block_gives_a_page_back_the_title_that_was_taken_from_it(moderator, trusted):
    url = write(moderator, "Guide", "a")
    for text in ("b", "c"):
        edit(trusted, "Guide", text)
    moderator.post(f"{url}/revisions/1/revert")
    trusted.post(f"{url}/rename", {"title": "Aaa"})
    write(trusted, "Guide", "Spam.")
    response = moderator.post(f"/people/{trusted.user.pk}/block", {"reverts": "1"}, follow=True)
    assert "by hand" not in response.text
    assert (article("Guide").body, article("Guide").url("article")) == ("a", url)
    assert "Keep me." in trusted.post(f"{url}/discussion", {"body": "Keep me."}).text
