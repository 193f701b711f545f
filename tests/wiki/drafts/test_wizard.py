"""A new game's rules, made from answers about how its charge works."""

from fractions import Fraction
from itertools import product

import pytest

from tests.support.drafts import Drafting
from tests.support.live_forms import LiveForm
from tests.support.site import words
from wiki.articles.models import Game

GAME = "/games/next"
pytestmark = pytest.mark.django_db

BOTH = {
    "distance": "both",
    "move_label": "Pace",
    "dice_count": 2,
    "reach": '1"',
    "forbidden": "Ran this turn\nGap",
    "rerolls": "all one",
    "failure": "only_the_roll",
}


@pytest.fixture
def founder(moderator):
    assert moderator.post("/new-game", {"name": "Next", "slug": "next"}).url == f"{GAME}/set-up"
    return moderator


def set_up(client, **answers):
    """Answers the questions and publishes the draft."""
    review = client.post(f"{GAME}/set-up", answers, follow=True)
    draft = Drafting(client, url=review.context["draft"].get_absolute_url())
    assert "Rulebook 1 is published" in words(draft.publish(review))


def findings(client, **situation):
    body = {"situation": situation}
    reply = client.post(f"/api/v1{GAME}/resolve", body, content_type="application/json").json()
    return {name: each.get("value", each["status"]) for name, each in reply["findings"].items()}


def chance_of(needed, count, total=sum):
    rolls = list(product(range(1, 7), repeat=count))
    return pytest.approx(
        float(Fraction(sum(total(r) >= needed for r in rolls), len(rolls))), abs=1e-4
    )


def test_a_move_plus_dice_with_re_rolls_and_things_that_forbid_it(founder):
    set_up(founder, **BOTH)
    at = {"move": 5, "gap": "14.5"}
    assert findings(founder, **at)["roll_needed"] == 9
    assert findings(founder, **at)["charge_chance"] == chance_of(9, 2)
    assert findings(founder, **at, reroll_all=True)["charge_chance"] == pytest.approx(
        1 - (26 / 36) ** 2, abs=1e-4
    )
    # 10 rolls make 9 at once. Of the rest, 4 keep a 6, 6 keep a 5, 7 keep a 4 and 5 keep a 3.
    assert findings(founder, **at, reroll_one=True)["charge_chance"] == pytest.approx(
        (10 * 6 + 4 * 4 + 6 * 3 + 7 * 2 + 5 * 1) / 216, abs=1e-4
    )
    assert (
        findings(founder, **at, reroll_one=True, reroll_all=True)["charge_chance"] == "not_covered"
    )
    assert findings(founder, **at, charge_roll=9)["charge_succeeds"] is True
    failed = findings(founder, **at, charge_roll=8)
    assert (failed["charge_succeeds"], failed["failed_move"]) == (False, 8)
    assert findings(founder, **at, ran_this_turn=True)["may_charge"] is False
    assert findings(founder, **at, gap_2=True)["may_charge"] is False

    guide = founder.get(f"{GAME}/articles/charging")
    assert "It needs 7 or more: a chance of 58.3%." in words(guide)
    assert "A charger goes its Pace plus 2D6 inches." in words(guide)
    assert {ruling.authority for ruling in Game.objects.get(slug="next").rulings.all()} == {
        "unconfirmed"
    }


def test_a_fixed_move_with_a_reach_for_each_model(founder):
    source = {"source": "Invented, page 1", "authority": "playtest"}
    set_up(
        founder,
        distance="move",
        move_times=2,
        bonus="1 1/2",
        own_reach="on",
        failure="half_move",
        **source,
    )
    assert findings(founder, move=4, reach=2, gap="11.5")["charge_succeeds"] is True
    failed = findings(founder, move=4, reach=2, gap="11.6")
    assert (failed["charge_succeeds"], failed["failed_move"]) == (False, 4.75)
    assert {ruling.authority for ruling in Game.objects.get(slug="next").rulings.all()} == {
        "playtest"
    }


@pytest.mark.parametrize(("keeping", "best_first"), [("highest", True), ("lowest", False)])
def test_dice_of_which_some_are_kept(founder, keeping, best_first):
    set_up(founder, distance="dice", dice_count=3, keeping=keeping, kept=2, reach=0, furthest=11)
    expected = chance_of(8, 3, lambda roll: sum(sorted(roll, reverse=best_first)[:2]))
    assert findings(founder, gap=8)["charge_chance"] == expected
    assert findings(founder, gap="11.5")["may_charge"] is False


def test_an_ability_adds_a_die_with_no_rule_written(founder):
    set_up(founder, distance="dice", reach=0)
    form = {
        "name": "Swift",
        "effect1-kind": "more_dice",
        "effect1-amount": "1",
        "cite": "how-far-a-charge-goes",
    }
    review = founder.post(f"{GAME}/add-ability", form, follow=True)
    Drafting(founder, url=review.context["draft"].get_absolute_url()).publish(review)
    assert findings(founder, gap=13, abilities=["swift"])["charge_chance"] == chance_of(13, 3)
    assert findings(founder, gap=13, abilities=["swift"], charge_roll=18)["charge_succeeds"] is True


def test_only_the_questions_that_follow_from_the_answers_are_asked(founder):
    form = LiveForm(founder, founder.get(f"{GAME}/set-up"))
    assert "How many dice?" not in form.labels()
    form.set("What it rolls", text=True)
    assert form.shown("How many dice?") == "2"
    assert "How many times its move?" not in form.labels()
    assert "Nothing has been made" not in words(form.page)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"reach": "near"}, "is not a distance"),
        ({"keeping": "highest", "kept": 2}, "fewer than the dice"),
        ({"forbidden": "{gap}"}, "curly brackets"),
    ],
)
def test_a_bad_answer_is_named_and_nothing_is_made(founder, answers, message):
    page = founder.post(f"{GAME}/set-up", BOTH | answers)
    assert message in words(page)
    assert 'value="Pace"' in page.text
    assert not Game.objects.get(slug="next").rulings.exists()


def test_a_game_that_has_rules_is_not_set_up_again(founder):
    set_up(founder, **BOTH)
    rulings = Game.objects.get(slug="next").rulings
    count = rulings.count()
    assert "has rules already" in words(founder.post(f"{GAME}/set-up", BOTH))
    assert rulings.count() == count


def publish_rule(client, ability, rows):
    """Publishes a rule for a charger that has an ability, and returns the review."""
    draft = Drafting(client, GAME)
    form = LiveForm(client, draft.get("/rules/edit"))
    form.fill({"When: row 1": "The charger", "When: row 1, value": ability, **rows})
    form.set("Because", f"{ability}.")
    form.control("Rulings: 1").value = "how-far-a-charge-goes"
    form.send()
    review = draft.get("/review")
    assert "is published" in words(draft.publish(review))
    return review


def test_the_odds_follow_an_exception_to_the_distance_or_to_success(founder):
    set_up(founder, distance="dice", reach=0, rerolls="all")
    further = {"What becomes of it": "goes up by", "The amount: value": "2"}
    review = publish_rule(founder, "Banner", {"Then": "How far it can go", **further})
    assert "No situation was found in which it changes" not in words(review)
    publish_rule(founder, "Column", {"Then": "The charge succeeds", "Its value: value": "no"})

    with_banner = findings(founder, gap=9, abilities=["banner"])
    assert (with_banner["roll_needed"], with_banner["charge_chance"]) == (7, chance_of(7, 2))
    in_column = findings(founder, gap=9, abilities=["column"], reroll_all=True)
    assert (in_column["roll_needed"], in_column["charge_chance"]) == ("not_applicable", 0)


def test_an_ability_adds_a_die_on_top_of_the_one_that_is_kept(founder):
    set_up(founder, distance="dice", keeping="highest", kept=1, reach=0)
    form = {"name": "Swift", "effect1-kind": "dice_on_top", "effect1-amount": "1"}
    form["cite"] = "how-far-a-charge-goes"
    review = founder.post(f"{GAME}/add-ability", form, follow=True)
    Drafting(founder, url=review.context["draft"].get_absolute_url()).publish(review)
    expected = chance_of(6, 3, lambda roll: max(roll[:2]) + roll[2])
    assert findings(founder, gap=6, abilities=["swift"])["charge_chance"] == expected


def test_one_die_is_not_re_rolled_for_a_roll_needed_where_a_low_roll_is_special(founder):
    set_up(founder, distance="dice", reach=0, rerolls="one")
    snake_eyes = {
        "When: row 2": "Charge roll",
        "When: row 2, test": "is",
        "When: row 2, value": "2",
    }
    succeeds = {"Then": "The charge succeeds", "Its value: value": "yes"}
    publish_rule(founder, "Lucky", snake_eyes | succeeds)
    lucky = {"gap": 30, "abilities": ["lucky"]}
    assert findings(founder, **lucky)["charge_chance"] == chance_of(12, 2)
    assert findings(founder, **lucky, reroll_one=True)["charge_chance"] == "not_covered"


def test_dice_that_are_too_much_work_are_refused(founder):
    answers = {"distance": "dice", "reach": 1, "dice_count": 6, "dice_sides": 20, "rerolls": "one"}
    assert "take too long to work out" in words(founder.post(f"{GAME}/set-up", answers))
    assert not Game.objects.get(slug="next").rulings.exists()


def test_what_forbids_a_charge_stays_text_in_its_ruling(founder):
    labels = ["[[x]]", "*Ran*", "# Fled", "1. Shot"]
    set_up(founder, distance="dice", reach=0, forbidden="\n".join(labels))
    page = founder.get(f"{GAME}/rulings/who-may-charge").text
    assert [label for label in labels if f"<li>{label}</li>" not in page] == []
