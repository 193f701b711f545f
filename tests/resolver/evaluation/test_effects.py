"""Language 2: kinds of effect, the abilities that have them, and their conditions."""

from datetime import date

import pytest

from resolver.abilities import Role
from resolver.errors import RulebookError, SituationError
from resolver.profiles import Profile, ProfileAbility, Variant
from resolver.situations.filling import Filling, fill_from
from resolver.verdicts.abilities import find_not_counted, pass_over_idle_conditions
from resolver.verdicts.answer import answer_question
from tests.support.rulebooks import otherwise, rule, small, verdict


def ability(name, *effects, **more):
    return {"name": name, "effects": list(effects), "cites": ["core"], **more}


def adds(amount, kind="bonus", **more):
    return {"kind": kind, "amount": str(amount), **more}


ABILITIES = {
    "haste": ability("Haste", adds(2), spellings=["Hâte, Greater"]),
    "mire": ability("Mire", adds(-1)),
    "fury": ability("Fury", adds(3), condition="the target is living"),
    "whip": ability("Whip", adds(2, "reach")),
    "pike": ability("Pike", adds(4, "reach")),
    "chant": ability("Chant", {"grants": "haste"}, affects="others"),
    "hymn": ability("Hymn", {"grants": "chant", "condition": "it can hear"}),
    "lure": ability("Lure", adds(1, "lent")),
    "old": ability("Old", adds(5), cites=["old"]),
    "omen": {"name": "Omen"},
    "seer": ability("Seer", {"grants": "omen"}),
    "tough": {"name": "Tough", "irrelevant": True},
}


def book(abilities=ABILITIES, **facts):
    """`move` is `n` and the bonuses, and the result is whether that makes 10."""
    says = {"type": "number", "label": "Adds", "says": "{ability} gives {amount}."}
    held = {"type": "set", "assume": []}
    return small(
        rule("own", finding="move", add="bonus"),
        rule("lent", finding="move", add="lent"),
        result={"otherwise": otherwise("move >= 10")},
        findings={"move": {"type": "number", "otherwise": otherwise("n")}},
        facts={
            "abilities": held | {"abilities_of": "charger"},
            "theirs": held | {"abilities_of": "target"},
            **facts,
        },
        rulings={"old": {"title": "Old", "authority": "errata", "until": "2020-01-01"}},
        language=2,
        effects={
            "bonus": says,
            "reach": says | {"combine": "greatest"},
            "lent": says | {"on": "target"},
        },
        abilities=abilities,
        stats={"move": {"label": "Move", "charger": ["n"]}},
        questions={
            "q": {"title": "Q?", "answer": "result", "findings": ["result"], "facts": ["n"]}
        },
    )


BOOK = book()
QUESTION = BOOK.questions["q"]


def move(*abilities, **more):
    return verdict(BOOK, n=6, abilities=list(abilities), **more)["move"]


def test_amounts_add_up_and_each_is_explained():
    conclusion = move("Haste", "Mire")
    assert conclusion.value == 7
    assert "Haste gives +2" in conclusion.because
    assert "Mire gives −1" in conclusion.because


def test_a_kind_may_take_the_greatest_amount():
    assert verdict(BOOK, abilities=["whip", "pike"]).decision("reach").value == 4


def test_an_effect_counts_only_on_its_own_side():
    assert move("Lure", theirs=["Haste"]).value == 6
    assert move(theirs=["Lure"]).value == 7


@pytest.mark.parametrize(
    "names", [["Haste", "HASTE", "hate greater"], ["Chant"], ["Chant", "Haste"], ["Hymn", "Haste"]]
)
def test_one_ability_counts_once_however_it_is_spelt_or_granted(names):
    assert move(*names).value == 8


def test_a_grant_passes_its_condition_on():
    (path,) = move("Hymn").needs
    field = path.removeprefix("conditions.")
    assert move("Hymn", conditions={field: True}).value == 8
    assert move("Hymn", conditions={field: False}).value == 6


@pytest.mark.parametrize(("n", "is_asked"), [(6, False), (7, True), (9, True), (10, False)])
def test_a_condition_is_asked_only_if_it_could_change_the_answer(n, is_asked):
    settled = pass_over_idle_conditions(verdict(BOOK, n=n, abilities=["Fury"]), QUESTION)
    assert bool(answer_question(settled, QUESTION).needs) is is_asked
    assert bool(settled.passed_over) is not is_asked
    if not is_asked:
        assert settled["result"].value is (n >= 10)


def test_two_conditions_that_matter_only_together_are_both_asked():
    given = verdict(BOOK, n=5, abilities=["Fury", "Hymn"])
    assert len(answer_question(pass_over_idle_conditions(given, QUESTION), QUESTION).needs) == 2


def test_abilities_that_are_not_known_leave_the_sum_open():
    assert verdict(BOOK, n=6, abilities=None)["move"].needs == ("abilities",)


def test_an_ability_with_no_effects_is_not_counted_even_if_it_is_granted():
    given = verdict(BOOK, abilities=["Seer", "Tough", "Haste"])
    assert [each.name for each in find_not_counted(given.evaluation)] == ["Omen"]


@pytest.mark.parametrize(("year", "total", "not_counted"), [(2019, 11, 0), (2021, 6, 1)])
def test_an_ability_whose_ruling_has_lapsed_is_not_counted(year, total, not_counted):
    given = verdict(BOOK, as_of=date(year, 1, 1), n=6, abilities=["Old"])
    assert given["move"].value == total
    assert len(find_not_counted(given.evaluation)) == not_counted


def test_an_unknown_ability_is_refused_with_a_suggestion():
    with pytest.raises(SituationError, match="Did you mean “Haste”"):
        move("Hast")


@pytest.mark.parametrize(
    ("abilities", "message"),
    [
        ({"x": ability("X", {"grants": "y"}), "y": ability("Y", {"grants": "x"})}, "in a circle"),
        ({"x": ability("X", adds(1, "bonsu"))}, "bonsu"),
        ({"x": ability("X", {"kind": "bonus"})}, "needs an amount"),
        ({"x": ability("X", adds(1), cites=[])}, "No effect without a ruling"),
        ({"x": ability("Same"), "y": ability("Y", spellings=["same!"])}, "already means"),
    ],
)
def test_a_faulty_ability_is_refused(abilities, message):
    with pytest.raises(RulebookError, match=message):
        book(abilities)


def having(*names):
    return tuple(map(ProfileAbility, names))


def test_a_profile_gives_what_it_holds_and_names_what_cannot_be_counted():
    abilities = (*having("HASTE", "Chant", "Tough", "Unheard Of"), ProfileAbility("Hat", False))
    profile = Profile("p", "P", stats={"move": "7", "other": "1"}, abilities=abilities)
    assert fill_from(profile, Role.CHARGER, BOOK) == Filling(
        {"n": "7"}, ("haste",), ("Unheard Of",), for_others=("chant",)
    )
    assert fill_from(profile, Role.TARGET, BOOK).facts == {}


def test_until_a_weapon_is_chosen_only_what_all_share_is_given():
    whip = Variant("Whip", {"move": "5"}, having("Whip", "Mire"))
    profile = Profile(
        "p", "P", stats={"move": "7"}, weapons=(whip, Variant("Fist", {}, having("Mire")))
    )
    assert fill_from(profile, Role.CHARGER, BOOK) == Filling({}, ("mire",), ("Whip",))
    chosen = fill_from(profile, Role.CHARGER, BOOK, weapon=whip)
    assert chosen == Filling({"n": "5"}, ("whip", "mire"), ())


def test_a_fact_may_be_assumed_of_a_named_charger_alone():
    rulebook = book(a={"type": "yes_no", "assume_if_named": "yes"})
    assert fill_from(Profile("p", "P"), Role.CHARGER, rulebook).facts == {"a": "yes"}
    assert fill_from(Profile("p", "P"), Role.TARGET, rulebook).facts == {}
    with pytest.raises(RulebookError, match="perhaps"):
        book(a={"type": "yes_no", "assume_if_named": "perhaps"})
