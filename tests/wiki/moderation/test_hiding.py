import re

import pytest

from tests.support.drafts import Drafting
from tests.support.site import WARMACHINE, article, edit, words, write
from wiki.articles.models import Change


def offered(moderator, url):
    form = moderator.get(url).context["form"]
    return [copy.name for copy in form.copies]


def test_a_hidden_entry_is_seen_by_its_moderators_and_can_be_unhidden(moderator, client):
    url = write(moderator, "Page", "Text.", summary="Secret")
    entry = Change.objects.get()
    hide_url = f"/log/{entry.pk}/hide"
    for path in ("/changes", moderator.user.get_absolute_url()):
        assert hide_url in moderator.get(path).text
        assert hide_url not in client.get(path).text
    for _ in range(2):
        moderator.post(hide_url, {"reason": "Rude"})
    assert words(client.get("/log")).count(f"moderator hid log entry {entry.pk}") == 1
    assert re.search("Hidden.*Secret.*Unhide", words(moderator.get("/changes")))
    moderator.post(hide_url, {"undo": ""})
    assert all("Secret" in client.get(path).text for path in ("/changes", f"{url}/history"))


def test_only_an_administrator_hides_a_site_wide_entry(moderator, administrator, trusted):
    moderator.post(f"/people/{trusted.user.pk}/block", {"reason": "Secret"})
    hide_url = f"/log/{Change.objects.get().pk}/hide"
    assert hide_url not in moderator.get("/log").text
    assert moderator.post(hide_url).status_code == 403
    assert hide_url in administrator.get("/log").text
    administrator.post(hide_url)
    assert "Secret" not in moderator.get("/log").text
    assert "Secret" not in trusted.get(f"{WARMACHINE}/new").text


def test_a_rulebooks_note_is_hidden_from_the_list_of_rulebooks(moderator, client):
    draft = Drafting(moderator)
    draft.item("rules", "falls-short", because="It falls short.")
    draft.publish()
    hide_url = f"/log/{Change.objects.get().pk}/hide"
    assert hide_url in moderator.get(f"{WARMACHINE}/rulebooks").text
    moderator.post(hide_url)
    assert "Rulebook 2: (hidden)" in words(client.get(f"{WARMACHINE}/rulebooks"))
    moderator.post(hide_url, {"undo": ""})
    assert "Rulebook 2: A change." in words(client.get(f"{WARMACHINE}/rulebooks"))


def test_a_rename_names_its_old_title_until_that_is_hidden(moderator, client):
    old = write(moderator, "Secret", "Text.")
    assert "cannot be hidden" in moderator.post(f"{old}/revisions/1/hide?part=title").text
    new = moderator.post(f"{old}/rename", {"title": "Page"}).url
    assert "renamed “Secret” to “Page”" in words(client.get("/log"))

    moderator.post(f"{new}/revisions/1/hide?part=title")
    assert "moderator renamed Page" in words(client.get("/log"))
    assert "Text." in client.get(f"{new}/revisions/1").text
    assert client.get(old).status_code == 404
    edit(moderator, "Page", "Other.")
    assert moderator.post(f"{new}/revisions/1/revert").url == new

    moderator.post(f"{new}/revisions/1/hide?part=title", {"undo": ""})
    assert client.get(old).url == new


def test_a_deleted_title_is_shown_to_its_moderators_and_returns_with_the_article(moderator, client):
    url = write(moderator, "Secret", "Text.")
    pk = article("Secret").pk
    moderator.post(f"{url}/delete", follow=True)
    assert "moderator deleted an article" in words(client.get("/log"))
    assert "Deleted: Secret" in moderator.get("/log").text
    moderator.post(f"{WARMACHINE}/deleted/{pk}", {"title": "Secret"})
    assert "moderator deleted Secret" in words(client.get("/log"))


@pytest.mark.parametrize(
    ("added", "kept"),
    [
        ("Bob", "Bob"),
        ("Ring him on 07700900123 now", "Call 07700900123"),
        ("he is a liar and a cheat", "She is a LIAR, and"),
        ("彼は嘘つきだ", "本当に彼は嘘つきだよ"),
    ],
)
def test_hiding_names_what_still_holds_the_text(moderator, contributor, added, kept):
    url = write(moderator, "Page", "A model moves.")
    edit(moderator, "Page", f"A model moves. {added}")
    edit(moderator, "Page", f"A model runs. {kept}")
    edit(contributor, "Page", f"A model walks. {kept}")
    hide_url = f"{url}/revisions/2/hide"
    assert "The current text still holds" in words(moderator.get(hide_url))

    edit(moderator, "Page", "A model runs.")
    edit(moderator, "Page", "A model runs, and is fast.")
    assert "The current text still holds" not in words(moderator.get(hide_url))
    assert offered(moderator, hide_url) == ["Revision 3", "A proposal by contributor (pending)"]
    response = moderator.post(hide_url, {"also": ["0", "x"]}, follow=True)
    assert "can still be read here: Revision 3; A proposal" in words(response)


def test_a_diff_does_not_blame_the_next_editor_for_a_hidden_revision(moderator, trusted, client):
    url = write(moderator, "Page", "One.\n\nTwo.")
    edit(moderator, "Page", "Secret.")
    edit(trusted, "Page", "Mended.")
    assert "by trusted" in words(client.get(f"{url}/diff?to=3"))
    moderator.post(f"{url}/revisions/2/hide")
    for query in ("to=3", "from=1&to=3"):
        page = words(client.get(f"{url}/diff?{query}"))
        assert "trusted" not in page
        assert "A moderator has hidden that revision" in page
    assert "From revision 2 to revision 3" in words(moderator.get(f"{url}/diff?to=3"))
    moderator.post(f"{url}/revisions/1/hide")
    assert "The first text" not in words(client.get(f"{url}/diff?to=3"))


def test_a_hidden_proposal_can_be_withdrawn_but_not_read_by_its_author(moderator, contributor):
    proposal = write(contributor, "Secret", "Secret.")
    moderator.post(proposal, {"hide": ""})
    assert "Secret" not in contributor.get(proposal).text
    assert "Withdraw" in contributor.get(proposal).text
    assert contributor.post(proposal, {"hide": "", "undo": ""}).status_code == 403
    assert "Secret" not in contributor.post(proposal, {"withdraw": ""}, follow=True).text
    moderator.post(proposal, {"hide": "", "undo": ""})
    assert "Secret" in contributor.get(proposal).text
