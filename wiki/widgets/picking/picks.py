"""A picked model: how a query spells it, and what it puts into a form and takes out again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from resolver.abilities import CONDITIONS, Role
from resolver.profiles import Profile, Variant
from resolver.rulebook import Rulebook
from resolver.situations.filling import Filling, fill_from
from resolver.situations.read import EMPTY, UNKNOWN
from wiki.widgets.context import Catalogue
from wiki.widgets.form.entries import Entries, FactEntry, walk

# Before the id of a unit from the player's own army, which comes with the request as `_unit`.
ARMY = "army:"

SEPARATOR = "|"
_PROFILE_JSON = TypeAdapter(Profile)
NOTHING = Filling({}, (), ())


@dataclass(frozen=True)
class Pick:
    """A model, with the names of its stat line and weapon if the player has chosen them.

    `profile` is None if it has gone since a link was made. The link still has the model's facts.
    """

    id: str
    name: str
    profile: Profile | None
    stat_line: str = ""
    weapon: str = ""

    @property
    def text(self) -> str:
        """The pick as `_pick.` and `_picked.` spell it."""
        parts = (self.id, self.name, self.stat_line, self.weapon)
        return SEPARATOR.join(without_separator(part) for part in parts).rstrip(SEPARATOR)

    def filling(self, role: Role, rulebook: Rulebook) -> Filling:
        if self.profile is None:
            return NOTHING
        stat_line = _find_variant(self.profile.stat_lines, self.stat_line)
        weapon = _find_variant(self.profile.weapons, self.weapon)
        return fill_from(self.profile, role, rulebook, stat_line, weapon)


def without_separator(text: str) -> str:
    return text.replace(SEPARATOR, "/")


def _find_variant(variants: Sequence[Variant], name: str) -> Variant | None:
    for variant in variants:
        if name and without_separator(variant.name) == without_separator(name):
            return variant
    return None


def read_units(texts: Sequence[str], most_items: int) -> dict[str, tuple[Profile, str]]:
    """The army's units that came with a request, and their JSON, by id. Bad ones are skipped."""
    units = {}
    for text in texts:
        try:
            profile = _PROFILE_JSON.validate_json(text)
        except ValidationError:
            continue
        if max(map(len, (profile.abilities, profile.stat_lines, profile.weapons))) > most_items:
            continue
        units[ARMY + without_separator(profile.id)] = (profile, text)
    return units


def read_pick(text: str, catalogue: Catalogue, units: Mapping[str, tuple[Profile, str]]) -> Pick:
    id, name, stat_line, weapon, *_ = [*text.split(SEPARATOR), "", "", ""]
    profile = None
    if id in units:
        profile, _ = units[id]
    elif not id.startswith(ARMY):
        profile = next((each for each in catalogue.find_profiles(id) if each.id == id), None)
    return Pick(id, profile.name if profile else name or id, profile, stat_line, weapon)


def fillable_entries(entries: Entries, role: Role, rulebook: Rulebook) -> dict[str, FactEntry]:
    """The entries that a model on this side describes, by path. A table's only if there is one."""
    entries_by_path = {}
    if role is Role.CHARGER:
        entries_by_path = {name: entries[name] for name in rulebook.assumed_if_named}
    for stat in rulebook.stats.values():
        for path in stat.fills[role]:
            name, is_field, _ = path.partition(".")
            if not is_field:
                entries_by_path[path] = entries[name]
            elif name != rulebook.table or not entries[name].is_blank:
                entries_by_path[path] = dict(walk({name: entries[name]}))[path]
    return entries_by_path


def stand_in_paths(filling: Filling, entries: Entries, role: Role, rulebook: Rulebook) -> list[str]:
    """The fields of this side's piece that a model does not give. A piece must have some size."""
    paths = fillable_entries(entries, role, rulebook).keys() - filling.facts.keys()
    return [path for path in paths if path.startswith(f"{rulebook.table}.")]


def true_size_of(role: Role) -> str:
    """What a verdict on a table leaves out, while a model's piece has a size that was made up."""
    return f"the {role}’s true size"


def put_in(filling: Filling, entries: Entries, role: Role, rulebook: Rulebook) -> list[str]:
    """Fills in the facts that are blank. Adds the abilities, and returns those that were new."""
    for path, entry in fillable_entries(entries, role, rulebook).items():
        if entry.is_blank and path in filling.facts:
            entry.texts = [filling.facts[path]]
    added = []
    for id in filling.abilities:
        if id not in entries[rulebook.ability_facts[role].name].texts:
            add_ability(id, entries, role, rulebook)
            added.append(id)
    return added


def take_out(
    old: Filling, new: Filling, entries: Entries, role: Role, rulebook: Rulebook, *, wholly: bool
) -> None:
    """Makes way for a new filling's facts. With `wholly`, those typed for the last model go too."""
    stand_ins = stand_in_paths(new, entries, role, rulebook)
    for path, entry in fillable_entries(entries, role, rulebook).items():
        changes = old.facts.get(path) != new.facts.get(path)
        if (wholly or changes) and path not in stand_ins:
            entry.texts = []


def answers_about_a_model(role: Role, rulebook: Rulebook) -> set[str]:
    """The facts that may be about one model, and that are asked again when they are blank.

    Those are the conditions, and the questions that follow from a stat, as from a model's type.
    """
    stats = rulebook.stats.values()
    own_stats = {path for stat in stats for path in stat.fills[role]}
    any_stats = {path for stat in stats for paths in stat.fills.values() for path in paths}
    names = {CONDITIONS} & rulebook.facts.keys()
    for circumstance in rulebook.circumstances.values():
        if circumstance.facts[0] in own_stats:
            names.update(
                name for name in circumstance.facts if not rulebook.facts[name].has_assumption
            )
    return names - any_stats - rulebook.assumed_if_named.keys()


def add_ability(id: str, entries: Entries, role: Role, rulebook: Rulebook) -> None:
    entry = entries[rulebook.ability_facts[role].name]
    entry.texts = [text for text in entry.texts if text not in (id, EMPTY)]
    # Abilities that are not known stay so, whatever is added to them.
    if UNKNOWN not in entry.texts:
        entry.texts.append(id)
