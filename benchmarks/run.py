"""Measures Chargewiki beside MediaWiki, and prints the table of docs/benchmarks.md.

    python -m benchmarks.run PEER WORK [PART ...]

PEER is a folder with `peer.sh` and `corpus.py`; see that page. WORK is a scratch folder. A second
run in the same one reuses its MediaWiki, and that import's time.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import busy, catalogues, content, names, offline, parts
from benchmarks.measuring import print_row
from benchmarks.servers import USERNAME, Usage, run_command, serving

_PAGES = 10_000
_FEWER_PAGES = 1000
_PARTS: dict[str, Callable[[parts.Sites], None]] = {
    "verdicts": parts.verdicts,
    "articles": parts.articles,
    "search": parts.search,
    "memory": parts.memory,
    "weight": parts.weight,
    "growth": parts.growth,
    "rules": parts.rules,
    "table": parts.tables,
    "names": lambda sites: names.many_names(sites.small_data.parent),
    "busy": busy.busy_site,
    "catalogues": lambda sites: catalogues.measure(sites.large_data.parent),
    "offline": lambda sites: offline.measure(sites.large_data.parent),
}


def main(peer: Path, work: Path, part_names: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    start_peer = [str(peer / "peer.sh"), "start", str(work / "peer"), str(_PAGES)]
    peer_lines = subprocess.check_output(start_peer, text=True).splitlines()
    try:
        print("| Work | Chargewiki | Against | Figure | Target |\n|---|---|---|---|---|")
        _measure_imports(peer, work)
        large_data = work / f"site-{_PAGES}"
        history = content.write_history(work / "history.xml")
        run_command(large_data, "import-mediawiki", history, "--game", "bench")
        with serving(large_data) as server:
            peer_urls = dict(line.split() for line in peer_lines)
            sites = parts.Sites(peer_urls, server, large_data, work / f"site-{_FEWER_PAGES}")
            for name in part_names or _PARTS:
                _PARTS[name](sites)
    finally:
        subprocess.run([peer / "peer.sh", "stop", work / "peer"], check=True)


def _measure_imports(peer: Path, work: Path) -> None:
    """Fills both of our sites, and prints what that took."""
    peer_log = (work / "peer/setup.log").read_text()
    their_seconds = _PAGES / float(re.findall(r"([\d.]+) pages/sec", peer_log)[-1])
    small = _fill_site(peer, work, _FEWER_PAGES)
    large = _fill_site(peer, work, _PAGES)
    print_row(
        "Import of 10,000 pages",
        f"{large.seconds:.0f} s",
        f"{their_seconds:.0f} s",
        their_seconds / large.seconds,
        "at least 5",
    )
    print_row(
        "Its memory, against 1,000",
        f"{large.megabytes:.0f} MB",
        f"{small.megabytes:.0f} MB",
        large.megabytes / small.megabytes,
        "at most 1.3",
    )


def _fill_site(peer: Path, work: Path, pages: int) -> Usage:
    """Makes a new site with the starter content and the corpus. Returns what the import took."""
    data = work / f"site-{pages}"
    corpus = work / f"corpus-{pages}.xml"
    shutil.rmtree(data, ignore_errors=True)
    corpus.write_bytes(subprocess.check_output([sys.executable, peer / "corpus.py", str(pages)]))
    run_command(data, "set-up")
    run_command(data, "adduser", USERNAME, "--role", "admin")
    return run_command(data, "import-mediawiki", corpus, "--game", "bench")


if __name__ == "__main__":
    has_peer = len(sys.argv) >= 3 and Path(sys.argv[1], "peer.sh").is_file()
    if not has_peer or not set(sys.argv[3:]) <= _PARTS.keys():
        sys.exit(f"{__doc__}\nThe parts are: {', '.join(_PARTS)}.")
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:])
