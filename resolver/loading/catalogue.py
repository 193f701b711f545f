"""Checks and builds a rulebook's `catalogue` section."""

from collections.abc import Iterable

from resolver.abilities import Effect
from resolver.catalogue import AMOUNT, CatalogueMapping, StatSource, TextPattern
from resolver.errors import Path
from resolver.loading.checker import Checker
from resolver.loading.schema import RulebookSchema, StatSourceSchema, TextPatternSchema
from resolver.names import name_key

_MAX_WORDINGS = 500


def build_catalogue(book: RulebookSchema, checker: Checker) -> CatalogueMapping | None:
    section = book.catalogue
    if section is None:
        return None

    stats = {}
    for name, source in section.stats.items():
        path: Path = ("catalogue", "stats", name)
        checker.require_known(path, "stat", name, book.stats)
        stats[name] = _build_source(path, source, checker)
        _check_kinds(path, name, source, book, checker)
    patterns = []
    for index, pattern in enumerate(section.patterns):
        patterns.append(_build_pattern(("catalogue", "patterns", index), pattern, book, checker))

    return CatalogueMapping(
        stat_line_types=frozenset(_keys(section.stat_lines)),
        ability_types=frozenset(_keys(section.abilities)),
        weapon_types=frozenset(_keys(section.weapons)),
        ignored=frozenset(_keys(section.ignored)),
        keywords=frozenset(_keys(section.keywords)),
        systems=frozenset(_keys(section.systems)),
        not_in_this_edition=frozenset(_keys(section.not_in_this_edition)),
        stats=stats,
        charge_words=_keys(section.charge_words),
        unrelated_phrases=_keys(section.unrelated_phrases),
        reversing_words=_keys(section.reversing_words),
        patterns=tuple(patterns),
    )


def _keys(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name_key(name) for name in names)


def _build_source(path: Path, source: StatSourceSchema, checker: Checker) -> StatSource:
    places = _keys([source.profile, source.characteristic, source.rule, source.keyword])
    profile_type, characteristic, rule, keyword = places
    kinds = {name_key(kind): value for kind, value in source.kinds.items()}
    given = [place for place in (characteristic, rule, keyword, kinds) if place]
    if len(given) != 1:
        checker.refuse(path, "Give one of “characteristic”, “rule”, “keyword” and “kinds”.")
    elif profile_type and not characteristic:
        checker.refuse(path, "“profile” goes with “characteristic”.")
    return StatSource(profile_type, characteristic, rule, keyword, source.number, kinds)


def _check_kinds(
    path: Path, name: str, source: StatSourceSchema, book: RulebookSchema, checker: Checker
) -> None:
    """Each kind's value must be a choice of the facts that the stat fills."""
    stat = book.stats.get(name)
    if stat is None:
        return  # That has been refused already.
    for fact_name in [*stat.charger, *stat.target]:
        fact = book.facts.get(fact_name)
        if fact and fact.choices:
            for value in source.kinds.values():
                checker.require_known((*path, "kinds"), "choice", value, fact.choices)


def _build_pattern(
    path: Path, schema: TextPatternSchema, book: RulebookSchema, checker: Checker
) -> TextPattern:
    effects = []
    for index, effect in enumerate(schema.effects):
        effect_path = (*path, "effects", index)
        checker.require_known(effect_path, "kind of effect", effect.kind, book.effects)
        kind = book.effects.get(effect.kind)
        if kind and kind.type == "yes_no" and effect.amount is not None:
            checker.refuse(effect_path, "This kind of effect takes no amount.")
        if kind and kind.type != "yes_no" and effect.amount is None:
            checker.refuse(effect_path, "This kind of effect needs an amount.")
        effects.append(Effect(effect.kind, effect.amount, grants="", condition=""))

    pattern = TextPattern(schema.says, tuple(effects), schema.affects, schema.condition)
    if pattern.wording_count > _MAX_WORDINGS:
        checker.refuse((*path, "says"), f"The choices make more than {_MAX_WORDINGS} wordings.")
    if schema.says.count(AMOUNT) > 1:
        checker.refuse((*path, "says"), f"{AMOUNT} may be used only once.")
    return pattern
