import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management import CommandError

from resolver.errors import no_such
from wiki.accounts.forms import NewUserForm
from wiki.accounts.models import Role
from wiki.accounts.operations import add_user
from wiki.articles.models import Game
from wiki.config.management.base import SiteCommand, migrate


class Command(SiteCommand):
    help = "Creates an account. The password comes from a prompt, or from standard input."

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
        if sys.stdin.isatty():
            password, again = getpass("Password: "), getpass("Password again: ")
        else:
            password = again = sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
        if not password:
            raise CommandError("No password was given.")
        migrate()
        form = NewUserForm({"username": name, "password1": password, "password2": again})
        if not form.is_valid():
            messages = (str(message) for errors in form.errors.values() for message in errors)
            raise CommandError(" ".join(dict.fromkeys(messages)))
        known = {each.slug: each for each in Game.objects.all()}
        if unknown := [slug for slug in game if slug not in known]:
            raise CommandError(no_such("game", unknown[0], known))
        user = add_user(form, Role(role), [known[slug] for slug in game])
        self.stdout.write(f"Created {user.username} ({user.get_role_display().lower()}).")
