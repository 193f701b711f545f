"""The `chargewiki` command, and `manage.py`."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error, connections

from wiki.config.output import drop_output_that_does_not_fit

USAGE = """\
Usage: chargewiki COMMAND [options]

  serve              Serve the site, setting it up first if it is new
  set-up             Only set it up, for another WSGI server
  run-tasks          Send mail and do long jobs, beside another WSGI server
  update-starter     Take newer starter content, and keep the site's edits
  install-offline    Fetch what phones need to work out verdicts with no signal
  adduser            Create an account
  backup, restore    Save the whole site in one file, or bring it back
  export-game        Write one game as plain files
  import-game        Add or update a game from such files
  check-game         Validate such files, and run their examples
  import-mediawiki   Bring in a MediaWiki export
  import-rulings     Bring in a judges' sheet
  import-catalogue   Bring in a list builder's units

Add --help to a command for its options. The site is kept in the folder CHARGEWIKI_DATA."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(USAGE)
    elif arguments[0] == "check-game":
        _run_on_a_scratch_site()
    elif arguments[0] in ("serve", "set-up"):
        drop_output_that_does_not_fit()
        _run()
    else:
        _run()


def command_line(*arguments: str) -> list[str]:
    """The command line that runs a command of this same copy of Chargewiki in a new process."""
    root = str(Path(__file__).resolve().parents[2])
    program = f"import sys; sys.path[0] = {root!r}; from wiki.config.cli import main; main()"
    return [sys.executable, "-c", program, *arguments]


def _run_on_a_scratch_site() -> None:
    with TemporaryDirectory() as scratch:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("CHARGEWIKI_STORAGE", None)
        os.environ["CHARGEWIKI_DATA"] = scratch
        _run()


def _run() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "wiki.config.settings"
    for stream in (sys.stdout, sys.stderr):
        # A report names pages, and a Windows console cannot show every title.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        database = settings.DATABASE_LABEL  # Reading any setting loads and checks them all.
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    try:
        execute_from_command_line()
    except Error as error:
        cause = str(error).strip().splitlines()[0]
        sys.exit(f"The database in {database} cannot be used: {cause}.")
    finally:
        connections.close_all()
