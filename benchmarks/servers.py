"""Runs Chargewiki's commands and its server, on loopback."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

USERNAME = "bench"
PASSWORD = "a-long-bench-password"

_MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


class Usage(NamedTuple):
    """What a command took: its time, and its peak memory."""

    seconds: float
    megabytes: float


class Server(NamedTuple):
    url: str
    pid: int


def run_command(data: Path, *arguments: object) -> Usage:
    """Runs a command on the site in `data`, with the password on its standard input."""
    start = time.perf_counter()
    command = [*_MANAGE, *map(str, arguments)]
    with subprocess.Popen(
        command, env=_environment(data), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdin is not None
        with closing(process.stdin):
            process.stdin.write(PASSWORD)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{arguments[0]} failed.")
    return Usage(time.perf_counter() - start, usage.ru_maxrss / 1024)


@contextmanager
def serving(data: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*_MANAGE, "serve", "--port", str(port), "--workers", "2"]
    with (
        data.with_suffix(".log").open("w") as log,
        subprocess.Popen(command, env=_environment(data), stdout=log, stderr=log) as server,
    ):
        try:
            while server.poll() is None and not _is_healthy(port):
                time.sleep(0.2)
            yield Server(f"http://127.0.0.1:{port}", server.pid)
        finally:
            server.terminate()


def memory_megabytes(pid: int) -> float:
    """The proportional set size of a process and all its descendants."""
    pss = re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
    assert pss is not None
    total = int(pss[1]) / 1024
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        total += sum(memory_megabytes(int(child)) for child in children.read_text().split())
    return total


def _environment(data: Path) -> dict[str, str]:
    """This process's variables, less any that point at a real site, and with no counted limits."""
    environment = {}
    for name, text in os.environ.items():
        if not name.startswith(("CHARGEWIKI_", "DATABASE_URL")):
            environment[name] = text
    environment["CHARGEWIKI_DATA"] = str(data)
    for limit in ("API_REQUESTS_A_MINUTE", "COMMENTS_AN_HOUR", "PROPOSALS_AN_HOUR"):
        environment[f"CHARGEWIKI_LIMIT_{limit}"] = str(10**9)
    environment["MALLOC_ARENA_MAX"] = "1"  # As in docs/deploying.md.
    return environment


def _is_healthy(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except OSError:
        return False
