"""Reads all that an import takes from a library: its profiles, its texts and its faults."""

from collections.abc import Callable
from dataclasses import dataclass, field

from resolver.catalogue import CatalogueMapping
from resolver.profiles import Profile
from wiki.articles.profile_details import Source
from wiki.catalogues.battlescribe.meaning import WrittenAbility
from wiki.catalogues.battlescribe.tree import Document, UnreadableFileError
from wiki.catalogues.texts import CatalogueTexts
from wiki.catalogues.units.contents import TangledUnitError
from wiki.catalogues.units.finding import UnitFinder, id_prefix
from wiki.catalogues.units.library import Library

_UNITS_BETWEEN_REPORTS = 200
# Each takes a moment to give up on, so a file that is full of them is refused.
_MOST_TANGLED_UNITS = 5


@dataclass
class Harvest:
    """What a library holds. `skipped` says of each entry why it gave no profile.

    `borrowed_ids` are those of the profiles that may belong to a faction that is not here.
    """

    profiles: list[tuple[Profile, Source]] = field(default_factory=list)
    catalogues: list[CatalogueTexts] = field(default_factory=list)
    borrowed_ids: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)


def read_library(
    library: Library, mapping: CatalogueMapping, on_progress: Callable[[str], None]
) -> Harvest:
    """Raises `UnreadableFileError` if the units' links are past following."""
    finder = UnitFinder(library, mapping)
    harvest = Harvest()
    abilities = {document: list(finder.abilities_in(document)) for document in library.documents}
    written = {ability for each in abilities.values() for ability in each}
    offers = finder.offers()
    tangled_count = 0
    for number, offer in enumerate(offers, 1):
        home = offer.item.target.document
        label = f"{home.file_name}: {offer.item.target.node.name}"
        try:
            unit = finder.read(offer)
        except TangledUnitError:
            tangled_count += 1
            message = f"{label}: Its links go too deep or too wide to follow."
            if tangled_count > _MOST_TANGLED_UNITS:
                raise UnreadableFileError(message) from None
            harvest.skipped.append(message)
            continue

        if unit is None:
            harvest.skipped.append(f"{label}: It has no name or no stat line in an ordinary army.")
        else:
            harvest.profiles.append((unit.profile, _source(home)))
            if not offer.is_at_home:
                harvest.borrowed_ids.add(unit.profile.id)
            # A modifier may have given an ability another name or text.
            abilities[home] += [each for each in unit.abilities if each not in written]
        if number % _UNITS_BETWEEN_REPORTS == 0:
            on_progress(f"Read {number} of {len(offers)} units")

    harvest.catalogues = [_texts_of(document, each) for document, each in abilities.items()]
    return harvest


def _source(document: Document) -> Source:
    words = f"The BattleScribe catalogue “{document.root.name[:100]}”"
    if revision := document.root.get("revision")[:20]:
        words += f", revision {revision}"
    return Source(words)


def _texts_of(document: Document, abilities: list[WrittenAbility]) -> CatalogueTexts:
    root = document.root
    texts = [(ability.name, ability.text) for ability in abilities if ability.text]
    return CatalogueTexts.build(id_prefix(document), root.name, root.get("revision"), texts)
