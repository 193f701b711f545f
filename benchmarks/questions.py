"""Counts how often search puts an answering ruling in its first three results.

    python -m benchmarks.questions http://127.0.0.1:8000

The questions are in `questions.toml`. It prints only the count, so that nobody tunes to the misses.
"""

import json
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

_FIRST = 3


def _is_answered(site: str, game: str, text: str, answers: list[str]) -> bool:
    query = urlencode({"q": text, "game": game, "limit": _FIRST})
    with urlopen(f"{site}/api/v1/search?{query}") as reply:
        hits = json.load(reply)["items"]
    rulings = {hit["url"].rpartition("/")[2] for hit in hits if hit["kind"] == "ruling"}
    return not rulings.isdisjoint(answers)


def main(site: str) -> None:
    file = Path(__file__).with_name("questions.toml")
    questions = tomllib.loads(file.read_text(encoding="utf-8"))["question"]
    count = sum(_is_answered(site, each["game"], each["q"], each["answers"]) for each in questions)
    print(f"{count} of {len(questions)}: {count / len(questions):.0%}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1].rstrip("/"))
