import sys
from argparse import ArgumentParser
from getpass import getpass
from itertools import chain
from typing import Any

from django.core.management import CommandError

from wiki.accounts.forms import NewUserForm
from wiki.accounts.models import Role
from wiki.accounts.operations import AccountError, add_user
from wiki.config.management.base import SiteCommand, find_game, migrate


class Command(SiteCommand):
    help = "Creates an account. The password comes from a prompt, or from standard input."
    refusals = (AccountError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, default=Role.CONTRIBUTOR)
        parser.add_argument(
            "--game",
            action="append",
            default=[],
            metavar="SLUG",
            help="for a moderator; default: every game",
        )

    def handle(self, *args: Any, name: str, role: str, game: list[str], **options: Any) -> None:
        password, repeated = _read_password()
        if not password:
            raise CommandError("No password was given.")
        migrate()
        form = NewUserForm({"username": name, "password1": password, "password2": repeated})
        if not form.is_valid():
            messages = chain.from_iterable(form.errors.values())
            raise CommandError(" ".join(dict.fromkeys(map(str, messages))))
        games = [find_game(slug) for slug in game]
        user = add_user(form, Role(role), games)
        if games and role != Role.MODERATOR:
            self.stderr.write("--game counts only with --role moderator.")
        self.stdout.write(f"Created {user.username} ({user.get_role_display().lower()}).")


def _read_password() -> tuple[str, str]:
    """The password and its repetition. One that is piped in is not repeated."""
    if sys.stdin.isatty():
        return getpass("Password: "), getpass("Password again: ")
    # PowerShell starts what it pipes with a byte order mark.
    password = sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
    return password, password
