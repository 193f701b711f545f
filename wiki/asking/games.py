"""Reads a situation in a game, and says which game it is about when the player has not."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count

from wiki.articles.models import Article, Game, Kind
from wiki.asking import english
from wiki.asking.reading import MAX_CHARACTERS, Reading, read_situation
from wiki.asking.vocabulary import Vocabulary, game_names, keys_of
from wiki.caching.by_content import cached_by_content
from wiki.caching.per_worker import cached
from wiki.caching.stamps import ALL_GAMES, game_scope
from wiki.rulebooks.current import CurrentRulebook, cached_current_rulebook
from wiki.rulebooks.summaries import newest_digest, read_document

# A word of a game's name counts as this many of its other words.
_NAME_WEIGHT = 3
_BYTES_A_PATTERN = 300
_WITH_DIGITS = re.compile(r"\b[a-z]+\d+\b")


@dataclass(frozen=True)
class Asked:
    """A reading in one game. `other_games` have the same words, and could be meant instead."""

    current: CurrentRulebook
    reading: Reading
    other_games: list[Game]


def ask(text: str, games: Iterable[Game], preferred: str = "") -> Asked | None:
    """Reads the text in the likeliest of the games. It is None if none has a question."""
    likeliest = _likeliest_games(text, list(games), preferred)
    current = cached_current_rulebook(likeliest[0].slug) if likeliest else None
    if current is None or current.newest is None or not current.newest.rulebook.questions:
        return None
    game = current.game
    rulebook = current.newest.rulebook
    vocabulary = cached(
        game_scope(game.slug),
        ("vocabulary", current.newest.number),
        lambda: Vocabulary(game, rulebook),
        lambda vocabulary: _BYTES_A_PATTERN * sum(map(len, vocabulary.patterns.values())),
    )
    reading = read_situation(text, rulebook, vocabulary, current.catalogue)
    return Asked(current, reading, likeliest[1:])


class _Known(NamedTuple):
    """A game's words, as far as they can be had with no rulebook compiled."""

    names: frozenset[str]
    others: frozenset[str]
    ruling_count: int


def _likeliest_games(text: str, games: list[Game], preferred: str) -> list[Game]:
    """The games that know most of the words.

    The preferred one comes first, then today's editions, and then those with most rulings.
    """
    if len(games) <= 1:
        return games
    words = _plain_words([text[:MAX_CHARACTERS]]) - english.CHATTER
    known = cached(ALL_GAMES, "known words", _known_words, lambda known: len(repr(known)))
    scores = {}
    for game in games:
        if game.slug in known:
            names, others, _ = known[game.slug]
            scores[game] = _NAME_WEIGHT * len(words & names) + len(words & others)

    def order(game: Game) -> tuple[bool, bool, int]:
        return game.slug != preferred, bool(game.replaced_by), -known[game.slug].ruling_count

    return sorted((game for game in scores if scores[game] == max(scores.values())), key=order)


def _known_words() -> dict[str, _Known]:
    """By slug, for each game that has rules."""
    games = Game.objects.annotate(digest=newest_digest(), ruling_count=Count("rulings"))
    titles = defaultdict(list)
    profiles = Article.objects.published().filter(kind=Kind.PROFILE)
    for game_pk, title in profiles.values_list("game", "title"):
        titles[game_pk].append(title)

    known = {}
    for game in games:
        if game.digest:
            names = _plain_words([game.name, *game_names(game)])
            others = _plain_words([*game.shorthand, *titles[game.pk]])
            known[game.slug] = _Known(
                names, others | _rulebook_words(game.digest), game.ruling_count
            )
    return known


@cached_by_content
def _rulebook_words(digest: str) -> frozenset[str]:
    document = json.loads(read_document(digest))
    texts = []
    for fact in document.get("facts", {}).values():
        texts += [fact["label"], fact.get("said", "")]
    texts += [question["title"] for question in document.get("questions", {}).values()]
    texts += [ability["name"] for ability in document.get("abilities", {}).values()]
    return _plain_words(texts)


def _plain_words(texts: Iterable[str]) -> frozenset[str]:
    """“Mk3” counts whole too. Bare numbers are left out, since any situation may have them."""
    text = " , ".join(texts)
    keys = {*keys_of(text), *_WITH_DIGITS.findall(text.lower())}
    return frozenset(key for key in keys if any(map(str.isalpha, key)))
