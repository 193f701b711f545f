"""Stamps, which tell every worker on every server whether a cached thing is out of date.

Each cached thing has a scope: the part of the site that it was made from. A change to public
content renews the stamps of the scopes that it alters, in the change's own transaction.
"""

import secrets
from collections.abc import Iterable

from django.db import connection

from wiki.caching.models import Stamp

# The site's settings. Every page shows some, so this is part of every other scope too.
SITE = "site"
# What is made from all the games together: the home page, the sitemap and search.
ALL_GAMES = "games"


def game_scope(slug: str) -> str:
    return f"game {slug}"


def read_stamp(scope: str) -> frozenset[str]:
    """A value that differs from every earlier one once the scope has been invalidated."""
    # Every request runs this, and building it with the ORM takes longer than running it.
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM caching_stamp WHERE scope IN (%s, %s)", [SITE, scope])
        return frozenset(value for (value,) in cursor.fetchall())


def invalidate_games(*slugs: str) -> None:
    """Invalidates these games' pages, and those that list all games. Hold the write lock."""
    _renew({ALL_GAMES, *map(game_scope, slugs)})


def invalidate_site() -> None:
    """Invalidates everything. Hold the write lock."""
    _renew([SITE])


def _renew(scopes: Iterable[str]) -> None:
    # Values are random, so that no rollback and no restored backup can bring an old one back.
    stamps = [Stamp(scope, secrets.token_hex(16)) for scope in scopes]
    Stamp.objects.bulk_create(
        stamps, update_conflicts=True, unique_fields=["scope"], update_fields=["value"]
    )
