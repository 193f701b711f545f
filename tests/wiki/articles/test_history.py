import re

from tests.support.site import WARMACHINE, article, edit, search, words, write


def test_any_two_revisions_are_compared_and_either_can_be_gone_back_to(trusted, client):
    url = write(trusted, "Page", "one two")
    edit(trusted, "Page", "one three")
    edit(trusted, "Page", "one four")
    assert "one <del>two</del><ins>four</ins>" in client.get(f"{url}/diff?from=3&to=1").text
    trusted.post(f"{url}/revisions/1/revert", {"reason": "Wrong"})
    assert (article("Page").body, article("Page").current.number) == ("one two", 4)
    assert "Reverted to revision 1: Wrong" in words(client.get("/log"))


def test_every_old_address_redirects_in_one_hop_and_old_links_still_work(trusted, client):
    first = write(trusted, "First", "Inner text.")
    host = write(trusted, "Host", "[[First]]\n\n{{include First}}")
    second = trusted.post(f"{first}/rename", {"title": "Second"}).url
    third = trusted.post(f"{second}/rename", {"title": "灰の道"}).url
    assert [client.get(old).url for old in (first, second)] == [third, third]
    assert client.get(f"{first}/diff?to=2").url == f"{third}/diff?to=2"
    assert f'href="{third}"' in client.get(host).text
    edit(trusted, "灰の道", "Zephyrlance.")
    assert "Zephyrlance." in client.get(host).text
    assert "host" in search(client, "zephyrlance")
    assert "Host" in words(client.get(f"{third}/links"))
    assert trusted.post(f"{third}/rename", {"title": "First"}).url == first
    assert client.get(first).status_code == 200


def test_a_new_page_may_take_an_old_title_but_not_its_address(trusted, client):
    old = write(trusted, "First", "Old.")
    renamed = trusted.post(f"{old}/rename", {"title": "Second"}).url
    assert write(trusted, "First", "New.") != old
    assert client.get(old).url == renamed
    assert "already has an article" in trusted.post(f"{renamed}/rename", {"title": "first"}).text


def test_a_deleted_page_is_gone_everywhere_until_it_is_restored(moderator, client):
    url = write(moderator, "Page", "Zephyrlance. [[Category:Odd]]", summary="Zephyrlance")
    host = write(moderator, "Host", "{{include Page}}")
    pk = article("Page").pk
    moderator.post(f"{url}/delete", {"reason": "Spam"})
    assert [client.get(url + end).status_code for end in ("", "/history", "/revisions/1")] == [
        404
    ] * 3
    for path in (host, "/changes", "/changes.atom", "/log", moderator.user.get_absolute_url()):
        assert "Zephyrlance" not in client.get(path).text
    assert search(client, "zephyrlance") == []
    assert "Odd" not in client.get(f"{WARMACHINE}/categories").text
    assert "Wanted by 1 page" in words(client.get(f"{WARMACHINE}/wanted"))
    write(moderator, "Page", "Another.")
    assert "already has" in moderator.post(f"{WARMACHINE}/deleted/{pk}", {"title": "Page"}).text
    restored = moderator.post(f"{WARMACHINE}/deleted/{pk}", {"title": "Old page"}).url
    assert "Zephyrlance." in client.get(restored).text
    assert search(client, "zephyrlance") == ["old-page"]


def test_a_hidden_revision_is_out_of_every_reach_but_a_moderators(moderator, trusted):
    url = write(moderator, "Page", "## Head\n\nClean.")
    edit(trusted, "Page", "## Head\n\nSecret.", summary="Secret")
    assert "cannot be hidden" in moderator.post(f"{url}/revisions/2/hide").text
    edit(moderator, "Page", "## Head\n\nMended.")
    moderator.post(f"{url}/revisions/2/hide")
    ends = [
        "/history",
        "/revisions/2",
        "/revisions/2/revert",
        "/diff?to=2",
        "/diff?to=3",
        "/diff?from=2",
    ]
    for path in [*(url + end for end in ends), "/changes", "/changes.atom"]:
        assert "Secret" not in trusted.get(path).text, path
    assert "Secret" not in edit(trusted, "Page", "## Head\n\nMine.", base=2, section=1).text
    assert "Secret" in moderator.get(f"{url}/revisions/2").text
    moderator.post(f"{url}/revisions/2/hide", {"undo": ""})
    assert "Secret" in trusted.get(f"{url}/revisions/2").text


def test_categories_list_their_pages_and_do_not_pass_through_includes(trusted, client):
    write(trusted, "Inner", "Text. [[category: Odd & even]]")
    write(trusted, "Host", "{{include Inner}}")
    listed = client.get(f"{WARMACHINE}/categories", {"name": "ODD & even"}).context["page"]
    assert [each.title for each in listed] == ["Inner"]


def test_a_rename_is_reverted_and_its_title_goes_when_it_is_hidden(moderator, client):
    url = write(moderator, "Page", "Text.")
    rude = moderator.post(f"{url}/rename", {"title": "Secret"}).url
    assert moderator.post(f"{rude}/revisions/1/revert").url == url
    moderator.post(f"{url}/revisions/2/hide")
    for path in (f"{url}/history", f"{url}/diff", "/changes.atom", "/log"):
        assert "Secret" not in client.get(path).text, path
    assert client.get(rude).status_code == 404


def test_an_edit_never_lands_on_another_article_that_took_the_title(moderator):
    url = write(moderator, "Page", "First.")
    first = article("Page").pk
    moderator.post(f"{url}/delete")
    write(moderator, "Page", "Second.")
    assert "has been deleted" in edit(moderator, "Page", "Mine.", base=1, article=first).text
    assert article("Page").body == "Second."


def test_a_long_history_comes_in_pages_or_all_at_once(moderator):
    page = write(moderator, "Long", "1")
    for n in range(2, 24):
        edit(moderator, "Long", str(n))

    def listed(query):
        text = moderator.get(f"{page}/history?{query}").text
        return list(map(int, re.findall(r"<b>Revision (\d+)", text))), "?rows=500" in text

    assert listed("") == (list(range(23, 3, -1)), True)
    assert listed("page=2") == ([3, 2, 1], False)
    assert listed("rows=500") == (list(range(23, 0, -1)), False)


def test_a_history_heads_its_columns_and_says_who_saved_each_revision(trusted, client):
    old = write(trusted, "First", "Text.", summary="<b>Begun")
    url = trusted.post(f"{old}/rename", {"title": "Second"}).url
    page = client.get(f"{url}/history")
    assert "<span>From</span><span>To</span>" in page.text
    row = r"Revision 1, as “First” \d+ \w{3} \d{4}, \d\d:\d\d UTC · trusted · <b>Begun"
    assert re.search(row, words(page))
