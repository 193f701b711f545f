"""Finds and compiles a game's rulebooks. A worker compiles each one once."""

import json
from datetime import date
from functools import lru_cache
from threading import Condition

from cachetools import LRUCache, cached
from django.conf import settings

from resolver.authoring.examples import Illustration, find_illustrations
from resolver.errors import Problem, SituationError, quoted
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.rulebook import DatedRulebook, Rulebook
from resolver.typed_input import TypedInputError, parse_date
from wiki.articles.models import Game
from wiki.clock import today
from wiki.rulebooks.models import PublishedRulebook

_CACHED_RULEBOOKS = 32
_MOST_NUMBER_DIGITS = 9


def find_rulebook(game: Game, number: int | None = None) -> DatedRulebook | None:
    """The game's rulebook with this number, or else its newest, dated today."""
    rulebooks = game.rulebooks.all()
    if number is not None:
        rulebooks = rulebooks.filter(number=number)
    row = rulebooks.values("number", "digest").first()
    if row is None:
        return None
    rulebook = _compile_published(row["digest"], settings.RESOLVER_LIMITS)
    return DatedRulebook(rulebook, row["number"], today())


def compile_newest_rulebooks() -> None:
    """Fills the cache, so that no player waits for a rulebook to be compiled."""
    for game in Game.objects.all()[:_CACHED_RULEBOOKS]:
        find_rulebook(game)


# With a condition, other threads wait for the one that is compiling, and do not compile it too.
@cached(LRUCache(_CACHED_RULEBOOKS), condition=Condition())
def _compile_published(digest: str, limits: Limits) -> Rulebook:
    documents = PublishedRulebook.objects.filter(digest=digest).values_list("document", flat=True)
    return load_rulebook(json.loads(documents[0]), limits)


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
        chosen = find_rulebook(game, int(text)) if is_number else None
        if chosen is None:
            message = f"There is no rulebook {quoted(text)}. The newest is {newest.number}."
            problems.append(Problem(("rulebook",), message))

    if problems or chosen is None:
        raise SituationError(problems)
    return DatedRulebook(chosen.rulebook, chosen.number, day)


def is_cited(game: Game, key: str) -> bool:
    """Whether any of the game's rulebooks cites a ruling. A permalink may ask for an old one."""
    for digest in game.rulebooks.values_list("digest", flat=True):
        rulebook = _compile_published(digest, settings.RESOLVER_LIMITS)
        for rule in rulebook.rules.values():
            if any(ruling.id == key for ruling in rule.cites):
                return True
    return False


def compile_text(document: str) -> Rulebook:
    """Compiles a rulebook that is not published, from its JSON."""
    return _compile_text(document, settings.RESOLVER_LIMITS)


@lru_cache(maxsize=2)  # Someone who is trying a draft asks for it again at every keystroke.
def _compile_text(document: str, limits: Limits) -> Rulebook:
    return load_rulebook(json.loads(document), limits)


@lru_cache(maxsize=_CACHED_RULEBOOKS)
def cached_illustrations(rulebook: Rulebook, day: date) -> dict[str, Illustration]:
    """For each ruling's id, an example that the ruling decides."""
    return find_illustrations(rulebook, day)
