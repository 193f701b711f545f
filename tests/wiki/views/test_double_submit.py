"""Every form is acted on once, however many times it is sent."""

import re
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.routes import ROUTES, hostile_site
from tests.support.site import PASSWORD, WARMACHINE, article, image_file
from wiki.submissions.models import Submission

CHARGES = f"{WARMACHINE}/articles/charges"
pytestmark = pytest.mark.django_db


def token(client):
    """The hidden field of a form that has just been opened."""
    value = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get("/sign-in").text)[1]
    return {"csrfmiddlewaretoken": value}


def test_the_second_copy_of_any_form_writes_nothing_and_gets_the_same_reply(
    moderator, administrator
):
    site = hostile_site(moderator, administrator)
    for name, (address, _, *posting) in ROUTES.items():
        if not posting or posting[1] is None:
            continue
        make_form = posting[1] if callable(posting[1]) else posting[1].copy
        with transaction.atomic():
            client = Client()
            client.force_login(administrator.user, "django.contrib.auth.backends.ModelBackend")
            url, hidden = address.format(**vars(site)), token(client)
            first = client.post(url, make_form() | hidden)
            with CaptureQueriesContext(connection) as queries:
                second = client.post(url, make_form() | hidden)
            touched = [q["sql"] for q in queries if not re.search("SAVEPOINT|submission", q["sql"])]
            transaction.set_rollback(True)
        assert touched == [], name
        assert first.status_code in (200, 302), name
        assert (second.get("Location"), second.content) == (first.get("Location"), first.content)


def test_a_second_tap_on_sign_up_is_signed_in_though_the_first_reply_was_dropped():
    client = Client(enforce_csrf_checks=True)
    form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD} | token(client)
    cookies = client.cookies.output(attrs=[], header="", sep=";")
    client.post("/sign-up", form)
    client.cookies.clear()
    client.cookies.load(cookies)
    page = client.get(client.post("/sign-up", form)["Location"])
    assert ("Sign out" in page.text, "Welcome." in page.text) == (True, True)


def test_a_sign_in_is_replayed_only_to_its_own_browser_and_until_it_signs_out(contributor):
    client, other = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    form = {"username": "contributor", "password": PASSWORD} | token(client)
    token(other)
    assert [each.post("/sign-in", form).status_code for each in (client, client)] == [302, 302]
    assert other.post("/sign-in", form).status_code == 403
    client.post("/sign-out", token(client))
    assert client.post("/sign-in", form).status_code == 403


def test_a_browser_inside_an_app_is_protected_too(contributor):
    form, headers = {"body": "Hello."} | token(contributor), {"X-Requested-With": "org.example.app"}
    for _ in range(2):
        contributor.post(f"{CHARGES}/discussion", form, headers=headers)
    assert article("Charges").comments.count() == 1


def test_a_form_that_is_changed_or_opened_again_is_a_new_submission(contributor):
    hidden = token(contributor)
    for form in ({"body": "One."} | hidden, {"body": "Two."} | hidden):
        contributor.post(f"{CHARGES}/discussion", form)
    contributor.post(f"{CHARGES}/discussion", {"body": "Two."} | token(contributor))
    for size in [(3, 3), (4, 4)]:
        contributor.post(f"{WARMACHINE}/uploads", {"image": image_file(size=size)} | hidden)
    assert article("Charges").comments.count() == 3
    assert contributor.user.uploads.count() == 2


def test_going_back_to_a_form_after_undoing_it_does_it_again(contributor):
    watch = token(contributor)
    for form in (watch, {"undo": ""} | token(contributor), watch):
        contributor.post(f"{CHARGES}/watch", form)
    assert contributor.user.watches.count() == 1


def test_a_form_that_failed_can_be_sent_again(contributor, monkeypatch):
    form = {"body": "Hello."} | token(contributor)
    contributor.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr("wiki.community.models.Comment.save", lambda *_, **__: 1 / 0)
        assert contributor.post(f"{CHARGES}/discussion", form).status_code == 500
    assert contributor.post(f"{CHARGES}/discussion", form).status_code == 302


def test_a_copy_of_a_form_in_hand_keeps_its_text_and_an_abandoned_one_runs(
    contributor, monkeypatch
):
    form = {"body": "My text."} | token(contributor)
    contributor.post(f"{CHARGES}/discussion", form)
    Submission.objects.update(status=None)
    monkeypatch.setattr("wiki.views.posting.double_submit._WAIT_SECONDS", 0)
    waiting = contributor.post(f"{CHARGES}/discussion", form)
    assert (waiting.status_code, "My text." in waiting.text) == (409, True)
    Submission.objects.update(received_at=timezone.now() - timedelta(minutes=3))
    assert contributor.post(f"{CHARGES}/discussion", form).status_code == 302
