"""Whatever is fed to the parser or the loader, it loads or is refused cleanly."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from resolver.authoring.examples import check_example, example_verdict
from resolver.authoring.plain_english import rule_text
from resolver.errors import RulebookError, SituationError
from resolver.limits import Limits
from resolver.loading import load_rulebook
from tests.support.rulebooks import TODAY, document, rule, small, verdict
from wiki.text.yaml_read import FileError, parse_yaml
from wiki.text.yaml_write import dump_yaml

PIECES = """a b n x 0 1 2.5 'x' yes ( ) [ ] { } , : . + - * / ** < == = in not and or if else
for lambda
min count any sum dice mean chance applies given gap within # " ’ \\ @ ... 1j None await"""
SOURCES = st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | st.text(max_size=20)
WORDS = st.sampled_from(
    ["yes", "gap", "table", "list", "record", "base", "fan", "name", "angle", "-1", "", "1"]
)
VALUES = st.recursive(
    st.none() | WORDS | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(WORDS | st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=5,
)
KEYS = [
    "type",
    "shape",
    "of",
    "towards",
    "key",
    "assume",
    "measured",
    "fields",
    "min",
    "varies",
    "look",
    "then",
]


@settings(max_examples=1500)
@given(SOURCES, st.sampled_from(["yes_no", "number"]))
def test_any_expression_is_refused_or_can_be_run_and_read_back(source, kind):
    try:
        book = small(rule("only", source), result={"type": kind})
    except RulebookError as refusal:
        assert all(problem.message for problem in refusal.problems)  # noqa: PT017
    else:
        assert verdict(book, a=True, n=0)["result"].because
        assert rule_text(book.rules["only"], book)


def places(value):
    """Yields every dict or list inside a document, once with each of its keys or indexes."""
    if isinstance(value, dict):
        keys = list(value)
    elif isinstance(value, list):
        keys = range(len(value))
    else:
        return
    for key in keys:
        yield value, key
        yield from places(value[key])


def assert_passes_only_if_right(book, example):
    """Damage may break an example, but then `failures` must name each finding that went wrong."""
    reported = check_example(book, example, TODAY)
    try:
        actual = example_verdict(book, example, TODAY)
    except SituationError:
        assert reported or example.refused
        return
    if example.refused:
        assert reported
        return
    for expected in example.expectations:
        conclusion = actual[expected.finding]
        is_wrong = conclusion.status is not expected.status
        if expected.places is None and conclusion.value != expected.value:
            is_wrong = True
        if is_wrong:
            assert any(line.startswith(f"{expected.finding} should be") for line in reported)


@pytest.mark.parametrize("game", ["punkapocalyptic", "horus-heresy-2e"])
@settings(max_examples=120)
@given(
    random=st.randoms(use_true_random=True), value=VALUES, key=st.sampled_from([None, None, *KEYS])
)
def test_a_rulebook_damaged_anywhere_is_refused_or_runs(game, random, value, key):
    damaged = copy.deepcopy(document(game))
    section = random.choice(
        ["facts", "facts", "findings", "drawing", "questions", "rules", "examples"]
    )
    within, place = random.choice(list(places(damaged[section])))
    if key and isinstance(within, dict):
        place = key
    within[place] = value
    try:
        book = load_rulebook(damaged, Limits())
    except RulebookError as refusal:
        assert all(problem.message for problem in refusal.problems)  # noqa: PT017
    else:
        for example in book.examples:
            assert_passes_only_if_right(book, example)


def test_damage_that_still_loads_is_caught_by_an_example():
    damaged = copy.deepcopy(document("punkapocalyptic"))
    for damaged_rule in damaged["rules"]:
        if damaged_rule.get("then") == "yes":
            damaged_rule["then"] = "no"
    book = load_rulebook(damaged, Limits())
    assert any(check_example(book, example, TODAY) for example in book.examples)
    for example in book.examples:
        assert_passes_only_if_right(book, example)


@given(VALUES)
def test_anything_else_is_no_rulebook(value):
    with pytest.raises(RulebookError):
        load_rulebook(value, Limits())


@settings(max_examples=300)
@given(st.text("a:-[]{}'\"#&*!|>%@?\n\t ,\\x", max_size=16), VALUES)
def test_any_text_is_read_or_refused_and_any_value_survives_being_written(text, value):
    with suppress(FileError):
        parse_yaml(text, "text")
    assume("\\u0000" not in json.dumps(value))  # PostgreSQL cannot store it, so it is refused.
    assert parse_yaml(dump_yaml({"key": value}), "text").data == {"key": value}


def test_huge_loops_are_refused_on_saving():
    hundred = list(range(100))
    for source in (
        f"sum([x for x in {hundred} for y in {hundred} for z in {hundred}])",
        "sum(range(1000000))",
    ):
        with pytest.raises(RulebookError, match=r"go round more than|no function"):
            small(rule("only", source), result={"type": "number"})
