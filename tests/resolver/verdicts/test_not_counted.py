import pytest

from resolver.errors import InvalidInputError
from resolver.verdicts.abilities import find_not_counted
from tests.support.rulebooks import rule, small, verdict

BONUS = [{"kind": "bonus", "amount": 2}]


def book(**abilities):
    for id, ability in abilities.items():
        ability.update(name=id.title(), cites=["core"])
    return small(
        rule("adds-up", "bonus"),
        language=2,
        result={"type": "number"},
        facts={
            "mine": {"type": "set", "abilities_of": "charger", "assume": []},
            "theirs": {"type": "set", "abilities_of": "target", "assume": []},
        },
        effects={"bonus": {"type": "number", "label": "Adds", "says": "{ability} is {amount}."}},
        abilities=abilities,
    )


def not_counted(rulebook, **given):
    return [ability.name for ability in find_not_counted(verdict(rulebook, **given).evaluation)]


def test_an_ability_is_not_counted_only_on_the_sides_that_it_lists():
    rulebook = book(gust={"effects": BONUS, "note": "It blows.", "not_counted_on": ["target"]})
    assert rulebook.abilities["gust"].status == "counted"
    assert not_counted(rulebook, mine=["gust"]) == []
    assert not_counted(rulebook, theirs=["gust"]) == ["Gust"]


def test_a_partly_counted_ability_keeps_its_effects_and_is_named_once():
    sides = ["charger", "target"]
    rulebook = book(gust={"effects": BONUS, "note": "It blows.", "not_counted_on": sides})
    assert verdict(rulebook, mine=["gust"])["result"].value == 2
    assert not_counted(rulebook, mine=["gust"], theirs=["gust"]) == ["Gust"]


def test_a_granted_ability_is_judged_on_the_side_that_has_it():
    rulebook = book(
        storm={"effects": [{"grants": "gust"}]},
        gust={"note": "It blows.", "not_counted_on": ["charger"]},
    )
    assert rulebook.abilities["gust"].status == "not_counted"
    assert not_counted(rulebook, mine=["storm"]) == ["Gust"]
    assert not_counted(rulebook, theirs=["storm"]) == []


def test_a_reminder_is_counted_and_a_bare_name_is_not():
    rulebook = book(flag={"note": "It waves."}, gust={})
    assert not_counted(rulebook, mine=["flag"], theirs=["gust"]) == ["Gust"]


def test_what_is_left_out_must_be_said():
    with pytest.raises(InvalidInputError, match="Say what it does that is not counted"):
        book(gust={"effects": BONUS, "not_counted_on": ["charger"]})
