import pytest
from django.test import Client

from tests.support.site import PASSWORD, words
from wiki.accounts.models import Role, Site, User

pytestmark = pytest.mark.django_db

PASSWORDS = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def test_an_administrator_creates_an_account_while_sign_up_is_closed(administrator, client):
    Site(pk=1, is_open=False).save()
    assert "/people/new" in administrator.get("/people").text
    link = administrator.post("/people/new", {"username": "Émile"}).context["text"]
    user = User.objects.get(username="Émile")
    assert (user.role, user.has_usable_password()) == (Role.CONTRIBUTOR, False)

    log = words(client.get("/log"))
    assert "administrator issued a password link for Émile" in log
    assert "Created the account" in log

    client.post(link, PASSWORDS)
    assert client.get("/account").status_code == 200
    assert "has been used" in Client().get(link).text
    assert "That name is taken" in administrator.post("/people/new", {"username": "émile"}).text


def test_a_moderator_is_not_offered_that(moderator):
    assert "/people/new" not in moderator.get("/people").text


def test_a_role_and_games_that_do_not_go_together_are_warned_of(
    administrator, contributor, warmachine
):
    def appoint(**form):
        return administrator.post(f"/people/{contributor.user.pk}/role", form, follow=True).text

    assert "is a moderator of no game" in appoint(role="moderator")
    assert "is not a moderator" in appoint(role="trusted", games=[warmachine.pk])
    assert "warning" not in appoint(role="moderator", games=[warmachine.pk])
    assert "warning" not in appoint(role="moderator", has_every_game="on")
