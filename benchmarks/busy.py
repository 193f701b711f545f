"""Measures a player's verdicts while others comment, propose, edit and ask for huge tables."""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from threading import Event

from benchmarks import table
from benchmarks.measuring import Visitor, median_milliseconds, print_row, print_slowdown
from benchmarks.parts import FRAGMENT, WARMACHINE, Sites, ask_for_fragment
from benchmarks.servers import run_command

_CHARGES = f"{WARMACHINE}/articles/charges"
_OTHER_GAMES_ARTICLE = "/games/bench/articles/filler-7"
_CONTRIBUTOR = "contributor"
_SECONDS = 20
_PAUSE_SECONDS = 0.05
_PLAYERS = 8  # Enough connections to reach every worker.
# The most models and corners of terrain that a table may have.
_LARGEST_TABLE = table.query(seed=0, side=36, models=200, terrain=66)


def busy_site(sites: Sites) -> None:
    url = sites.large.url
    run_command(sites.large_data, "adduser", _CONTRIBUTOR)
    players = [Visitor(url) for _ in range(_PLAYERS)]
    for player in players:
        player.expect(_CHARGES, "prose")

    idle_verdicts, idle_articles = _play(players)
    with _others_at_work(url) as table_statuses:
        busy_verdicts, busy_articles = _play(players)
    if table_statuses[200] == 0:
        raise SystemExit(f"The largest table was never answered: {table_statuses}.")

    print_slowdown(
        "A verdict on a busy site, against an idle one",
        statistics.median(busy_verdicts),
        statistics.median(idle_verdicts),
        at_most=2,
    )
    # A cached article costs a small part of a rendered one, even behind a costly request.
    (uncached,) = median_milliseconds(partial(_render_article, players[0]), times=10)
    cached_share = sum(taken < uncached / 2 for taken in busy_articles) / len(busy_articles)
    print_row(
        "The share of article views that stay as quick as cached ones",
        f"{statistics.median(busy_articles):.1f} ms",
        f"{statistics.median(idle_articles):.1f} ms",
        cached_share,
        "at least 0.95",
    )


def _render_article(player: Visitor, number: int) -> None:
    player.expect(f"{_CHARGES}?spd=6&gap={number}", "prose")


def _play(players: list[Visitor]) -> tuple[list[float], list[float]]:
    """The milliseconds of each verdict and of each article view.

    Requests are paced by the clock, so that a slow spell counts for as long as it lasts.
    """
    verdicts = []
    articles = []
    for number in range(int(_SECONDS / _PAUSE_SECONDS)):
        next_turn = time.perf_counter() + _PAUSE_SECONDS
        player = players[number % len(players)]
        verdicts.append(
            _milliseconds(partial(ask_for_fragment, player, "charge", "", number % 200))
        )
        articles.append(_milliseconds(partial(player.expect, _CHARGES, "prose")))
        time.sleep(max(next_turn - time.perf_counter(), 0))
    return verdicts, articles


def _milliseconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


@contextmanager
def _others_at_work(url: str) -> Iterator[Counter[int]]:
    """Keeps the site busy. Yields the count of each status that the largest table gets."""
    stop = Event()
    statuses: Counter[int] = Counter()
    contributor = Visitor(url).sign_in(_CONTRIBUTOR)
    editor = Visitor(url).sign_in()
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(_write_every_second, contributor, editor, stop),
            pool.submit(_ask_for_tables, Visitor(url), statuses, stop),
        ]
        try:
            yield statuses
        finally:
            stop.set()
    for job in jobs:
        job.result()


def _write_every_second(contributor: Visitor, editor: Visitor, stop: Event) -> None:
    for number in count(1):
        next_turn = time.perf_counter() + 1
        contributor.submit(f"{_CHARGES}/discussion", body=f"Comment {number}.")
        contributor.submit(f"{_CHARGES}/edit", base=1, body=f"Proposal {number}.")
        editor.submit(f"{_OTHER_GAMES_ARTICLE}/edit", base=number, body=f"Edit {number}.")
        if stop.wait(next_turn - time.perf_counter()):
            return


def _ask_for_tables(visitor: Visitor, statuses: Counter[int], stop: Event) -> None:
    """Asks again as soon as it is answered, whatever the answer."""
    while not stop.is_set():
        status, _ = visitor.send(f"{WARMACHINE}/resolve/table?{_LARGEST_TABLE}", headers=FRAGMENT)
        statuses[status] += 1
