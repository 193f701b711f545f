"""A game's pack: all that a phone keeps of it, in parts that are built once and kept on the disk.

A pack is built a little at a time, by the requests that ask for it. Its version has two halves.
The first changes when an older pack must no longer be given out: with the release, the rulebook
and whatever is withdrawn. The second changes with any edit, and a pack that was begun before an
edit is still finished, or else a busy game's never would be.
"""

import json
import random
import re
import shutil
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from django.db.models import Count, Sum

from wiki.articles.models import Game, Kind
from wiki.caching.stamps import game_scope, read_stamp
from wiki.clock import today
from wiki.offline.files import KeptFile, offline_folder, write_compressed
from wiki.offline.pages import GamePages, Record, images_in
from wiki.offline.release import code_digest, static_files, zip_code
from wiki.offline.rules import rule_records
from wiki.offline.runtime import RUNTIME_ID, runtime_files
from wiki.offline.withdrawn import Withdrawals, image_source, list_withdrawals
from wiki.search.query import STOP_WORDS
from wiki.templating.urls import url_of
from wiki.uploads.files import digest_of, read_stored, write_atomically

_VERSION = re.compile(r"[0-9a-f]{32}-[0-9a-f]{32}")
# What a request may spend on building. It always builds at least one part.
BUILDING_SECONDS = 1.0

# A phone unpacks a whole part to show one page, and downloads a whole part when one changes.
_PAGES_IN_A_PART = 32
# An older pack is kept this long, for the phones that are still downloading it.
_SECONDS_TO_FINISH = 30 * 60
# An unfinished pack that has gained no part for this long is no longer being built.
_SECONDS_BETWEEN_STEPS = 10
_FINISHED = "finished"
# A hall of phones may ask at once. One thread builds, and the worker's others serve verdicts.
_building = Lock()


@dataclass(frozen=True)
class GameState:
    """What a phone must learn at every contact. `release` covers the runtime too.

    `verdicts` changes with anything that could change a verdict.
    """

    release: str
    verdicts: str
    has_runtime: bool
    rulebook: int | None
    withdrawals: Withdrawals
    version: str

    def allows(self, version: str) -> bool:
        """Whether a pack of this version may still be given out."""
        is_a_version = _VERSION.fullmatch(version) is not None
        return is_a_version and version.partition("-")[0] == self.version.partition("-")[0]


def read_state(game: Game) -> GameState:
    # The stamp is read first, so that a pack may be newer than its version but never older.
    edits = digest_of(f"{sorted(read_stamp(game_scope(game.slug)))} {today()}".encode())
    has_runtime = bool(runtime_files())
    release = digest_of(f"{code_digest()} {static_files()} {has_runtime and RUNTIME_ID}".encode())
    rulebook = game.rulebooks.values_list("number", flat=True).first()
    withdrawals = list_withdrawals(game)
    essentials = digest_of(f"{release} {rulebook} {withdrawals}".encode())
    bearing = game.articles.published().filter(kind__in=[Kind.PROFILE, Kind.RULING])
    revisions = bearing.aggregate(Count("pk"), Sum("current_id"))  # A new one has a higher id.
    verdicts = digest_of(f"{release} {rulebook} {revisions}".encode())
    return GameState(release, verdicts, has_runtime, rulebook, withdrawals, f"{essentials}-{edits}")


def pack_folder(game: Game, version: str) -> Path:
    return offline_folder() / "games" / game.slug / version


def _version_to_build(game: Game, state: GameState) -> str:
    """The newest, unless another is being built. So a run of edits causes one build at a time."""
    with suppress(FileNotFoundError):
        for folder in pack_folder(game, "").iterdir():
            is_active = time.time() - folder.stat().st_mtime < _SECONDS_BETWEEN_STEPS
            if is_active and state.allows(folder.name) and not (folder / _FINISHED).exists():
                return folder.name
    return state.version


@lru_cache(maxsize=1)  # Listing a large game takes as long as building a part.
def _list_pages(game: Game, version: str) -> tuple[GamePages, list[str]]:
    pages = GamePages(game)
    return pages, pages.addresses()


class Pack:
    """One version of a game's pack. Each finished step has a JSON file that lists what it made."""

    def __init__(self, game: Game, state: GameState, begun_version: str = "") -> None:
        """It carries on with `begun_version` if it can, or else joins a pack that is under way."""
        can_carry_on = state.allows(begun_version) and pack_folder(game, begun_version).is_dir()
        self.version = begun_version if can_carry_on else _version_to_build(game, state)
        self._game = game
        self._state = state
        self._folder = pack_folder(game, self.version)

    def prepare(self) -> dict[str, Any]:
        """Builds what there is time for. It gives the progress and, once it is whole, the files."""
        try:
            return self._prepare()
        except FileNotFoundError:
            return {"prepared": 0}  # Another worker has removed it. The next request starts anew.

    def _prepare(self) -> dict[str, Any]:
        if self._missing_steps() and _building.acquire(blocking=False):
            try:
                self._build_for(BUILDING_SECONDS)
            finally:
                _building.release()
        if missing := self._missing_steps():
            return {"prepared": 1 - len(missing) / len(self._steps())}

        (self._folder / _FINISHED).touch()
        files = [asdict(file) for file in static_files().values()]
        if self._state.rulebook is not None:
            files += map(asdict, runtime_files())
        for step in self._steps():
            files += self._read(step)
        return {
            "prepared": 1,
            "parts": self._read("plan"),
            "files": list({file["url"]: file for file in files}.values()),
        }

    def _read(self, step: str) -> Any:
        return json.loads((self._folder / f"{step}.json").read_bytes())

    def _steps(self) -> list[str]:
        if not (self._folder / "plan.json").exists():
            return ["rules"]
        return ["rules", *map(str, range(self._read("plan")))]

    def _missing_steps(self) -> list[str]:
        return [step for step in self._steps() if not (self._folder / f"{step}.json").exists()]

    def _build_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        pages, addresses = _list_pages(self._game, self.version)
        self._begin(len(addresses))
        part_count = self._read("plan")
        parts = defaultdict(list)
        for address in addresses:
            parts[str(part_of(address, part_count))].append(address)

        steps = self._missing_steps()
        random.shuffle(steps)  # Workers that are asked at once then seldom build the same part.
        for step in steps:
            if step == "rules":
                files = self._build_rules()
            else:
                files = self._build_part(step, pages, parts[step])
            write_atomically(self._folder / f"{step}.json", json.dumps(files).encode())
            if time.monotonic() > deadline:
                break

    def _begin(self, page_count: int) -> None:
        """Settles the number of parts, and removes the game's packs that are no longer wanted."""
        if (self._folder / "plan.json").exists():
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        # With a power of two, a page seldom changes parts as the game grows.
        part_count = 1 << (page_count // _PAGES_IN_A_PART).bit_length()
        write_atomically(self._folder / "plan.json", str(part_count).encode())
        for other in self._folder.parent.iterdir():
            with suppress(FileNotFoundError):  # Another worker has removed it.
                is_old = time.time() - other.stat().st_mtime > _SECONDS_TO_FINISH
                if is_old or not self._state.allows(other.name):
                    shutil.rmtree(other, ignore_errors=True)

    def _build_rules(self) -> list[Record]:
        vocabulary = {"shorthand": self._game.shorthand, "stopWords": STOP_WORDS, "sources": []}
        files = [self._write_records("vocabulary", [vocabulary])]
        if self._state.has_runtime and self._state.rulebook is not None:
            records = rule_records(self._game, self._state.rulebook)
            files += [self._write_records("rules", records), self._write("code.zip", zip_code())]
        return files

    def _build_part(self, number: str, pages: GamePages, addresses: list[str]) -> list[Record]:
        rendered = [page for address in addresses for page in pages.render(address)]
        words = [found for page in rendered if (found := pages.words(page))]
        images = {name for page in rendered for name in images_in(page)}
        return [
            self._write_records(f"pages {number}", rendered),
            self._write_records(f"words {number}", words),
            *self._list_images(images),
        ]

    def _list_images(self, names: set[str]) -> list[Record]:
        files = []
        for upload in self._game.uploads.filter(file__in=names, is_removed=False):
            if content := read_stored(upload.file):
                size = len(content)
                file = KeptFile(upload.get_absolute_url(), digest_of(content), size, size)
                files.append(asdict(file) | {"sources": [image_source(upload.pk)]})
        return files

    def _write_records(self, name: str, records: list[Record]) -> Record:
        content = json.dumps(records, ensure_ascii=False).encode()
        return self._write(name, content) | {"hasRecords": True}

    def _write(self, name: str, content: bytes) -> Record:
        # Two empty parts have the same content, and each needs an address of its own.
        file_name = digest_of(name.encode() + content)
        url = url_of("pack-file", self._game.slug, self.version, file_name)
        return asdict(write_compressed(self._folder / file_name, content, url, name))


def part_of(address: str, part_count: int) -> int:
    """The part that has a page, and all the later pages of a list. `pages.js` has the same sum."""
    path = address.partition("?")[0]
    return int(digest_of(path.encode())[:8], 16) % part_count
