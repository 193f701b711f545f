import pytest

from tests.support.rulebooks import starter
from wiki.catalogues.patterns import PatternReader


@pytest.fixture(scope="module", params=["wh40k-10e", "wh40k-11e"])
def reader(request):
    return PatternReader(starter(request.param).catalogue)


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("ADD 3 to charge\xa0rolls made for the bearer’s unit", [("roll_bonus", 3)]),
        ("This model has +4 to charge rolls.", [("roll_bonus", 4)]),
        (
            "- This model can re\u2011roll charge rolls.\n- This model has +2 to charge rolls.",
            [("rerolls_charge", None), ("roll_bonus", 2)],
        ),
    ],
)
def test_a_text_of_nothing_but_patterns_is_read_whole(reader, text, effects):
    reading = reader.read(text)
    assert [(each.kind, each.amount) for each in reading.effects] == effects
    assert reading.is_whole


def test_a_patterns_condition_goes_with_its_effects(reader):
    text = "While the bearer is leading a unit, add 3 to Charge rolls made for that unit."
    assert "leads" in reader.read(text).effects[0].condition


@pytest.mark.parametrize(
    "text",
    [
        "In a marsh, this model has +2 to charge rolls.",
        "This model has +2 to charge rolls against boats.",
        "Frogs only. This model has +2 to charge rolls.",
        "This model has +2 to charge rolls.\nUse this once a battle.",
        "This model has +2 to charge rolls (boats aside).",
    ],
)
def test_any_other_words_leave_a_reading_in_need_of_a_condition(reader, text):
    assert not reader.read(text).is_whole


@pytest.mark.parametrize(
    "text",
    [
        "It croaks.",
        "No frog can re-roll charge rolls.",
        "This model cannot re-roll charge rolls.",
        "Add D3 to Charge rolls made for this model.",
        "Add \u20111 to Charge rolls made for this model.",
        "Add 1.5 to Charge rolls made for this model.",
        "This model has +1 to charge rolls. In a marsh it has +2 instead.",
        "This model has +1 to charge rolls for each frog nearby.",
        "This model has +1 to charge rolls. Boats may only be charged from land.",
        "By day this model has +1 to charge rolls. By night this model can re-roll charge rolls.",
    ],
)
def test_nothing_is_read_where_the_patterns_may_not_tell_it_all(reader, text):
    assert reader.read(text) is None
