import pytest

from tests.support.site import WARMACHINE, article
from wiki.community.models import Comment

DISCUSSION = f"{WARMACHINE}/articles/assault/discussion"


def add_comments(count, parent=None):
    assault = article("Assault")
    comments = [Comment(article=assault, parent=parent, body="Text.") for _ in range(count)]
    return Comment.objects.bulk_create(comments)


def shows(client, url):
    path, _, anchor = url.partition("#")
    return f'id="{anchor}"' in client.get(path).text


@pytest.mark.parametrize("earlier_replies", [0, 19, 20, 49, 50])
def test_replying_and_hiding_land_on_the_comment(moderator, earlier_replies):
    oldest = add_comments(51)[0]
    add_comments(earlier_replies, oldest)
    url = moderator.post(f"{DISCUSSION}?reply={oldest.pk}", {"body": "Mine."}).url
    assert shows(moderator, url)
    assert moderator.post(f"{DISCUSSION}/{oldest.replies.last().pk}/hide").url == url
    assert shows(moderator, moderator.post(f"{DISCUSSION}/{oldest.pk}/hide").url)


def test_a_refused_reply_stays_with_its_thread(contributor):
    oldest = add_comments(51)[0]
    page = contributor.post(f"{DISCUSSION}?reply={oldest.pk}", {"body": "x" * 10_001})
    assert f'id="comment--{oldest.pk}"' in page.text
    assert "x" * 10_001 in page.text


def test_a_long_thread_has_pages_of_its_own(contributor):
    [thread] = add_comments(1)
    add_comments(60, thread)
    queries = ["", f"thread={thread.pk}", f"thread={thread.pk}&page=2"]
    pages = [contributor.get(f"{DISCUSSION}?{query}").text for query in queries]
    assert [page.count('class="comment"') for page in pages] == [21, 51, 11]
    assert "Read all 60 replies" in pages[0]
    contributor.post(f"{DISCUSSION}?{queries[1]}", {"body": "Mine."})
    assert thread.replies.count() == 61
