import pytest
from django.db import OperationalError
from django.test import Client

from tests.support.drafts import Drafting
from tests.support.site import WARMACHINE, tag_value, words, write
from wiki.accounts.models import User
from wiki.articles.models import Article

pytestmark = pytest.mark.django_db
DISCUSSION = f"{WARMACHINE}/articles/assault/discussion"
TYPED = {"because": "<b>Mine</b>", "cites": ["one", "two"], "version": "1"}
TOKEN = r'name="csrfmiddlewaretoken" value="(\w+)">\s*(?:<input|<button class="primary")'
RESEND = "Send it again"


@pytest.fixture(autouse=True)
def _as_a_browser(monkeypatch):
    """Every form names its origin, unless a test says otherwise."""
    post = Client.post

    def post_with_origin(client, *args, headers=None, **more):
        origin = {"Origin": "http://testserver"} if headers is None else headers
        return post(client, *args, headers={"Host": "testserver", **origin}, **more)

    monkeypatch.setattr(Client, "post", post_with_origin)


def assert_handed_back(response, status, *, may_resend):
    assert response.status_code == status
    for text in ("&lt;b&gt;Mine&lt;/b&gt;", "one", "two"):
        assert f"\n{text}</textarea>" in response.text
    assert (RESEND in response.text) is may_resend
    assert ('name="version" value="1"' in response.text) is may_resend


def test_a_drafts_form_is_handed_back_at_every_refusal(contributor, client):
    path = f"{Drafting(contributor).url}/rules/edit"
    assert_handed_back(client.post(path, TYPED), 403, may_resend=True)
    assert_handed_back(Client(enforce_csrf_checks=True).post(path, TYPED), 403, may_resend=True)
    gone = f"{WARMACHINE}/drafts/999/rules/edit"
    assert_handed_back(contributor.post(gone, TYPED), 404, may_resend=False)
    User.objects.update(is_blocked=True)
    assert_handed_back(contributor.post(path, TYPED), 403, may_resend=False)


@pytest.mark.parametrize(("error", "status"), [(RuntimeError, 500), (OperationalError, 503)])
def test_a_fault_of_the_sites_hands_the_form_back(contributor, monkeypatch, error, status):
    def fail(*args):
        raise error

    monkeypatch.setattr("wiki.views.community.discussion.add_comment", fail)
    contributor.raise_request_exception = False
    response = contributor.post(DISCUSSION, TYPED | {"body": "x"})
    assert_handed_back(response, status, may_resend=True)


def test_a_handed_back_form_can_be_sent_again(contributor):
    browser = Client(enforce_csrf_checks=True)
    browser.cookies = contributor.cookies
    token = tag_value(browser.post(DISCUSSION, {"body": "Mine."}), TOKEN)
    browser.post(DISCUSSION, {"body": "Mine.", "csrfmiddlewaretoken": token})
    assert contributor.user.comments.get().body == "Mine."


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://testserver", None])
def test_another_sites_form_cannot_be_sent_again(origin):
    headers = {"Origin": origin} if origin else {}
    response = Client(enforce_csrf_checks=True).post(
        DISCUSSION, TYPED, headers=headers, secure=True
    )
    assert_handed_back(response, 403, may_resend=False)


def test_passwords_and_tokens_are_never_handed_back():
    secrets = dict.fromkeys(["password1", "old_password", "csrfmiddlewaretoken"], "hush")
    response = Client(enforce_csrf_checks=True).post("/sign-up", TYPED | secrets)
    assert_handed_back(response, 403, may_resend=False)
    assert "hush" not in response.text


def test_a_deleted_address_says_so_and_offers_only_moderators_more(client, moderator):
    old = write(moderator, "First name", "Abuse.")
    page = moderator.post(f"{old}/rename", {"title": "Rude Title"}).url
    ruling = {"title": "Rude Title 2", "id": "spare", "authority": "errata", "source": "S"}
    ruling_page = moderator.post(f"{WARMACHINE}/new?kind=ruling", ruling | {"body": "Abuse."}).url
    moderator.post(f"{page}/delete", follow=True)
    moderator.post(f"{WARMACHINE}/articles/rude-title-2/delete", follow=True)

    titles = dict.fromkeys([old, page, f"{page}/history", f"{page}/revisions/1"], "Rude Title")
    titles |= dict.fromkeys([ruling_page, f"{ruling_page}/share"], "Rude Title 2")
    for path, title in titles.items():
        restore = f'{WARMACHINE}/deleted/{Article.objects.get(title=title).pk}"'
        for reader in (client, moderator):
            response = reader.get(path)
            assert (response.status_code, "has been deleted" in words(response)) == (404, True)
            assert "Abuse" not in response.text
            assert (title in response.text) is (restore in response.text) is (reader is moderator)

    framed = moderator.get(f"{ruling_page}/embed")
    assert (framed.status_code, "Rude" in framed.text) == (404, False)
    assert_handed_back(moderator.post(f"{page}/discussion", TYPED), 404, may_resend=False)
    assert "deleted" not in words(client.get(f"{WARMACHINE}/articles/never"))
