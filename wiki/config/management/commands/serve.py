import os
import socket
import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from wiki.accounts.operations import issue_setup_token
from wiki.config.cli import command_line
from wiki.config.management.base import SiteCommand, skipped_on_a_full_disk
from wiki.config.server.task_process import TaskProcess
from wiki.config.server.worker import load_application, start_worker
from wiki.offline.runtime import MISSING, runtime_files

_LOOPBACK_HOSTS = {"127.0.0.1", "[::1]", "localhost"}
_SHUTDOWN_SECONDS = 25
# Idle ones count too, and each phone in a hall keeps several. Granian's default is 1,024 in all.
_CONNECTIONS_A_WORKER = 4000


class Command(SiteCommand):
    help = "Serves the site, setting it up first if it is new."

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
        _set_up()
        self._announce(host, port)
        _allow_open_files(2 * _CONNECTIONS_A_WORKER)
        load_application()
        server = Granian(
            "wiki.config.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.ASGINL,
            workers=workers,
            websockets=False,
            backpressure=_CONNECTIONS_A_WORKER,
            respawn_failed_workers=True,
            workers_kill_timeout=_SHUTDOWN_SECONDS,
            log_level=LogLevels.warning,
        )
        with TaskProcess(_SHUTDOWN_SECONDS):
            server.serve(target_loader=start_worker, wrap_loader=False)
        self.stdout.write("Stopped.")

    def _announce(self, host: str, port: int) -> None:
        if ":" in host:
            host = f"[{host}]"
        local_url = f"http://{host}:{port}"
        self.stdout.write(f"Serving {settings.DATA_DIR} at {local_url}/")
        token = None
        with skipped_on_a_full_disk("making the link for a first administrator"):
            token = issue_setup_token()
        if token:
            link = (settings.SITE_URL or local_url) + reverse("first-administrator", args=[token])
            self.stdout.write(f"Create the first administrator with this one-time link: {link}")
        if not runtime_files():
            self.stdout.write(MISSING)
        if host not in _LOOPBACK_HOSTS and not settings.SITE_URL.startswith("https:"):
            self.stdout.write("Over plain HTTP, phones cannot keep games. That needs HTTPS.")
        self.stdout.flush()


def _set_up() -> None:
    """Runs `set-up` in a process of its own, so that no worker inherits the memory it takes."""
    result = subprocess.run(command_line("set-up"), check=False)
    if result.returncode != 0:
        sys.exit(result.returncode)  # It has printed its own message.


def _allow_open_files(count: int) -> None:
    """Raises this process's limit on open files, usually 1,024, as far as the system lets it."""
    if sys.platform == "win32":
        return
    import resource

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard_limit != resource.RLIM_INFINITY:
        count = min(count, hard_limit)
    if soft_limit != resource.RLIM_INFINITY and soft_limit < count:
        resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard_limit))


def _free_address(host: str, port: int) -> str:
    """The host's IP address, once it is known that the port is free there.

    Granian takes no host names, and would silently share a port with another server.
    """
    if not 0 < port < 2**16:
        raise CommandError("--port must be from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
