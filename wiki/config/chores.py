"""The work that nobody asks for, which the task runner does once a minute."""

from wiki.accounts.pruning import prune_sign_ins
from wiki.community.left_out import forget_old_names
from wiki.community.mail import mail_watchers
from wiki.community.missed_searches import forget_old_searches
from wiki.submissions.operations import forget_expired


def do_chores() -> None:
    mail_watchers()  # For the changes that tasks and commands have made.
    prune_sign_ins()
    forget_expired()
    forget_old_names()
    forget_old_searches()
