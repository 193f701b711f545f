"""Imports a library's units as profiles and its abilities' texts, and reports on both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from resolver.abilities import AbilityStatus
from resolver.catalogue import CatalogueMapping
from resolver.names import name_key
from resolver.rulebook import Rulebook
from wiki.articles.models import Game
from wiki.articles.profile_details import profile_of
from wiki.catalogues.fitting import find_mapping, refuse_another_edition, refuse_another_game
from wiki.catalogues.patterns import PatternReader
from wiki.catalogues.proposals import find_proposals
from wiki.catalogues.reading import Harvest, read_library
from wiki.catalogues.texts import Wording, group_wordings, store_texts, stored_wordings, wordings_of
from wiki.catalogues.units.finding import id_prefix_of
from wiki.catalogues.units.library import DanglingLink, Library
from wiki.profiles.importing import Details, ImportReport, import_profiles
from wiki.profiles.models import LastImport

Wordings = Mapping[str, list[Wording]]


@dataclass(frozen=True)
class CatalogueReport:
    """What an import did, or would do.

    `gone` has profiles that these catalogues once gave and now lack. `to_check` has abilities that
    the rulebook has decided, but whose text has changed or may be another ability's.
    """

    profiles: ImportReport
    missing_files: list[DanglingLink]
    dangling_links: list[DanglingLink]
    skipped: list[str]
    older_catalogues: list[str]
    gone: list[str]
    to_check: list[str]
    not_counted: list[str]
    proposed: list[str]


def import_library(
    game: Game, library: Library, *, dry_run: bool, on_progress: Callable[[str], None]
) -> CatalogueReport:
    """Reads everything before it saves anything. Running it again finishes an interrupted import.

    Raises `CatalogueImportError` or `UnreadableFileError`.
    """
    rulebook, mapping = find_mapping(game)
    refuse_another_edition(library, mapping, game)
    harvest = read_library(library, mapping, on_progress)
    refuse_another_game(library, harvest, mapping, game)
    older_catalogues = _find_older(game, harvest)
    imports = LastImport.objects.filter(article__game=game, article__is_deleted=False)
    imported = list(imports.values_list("details", flat=True))
    gone = _find_gone(imported, harvest)
    _leave_to_their_factions(imported, harvest)
    if _lacks_earlier_files(game, library):
        _keep_earlier_abilities(imported, harvest)
    before = stored_wordings(game)
    after = _wordings_after(game, harvest)

    def report_progress(count: int) -> None:
        verb = "Compared" if dry_run else "Saved"
        on_progress(f"{verb} {count} of {len(harvest.profiles)} profiles")

    summary = "Imported from a catalogue"
    profiles = import_profiles(
        game, harvest.profiles, summary, dry_run=dry_run, on_progress=report_progress
    )
    if not dry_run:
        for catalogue in harvest.catalogues:
            store_texts(game, catalogue)

    proposals = find_proposals(after, mapping, game.rulebooks.all()[0].data)
    return CatalogueReport(
        profiles=profiles,
        missing_files=library.missing_imports,
        dangling_links=library.dangling_links,
        skipped=harvest.skipped,
        older_catalogues=older_catalogues,
        gone=gone,
        to_check=_find_to_check(rulebook, mapping, before, after),
        not_counted=_find_not_counted(harvest, rulebook),
        proposed=[proposal.name for proposal in proposals],
    )


def _find_older(game: Game, harvest: Harvest) -> list[str]:
    revisions = dict(game.imported_catalogues.values_list("key", "revision"))
    older = []
    for catalogue in harvest.catalogues:
        known = revisions.get(catalogue.key, "")
        are_numbers = known.isdecimal() and catalogue.revision.isdecimal()
        if are_numbers and int(catalogue.revision) < int(known):
            older.append(f"{catalogue.name}: revision {catalogue.revision}, after {known}")
    return older


def _find_gone(imported: list[Details], harvest: Harvest) -> list[str]:
    prefixes = tuple(catalogue.key for catalogue in harvest.catalogues)
    factions = {catalogue.name for catalogue in harvest.catalogues}
    ids = {profile.id for profile, _ in harvest.profiles}
    names = {(profile.name, profile.faction) for profile, _ in harvest.profiles}
    gone = []
    for details in imported:
        id = details.get("id", "")
        is_given = id in ids or (details.get("name"), details.get("faction")) in names
        if id.startswith(prefixes) and details.get("faction") in factions and not is_given:
            gone.append(details["name"])
    return sorted(gone)


def _leave_to_their_factions(imported: list[Details], harvest: Harvest) -> None:
    """Drops each borrowed unit that came earlier with a faction that is not in this import.

    Read as an ally, it would change its faction and lose that faction's abilities.
    """
    factions = {catalogue.name for catalogue in harvest.catalogues}
    owners = {details.get("id"): details.get("faction", "") for details in imported}
    kept = []
    for profile, source in harvest.profiles:
        owner = owners.get(profile.id)
        if owner and owner not in factions and profile.id in harvest.borrowed_ids:
            harvest.skipped.append(f"{profile.name}: Import it with {owner} to update it.")
        else:
            kept.append((profile, source))
    harvest.profiles = kept


def _lacks_earlier_files(game: Game, library: Library) -> bool:
    """Whether these catalogues need a file that is not here, and that an earlier import had."""
    prefixes = [id_prefix_of(id) for id in library.missing_file_ids]
    return game.imported_catalogues.filter(key__in=prefixes).exists()


def _keep_earlier_abilities(imported: list[Details], harvest: Harvest) -> None:
    """Drops each unit whose abilities would change, since a missing file may be the only cause."""
    earlier = {details.get("id"): details for details in imported}
    kept = []
    for profile, source in harvest.profiles:
        details = earlier.get(profile.id)
        if details and set(profile_of(details).abilities) != set(profile.abilities):
            harvest.skipped.append(f"{profile.name}: Import the missing files too, to update it.")
        else:
            kept.append((profile, source))
    harvest.profiles = kept


def _wordings_after(game: Game, harvest: Harvest) -> Wordings:
    """The texts that the game has once these catalogues are stored."""
    kept = stored_wordings(game, except_in=[catalogue.key for catalogue in harvest.catalogues])
    wordings = [wording for group in kept.values() for wording in group]
    for catalogue in harvest.catalogues:
        wordings += [Wording(name, text, catalogue.name) for name, text in catalogue.texts]
    return group_wordings(wordings)


def _find_to_check(
    rulebook: Rulebook, mapping: CatalogueMapping, before: Wordings, after: Wordings
) -> list[str]:
    reader = PatternReader(mapping)
    to_check = []
    for ability in rulebook.abilities.values():
        if ability.status is AbilityStatus.NOT_COUNTED:
            continue
        names = [ability.name, *ability.spellings]
        old = {name_key(wording.text) for wording in wordings_of(names, before)}
        texts = [wording.text for wording in wordings_of(names, after)]
        new = set(map(name_key, texts))
        bears_on_charge = any(map(mapping.bears_on_charge, new))
        if old == new or not (ability.effects or bears_on_charge):
            continue
        if len(new) > 1:
            to_check.append(f"{ability.name}: it has {len(new)} different texts")
        elif old and new - old:
            to_check.append(f"{ability.name}: its text has changed")
        elif new and (mismatch := reader.find_mismatch(ability, texts[0])):
            to_check.append(f"{ability.name}: {mismatch}")
    return to_check


def _find_not_counted(harvest: Harvest, rulebook: Rulebook) -> list[str]:
    names = {}
    for profile, _ in harvest.profiles:
        for ability in profile.abilities:
            known = rulebook.find_ability(ability.name)
            if known is None and ability.may_bear_on_charge:
                names[name_key(ability.name)] = ability.name
            elif known and known.status is AbilityStatus.NOT_COUNTED:
                names[known.id] = known.name
    return sorted(names.values())
