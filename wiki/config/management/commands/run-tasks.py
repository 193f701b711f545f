from argparse import ArgumentParser
from typing import Any

from wiki.config.chores import do_chores
from wiki.config.management.base import SiteCommand, migrate
from wiki.tasks.queue import run_due_tasks
from wiki.tasks.runner import Runner


class Command(SiteCommand):
    help = "Sends mail, imports sheets and copies games, beside a WSGI server other than `serve`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="stop when no task is due")

    def handle(self, *args: Any, once: bool, **options: Any) -> None:
        migrate()
        if once:
            do_chores()
            run_due_tasks()
        else:
            Runner(do_chores).run()
