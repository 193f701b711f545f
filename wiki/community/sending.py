"""Hands one mail to the mail server. Only tasks call it, so that no request waits for that."""

import logging
from smtplib import SMTPAuthenticationError, SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage

from wiki.accounts.models import Site, User

_FIRST_PERMANENT_CODE = 500

_log = logging.getLogger(__name__)


def send(user: User, subject: str, text: str) -> None:
    """Sends a mail. A permanent refusal is logged, and any other failure raised for a retry."""
    if not settings.SENDS_MAIL:  # It was turned off while the task waited.
        return
    # A header must not contain a line break.
    subject_line = " ".join(f"[{Site.get().name}] {subject}".split())
    # This header asks out-of-office responders not to reply.
    headers = {"Auto-Submitted": "auto-generated"}
    try:
        EmailMessage(subject_line, text, to=[user.email], headers=headers).send()
    except (OSError, ValueError) as error:
        if not _is_permanent(error):
            raise
        _log.error("A mail to %s was refused, and will not be tried again: %s", user, error)


def _is_permanent(error: Exception) -> bool:
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= _FIRST_PERMANENT_CODE for code, _ in error.recipients.values())
    if isinstance(error, SMTPAuthenticationError):
        return False  # The mail is not at fault, and the operator may yet mend the password.
    if isinstance(error, SMTPResponseException):
        return error.smtp_code >= _FIRST_PERMANENT_CODE
    # What is left is the network's failure, or else an address that no header can hold.
    return not isinstance(error, OSError)
