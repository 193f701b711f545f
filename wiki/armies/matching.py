"""Matches a unit's name to the site's profiles.

A wrong match is worse than none, so a name must be the same but for case, accents and punctuation.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from resolver.names import name_key
from resolver.profiles import Profile
from wiki.armies.army import (
    OTHER_FACTION,
    UNKNOWN_ABILITIES,
    Unmatched,
    with_abilities,
)
from wiki.widgets.context import Catalogue

# A unit's size, or its standing, which one builder writes after its name and another does not.
_TAG = re.compile(r" ?[(\[](?:legends|min|max|\d{1,3})[)\]]$", re.IGNORECASE)


def find_by_name(catalogue: Catalogue, name: str) -> Sequence[Profile]:
    """The profiles with this name, or else with this name but for a tag such as "[Legends]"."""
    plain = _TAG.sub("", name)
    for spelling in dict.fromkeys([name, plain, f"{plain} [Legends]"]):
        # The full stop keeps a name from passing for an id, which would hide its namesakes.
        if name_key(plain) and (found := catalogue.find_profiles(f"{spelling}.")):
            return found
    return ()


@dataclass(frozen=True)
class Match:
    """A unit's profile. If `unmatched` is set, the profile holds only the name."""

    profile: Profile
    unmatched: Unmatched | None = None
    note: str = ""


def match_unit(name: str, line: str, factions: set[str] | None, catalogue: Catalogue) -> Match:
    """The one profile that a list can mean. Factions give different rules to the same name."""
    found = find_by_name(catalogue, name)
    own = [each for each in found if factions is None or each.faction in {"", *factions}]
    if own and _are_alike(own):
        return Match(own[0])
    if found and _are_alike(found):
        # It may be an ally, or the site may lack the list's own faction.
        note = f"{name} was taken from {found[0].faction}, which the list does not name."
        return Match(with_abilities(found[0], [OTHER_FACTION]), note=note)

    cause = "No profile has this name."
    if found:
        named = ", ".join(sorted({profile.faction or "no faction" for profile in found}))
        cause = f"Several profiles have this name ({named}), and the list does not say which."
    return Match(Profile("", name, abilities=(UNKNOWN_ABILITIES,)), Unmatched(line, cause))


def _are_alike(profiles: Sequence[Profile]) -> bool:
    bare = [replace(each, id="", name="", faction="", url="") for each in profiles]
    return all(each == bare[0] for each in bare)
