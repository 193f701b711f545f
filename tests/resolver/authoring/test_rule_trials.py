"""Trying one rule: where it fires, what it changes, and what it disagrees with."""

from fractions import Fraction

from resolver.authoring.rule_trials import try_rule
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.values import Status
from tests.support.rulebooks import TODAY, document, otherwise, rule, small, starter, verdict

NO_BY_DEFAULT = {"otherwise": otherwise("no")}


def warmachine_with_free_spirit(**more):
    """Warmachine, with a new ability whose holder may always charge."""
    data = document("warmachine-mk3")
    cites = [next(iter(data["rulings"]))]
    ability = {"name": "Free Spirit", "note": "It may always charge.", "cites": cites}
    when = "'free_spirit' in abilities and model_type == 'warjack'"
    added = rule("free-spirit", "yes", finding="may_charge", when=when, cites=cites, **more)
    data["abilities"] = {**data["abilities"], "free_spirit": ability}
    data["rules"] = [*data["rules"], added]
    return load_rulebook(data, Limits())


def test_a_warjack_with_a_new_ability_and_no_focus_is_found_to_be_disputed():
    after = warmachine_with_free_spirit()
    trial = try_rule(starter("warmachine-mk3"), after, "free-spirit", TODAY)

    no_focus = {"abilities": ("free_spirit",), "model_type": "warjack", "can_pay": False}
    assert no_focus in [clash.situation for clash in trial.clashes]
    for clash in trial.clashes:
        assert verdict(after, **clash.situation)["may_charge"].status is Status.DISPUTED
    assert (trial.change.before.value, trial.change.after.status) == (False, Status.DISPUTED)


def test_a_rule_fires_alone_where_it_can():
    after = small(rule("one", "yes", when="a or b"), rule("two", "yes", when="a"))
    assert try_rule(None, after, "one", TODAY).fires_in == {"a": False, "b": True}


def test_a_rule_that_cannot_fire_is_not_said_to():
    after = small(rule("never", "yes", when="n > 5 and n < 3"), result=NO_BY_DEFAULT)
    trial = try_rule(None, after, "never", TODAY)
    assert (trial.fires_in, trial.change, trial.clashes) == (None, None, ())


def test_rules_that_meet_at_one_number_clash_there():
    after = small(rule("near", "yes", when="n * 2 <= 75"), rule("far", "no", when="n - 30 >= 7.5"))
    (clash,) = try_rule(None, after, "near", TODAY).clashes
    assert (clash.other.id, clash.situation) == ("far", {"n": Fraction(75, 2)})


def test_an_override_settles_a_clash():
    after = small(rule("one", "yes", when="a"), rule("two", "no", when="b", overrides=["one"]))
    assert try_rule(None, after, "one", TODAY).clashes == ()


def test_a_clash_is_found_where_the_rule_that_would_settle_it_is_silent():
    settler = rule("settler", "no", when="n < 90", overrides=["one", "two"])
    after = small(rule("one", "yes", when="a"), rule("two", "no", when="b"), settler)
    (clash,) = try_rule(None, after, "one", TODAY).clashes
    assert clash.situation["n"] >= 90


def test_a_moved_boundary_is_shown_between_the_old_and_the_new():
    before = small(rule("near", "yes", when="n <= 40"), result=NO_BY_DEFAULT)
    after = small(rule("near", "yes", when="n < 40"), result=NO_BY_DEFAULT)
    change = try_rule(before, after, "near", TODAY).change
    assert (change.situation, change.before.value, change.after.value) == ({"n": 40}, True, False)
