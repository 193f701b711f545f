import shutil
from typing import Any

from django.conf import settings
from django.core.management import call_command

from wiki.articles.search.indexing import renew_old_entries
from wiki.config.management.base import SiteCommand, migrate, skipped_on_a_full_disk
from wiki.starter.offers import starter_offers
from wiki.text.yaml_read import FileError
from wiki.transfer.games.load import load_starter_content

# Files that libraries ship and no page uses.
_UNUSED_STATIC_FILES = ["ext", "*-4.*", "admin", "redoc.*"]


class Command(SiteCommand):
    help = "Migrates, collects the static files, and loads the starter content into a new site."
    refusals = (FileError,)

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        with skipped_on_a_full_disk("collecting the static files"):
            _collect_static_files()
        with skipped_on_a_full_disk("bringing the search index up to date"):
            renew_old_entries()
        load_starter_content(settings.STARTER_DIR)
        if newer := [offer.slug for offer in starter_offers() if offer.is_newer]:
            self.stdout.write(
                f"There is newer starter content for {', '.join(newer)}."
                " “chargewiki update-starter” takes it, and keeps this site’s edits."
            )


def _collect_static_files() -> None:
    try:
        call_command("collectstatic", interactive=False, verbosity=0, ignore=_UNUSED_STATIC_FILES)
    except OSError:
        # Some may be half written. With none collected, the package's own copies are served.
        shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
        settings.STATIC_ROOT.mkdir(exist_ok=True)
        raise
