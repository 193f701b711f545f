"""Finds a game's rulebook. A worker compiles each once, and checks for a newer one every time."""

import json
from datetime import date
from functools import lru_cache
from threading import Condition

from cachetools import LRUCache, cached
from django.conf import settings

from resolver.authoring.examples import Illustration, illustrations
from resolver.errors import Problem, SituationError, quoted
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.rulebook import DatedRulebook, Rulebook
from resolver.typed_input import SpellingError, read_date
from wiki.articles.models import Game
from wiki.clock import today
from wiki.rulebooks.models import PublishedRulebook


def find_rulebook(game: Game, number: int | None = None) -> DatedRulebook | None:
    """As of today; without a number, the newest."""
    books = game.rulebooks.all() if number is None else game.rulebooks.filter(number=number)
    found = books.values_list("number", "digest").first()
    return found and DatedRulebook(_compiled(found[1], settings.RESOLVER_LIMITS), found[0], today())


@cached(LRUCache(32), condition=Condition())  # Threads wait for the one that is compiling it.
def _compiled(digest: str, limits: Limits) -> Rulebook:
    document = PublishedRulebook.objects.filter(digest=digest).values_list("document", flat=True)[0]
    return load_rulebook(json.loads(document), limits)


def pin_rulebook(game: Game, newest: DatedRulebook, as_of: object, number: object) -> DatedRulebook:
    """The clocks that a request asks for. Blank or None leaves one as it is."""
    problems = []
    day, chosen = newest.as_of, newest
    if as_of not in (None, ""):
        try:
            day = read_date(as_of)
        except SpellingError as error:
            problems.append(Problem(("as_of",), str(error)))
    if number not in (None, ""):
        text = str(number).strip()
        found = find_rulebook(game, int(text)) if text.isdecimal() and len(text) < 10 else None
        if found is None:
            message = f"There is no rulebook {quoted(text)}. The newest is {newest.number}."
            problems.append(Problem(("rulebook",), message))
        chosen = found or newest
    if problems:
        raise SituationError(problems)
    return DatedRulebook(chosen.rulebook, chosen.number, day)


def is_cited(game: Game, key: str) -> bool:
    """By any published rulebook, since a permalink may ask for an old one."""
    books = (
        _compiled(digest, settings.RESOLVER_LIMITS)
        for digest in game.rulebooks.values_list("digest", flat=True)
    )
    rules = (rule for book in books for finding in book.findings.values() for rule in finding.rules)
    return any(ruling.id == key for rule in rules for ruling in rule.cites)


def compile_text(document: str) -> Rulebook:
    """For one that is not published. Trying a draft asks for it again at every keystroke."""
    return _compiled_text(document, settings.RESOLVER_LIMITS)


@lru_cache(maxsize=2)
def _compiled_text(document: str, limits: Limits) -> Rulebook:
    return load_rulebook(json.loads(document), limits)


@lru_cache(maxsize=32)
def illustrated(rulebook: Rulebook, day: date) -> dict[str, Illustration]:
    return illustrations(rulebook, day)
