import pytest
from django.test import Client

from tests.support.mail import delivered, link_in, subscribe, turn_mail_on
from tests.support.site import PASSWORD, WARMACHINE, edit, signed_in, words
from wiki.accounts.models import EmailState, Role, User

pytestmark = pytest.mark.django_db

CONFIRM = "[Chargewiki] Confirm your mail address"
RESET = "[Chargewiki] Reset your password"


@pytest.fixture(autouse=True)
def _mail_is_on(settings):
    turn_mail_on(settings)


def change_address(client, email):
    form = {"email": email, "password_now": PASSWORD, "wants_mail": "on"}
    return client.post("/account", form, follow=True)


def subjects():
    return [mail.subject for mail in delivered()]


def test_the_button_behind_the_link_confirms_and_opening_it_does_not(client):
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    client.post("/sign-up", {"username": "new", "email": "new@example.org", **passwords})
    [mail] = delivered()
    assert (mail.to, mail.subject) == (["new@example.org"], CONFIRM)

    assert "Confirm it" in Client().get(link_in(mail)).text
    assert "new@example.org is not confirmed" in words(client.get("/account"))
    assert "Address confirmed" in Client().post(link_in(mail), follow=True).text
    assert "new@example.org is confirmed" in words(client.get("/account"))


def test_a_new_address_is_unconfirmed_and_the_old_link_does_not_confirm_it(contributor):
    change_address(contributor, "old@example.org")
    [mail] = delivered()
    contributor.post(link_in(mail))
    assert "old@example.org is confirmed" in words(change_address(contributor, "old@example.org"))

    change_address(contributor, "new@example.org")
    assert "has run out" in contributor.post(link_in(mail)).text
    assert User.objects.get().email_state == EmailState.UNCONFIRMED
    assert [mail.to for mail in delivered()] == [["new@example.org"]]


def test_the_link_sets_no_password(contributor, client):
    change_address(contributor, "new@example.org")
    [mail] = delivered()
    assert "has run out" in client.get(link_in(mail).replace("account/confirm", "reset")).text


def test_links_are_limited_for_an_account_even_a_moderators(moderator):
    for number in range(3):
        change_address(moderator, f"{number}@example.org")
        assert subjects() == [CONFIRM]
    assert "No link was sent" in change_address(moderator, "last@example.org").text
    assert "No link was sent" in moderator.post("/account/confirm", follow=True).text
    assert (subjects(), User.objects.get().email) == ([], "last@example.org")


def test_links_are_limited_for_an_address(client):
    for number in range(5):
        signed_in(f"p{number}", Role.CONTRIBUTOR, email="one@example.org").post("/account/confirm")
    assert client.post("/reset", {"who": "one@example.org"}).url == "/sign-in"
    assert subjects() == [CONFIRM] * 3


@pytest.mark.parametrize("state", [EmailState.UNCONFIRMED, EmailState.INHERITED])
def test_no_news_or_answer_goes_to_an_unconfirmed_address_and_its_owner_is_told(
    contributor, moderator, state
):
    subscribe(contributor, state)
    contributor.post(f"{WARMACHINE}/articles/assault/watch")
    edit(moderator, "Assault", "Changed.")
    report = contributor.post(f"{WARMACHINE}/resolve/charge/report", {"body": "Wrong."}).url
    moderator.post(report, {"body": "It is right."})
    assert subjects() == []
    assert "until you confirm a mail address" in words(contributor.get("/"))


@pytest.mark.parametrize(
    ("state", "subject"),
    [
        (EmailState.CONFIRMED, RESET),
        (EmailState.INHERITED, RESET),
        (EmailState.UNCONFIRMED, CONFIRM),
    ],
)
def test_asking_for_a_password_link_always_brings_a_way_forward(client, state, subject):
    signed_in("Émile", Role.CONTRIBUTOR, email="player@example.org", email_state=state)
    for who in ("émile", "Player@example.org"):
        client.post("/reset", {"who": who})
        assert subjects() == [subject]
