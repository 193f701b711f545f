"""Helpers for tests of mail."""

import re

from django.core import mail

from wiki.accounts.models import EmailState, User
from wiki.tasks.queue import run_due_tasks

SITE_URL = "https://wiki.example.org"


def turn_mail_on(settings):
    settings.SENDS_MAIL = True
    settings.SITE_URL = SITE_URL


def subscribe(client, state=EmailState.CONFIRMED):
    """Gives the client's user an address made from their name, and a wish for news."""
    User.objects.filter(pk=client.user.pk).update(
        email=f"{client.user.username}@example.org", email_state=state, wants_mail=True
    )


def delivered():
    """Runs the queue, and returns the mails that have gone since the last call."""
    run_due_tasks()
    mails = list(mail.outbox)
    mail.outbox.clear()
    return mails


def link_in(message):
    return re.search(rf"{SITE_URL}(\S+)", message.body)[1]
