"""Writes the records from which `phone.py` makes a game's widgets."""

from dataclasses import asdict

from django.conf import settings

from resolver.rulebook import Authority
from wiki.articles.models import Game, Kind
from wiki.articles.search.indexing import opening_words
from wiki.clock import today
from wiki.offline.pages import Record
from wiki.offline.release import static_files
from wiki.offline.withdrawn import RULING_TITLES, article_source
from wiki.profiles.stored import read_rows
from wiki.rulebooks.current import CurrentRulebook
from wiki.rulebooks.title_masks import mask_titles, read_title_masks
from wiki.templating.urls import url_of
from wiki.widgets.routes import ARGUMENT_COUNTS


def rule_records(game: Game, number: int) -> list[Record]:
    """The rulebook with this number, the profiles, and what is needed to share each ruling."""
    return [_rulebook(game, number), *_profiles(game), *_rulings(game)]


def _route_patterns() -> dict[str, str]:
    """The address of each route that a widget uses, with `{}` for each argument."""
    patterns = {}
    for name, count in ARGUMENT_COUNTS.items():
        patterns[name] = url_of(name, *["ARGUMENT"] * count).replace("ARGUMENT", "{}")
    return patterns


def _rulebook(game: Game, number: int) -> Record:
    current = CurrentRulebook(game)
    return {
        "kind": "rulebook",
        "slug": game.slug,
        "name": game.name,
        "shorthand": game.shorthand,
        "number": number,
        "day": today().isoformat(),
        "document": mask_titles(game.rulebooks.get(number=number).data, read_title_masks(game)),
        "limits": asdict(settings.RESOLVER_LIMITS),
        "authority_labels": {name: game.authority_label(name) for name in Authority},
        "superseded": sorted(current.superseded),
        "unpublished": sorted(current.unpublished),
        "asked_in_other_editions": sorted(current.asked_in_other_editions),
        "routes": _route_patterns(),
        "static": {name: file.url for name, file in static_files().items()},
        "sources": [RULING_TITLES],
    }


def _profiles(game: Game) -> list[Record]:
    rows = read_rows(game)
    pks = dict(game.articles.published().values_list("slug", "pk"))
    records = []
    for row in rows:
        if row.slug in pks:  # Or else it has just been deleted.
            records.append(
                {"kind": "profile", "row": row, "sources": [article_source(pks[row.slug])]}
            )
    return records


def _rulings(game: Game) -> list[Record]:
    records = []
    for article in game.articles.with_text().filter(kind=Kind.RULING).iterator(chunk_size=100):
        record = {
            "kind": "ruling",
            "key": article.ruling.key,
            "title": article.title,
            "summary": opening_words(article),
            "source": article.ruling.source,
            "sources": [article_source(article.pk)],
        }
        records.append(record)
    return records
