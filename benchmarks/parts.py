"""The parts of the benchmark. Each prints its rows of the table."""

import json
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Request, sync_playwright

from benchmarks import content, table
from benchmarks.measuring import (
    Visitor,
    median_milliseconds,
    print_row,
    print_slowdown,
    requests_a_second,
)
from benchmarks.servers import Server, memory_megabytes, run_command, serving

WARMACHINE = "/games/warmachine-mk3"
FRAGMENT = {"HX-Request": "true"}

_CORPUS = "/games/bench/articles"
_ARTICLES = {"Bench": f"{_CORPUS}/bench", "Assault": f"{WARMACHINE}/articles/assault"}


@dataclass(frozen=True)
class Sites:
    """MediaWiki's addresses by label, our running site of 10,000 pages, and our site of 1,000."""

    peer: dict[str, str]
    large: Server
    large_data: Path
    small_data: Path


def ask_for_fragment(visitor: Visitor, question: str, more_facts: str, number: int) -> None:
    query = f"_w={question}&spd=6&melee_range=1&gap={4 + number / 25:.2f}{more_facts}"
    visitor.expect(f"{WARMACHINE}/resolve/{question}?{query}", "headline", headers=FRAGMENT)


def _ask_for_json(visitor: Visitor, number: int) -> None:
    body = json.dumps({"situation": {"spd": 6, "melee_range": 1, "gap": 4.01 + number / 25}})
    visitor.expect(f"/api/v1{WARMACHINE}/resolve", "charge_succeeds", body)


def _ask_for(visitor: Visitor, path: str, wanted: str, number: int) -> None:
    visitor.expect(path, wanted)


def verdicts(sites: Sites) -> None:
    ours = Visitor(sites.large.url)
    cached_page, charge, assault, as_json = median_milliseconds(
        partial(_ask_for, Visitor(sites.peer["file-cache"]), "/wiki/Bench", "<html"),
        partial(ask_for_fragment, ours, "charge", ""),
        partial(ask_for_fragment, ours, "assault", "&abilities=assault"),
        partial(_ask_for_json, ours),
    )
    print_slowdown("A charge's verdict, as a fragment", charge, cached_page, at_most=0.8)
    print_slowdown("An Assault's verdict, as a fragment", assault, cached_page, at_most=0.8)
    print_slowdown("Every finding, as JSON", as_json, cached_page, at_most=1)


def articles(sites: Sites) -> None:
    session = Visitor(sites.large.url).sign_in().cookie
    _articles_as(sites, "anonymous", "", sites.peer["file-cache"], at_least=5)
    _articles_as(sites, "signed in", session, sites.peer["parser-cache"], at_least=3.5)


def _articles_as(sites: Sites, reader: str, cookie: str, peer_url: str, at_least: float) -> None:
    loads = [(sites.large.url + path, cookie) for path in _ARTICLES.values()]
    their_rate, *our_rates = requests_a_second((peer_url, ""), *loads)
    for title, rate in zip(_ARTICLES, our_rates, strict=True):
        print_row(
            f"{title} article, {reader}",
            f"{rate:.0f} a second",
            f"{their_rate:.0f} a second",
            rate / their_rate,
            f"at least {at_least}",
        )


def search(sites: Sites) -> None:
    peer_url = urlsplit(sites.peer["search"])
    for kind, word in (("rare", "zephyrlance"), ("common", "charge")):
        peer_path = f"{peer_url.path}?{peer_url.query.replace('zephyrlance', word)}"
        ours, theirs = median_milliseconds(
            partial(_ask_for, Visitor(sites.large.url), f"/search?q={word}", "<mark>"),
            partial(_ask_for, Visitor(sites.peer["search"]), peer_path, "searchmatch"),
            times=50,
        )
        work = f"Search, a {kind} word"
        print_row(work, f"{ours:.1f} ms", f"{theirs:.1f} ms", theirs / ours, "at least 3")


def memory(sites: Sites) -> None:
    megabytes = memory_megabytes(sites.large.pid)
    print_row("Memory after the load, in MB", "", "", megabytes, "at most 160")


def weight(sites: Sites) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for title, path in _ARTICLES.items():
            requests: list[Request] = []
            page = browser.new_page()
            page.on("request", partial(list.append, requests))
            page.goto(sites.large.url + path, wait_until="networkidle")
            sizes = [request.sizes() for request in requests if not _is_image(request)]
            total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
            print_row(f"{title} article, cold, in KB", "", "", total / 1024, "at most 60")
            print_row(f"{title} article, cold, in requests", "", "", len(sizes), "at most 6")


def _is_image(request: Request) -> bool:
    """Chromium does not count the tab's icon as one, so this goes by what was sent."""
    response = request.response()
    return response is not None and response.headers["content-type"].startswith("image/")


@dataclass(frozen=True)
class _Article:
    """An article of the corpus, with someone who is signed in to its site."""

    visitor: Visitor
    slug: str
    revisions: int

    def view(self, number: int) -> None:
        """Reads it by its revision's address, which is never cached."""
        self.visitor.expect(f"{_CORPUS}/{self.slug}/revisions/{self.revisions}", "prose")

    def history(self, number: int) -> None:
        self.visitor.expect(f"{_CORPUS}/{self.slug}/history", f"Revision {self.revisions}")

    def edit(self, number: int) -> None:
        body = f"{'A model moves. ' * 100}{number}"
        self.visitor.submit(f"{_CORPUS}/{self.slug}/edit", base=self.revisions + number, body=body)


def growth(sites: Sites) -> None:
    with serving(sites.small_data) as small_server:
        small = Visitor(small_server.url).sign_in()
        large = Visitor(sites.large.url).sign_in()
        _compare(
            "10,000 pages against 1,000",
            _Article(large, "filler-5", 1),
            _Article(small, "filler-5", 1),
        )
        _compare(
            "1,000 revisions against 1", _Article(large, "long", 1000), _Article(large, "short", 1)
        )


def _compare(label: str, larger: _Article, smaller: _Article) -> None:
    for action in (_Article.view, _Article.history, _Article.edit):
        more, fewer = median_milliseconds(
            partial(action, larger), partial(action, smaller), times=100
        )
        print_slowdown(f"{action.__name__.capitalize()}, {label}", more, fewer, at_most=1.3)


def rules(sites: Sites) -> None:
    for count in (200, 2000):
        folder = content.write_game(sites.small_data.with_name(f"rules-{count}"), count)
        run_command(sites.small_data, "import-game", folder)

    def ask(visitor: Visitor, rule_count: int, number: int) -> None:
        body = json.dumps({"situation": {"f0": number / 10}, "findings": ["total"]})
        visitor.expect(f"/api/v1/games/rules-{rule_count}/resolve", '"decided"', body)

    with serving(sites.small_data) as server:
        visitor = Visitor(server.url)
        more, fewer = median_milliseconds(
            partial(ask, visitor, 2000), partial(ask, visitor, 200), times=100
        )
    print_slowdown("A verdict, 2,000 rules against 200", more, fewer, at_most=12)


def tables(sites: Sites) -> None:
    # An editor, since a stranger who asks for large tables without a pause is made to wait.
    ours = Visitor(sites.large.url).sign_in()

    def ask(queries: list[str], number: int) -> None:
        path = f"{WARMACHINE}/resolve/table?{queries[number]}"
        ours.expect(path, 'class="band', headers=FRAGMENT)

    for scene, side in table.SCENES.items():
        queries = [table.query(seed, side) for seed in range(100)]
        our_time, cached_page = median_milliseconds(
            partial(ask, queries),
            partial(_ask_for, Visitor(sites.peer["file-cache"]), "/wiki/Bench", "<html"),
            times=len(queries),
        )
        print_slowdown(f"A table, {scene}", our_time, cached_page, at_most=15)
