"""Stores and finds the rule text of abilities. One name may have several texts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from resolver.names import name_key
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_games
from wiki.catalogues.models import AbilityText
from wiki.locking import write_lock

_LONGEST_KEY = 200
_LONGEST_REVISION = 20


class Wording(NamedTuple):
    """One text of an ability, and the name of a catalogue that has it."""

    name: str
    text: str
    catalogue: str


@dataclass(frozen=True)
class CatalogueTexts:
    """One file's abilities, as pairs of a name and a text."""

    key: str
    name: str
    revision: str
    texts: tuple[tuple[str, str], ...]

    @classmethod
    def build(
        cls, key: str, name: str, revision: str, texts: Iterable[tuple[str, str]]
    ) -> "CatalogueTexts":
        """Cuts each label to the length that is stored, and drops repeated texts."""
        distinct = tuple(dict.fromkeys(texts))
        return cls(key[:_LONGEST_KEY], name[:_LONGEST_KEY], revision[:_LONGEST_REVISION], distinct)


@write_lock()
def store_texts(game: Game, catalogue: CatalogueTexts) -> None:
    """Replaces what an earlier import stored of this catalogue."""
    row, _ = game.imported_catalogues.update_or_create(
        key=catalogue.key, defaults={"name": catalogue.name, "revision": catalogue.revision}
    )
    if set(row.texts.values_list("name", "text")) == set(catalogue.texts):
        return
    row.texts.all().delete()
    AbilityText.objects.bulk_create(
        AbilityText(catalogue=row, key=_key(name), name=name, text=text)
        for name, text in catalogue.texts
    )
    invalidate_games(game.slug)


def stored_wordings(
    game: Game, names: Iterable[str] | None = None, except_in: Iterable[str] = ()
) -> dict[str, list[Wording]]:
    """The texts of these names, or of all, as `group_wordings` gives them.

    `except_in` has the keys of catalogues to pass over.
    """
    rows = AbilityText.objects.filter(catalogue__game=game).exclude(catalogue__key__in=except_in)
    if names is not None:
        rows = rows.filter(key__in=[_key(name) for name in names])
    values = rows.order_by("catalogue__name", "pk").values_list("name", "text", "catalogue__name")
    return group_wordings(map(Wording._make, values))


def group_wordings(wordings: Iterable[Wording]) -> dict[str, list[Wording]]:
    """The texts by the `name_key` of their names. Those that differ only in style count once."""
    groups: dict[str, dict[str, Wording]] = {}
    for wording in wordings:
        groups.setdefault(name_key(wording.name), {}).setdefault(name_key(wording.text), wording)
    return {key: list(group.values()) for key, group in groups.items()}


def wordings_of(names: Iterable[str], wordings: Mapping[str, list[Wording]]) -> list[Wording]:
    """The texts of one ability, under any of its spellings."""
    found = []
    for key in dict.fromkeys(map(name_key, names)):
        found += wordings.get(key, [])
    return found


def _key(name: str) -> str:
    return name_key(name)[:_LONGEST_KEY]
