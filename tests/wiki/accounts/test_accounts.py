from dataclasses import replace

import pytest
from django.test import Client

from tests.support.mail import delivered, link_in, subscribe, turn_mail_on
from tests.support.site import PASSWORD, WARMACHINE, words
from wiki.accounts.models import Role, User
from wiki.accounts.operations import issue_setup_token

pytestmark = pytest.mark.django_db


def test_the_setup_link_makes_one_administrator(client):
    link = f"/setup/{issue_setup_token()}"
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post(link, form).status_code == 302
    assert User.objects.get().role == Role.ADMIN
    assert client.post(link, form | {"username": "second"}).status_code == 404
    assert issue_setup_token() is None


def test_wrong_passwords_lock_one_name_and_not_the_whole_club(client, moderator, contributor):
    def sign_in(name, password):
        return client.post("/sign-in", {"username": name, "password": password}).status_code

    for _ in range(5):
        sign_in("moderator", "wrong")
    assert sign_in("moderator", PASSWORD) == 429
    assert sign_in("Moderator", PASSWORD) == 429
    assert sign_in("Contributor", PASSWORD) == 302


SITE = {"name": "Club wiki", "home_heading": "Hello", "home_text": "**Welcome**", "is_open": "on"}
NEW = {"new_password1": "another-long-one", "new_password2": "another-long-one"}


def sign_up(name, **more):
    return Client().post(
        "/sign-up", {"username": name, "password1": PASSWORD, "password2": PASSWORD, **more}
    )


def test_sign_up_makes_a_contributor_and_is_limited(settings):
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, sign_ups_an_hour=2)
    statuses = [
        sign_up(name, role="admin").status_code
        for name in ("one", "ONE", "\u043ene", "two", "three")
    ]
    assert statuses == [302, 200, 200, 302, 429]
    assert set(User.objects.values_list("role", flat=True)) == {Role.CONTRIBUTOR}


def test_an_administrator_guards_or_closes_sign_up_and_names_the_site(administrator, client):
    question = {
        "question": "Who rules?",
        "answers": "an Infernal\r\nInfernals",
        "licence": "CC BY 4.0",
    }
    administrator.post("/settings", SITE | question)
    assert "not the answer" in sign_up("one", answer="me").text
    assert sign_up("one", answer=" INFERNALS").status_code == 302
    home = client.get("/")
    assert "<strong>Welcome</strong>" in home.text
    assert all(part in words(home) for part in ("Hello · Club wiki", "under CC BY 4.0"))
    administrator.post("/settings", SITE | {"is_open": ""})
    assert sign_up("two").status_code == 403
    assert (
        "belong to a game"
        in administrator.post("/settings", SITE | {"home_text": "[[Assault]]"}).text
    )


def test_an_administrator_appoints_a_moderator_of_one_game_but_cannot_leave_none(
    administrator, contributor, warmachine
):
    administrator.post(
        f"/people/{contributor.user.pk}/role", {"role": "moderator", "games": [warmachine.pk]}
    )
    assert contributor.get(f"{WARMACHINE}/replace").status_code == 200
    assert contributor.get("/games/wh40k-3e/replace").status_code == 403
    refused = administrator.post(f"/people/{administrator.user.pk}/role", {"role": "trusted"})
    assert "must keep one administrator" in refused.text
    assert administrator.get("/settings").status_code == 200


def test_a_password_and_an_address_are_changed_only_with_the_password(contributor):
    assert "Type your password" in contributor.post("/account", {"email": "new@example.org"}).text
    contributor.post("/account", {"email": "new@example.org", "password_now": PASSWORD})
    contributor.post("/account/password", NEW | {"old_password": PASSWORD})
    user = User.objects.get()
    assert (user.email, user.check_password(NEW["new_password1"])) == ("new@example.org", True)
    assert contributor.get("/account").status_code == 200


def test_an_administrators_link_resets_a_password_once(administrator, contributor, client):
    assert "Ask an administrator" in client.get("/reset").text
    link = administrator.post(f"/people/{contributor.user.pk}/reset").context["text"]
    assert client.post(link, NEW).status_code == 302
    assert contributor.get("/account").url.startswith("/sign-in")
    assert "has been used" in Client().get(link).text


def test_a_mailed_link_never_follows_the_host_header(contributor, client, settings):
    turn_mail_on(settings)
    subscribe(contributor)
    replies = [
        client.post("/reset", {"who": who}, headers={"Host": "other.example"}).url
        for who in ("nobody", "Contributor")
    ]
    assert replies == ["/sign-in"] * 2
    [mail] = delivered()
    assert client.post(link_in(mail), NEW).status_code == 302
