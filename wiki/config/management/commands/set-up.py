from typing import Any

from django.conf import settings
from django.core.management import call_command

from wiki.config.management.base import SiteCommand, migrate
from wiki.text.yaml_read import FileError
from wiki.transfer.games.load import load_starter_content

# Files that libraries ship and no page uses.
_UNUSED_STATIC_FILES = ["ext", "*-4.*", "admin", "redoc.*"]


class Command(SiteCommand):
    help = "Migrates, collects the static files, and loads the starter content into a new site."
    refusals = (FileError,)

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        call_command("collectstatic", interactive=False, verbosity=0, ignore=_UNUSED_STATIC_FILES)
        load_starter_content(settings.STARTER_DIR)
        call_command("clearsessions")
