"""The columns of a sheet of profiles: the form's fields, and the rulebook's stats."""

from functools import partial

from resolver.names import name_key
from resolver.rulebook import Rulebook
from wiki.articles.profile_details import STAT_PREFIX
from wiki.profiles.stats import declared_stats
from wiki.profiles.typed_lists import find_stat
from wiki.transfer.spreadsheets.sheet import Layout

# Each column but the stats, with its heading and then its other headings.
_HEADINGS = {
    "name": ["Name", "Model", "Unit", "Profile", "Title"],
    "id": ["Id"],
    "faction": ["Faction", "Army"],
    "abilities": ["Abilities", "Ability", "Special rules", "Abilities that bear on a charge"],
    "irrelevant": ["Abilities with no bearing on a charge"],
    "stat_lines": ["Stat lines", "Stat line"],
    "weapons": ["Weapons", "Weapon"],
    "source": ["Source"],
    "source_url": ["Link to the source", "Link", "URL"],
    "source_date": ["Source’s date", "Date"],
    "authority": ["Authority"],
}
_COLUMNS_BY_KEY = {
    name_key(heading): column
    for column, headings in _HEADINGS.items()
    for heading in (column, *headings)
}
_LONGEST_HEADING = 100


def profile_layout(rulebook: Rulebook | None) -> Layout:
    return Layout(partial(_column_for, rulebook), ("name", "id"), "profiles")


def profile_headings(rulebook: Rulebook | None) -> dict[str, str]:
    """Each column's usual heading."""
    stats = {STAT_PREFIX + name: stat.label for name, stat in declared_stats(rulebook).items()}
    return {column: headings[0] for column, headings in _HEADINGS.items()} | stats


def _column_for(rulebook: Rulebook | None, heading: str) -> str:
    heading = heading[:_LONGEST_HEADING]
    if stat := find_stat(rulebook, heading):
        return STAT_PREFIX + stat
    return _COLUMNS_BY_KEY.get(name_key(heading), "")
