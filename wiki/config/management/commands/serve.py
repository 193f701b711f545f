import multiprocessing
import os
import socket
import sys
from argparse import ArgumentParser
from importlib import import_module
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connections
from django.urls import reverse
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from wiki.accounts.operations import issue_setup_token
from wiki.config.management.base import SiteCommand, migrate
from wiki.config.warm_up import warm
from wiki.text.yaml_read import FolderError
from wiki.transfer.games.load import load_starter_content

_THREADS_PER_WORKER = 3
_UNUSED_STATIC = ["ext", "*-4.*", "admin", "redoc.*"]
_IS_SET_UP = "_CHARGEWIKI_IS_SET_UP"


class Command(SiteCommand):
    help = "Serves the site, setting it up first if it is new."
    refusals = (FolderError,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--workers",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="default: one for each core, up to 4",
        )

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        address = _free_address(host, port)
        if not os.environ.pop(_IS_SET_UP, ""):
            migrate()
            call_command("collectstatic", interactive=False, verbosity=0, ignore=_UNUSED_STATIC)
            load_starter_content(settings.STARTER_DIR)
            call_command("clearsessions")
            if sys.platform == "linux" and sys.argv[1:2] == ["serve"]:
                _start_afresh()
        site = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self.stdout.write(f"Serving {settings.DATA_DIR} at {site}/")
        if token := issue_setup_token():
            link = (settings.SITE_URL or site) + reverse("first-administrator", args=[token])
            self.stdout.write(f"Create the first administrator with this one-time link: {link}")
        self.stdout.flush()
        warm(_application())
        connections.close_all()  # A forked worker must not share this process's connection.
        Granian(
            "wiki.config.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=_THREADS_PER_WORKER,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=25,
            log_level=LogLevels.warning,
        ).serve(target_loader=_application)
        self.stdout.write("Stopped.")


def _start_afresh() -> None:
    """Workers would inherit the memory that setting up took, and an arena of it for each thread."""
    connections.close_all()
    variables = {"MALLOC_ARENA_MAX": "1", **os.environ, _IS_SET_UP: "yes"}
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], variables)


def _application(target: str = "") -> Any:
    """A worker whose parent is killed stops too, or it would hold the port against a restart."""
    if parent := multiprocessing.parent_process():

        def follow() -> None:
            parent.join()
            os._exit(1)

        Thread(target=follow, daemon=True).start()
    return import_module("wiki.config.wsgi").application


def _free_address(host: str, port: int) -> str:
    """Granian shares a port that another server holds, and takes no host names; so ask first."""
    if not 0 < port < 2**16:
        raise CommandError("--port must be from 1 to 65535.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
