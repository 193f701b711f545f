from typing import Any

from wiki.config.management.base import SiteCommand
from wiki.offline.runtime import InstallError, install, runtime_files


class Command(SiteCommand):
    help = "Fetches what phones need to work out verdicts with no signal. It needs npm and pip."
    refusals = (InstallError,)

    def handle(self, *args: Any, **options: Any) -> None:
        if not runtime_files():
            self.stdout.write("Fetching what phones need to work out verdicts with no signal…")
            self.stdout.flush()
            install()
        megabytes = sum(file.download for file in runtime_files()) / 1_000_000
        self.stdout.write(f"The resolver for phones is installed. It is {megabytes:.1f} MB.")
