"""A profile as the front matter of a file in `profiles/`, and back again."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from resolver.loading.schema import Text
from resolver.profiles import Profile, ProfileAbility, Variant
from resolver.rulebook import Authority
from wiki.articles.profile_details import SOURCE_DETAILS, Source, details_of, profile_of
from wiki.transfer.games.shapes import Details, OptionalDate, PageDetails


class _AbilityShape(Details):
    name: Text
    irrelevant: bool = False


def _expand_name(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


_Ability = Annotated[_AbilityShape, BeforeValidator(_expand_name)]


class _VariantShape(Details):
    name: str = ""
    stats: dict[Text, str] = {}
    abilities: list[_Ability] = []


class _ProfileShape(_VariantShape):
    faction: str = ""
    stat_lines: list[_VariantShape] = []
    weapons: list[_VariantShape] = []
    authority: Authority = Authority.COMMUNITY
    source: str = ""
    source_url: str = Field("", pattern=r"^(https?://\S+)?$", max_length=500)
    source_date: OptionalDate = None

    def to_details(self, profile_id: str, default_name: str = "") -> dict[str, str]:
        profile = Profile(
            id=profile_id,
            name=self.name or default_name,
            faction=self.faction,
            stats=self.stats,
            abilities=_abilities(self.abilities),
            stat_lines=_variants(self.stat_lines),
            weapons=_variants(self.weapons),
        )
        source = Source(self.source, self.source_url, self.source_date, self.authority)
        return details_of(profile, source)


class _LastImportShape(_ProfileShape):
    id: str = ""


class ProfileDetails(PageDetails, _ProfileShape):
    """The front matter of a file in `profiles/`. Its name is its title, unless it gives one.

    An export adds `last_import` to a profile that differs from what an import last gave.
    """

    last_import: _LastImportShape | None = None


def _abilities(shapes: list[_AbilityShape]) -> tuple[ProfileAbility, ...]:
    return tuple(ProfileAbility(shape.name, not shape.irrelevant) for shape in shapes)


def _variants(shapes: list[_VariantShape]) -> tuple[Variant, ...]:
    return tuple(Variant(shape.name, shape.stats, _abilities(shape.abilities)) for shape in shapes)


def profile_front_matter(
    details: Mapping[str, str], last_import: Mapping[str, str]
) -> dict[str, Any]:
    front_matter = _profile_data(details)
    if last_import != details:
        # A profile that was written by hand has only a blank id here.
        front_matter["last_import"] = {"id": last_import.get("id", "")} | _profile_data(last_import)
    return front_matter


def _profile_data(details: Mapping[str, str]) -> dict[str, Any]:
    profile = profile_of(details)
    data = {
        "name": profile.name,
        "faction": profile.faction,
        "stats": dict(sorted(profile.stats.items())),
        "stat_lines": [_variant_data(line) for line in profile.stat_lines],
        "weapons": [_variant_data(weapon) for weapon in profile.weapons],
        "abilities": _ability_data(profile.abilities),
        **{name: details.get(name) for name in SOURCE_DETAILS},
    }
    return {key: value for key, value in data.items() if value}


def _variant_data(variant: Variant) -> dict[str, Any]:
    data = {
        "name": variant.name,
        "stats": dict(variant.stats),
        "abilities": _ability_data(variant.abilities),
    }
    return {key: value for key, value in data.items() if value}


def _ability_data(abilities: Iterable[ProfileAbility]) -> list[object]:
    items: list[object] = []
    for ability in abilities:
        if ability.may_bear_on_charge:
            items.append(ability.name)
        else:
            items.append({"name": ability.name, "irrelevant": True})
    return items
