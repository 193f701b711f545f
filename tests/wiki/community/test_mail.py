from smtplib import SMTPAuthenticationError, SMTPDataError, SMTPRecipientsRefused

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from tests.support.mail import delivered, subscribe, turn_mail_on
from tests.support.site import PASSWORD, WARMACHINE, article, edit, signed_in
from wiki.accounts.models import Role
from wiki.articles import operations
from wiki.articles.edits import Edit
from wiki.config.chores import do_chores

pytestmark = pytest.mark.django_db

ASSAULT = f"{WARMACHINE}/articles/assault"


@pytest.fixture(autouse=True)
def _mail_is_on(settings):
    turn_mail_on(settings)


@pytest.fixture
def failures(monkeypatch):
    """The error that the mail server gives for each address that is put in it."""
    errors = {}
    send_messages = EmailBackend.send_messages

    def send_or_fail(backend, messages):
        if error := errors.get(messages[0].to[0]):
            raise error
        return send_messages(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", send_or_fail)
    return errors


def watcher(name):
    client = signed_in(name, Role.CONTRIBUTOR)
    subscribe(client)
    client.post(f"{ASSAULT}/watch")
    return client


def retried():
    DBTaskResult.objects.update(run_after=timezone.now())
    return delivered()


def recipients(mails):
    return sorted(mail.to[0] for mail in mails)


def test_a_save_only_queues_the_mail(trusted, mailoutbox):
    watcher("a")
    edit(trusted, "Assault", "Changed.")
    assert not mailoutbox
    assert recipients(delivered()) == ["a@example.org"]


@pytest.mark.parametrize(
    ("error", "is_retried"),
    [
        (SMTPRecipientsRefused({"b@example.org": (550, b"No such user")}), False),
        (SMTPDataError(554, b"Rejected"), False),
        (ValueError("Invalid address"), False),
        (SMTPRecipientsRefused({"b@example.org": (450, b"Try later")}), True),
        (SMTPAuthenticationError(535, b"Wrong password"), True),
        (ConnectionRefusedError(), True),
    ],
)
def test_one_failure_stops_no_other_mail_and_is_retried_unless_permanent(
    trusted, failures, caplog, error, is_retried
):
    for name in "abc":
        watcher(name)
    failures["b@example.org"] = error
    edit(trusted, "Assault", "Changed.")
    assert recipients(delivered()) == ["a@example.org", "c@example.org"]
    assert ("will not be tried again" in caplog.text) != is_retried
    failures.clear()
    assert recipients(retried()) == (["b@example.org"] if is_retried else [])


@pytest.fixture
def rude_mail_waits(trusted, failures):
    """The watcher whose news of a rude summary is waiting for a retry."""
    client = watcher("a")
    failures["a@example.org"] = ConnectionRefusedError()
    edit(trusted, "Assault", "Changed.", summary="Rude")
    assert delivered() == []
    failures.clear()
    return client


def test_a_summary_hidden_before_the_mail_goes_is_not_sent(rude_mail_waits, moderator):
    edit(moderator, "Assault", "Mended.")
    moderator.post(f"{ASSAULT}/revisions/2/hide")
    mails = retried()
    assert mails
    assert not any("Rude" in mail.body for mail in mails)


def test_nor_is_that_of_an_article_deleted_meanwhile(rude_mail_waits, moderator):
    operations.delete(article("Assault"), "", moderator.user)
    assert not any("Rude" in mail.body for mail in retried())


def test_waiting_news_does_not_follow_a_change_of_address(rude_mail_waits):
    form = {"email": "new@example.org", "password_now": PASSWORD, "wants_mail": "on"}
    rude_mail_waits.post("/account", form)
    assert [mail.subject for mail in retried()] == ["[Chargewiki] Confirm your mail address"]


def test_changes_made_outside_any_request_come_in_one_mail(trusted):
    watcher("a")
    for author in (trusted.user, None):
        assault = article("Assault")
        operations.edit_article(assault, assault.current, Edit(f"By {author}.", author=author))
    do_chores()
    do_chores()
    [mail] = delivered()
    assert "trusted edited Assault" in mail.body
    assert "An import edited Assault" in mail.body


def test_a_reporter_is_mailed_the_answer(contributor, moderator):
    subscribe(contributor)
    report = contributor.post(f"{WARMACHINE}/resolve/charge/report", {"body": "Wrong."}).url
    moderator.post(report, {"body": "It is right."})
    [mail] = delivered()
    assert mail.body.startswith("It is right.")
