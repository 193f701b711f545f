"""Turns what a situation gives for a fact into a reading, with assumptions filled in."""

from dataclasses import replace

from resolver.geometry.shapes import bearing, rounded
from resolver.situations.facts import RECORDS, Fact, FactType
from resolver.situations.read import Situation
from resolver.situations.table import piece_of
from resolver.values import Reading, Record, Value, unknown


def reading_of(fact: Fact, given: Situation, path: str) -> Reading:
    value, left_out = given.get(fact.name, fact.assume), fact.name not in given
    if value is None:
        return Reading(path, unknown(path), left_out=left_out)
    if fact.type in RECORDS:
        value = _record(fact, value, path)
    elif fact.type is FactType.LIST:
        value = tuple(_record(fact, row, f"{path}.{index}") for index, row in enumerate(value))
    return Reading(path, value, assumed=left_out, left_out=left_out)


def _record(fact: Fact, given: Situation, path: str) -> Record:
    fields = {name: reading_of(each, given, f"{path}.{name}") for name, each in fact.fields.items()}
    key = given.get(fact.key) if fact.key else None
    if fact.placing:
        name = key or fact.name
        if given.get("name") is None:
            fields["name"] = Reading(f"{path}.name", name, left_out=True)
        return Record(fields, name, piece_of(fact.placing.shape, given, name))
    if fact.type is FactType.TABLE:
        _aim(fact, fields, None, fields)
        for name, each in fact.fields.items():
            value = fields[name].value
            for row in value if isinstance(value, tuple) else [value]:
                if isinstance(row, Record):
                    _aim(each, row.fields, row, fields)
    return Record(fields, key)


def _aim(fact: Fact, fields: dict[str, Reading], owner: Value, table: dict[str, Reading]) -> None:
    """Points each angle that was left out at the base that it is assumed to face."""
    for name, angle in fact.fields.items():
        if angle.towards and fields[name].left_out:
            start = (table[angle.of].value if angle.of else owner).piece
            end = table[angle.towards].value.piece
            value = rounded(bearing((start.x, start.y), end.centre))
            fields[name] = replace(fields[name], value=value, assumed=True)
