"""Situations generated from a rulebook's own facts."""

from fractions import Fraction

from hypothesis import strategies as st

from resolver.situations.facts import FactType

NAMES = ["Ash", "Bolt", "Cog"]


def values(fact):
    """Returns a strategy for a fact's values, or None for a type that is not generated."""
    match fact.type:
        case FactType.YES_NO:
            return st.booleans()
        case FactType.DISTANCE | FactType.NUMBER:
            halves = st.one_of(st.integers(0, 6), st.integers(0, 28), st.integers(0, 52))
            return halves.map(lambda count: (fact.minimum or 0) + Fraction(count, 2))
        case FactType.WHOLE | FactType.ROLL:
            return st.integers(max(fact.minimum or 0, -3), fact.maximum or 16)
        case FactType.CHOICE:
            return st.sampled_from(list(fact.choices))
        case FactType.SET:
            return st.lists(st.sampled_from(list(fact.choices)), max_size=4)
        case FactType.TEXT | FactType.NAME:
            return st.sampled_from(NAMES)
        case FactType.NAMES:
            return st.lists(st.sampled_from(NAMES), max_size=2)
        case FactType.LIST if fact.key:
            rows = [records(fact.fields, {fact.key: st.just(name)}) for name in NAMES]
            return st.tuples(*rows).map(list)
        case FactType.LIST:
            return st.lists(records(fact.fields), max_size=3)
    return None


def records(facts, fixed=None):
    """Returns a strategy for situations in which every fact is known: given, or else assumed."""
    required = {}
    optional = {}
    for name, fact in facts.items():
        strategy = values(fact)
        if strategy is None:
            continue
        if fact.has_assumption:
            optional[name] = strategy
        else:
            required[name] = strategy

    @st.composite
    def record(draw):
        chosen = dict(required)
        if optional:
            for name in draw(st.lists(st.sampled_from(sorted(optional)), max_size=5)):
                chosen[name] = optional[name]
        chosen.update(fixed or {})
        return draw(st.fixed_dictionaries(chosen))

    return record()


def with_unknowns(situation, facts, random, key=None):
    """Marks about a quarter of a situation's values unknown, but never a row's key."""
    hidden = {}
    for name, value in situation.items():
        fact = facts[name]
        if name != key and random.random() < 0.25:
            value = None
        elif fact.type is FactType.LIST:
            value = [with_unknowns(row, fact.fields, random, fact.key) for row in value]
        hidden[name] = value
    return hidden
