"""Sends requests, times them, and prints the results as rows of a table."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from benchmarks.servers import PASSWORD, USERNAME

_LOAD_SECONDS = 3
_LOAD_ROUNDS = 3
_CALLS_A_TURN = 10
_AS_BROWSERS = "Accept-Encoding: gzip, deflate, br, zstd"

# Something to time. Its argument counts the calls, so that no two need ask the same thing.
Work = Callable[[int], None]


class Visitor:
    """One connection, with its cookies."""

    def __init__(self, url: str) -> None:
        self.connection = HTTPConnection(urlsplit(url).netloc)
        self.cookies: dict[str, str] = {}

    @property
    def cookie(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    def send(
        self, path: str, body: str | None = None, headers: Mapping[str, str] = {}
    ) -> tuple[int, bytes]:
        """Sends a GET, or a POST if there is a body. Returns the status and the content."""
        method = "GET" if body is None else "POST"
        self.connection.request(method, path, body, {"Cookie": self.cookie, **headers})
        response = self.connection.getresponse()
        content = response.read()
        for cookie in response.headers.get_all("Set-Cookie", ()):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        self.cookies.pop("messages", None)
        return response.status, content

    def expect(
        self, path: str, wanted: str, body: str | None = None, headers: Mapping[str, str] = {}
    ) -> None:
        """Sends a request, and stops the run unless the reply is a 200 with `wanted` in it."""
        status, content = self.send(path, body, headers)
        if status != 200 or wanted.encode() not in content:
            sys.exit(f"{path[:80]} gave status {status}, or lacks {wanted!r}.")

    def submit(self, path: str, **form: object) -> None:
        """Posts a form, and stops the run unless it is accepted."""
        body = urlencode({**form, "csrfmiddlewaretoken": self.cookies["csrftoken"]})
        status, _ = self.send(path, body, {"Content-Type": "application/x-www-form-urlencoded"})
        if status != 302:
            sys.exit(f"{path[:80]} gave status {status}.")

    def sign_in(self, username: str = USERNAME) -> "Visitor":
        self.expect("/sign-in", "Password")
        self.submit("/sign-in", username=username, password=PASSWORD)
        return self


def median_milliseconds(*works: Work, times: int = 200) -> list[float]:
    """The median time of each work. They take turns, so that noise falls on all alike."""
    samples: list[list[float]] = [[] for _ in works]
    for first in range(0, times, _CALLS_A_TURN):
        for work, work_samples in zip(works, samples, strict=True):
            for number in range(first, first + _CALLS_A_TURN):
                start = time.perf_counter()
                work(number)
                work_samples.append(1000 * (time.perf_counter() - start))
    return [statistics.median(work_samples) for work_samples in samples]


def requests_a_second(*loads: tuple[str, str]) -> list[float]:
    """The median rate of each address with its cookie. They take turns, after a warm-up round."""
    rounds = []
    for _ in range(1 + _LOAD_ROUNDS):
        rounds.append([_load(url, cookie) for url, cookie in loads])
    return [statistics.median(rates) for rates in zip(*rounds[1:], strict=True)]


def _load(url: str, cookie: str) -> float:
    command = ["wrk", "-t1", "-c8", "-H", _AS_BROWSERS, "-H", f"Cookie: {cookie}", url]
    report = subprocess.check_output([*command, f"-d{_LOAD_SECONDS}s"], text=True)
    rate = re.search(r"Requests/sec:\s+([\d.]+)", report)
    if rate is None or "Non-2xx" in report:
        sys.exit(f"{url} failed under load:\n{report}")
    return float(rate[1])


def print_row(work: str, ours: str, other: str, figure: float, target: str) -> None:
    """Prints one result. `target` is "at least N" or "at most N"."""
    bound = float(target.split()[-1])
    is_met = figure >= bound if target.startswith("at least") else figure <= bound
    if not is_met:
        target += ": missed"
    print(f"| {work} | {ours} | {other} | {figure:.2f} | {target} |", flush=True)


def print_slowdown(work: str, ours: float, other: float, at_most: float) -> None:
    """Prints two times in milliseconds, and how many times as long the first is."""
    print_row(work, f"{ours:.1f} ms", f"{other:.1f} ms", ours / other, f"at most {at_most}")
