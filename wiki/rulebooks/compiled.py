"""Finds and compiles a game's rulebooks.

A worker keeps every game's newest rulebook, however many games there are. The older ones, which
permalinks ask for, share a cache of their own, so they can push out only each other.
"""

import json
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from threading import Condition, Lock
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache, cached
from django.conf import settings
from django.db.models import Value

from resolver.authoring.examples import Illustration, find_illustrations
from resolver.errors import Problem, SituationError, quoted
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.rulebook import DatedRulebook, Rulebook
from resolver.typed_input import TypedInputError, parse_date
from wiki.articles.models import Game
from wiki.clock import today
from wiki.rulebooks.summaries import read_document
from wiki.rulebooks.title_masks import TitleMasks, has_title_masks, mask_titles, read_title_masks

# A compiled rulebook takes about 14 bytes for each character of its document.
_OLDER_RULEBOOK_CHARACTERS = 4_000_000
_MOST_NUMBER_DIGITS = 9


@dataclass(frozen=True, eq=False)
class _Compiled:
    rulebook: Rulebook
    document_length: int


def _size_in_cache(compiled: _Compiled) -> int:
    return min(compiled.document_length, _OLDER_RULEBOOK_CHARACTERS)


# These two keep rulebooks in memory, and the third finds whatever either is keeping.
_newest_by_game: dict[str, _Compiled] = {}
_older: LRUCache[_Compiled, _Compiled] = LRUCache(_OLDER_RULEBOOK_CHARACTERS, _size_in_cache)
_in_memory: WeakValueDictionary[Hashable, _Compiled] = WeakValueDictionary()
_illustrations: WeakKeyDictionary[Rulebook, tuple[date, dict[str, Illustration]]] = (
    WeakKeyDictionary()
)
_masks_by_rulebook: WeakKeyDictionary[Rulebook, TitleMasks] = WeakKeyDictionary()
_lock = Lock()


def find_rulebook(
    game: Game, number: int | None = None, masks: TitleMasks | None = None
) -> DatedRulebook | None:
    """The game's rulebook with this number, or else its newest, dated today.

    Its rulings' hidden titles are masked. Pass `masks` if they have been read already.
    """
    rulebooks = game.rulebooks.all()
    if number is not None:
        rulebooks = rulebooks.filter(number=number)
    must_read_masks = has_title_masks(game) if masks is None else Value(value=False)
    row = rulebooks.values("number", "digest", must_read_masks=must_read_masks).first()
    if row is None:
        return None
    if row["must_read_masks"]:
        masks = read_title_masks(game)
    compiled = _compile_published(row["digest"], masks or frozenset(), settings.RESOLVER_LIMITS)
    if number is None:
        _keep_as_newest(game, compiled)
    else:
        _keep_by_number(game, compiled)
    return DatedRulebook(compiled.rulebook, row["number"], today())


def _keep_as_newest(game: Game, compiled: _Compiled) -> None:
    with _lock:
        previous = _newest_by_game.get(game.slug, compiled)
        _newest_by_game[game.slug] = compiled
        if previous is not compiled:
            _older[previous] = previous  # The most recent permalinks ask for it.


def _keep_by_number(game: Game, compiled: _Compiled) -> None:
    with _lock:
        if compiled is not _newest_by_game.get(game.slug):
            _older[compiled] = compiled


# With a condition, other threads wait for the one that is compiling, and do not compile it too.
@cached(_in_memory, condition=Condition())
def _compile_published(digest: str, masks: TitleMasks, limits: Limits) -> _Compiled:
    document = read_document(digest)
    rulebook = load_rulebook(mask_titles(json.loads(document), masks), limits)
    _masks_by_rulebook[rulebook] = masks
    return _Compiled(rulebook, len(document))


def pin_rulebook(game: Game, newest: DatedRulebook, as_of: object, number: object) -> DatedRulebook:
    """The rulebook and the day that a request asks for. Each defaults to `newest`'s.

    Raises `SituationError`, with both problems if both are wrong.
    """
    problems = []
    day = newest.as_of
    if as_of not in (None, ""):
        try:
            day = parse_date(as_of)
        except TypedInputError as error:
            problems.append(Problem(("as_of",), str(error)))

    chosen: DatedRulebook | None = newest
    if number not in (None, ""):
        text = str(number).strip()
        is_number = text.isdecimal() and len(text) <= _MOST_NUMBER_DIGITS
        masks = _masks_by_rulebook.get(newest.rulebook)  # So that a verdict need not read them.
        chosen = find_rulebook(game, int(text), masks) if is_number else None
        if chosen is None:
            message = f"There is no rulebook {quoted(text)}. The newest is {newest.number}."
            problems.append(Problem(("rulebook",), message))

    if problems or chosen is None:
        raise SituationError(problems)
    return DatedRulebook(chosen.rulebook, chosen.number, day)


def is_cited(game: Game, key: str) -> bool:
    """Whether any of the game's rulebooks cites a ruling. A permalink may ask for an old one.

    It compiles none of them, because it runs under the write lock.
    """
    # Every document has every ruling's id as a key. Only one that lists it is worth reading.
    candidates = game.rulebooks.filter(document__regex=rf'"{re.escape(key)}"\s*(,|\])')
    for document in candidates.values_list("document", flat=True).iterator(chunk_size=1):
        if key in _cited_keys(json.loads(document)):
            return True
    return False


def _cited_keys(document: dict[str, Any]) -> Iterator[str]:
    for rule in document.get("rules", []):
        yield from rule["cites"]
    for finding in document.get("findings", {}).values():
        if otherwise := finding.get("otherwise"):
            yield from otherwise["cites"]
    for section in ("abilities", "effects"):
        for item in document.get(section, {}).values():
            yield from item.get("cites", [])


def compile_text(document: str) -> Rulebook:
    """Compiles a rulebook that is not published, from its JSON."""
    return _compile_text(document, settings.RESOLVER_LIMITS)


@lru_cache(maxsize=2)  # Someone who is trying a draft asks for it again at every keystroke.
def _compile_text(document: str, limits: Limits) -> Rulebook:
    return load_rulebook(json.loads(document), limits)


def cached_illustrations(rulebook: Rulebook, day: date) -> dict[str, Illustration]:
    """For each ruling's id, an example that the ruling decides. It is kept with the rulebook."""
    cached_day, illustrations = _illustrations.get(rulebook, (None, {}))
    if cached_day != day:
        illustrations = find_illustrations(rulebook, day)
        _illustrations[rulebook] = (day, illustrations)
    return illustrations
