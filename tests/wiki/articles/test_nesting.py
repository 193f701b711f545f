import pytest

from tests.support.site import WARMACHINE, article, edit, words, write
from wiki.articles.models import Revision


def quotation(levels):
    return f"{'> ' * levels}Deepest."


@pytest.mark.parametrize("too_deep", [quotation(16), f"{'> - ' * 8}Deepest."])
def test_typed_text_nests_fifteen_deep_and_no_deeper(moderator, too_deep):
    write(moderator, "Page", f"{quotation(15)}\n\n{quotation(15)}")
    assert "at most 15 deep" in words(edit(moderator, "Page", too_deep))
    assert "at most 15 deep" in moderator.post(f"{WARMACHINE}/preview", {"content": too_deep}).text


def test_a_stored_article_that_nests_deeper_opens_whole_and_can_be_edited(client, moderator):
    page = write(moderator, "Page", "x")
    host = write(moderator, "Host", "{{include Page}}")
    Revision.objects.filter(pk=article("Page").current_id).update(body=quotation(30))
    for path in (page, host, f"{page}/revisions/1"):
        text = client.get(path).text
        assert (text.count("<blockquote>"), "at most 15" in text) == (30, False)
    assert edit(moderator, "Page", f"{quotation(30)}\n\nMore.").status_code == 302
    assert moderator.post(f"{page}/rename", {"title": "Moved"}).status_code == 302
