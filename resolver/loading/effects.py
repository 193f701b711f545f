"""Builds the kinds of effect: turns what each ability does and grants into cited rules."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from resolver.abilities import CONDITIONS, Ability, Combining, Effect, Role
from resolver.expressions import types
from resolver.expressions.sentences import Sentence
from resolver.expressions.wording import value_text
from resolver.loading.checker import Checker
from resolver.loading.schema import EffectKindSchema, RulebookSchema
from resolver.names import name_key
from resolver.rulebook import AbilityEffect, EffectKind, Finding, Rule, Ruling
from resolver.situations.facts import Fact, FactType

EFFECT_TYPES = {"yes_no": types.YES_NO, "number": types.NUMBER, "distance": types.DISTANCE}

# Abilities that grant each other in a web could otherwise multiply without limit.
_MOST_EFFECTS_WITH_GRANTS = 100
_DIGEST_CHARACTERS = 4


class _Condition(NamedTuple):
    ability: Ability
    words: str


class _Reached(NamedTuple):
    """An effect of the last ability in a `chain`, in which each grants the next."""

    chain: tuple[Ability, ...]
    position: int
    effect: Effect
    conditions: tuple[_Condition, ...]


def build_effect_kinds(
    book: RulebookSchema,
    facts: Mapping[str, Fact],
    abilities: Mapping[str, Ability],
    rulings: Mapping[str, Ruling],
    checker: Checker,
) -> tuple[dict[str, Finding], dict[str, Fact]]:
    """The kinds of effect as findings, and the fact for their conditions if there are any kinds."""
    if not book.effects:
        return {}, {}
    reached_by_kind: dict[str, list[_Reached]] = defaultdict(list)
    for ability in abilities.values():
        for reached in _follow_grants(ability, abilities, checker):
            reached_by_kind[reached.effect.kind].append(reached)

    fact_names = {fact.abilities_of: name for name, fact in facts.items()}
    findings = {}
    condition_fields: dict[str, Fact] = {}
    for name, schema in book.effects.items():
        _check_kind(name, schema, schema.on in fact_names, checker)
        kind_cites = checker.keep_known(("effects", name, "cites"), "ruling", schema.cites, rulings)
        by_ability: dict[str, tuple[AbilityEffect, ...]] = {}
        for reached in reached_by_kind[name]:
            fields = [_condition_field(condition, schema.on) for condition in reached.conditions]
            condition_fields.update((field.name, field) for field in fields)
            effect = AbilityEffect(
                rule=_build_rule(name, schema, reached, kind_cites, rulings),
                amount=True if reached.effect.amount is None else reached.effect.amount,
                source=(reached.chain[-1].id, reached.position),
                conditions=tuple(dict.fromkeys(field.name for field in fields)),
            )
            holder = reached.chain[0].id
            by_ability[holder] = (*by_ability.get(holder, ()), effect)

        kind = EffectKind(
            schema.on, fact_names.get(schema.on, CONDITIONS), schema.combine, by_ability, kind_cites
        )
        findings[name] = _as_finding(name, schema, kind)

    conditions = Fact(
        CONDITIONS, FactType.RECORD, "Conditions", fields=condition_fields, is_sparse=True
    )
    return findings, {CONDITIONS: conditions}


def _check_kind(name: str, schema: EffectKindSchema, has_fact: bool, checker: Checker) -> None:
    path = ("effects", name)
    if not has_fact:
        checker.refuse((*path, "on"), f"No fact has “abilities_of: {schema.on}”.")
    if schema.type == "yes_no" and schema.combine is not Combining.SUM:
        checker.refuse((*path, "combine"), "Only amounts are combined.")
    if "{ability}" not in schema.says:
        checker.refuse((*path, "says"), "This must have {ability} in it, for the ability’s name.")
    rest = schema.says.replace("{ability}", "")
    if schema.type != "yes_no":
        rest = rest.replace("{amount}", "")
    if "{" in rest or "}" in rest:
        message = "Only {ability}, and {amount} where there is one, can be filled in."
        checker.refuse((*path, "says"), message)


def _as_finding(name: str, schema: EffectKindSchema, kind: EffectKind) -> Finding:
    return Finding(
        name=name,
        type_name=schema.type,
        type=EFFECT_TYPES[schema.type],
        label=schema.label,
        step="",
        internal=True,
        gate=None,
        not_applicable=None,
        rules=(),
        effect_kind=kind,
    )


def _follow_grants(
    ability: Ability, abilities: Mapping[str, Ability], checker: Checker
) -> Iterator[_Reached]:
    """Yields an ability's own effects, and then those of all that it grants."""
    path = ("abilities", ability.id, "effects")
    waiting: list[tuple[tuple[Ability, ...], tuple[_Condition, ...]]] = [((ability,), ())]
    count = 0
    for chain, inherited in waiting:  # The list grows as it is walked.
        last = chain[-1]
        for position, effect in enumerate(last.effects):
            count += 1
            if count > _MOST_EFFECTS_WITH_GRANTS:
                limit = _MOST_EFFECTS_WITH_GRANTS
                checker.refuse(path, f"With all that it grants, it has over {limit} effects.")
                return
            own = [_Condition(last, words) for words in (last.condition, effect.condition) if words]
            conditions = (*inherited, *own)
            if not effect.grants:
                yield _Reached(chain, position, effect, conditions)
            elif abilities[effect.grants] in chain:
                names = " → ".join(each.name for each in (*chain, abilities[effect.grants]))
                checker.refuse(path, f"These grant each other in a circle: {names}.")
                return
            else:
                waiting.append(((*chain, abilities[effect.grants]), conditions))


def _condition_field(condition: _Condition, role: Role) -> Fact:
    """The yes/no field for a condition.

    Its name is in links. It holds a digest of the words, so that an answer to one wording is never
    taken for an answer to another.
    """
    ability = condition.ability
    digest = hashlib.sha256(name_key(condition.words).encode()).hexdigest()[:_DIGEST_CHARACTERS]
    name = f"{ability.id}_{digest}"
    owner = ability.name
    if role is Role.TARGET:
        name = f"target_{name}"
        owner = f"The target’s {ability.name}"
    return Fact(name, FactType.YES_NO, f"{owner}: {condition.words}")


def _build_rule(
    kind_name: str,
    schema: EffectKindSchema,
    reached: _Reached,
    kind_cites: tuple[str, ...],
    rulings: Mapping[str, Ruling],
) -> Rule:
    """The rule that explains and cites an effect. Its condition and value are kept apart."""
    holder = reached.chain[0]
    source = reached.chain[-1]
    name = source.name if source is holder else f"{source.name}, from {holder.name},"
    is_term = schema.type != "yes_no" and schema.combine is Combining.SUM
    text = schema.says
    if reached.effect.amount is not None:
        amount = value_text(reached.effect.amount, EFFECT_TYPES[schema.type]).replace("-", "−")
        sign = "+" if is_term and reached.effect.amount >= 0 else ""
        text = text.replace("{amount}", sign + amount)
    text = text.replace("{ability}", name).replace(",.", ".")

    cited_ids = [id for ability in reversed(reached.chain) for id in ability.cites]
    return Rule(
        id=f"{':'.join(ability.id for ability in reached.chain)}:{reached.position}",
        finding=kind_name,
        when=None,
        then=None,
        because=Sentence(text, (text,)),
        cites=tuple(rulings[id] for id in dict.fromkeys([*cited_ids, *kind_cites])),
        adds=is_term,
        ability=source.id,
    )
