from datetime import date

import pytest

from resolver.errors import RulebookError
from resolver.values import Status
from tests.support.rulebooks import otherwise, rule, small, verdict


def result(book, **given):
    return verdict(book, **given)["result"]


@pytest.mark.parametrize(
    ("expression", "given", "value"),
    [
        ("a and b", {"b": False}, False),
        ("a or b", {"b": True}, True),
        ("b if a else c", {"a": True, "b": True}, True),
    ],
)
def test_an_unknown_that_cannot_matter_is_not_asked_for(expression, given, value):
    assert result(small(rule("only", expression)), **given).value is value


def test_unknown_is_not_no():
    book = small(rule("hit", "yes", when="a and (b or c)"), result={"otherwise": otherwise("no")})
    found = result(book, a=True, b=False)
    assert (found.status, found.needs) == (Status.NEEDS_FACTS, ("c",))


def test_a_rule_that_is_certainly_beaten_asks_for_nothing():
    book = small(rule("low", "yes", when="a"), rule("high", "no", when="b", overrides=["low"]))
    assert result(book, b=True).value is False


def test_an_override_reaches_through_a_rule_that_does_not_fire():
    book = small(
        rule("low", "yes"),
        rule("middle", "yes", when="a", overrides=["low"]),
        rule("high", "no", overrides=["middle"]),
    )
    found = verdict(book, a=False)
    assert found["result"].because == "By high."
    assert [each.because for each in found.beaten("result")] == ["By low."]


def test_rules_that_disagree_are_a_dispute_that_reaches_what_rests_on_it():
    book = small(
        rule("for", "yes", finding="inner"),
        rule("against", "no", finding="inner"),
        findings={"inner": {"type": "yes_no"}},
        result={"type": "number", "otherwise": otherwise("5 if inner else 7")},
    )
    found = result(book)
    assert found.status is Status.DISPUTED
    assert sorted(each.value for each in found.candidates) == [5, 7]


@pytest.mark.parametrize(
    ("a", "status"), [(True, Status.DECIDED), (False, Status.NOT_APPLICABLE), (None, "needs_facts")]
)
def test_a_gate_decides_whether_the_question_arises(a, status):
    assert result(small(rule("only", "yes"), result={"only_if": "a"}), a=a).status == status


def test_silence_and_a_declared_gap_are_both_not_covered():
    book = small(rule("gap", when="a", not_covered=True), rule("some", "yes", when="b"))
    assert result(book, a=False, b=False).status is Status.NOT_COVERED
    assert result(book, a=True, b=True).status is Status.NOT_COVERED
    assert result(book, a=True, b=False).because == "By gap."


def test_modifiers_add_up_each_with_its_own_reason():
    book = small(
        rule("aim", add="2", when="a"),
        rule("cover", add="-4", when="b"),
        result={"type": "number", "otherwise": otherwise("n")},
    )
    found = result(book, n=7, a=True, b=True)
    assert (found.value, found.because) == (5, "By default. By aim. By cover. That makes 5.")
    assert result(book, n=7, a=True).needs == ("b",)


def test_only_the_assumptions_that_were_leaned_on_are_listed():
    assumed = {name: {"type": "yes_no", "assume": "yes"} for name in "ab"}
    book = small(rule("only", "a or b"), facts=assumed)
    assert result(book).assumed == {"a": True}
    assert result(book, a=None, b=None).status is Status.NEEDS_FACTS


def test_an_unconfirmed_foundation_shows_after_the_deciding_ruling():
    book = small(
        rule("base", "yes", finding="inner", cites=["hearsay"]),
        rule("top", "inner"),
        findings={"inner": {"type": "yes_no", "internal": True}},
        rulings={"hearsay": {"title": "Hearsay", "authority": "unconfirmed"}},
    )
    assert [ruling.id for ruling in result(book).rulings] == ["core", "hearsay"]
    assert result(book).unconfirmed


@pytest.mark.parametrize(
    ("day", "value"),
    [("2020-12-31", True), ("2021-01-01", False), ("2021-12-31", False), ("2022-01-01", True)],
)
def test_a_rule_counts_only_while_all_it_cites_is_in_force(day, value):
    errata = {"title": "E", "authority": "errata", "from": "2021-01-01", "until": "2022-01-01"}
    book = small(
        rule("old", "yes"),
        rule("new", "no", overrides=["old"], cites=["core", "errata"]),
        rulings={"errata": errata},
    )
    assert result(book, as_of=date.fromisoformat(day)).value is value


@pytest.mark.parametrize(
    ("day", "cited"), [("2020-12-31", ["old"]), ("2021-01-01", []), ("2022-01-01", ["newest"])]
)
def test_a_rule_that_cites_a_ruling_and_its_successor_rests_on_the_one_in_force(day, cited):
    rulings = {
        "old": {"until": "2021-01-01", "superseded_by": "new"},
        "new": {"from": "2021-01-01", "until": "2022-01-01", "superseded_by": "newest"},
        "newest": {"from": "2022-01-01"},
    }
    book = small(
        rule("both", "yes", cites=["old", "newest"]),
        rulings={id: {"title": id, "authority": "errata", **more} for id, more in rulings.items()},
    )
    found = result(book, as_of=date.fromisoformat(day))
    assert [each.id for each in found.rulings] == cited
    assert found.status is (Status.DECIDED if cited else Status.NOT_COVERED)


@pytest.mark.parametrize(("given", "value"), [("ac", False), ("bc", False), ("ab", True)])
def test_a_rule_overrides_every_rule_of_a_group(given, value):
    book = small(
        rule("first", "yes", when="a", group="allowed"),
        rule("second", "yes", when="b", group="allowed"),
        rule("ban", "no", when="c", overrides=["allowed"]),
    )
    assert result(book, **{name: name in given for name in "abc"}).value is value


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"group": "allowed", "overrides": ["allowed"]}, "its own group"),
        ({"group": "first"}, "is the id of a rule"),
        ({"overrides": ["alowed"]}, "Did you mean “allowed”"),
    ],
)
def test_a_group_that_makes_no_sense_is_refused(second, message):
    with pytest.raises(RulebookError, match=message):
        small(rule("first", "yes", group="allowed"), rule("second", "no", **second))
