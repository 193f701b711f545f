import re
from dataclasses import replace

from tests.support.site import WARMACHINE, article, edit, words, write


def amend(author, proposal, **changes):
    """Follows a proposal's Amend button, and sends the editor with some fields changed."""
    url = author.get(proposal).context["amend_url"]
    fields = author.get(url).context["form"]
    form = {field.name: field.value() for field in fields if field.value()}
    return author.post(url, form | changes)


def test_a_reviewer_retitles_a_proposal_whose_title_was_taken(contributor, moderator):
    proposal = write(contributor, "Page", "Mine.")
    write(moderator, "Page", "Theirs.")
    assert "has taken this title" in moderator.get(proposal).text
    for title, error in (("Page", "already has an article"), ("A|B", "cannot hold")):
        refused = moderator.post(proposal, {"approve": "", "title": title, "note": "Keep me"})
        assert error in refused.context["form"].errors["title"][0]
        assert "Keep me" in refused.text
    published = moderator.post(proposal, {"approve": "", "title": "Other page"})
    assert published.url == f"{WARMACHINE}/articles/other-page"
    assert (article("Other page").body, article("Page").body) == ("Mine.", "Theirs.")


def test_an_author_retitles_a_proposal_whose_title_was_taken(contributor, moderator):
    proposal = write(contributor, "Page", "Mine.", lead="A lead")
    write(moderator, "Page", "Theirs.")
    assert "already has an article" in amend(contributor, proposal).text
    amendment = amend(contributor, proposal, title="Other page").url
    assert [each.title for each in moderator.get("/review").context["page"]] == ["Other page"]
    moderator.post(amendment, {"approve": ""})
    assert (article("Other page").body, article("Other page").lead) == ("Mine.", "A lead")


def test_a_proposed_ruling_is_amended_with_its_details(contributor, moderator):
    form = {"title": "Zephyr", "id": "zephyr", "authority": "errata", "source": "S", "body": "A."}
    proposal = contributor.post(f"{WARMACHINE}/new?kind=ruling", form).url
    moderator.post(amend(contributor, proposal, body="B.").url, {"approve": ""})
    assert (article("Zephyr").body, article("Zephyr").ruling.source) == ("B.", "S")


def test_a_reviewer_cannot_approve_a_text_that_was_amended_after_they_read_it(
    contributor, moderator
):
    write(moderator, "Page", "a\nb\nc")
    proposal = edit(contributor, "Page", "a\nb\nRead").url
    edit(moderator, "Page", "A\nb\nc")
    amendment = amend(contributor, proposal, body="a\nb\nUnread").url
    refused = moderator.post(proposal, {"approve": ""})
    assert "has been amended" in words(refused)
    assert f'href="{amendment}"' in refused.text
    assert article("Page").body == "A\nb\nc"
    moderator.post(amendment, {"approve": ""})
    assert article("Page").body == "A\nb\nUnread"


def test_an_amendment_that_comes_too_late_is_handed_back(contributor, moderator, trusted):
    write(moderator, "Page", "a")
    proposal = edit(contributor, "Page", "b").url
    url = contributor.get(proposal).context["amend_url"]
    assert trusted.get(url).status_code == 404
    moderator.post(proposal, {"approve": ""})
    refused = contributor.post(url, {"body": "Keep me.", "base": 1})
    assert "was approved" in refused.text
    assert "Keep me." in refused.text


def test_an_amendment_of_a_rejected_proposal_can_be_sent_as_a_new_one(contributor, moderator):
    proposal = write(contributor, "Page", "First.")
    url = contributor.get(proposal).context["amend_url"]
    moderator.post(proposal, {"reject": "", "note": "No."})
    form = {"title": "Page", "kind": "clarification", "body": "Second."}
    refused = contributor.post(url, form)
    assert "will be sent as a new one" in words(refused)
    (action,) = re.findall(r'id="editor--form"[^>]* action="([^"]+)"', refused.text)
    moderator.post(contributor.post(action, form).url, {"approve": ""})
    assert article("Page").body == "Second."


def test_only_its_author_withdraws_a_proposal_and_never_approves_it(contributor, moderator):
    proposal = write(contributor, "Page", "Text.")
    assert moderator.post(proposal, {"withdraw": ""}).status_code == 403
    assert contributor.post(proposal, {"approve": ""}).status_code == 403
    assert "Withdrawn" in words(contributor.post(proposal, {"withdraw": ""}, follow=True))
    assert "Nothing is waiting" in moderator.get("/review").text
    assert "has been withdrawn" in moderator.post(proposal, {"approve": ""}).text


def test_a_refused_new_article_is_still_shown_as_a_proposal(contributor, moderator, settings):
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, proposals_an_hour=1)
    write(moderator, "Taken", "Text.")
    write(contributor, "First", "Text.")
    for title, status in (("Taken", 200), ("Second", 429)):
        form = {"title": title, "kind": "guide", "body": "Text."}
        refused = contributor.post(f"{WARMACHINE}/new", form)
        assert refused.status_code == status
        assert "A moderator will review" in refused.text
        assert ">Propose</button>" in refused.text
