from random import Random

import pytest

from tests.support.site import WARMACHINE, article, edit, image_file, search, words, write
from wiki.articles.models import Alias, Article, Change, Revision
from wiki.rulebooks.models import Draft


def undo(moderator, vandal):
    """Undoes a person's work, checks that a second time changes nothing, and returns the page."""

    def state():
        models = (Article, Alias, Revision, Change)
        return [list(model.objects.order_by("pk").values()) for model in models]

    url = f"/people/{vandal.user.pk}/block"
    page = words(moderator.post(url, {"reverts": "all"}, follow=True))
    before = state()
    assert "Articles put back: 0." in words(moderator.post(url, {"reverts": "all"}, follow=True))
    assert state() == before
    return page


def rename(client, old, new):
    assert client.post(article(old).url("rename"), {"title": new}).status_code == 302


def test_a_revert_by_hand_is_not_made_again(moderator, trusted):
    write(moderator, "Page", "A\n\nB\n\nC\n\nD")
    edit(trusted, "Page", "A\n\nC\n\nD")
    edit(moderator, "Page", "A2\n\nB\n\nC\n\nD")
    assert "by hand" not in undo(moderator, trusted)
    assert article("Page").body == "A2\n\nB\n\nC\n\nD"


def test_the_report_counts_each_kind_of_thing_and_links_to_what_is_left(moderator, trusted):
    write(moderator, "Plain", "A")
    tangled = write(moderator, "Tangled & torn", "A")
    edit(trusted, "Plain", "B")
    edit(trusted, "Tangled & torn", "B")
    edit(moderator, "Tangled & torn", "C")
    write(trusted, "Theirs", "A")
    trusted.post(article("Plain").url("discussion"), {"body": "Rude."})
    page = moderator.post(f"/people/{trusted.user.pk}/block", {"reverts": "all"}, follow=True)
    assert "Articles put back: 1. Articles deleted: 1. Comments hidden: 1." in words(page)
    assert f'<a href="{tangled}">“Tangled &amp; torn” needs mending' in page.text


def test_a_block_can_hide_the_summaries_of_what_it_undoes(moderator, trusted, client):
    write(moderator, "Page", "A")
    trusted.post(article("Page").url("edit"), {"body": "B", "base": 1, "summary": "Zzrude"})
    lists = ["/changes", article("Page").url("history"), f"/people/{trusted.user.pk}"]
    assert all("Zzrude" in client.get(url).text for url in lists)
    block = f"/people/{trusted.user.pk}/block"
    assert "Choose which" in words(moderator.post(block, {"hides_summaries": "on"}))
    moderator.post(block, {"reverts": "all", "hides_summaries": "on"})
    assert not any("Zzrude" in client.get(url).text for url in lists)


def test_a_blanked_page_gets_its_title_back_from_another(moderator, trusted, client):
    first = write(moderator, "First", "Zebras graze.")
    second = write(moderator, "Second", "Other text.")
    host = write(moderator, "Host", "{{include First}}")
    edit(trusted, "First", "lol")
    rename(trusted, "First", "Rude")
    rename(trusted, "Second", "First")
    rude_urls = [article(title).get_absolute_url() for title in ("Rude", "First")]

    assert "Articles put back: 2." in undo(moderator, trusted)
    assert [article(title).get_absolute_url() for title in ("First", "Second")] == [first, second]
    assert "Zebras graze." in client.get(host).text
    assert set(search(client, "zebras")) == {"first", "host"}
    assert [client.get(url).status_code for url in rude_urls] == [404, 404]


@pytest.mark.parametrize("seed", range(8))
def test_any_series_of_renames_edits_and_new_pages_is_undone(moderator, trusted, seed):
    def state():
        pages = Article.objects.with_text().values_list("pk", "title", "slug", "current__body")
        return set(pages), set(Alias.objects.values_list("kind", "value", "article"))

    for title in ("Pa", "Pb", "Old"):
        write(moderator, title, f"Text of {title}.")
    rename(moderator, "Old", "Pc")
    before = state()

    random = Random(seed)
    titles = ["Pa", "Pb", "Pc", "Old", "Px", "Py"]
    for step in range(14):
        used = [title for title in titles if Article.objects.filter(title=title).exists()]
        free = [title for title in titles if title not in used]
        kind = random.random()
        if kind < 0.15 and len(free) > 1:
            write(trusted, random.choice(free), "Spam.")
        elif kind < 0.35:
            edit(trusted, random.choice(used), f"Spam {step}.")
        else:
            rename(trusted, random.choice(used), random.choice(free))
    assert "by hand" not in undo(moderator, trusted)
    assert state() == before


def test_a_text_is_put_back_when_its_title_has_been_taken(moderator, trusted):
    write(moderator, "Page", "Good.")
    edit(trusted, "Page", "lol")
    rename(trusted, "Page", "Rude")
    write(moderator, "Page", "Newer.")
    page = undo(moderator, trusted)
    assert "“Page (2)” needs mending by hand. Another article has the title “Page”." in page
    assert (article("Page (2)").body, article("Page").body) == ("Good.", "Newer.")


def test_a_title_is_put_back_when_its_text_cannot_be(moderator, trusted):
    write(moderator, "Page", "Good.")
    edit(trusted, "Page", "lol")
    rename(trusted, "Page", "Rude")
    write(trusted, "Page", "Theirs.")
    edit(moderator, "Rude", "Rewritten.")
    edit(moderator, "Page", "Theirs, improved.")
    page = undo(moderator, trusted)
    assert "“Page” needs mending by hand. Someone else has since changed the same lines." in page
    assert "They created it, and others have edited it since." in page
    assert (article("Page").body, article("Page (2)").body) == ("Rewritten.", "Theirs, improved.")


def test_texts_are_put_back_in_an_order_that_makes_no_loop(moderator, trusted):
    write(moderator, "Outer", "{{include Inner}}")
    write(moderator, "Inner", "Text.")
    edit(trusted, "Outer", "lol")
    edit(trusted, "Inner", "{{include Outer}}")
    assert "by hand" not in undo(moderator, trusted)
    assert (article("Outer").body, article("Inner").body) == ("{{include Inner}}", "Text.")


def test_hidden_text_is_not_published_again(moderator, trusted):
    write(moderator, "Page", "A secret.")
    edit(trusted, "Page", "Nothing.")
    article("Page").revisions.filter(number=1).update(is_hidden=True)
    assert "The text from before their edit is hidden." in undo(moderator, trusted)
    assert article("Page").body == "Nothing."


def test_images_drafts_and_approved_proposals_are_undone_too(moderator, contributor, client):
    write(moderator, "Page", "Good.")
    moderator.post(edit(contributor, "Page", "Subtly wrong.").url, {"approve": ""})
    contributor.post(article("Page").game.get_absolute_url() + "/uploads", {"image": image_file()})
    image_url = contributor.user.uploads.get().get_absolute_url()
    drafts = article("Page").game.drafts
    proposed = drafts.create(author=contributor.user, document="{}", state=Draft.State.PROPOSED)
    drafts.create(author=contributor.user, document="{}", state=Draft.State.PUBLISHED)

    page = undo(moderator, contributor)
    assert "Images removed: 1." in page
    assert "A draft of theirs was published" in page
    assert client.get(image_url).status_code == 404
    assert drafts.get(pk=proposed.pk).state == Draft.State.CLOSED
    assert "Good." in client.get(f"{WARMACHINE}/articles/page").text
