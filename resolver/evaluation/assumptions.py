"""Turns what a situation gives for a fact into a reading, with assumptions filled in."""

from dataclasses import replace

from resolver.geometry.shapes import bearing, round_to_tolerance
from resolver.situations.facts import RECORD_TYPES, Fact, FactType
from resolver.situations.read import Situation
from resolver.situations.table import build_piece
from resolver.values import Reading, Record, Value, records_in, unknown


def read_fact(fact: Fact, values: Situation, path: str) -> Reading:
    """Reads a fact from a situation, or a field from a record. `path` names the reading."""
    left_out = fact.name not in values
    value = values.get(fact.name, fact.assume)
    if value is None:
        return Reading(path, unknown(path), left_out=left_out)
    if fact.type in RECORD_TYPES:
        value = _read_record(fact, value, path)
    elif fact.type is FactType.LIST:
        value = tuple(_read_record(fact, row, f"{path}.{index}") for index, row in enumerate(value))
    return Reading(path, value, assumed=left_out, left_out=left_out)


def _read_record(fact: Fact, values: Situation, path: str) -> Record:
    """Reads a record, one row of a list, or the table."""
    fields = {}
    for name, field in fact.fields.items():
        fields[name] = read_fact(field, values, f"{path}.{name}")
    key = values.get(fact.key) if fact.key else None

    if fact.placing:
        # Every piece has a name: a row's is its key, and a lone record's is that of its fact.
        piece_name = key or fact.name
        if values.get("name") is None:
            fields["name"] = Reading(f"{path}.name", piece_name, left_out=True)
        return Record(fields, piece_name, build_piece(fact.placing.shape, values, piece_name))

    if fact.type is not FactType.TABLE:
        return Record(fields, key, is_typed=True)
    table = Record(fields, key)
    _assume_table_angles(fact, table)
    return table


def _assume_table_angles(table_fact: Fact, table: Record) -> None:
    """Fills in the angles of the table and of all that stands on it.

    This waits until the whole table is read, because an angle may point at any of its pieces.
    """
    _assume_angles(table_fact, table, table)
    for name, field in table_fact.fields.items():
        for record in records_in(table.fields[name].value):
            _assume_angles(field, record, table)


def _assume_angles(fact: Fact, record: Record, table: Record) -> None:
    """Points each of a record's angles that was left out at the base that it is assumed to face."""
    for name, angle in fact.fields.items():
        if not angle.towards or not record.fields[name].left_out:
            continue
        facing: Value = table.fields[angle.of].value if angle.of else record
        faced = table.fields[angle.towards].value
        heading = round_to_tolerance(bearing((facing.piece.x, facing.piece.y), faced.piece.centre))
        record.fields[name] = replace(record.fields[name], value=heading, assumed=True)
