"""The cases on which a library's defaults would misread a file, or change a stored digest."""

import pytest

from resolver.errors import Problem
from wiki.text.decoding import decode_text
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.text.yaml_write import dump_yaml
from wiki.transfer.games.read import digest
from wiki.transfer.spreadsheets.dates import parse_sheet_date
from wiki.transfer.spreadsheets.guessing import guess_columns
from wiki.transfer.spreadsheets.source import RulingSource

LONG_TEXT = "The model charges. " * 5000
WESTERN_TEXTS = {
    "empty": "",
    "one letter": "é",
    "two letters": "é½",
    "symbols": "½×±§…€" * 40,
    "one accent in a long file": f"{LONG_TEXT}é{LONG_TEXT}",
    "names an encoding": "# coding: cp1252\ncharset=utf-8 Café",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", WESTERN_TEXTS)
def test_text_is_decoded_from_every_promised_encoding(name, encoding):
    text = WESTERN_TEXTS[name]
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["″", "−−″’", "灰の道", "Ã©", "§±×é", "\x1b½" * 30])
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decode_text(text.encode()) == text


@pytest.mark.parametrize("content", [b"a\0b", b"\x81\x8d", "Title".encode("utf-16")[:-1]])
def test_other_bytes_are_not_text(content):
    assert decode_text(content) is None


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Title\nStop, then go\n", "Stop, then go"),
        ("Title;Date\nStop, then go\n", "Stop, then go"),
        ("Title;Text;Notes, other\nDrag;x;y\n", "Drag"),
        ("Source\tTitle\nSay 'a', 'b', c\tDrag\n", "Drag"),
        ('Rulings, 2021\n\nTitle|Text\nDrag|"one,\ntwo"\n', "Drag"),
    ],
)
def test_the_headings_decide_the_separator(text, title):
    sheet = RulingSource(text, guess_columns(text).columns).read()
    assert [row.cells["title"] for row in sheet.rows] == [title]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("03.04.2021", "2021-04-03"),
        ("6.13.2021", "2021-06-13"),
        ("04/04/2021", "2021-04-04"),
        ("3 Sept 69", "1969-09-03"),
        ("2021年6月13日", "2021-06-13"),
        ("99-06-13", "1999-06-13"),
        ("2021-06-013", "2021-06-13"),
    ],
)
def test_rarer_spellings_of_a_date(text, expected):
    assert parse_sheet_date(text).isoformat() == expected


def test_yaml_is_quoted_only_where_it_must_be():
    rule = {"when": "'x' in y", "then": "no", "add": "-1.5", "cites": ["a", "b"], "note": "null"}
    assert dump_yaml([rule]).splitlines() == [
        "- when: \"'x' in y\"",
        "  then: no",
        "  add: -1.5",
        "  cites: [a, b]",
        '  note: "null"',
    ]
    assert dump_yaml("gap > 12") == "gap > 12\n"


@pytest.mark.parametrize(
    "text", ["", "~", "a\n\n b ", "\x85", "see #3", "long " * 500], ids=range(6)
)
def test_awkward_text_survives_as_a_value_and_as_a_key(text):
    data = {"value": text, text: [text]}
    assert parse_yaml(dump_yaml(data), "text").data == data


def test_digests_are_the_ones_that_earlier_exports_hold():
    data = {
        "a": "-1.4",
        "b": [["x, y", "z"], {"k": None, "on": True}, []],
        "text": 'Stop at 3"\n\xa0灰: #1',
    }
    assert digest(data) == "465652da44d7437b"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a:\xa01\nb:\xa02\n", 1),
        ("a: 1\nb:\xa02\nc: 3\n", 2),
        ("a:\n\xa0\xa0b: 1\n", 2),
        ("a:\n  -\xa0b\n", 2),
    ],
)
def test_a_no_break_space_in_the_layout_of_yaml_is_named(text, line):
    with pytest.raises(FileError, match=f"game.yaml:{line}: This line has a no-break space"):
        raise parse_yaml(text, "game.yaml").error([Problem(("a",), "This is wrong.")])


@pytest.mark.parametrize("value", ["3\xa0inches", "Note:\xa0this", "\xa0a", "a\n\xa0b\n"])
def test_a_no_break_space_in_a_value_is_kept(value):
    data = {"a": value, "b": [value], "c": [{"d": value}]}
    assert parse_yaml(dump_yaml(data), "game.yaml").data == data
