"""Checks and builds a rulebook's abilities, and the facts that hold them."""

from collections.abc import Mapping
from dataclasses import replace

from resolver.abilities import Ability, Effect, Role
from resolver.errors import Path, quoted
from resolver.loading.checker import Checker
from resolver.loading.schema import AbilitySchema, EffectSchema, RulebookSchema
from resolver.names import name_key
from resolver.situations.facts import Fact, FactType
from resolver.typed_input import parse_number
from resolver.values import Number


def build_abilities(book: RulebookSchema, checker: Checker) -> dict[str, Ability]:
    abilities = {}
    for id, schema in book.abilities.items():
        abilities[id] = _build_ability(id, schema, book, checker)
    return abilities


def add_abilities_to_facts(
    facts: Mapping[str, Fact], abilities: Mapping[str, Ability], checker: Checker
) -> dict[str, Fact]:
    """Gives each set of abilities its choices."""
    choices = {id: ability.name for id, ability in abilities.items()}
    spellings = _index_spellings(abilities, checker)
    roles: list[tuple[Path, str]] = []
    with_abilities = dict(facts)
    for name, fact in facts.items():
        if fact.abilities_of:
            roles.append((("facts", name, "abilities_of"), fact.abilities_of))
            with_abilities[name] = replace(fact, choices=choices, spellings=spellings)
    checker.require_unique(roles)
    if abilities and not roles:
        message = f"No fact holds abilities. Give a {FactType.SET} “abilities_of: {Role.CHARGER}”."
        checker.refuse(("abilities",), message)
    return with_abilities


def _index_spellings(abilities: Mapping[str, Ability], checker: Checker) -> dict[str, str]:
    ids_by_key: dict[str, str] = {}
    for id, ability in abilities.items():
        for spelling in (id, ability.name, *ability.spellings):
            path = ("abilities", id, "name" if spelling in (id, ability.name) else "spellings")
            key = name_key(spelling)
            owner = ids_by_key.setdefault(key, id)
            if not key:
                checker.refuse(path, f"{quoted(spelling)} has no letter or digit in it.")
            elif owner != id:
                other = abilities[owner].name
                checker.refuse(path, f"{quoted(spelling)} already means {quoted(other)}.")
    return ids_by_key


def _build_ability(
    id: str, schema: AbilitySchema, book: RulebookSchema, checker: Checker
) -> Ability:
    path = ("abilities", id)
    does_something = bool(schema.effects or schema.note)
    if does_something and not schema.cites:
        checker.refuse((*path, "cites"), "No effect without a ruling: name at least one.")
    if does_something and schema.irrelevant:
        message = "An ability with an effect or a note is not irrelevant."
        checker.refuse((*path, "irrelevant"), message)
    if schema.not_counted_on and not schema.note.strip():
        checker.refuse((*path, "note"), "Say what it does that is not counted.")

    effects = []
    for index, written in enumerate(schema.effects):
        problems_before = len(checker.problems)
        effect = _build_effect((*path, "effects", index), written, book, checker)
        if len(checker.problems) == problems_before:
            effects.append(effect)
    return Ability(
        id=id,
        name=schema.name,
        spellings=tuple(schema.spellings),
        affects=schema.affects,
        condition=schema.condition.strip(),
        effects=tuple(effects),
        note=schema.note.strip(),
        is_irrelevant=schema.irrelevant,
        cites=checker.keep_known((*path, "cites"), "ruling", schema.cites, book.rulings),
        not_counted_on=tuple(schema.not_counted_on),
    )


def _build_effect(
    path: Path, schema: EffectSchema, book: RulebookSchema, checker: Checker
) -> Effect:
    if bool(schema.kind) == bool(schema.grants):
        checker.refuse(path, "An effect needs exactly one of “kind” and “grants”.")
    checker.require_known((*path, "kind"), "kind of effect", schema.kind, book.effects)
    checker.require_known((*path, "grants"), "ability", schema.grants, book.abilities)

    kind = book.effects.get(schema.kind or "")
    takes_amount = kind is not None and kind.type != "yes_no"
    amount: Number | None = None
    if kind and takes_amount and schema.amount is None:
        checker.refuse((*path, "amount"), f"{quoted(kind.label)} needs an amount.")
    elif kind and takes_amount:
        with checker.at(*path, "amount"):
            amount = parse_number(schema.amount, checker.limits, distance=kind.type == "distance")
    elif schema.amount is not None:
        checker.refuse((*path, "amount"), "This effect takes no amount.")
    return Effect(schema.kind or "", amount, schema.grants or "", schema.condition.strip())
