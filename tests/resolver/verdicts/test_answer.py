"""The answer is the whole truth, and its explanation stays true."""

import pytest

from resolver.errors import RulebookError, SituationError
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.situations.read import parse_situation
from resolver.values import Tone
from resolver.verdicts.answer import answer_question
from resolver.verdicts.verdict import reach_verdict
from tests.support.rulebooks import TODAY, document, otherwise, rule, small, starter, verdict

MK3 = starter("warmachine-mk3")
HERESY = starter("horus-heresy-2e")
LANE = {"spd": 6, "melee_range": 1, "gap": 8}


def answer(book, question, **given):
    return answer_question(verdict(book, **given), book.questions[question])


@pytest.mark.parametrize("question", ["charge", "table", "assault", "path", "first-attack", "drag"])
def test_a_free_strike_shows_under_every_question_that_it_bears_on(question):
    given = LANE | {"abilities": ["assault", "drag"], "assault_result": "hit"}
    assert answer(MK3, question, **given).tone is Tone.YES
    struck = answer(MK3, question, **given, passes_enemy="yes")
    assert ("survive a free strike." in struck.text, struck.tone) == (True, Tone.PARTLY)


@pytest.mark.parametrize("question", ["declare", "trigger"])
def test_it_does_not_show_under_a_question_that_it_does_not_bear_on(question):
    given = LANE | {"reaction": "admonition", "move_made": "turns", "reactor_gap": 3}
    assert answer(MK3, question, **given, passes_enemy="yes").consequences == ()


def test_a_consequence_that_may_hold_is_asked_about():
    found = answer(MK3, "charge", **LANE, in_melee_with_other="yes")
    assert (found.tone, found.open_needs) == (Tone.PARTLY, ("leaves_melee",))
    assert "Not known yet: “Suffers a free strike”" in found.text
    assert answer(HERESY, "charge", pod="kharybdis", gap=7).consequences == ()


def test_a_consequence_that_the_rulings_do_not_cover_says_so():
    given = LANE | {"abilities": ["cavalry", "flight"], "blocker": "model", "blocker_at": 4}
    assert "do not settle “Impact attacks”" in answer(MK3, "charge", **given).text


ASSAULT = {"abilities": ["assault"]}
FLYING_OVER = {"abilities": ["flight"], "blocker": "model", "blocker_at": 3.5}
STATS = {"mat": 6, "target_def": 13, "p_plus_s": 12, "target_arm": 16}
BONUSES = {"from_behind": "yes", "abilities": ["powerful_charge", "brutal_charge"]}


@pytest.mark.parametrize(
    ("question", "more", "ending", "tone"),
    [
        ("charge", ASSAULT, "with a charge attack. It gets an Assault shot.", Tone.YES),
        ("charge", ASSAULT | {"gap": 12}, "fails. It gets an Assault shot.", Tone.NO),
        ("charge", ASSAULT | {"gap": 0.5}, "It gets no Assault shot.", Tone.PARTLY),
        ("charge", {"target_after_move": None}, "Not known yet: “Melee attacks”.", Tone.PARTLY),
        ("charge", {"blocker": "model", "blocker_at": 12}, "beyond the target.", Tone.YES),
        ("charge", FLYING_OVER | {"gap": 5}, "so enter its depth.", Tone.PARTLY),
        ("charge", FLYING_OVER | {"gap": 5, "blocker_depth": 1.2}, "The charge fails.", Tone.NO),
        (
            "assault",
            ASSAULT | {"gap": 12, "target_engaged_by_friend": "yes"},
            "+4 DEF against the shot.",
            Tone.PARTLY,
        ),
        (
            "first-attack",
            {"target_state": "knocked_down"},
            "hits automatically, with 3 dice for damage.",
            Tone.YES,
        ),
        ("first-attack", BONUSES, "It has +4 to hit. It has +2 to damage.", Tone.YES),
        ("first-attack", BONUSES | STATS, "make 3 to hit. Damage is the dice minus 2.", Tone.YES),
        (
            "countercharge",
            {"countercharging": "yes", "gap": 4, "countercharger_engaged": "yes"},
            "may not Countercharge.",
            Tone.NO,
        ),
        (
            "reactions",
            {"reaction": "countercharge", "reactor_gap": 4, "countercharger_engaged": "yes"},
            "The enemy may not react.",
            Tone.YES,
        ),
    ],
)
def test_the_headline_has_what_the_players_would_argue_about(question, more, ending, tone):
    found = answer(MK3, question, **(LANE | more))
    assert (found.text[-len(ending) :], found.tone) == (ending, tone)


@pytest.mark.parametrize(("game", "chance"), [("wh40k-10e", "41.7%"), ("wh40k-11e", "27.8%")])
def test_a_failed_roll_is_not_the_end_while_there_is_a_re_roll(game, chance):
    found = answer(starter(game), "charge", gap=9, charge_roll=7, reroll="yes")
    assert (found.text.endswith(f"a chance of {chance}."), found.tone) == (True, Tone.PARTLY)


@pytest.mark.parametrize(
    ("more", "sentence"),
    [
        ({"disorder_roll": 1}, "The opponent places the other pods."),
        ({"placed_clearance": 3, "landed_clearance": 0}, "may move the first pod up to 18″."),
        ({"leaves_room_to_disembark": "no"}, "A pod is boxed in"),
    ],
)
def test_a_drop_that_goes_wrong_is_no_plain_yes(more, sentence):
    found = answer(HERESY, "drop", pod="kharybdis", **more)
    assert (sentence in found.text, found.tone) == (True, Tone.PARTLY)


def test_a_gunfighters_first_attack_leads_with_the_no():
    given = LANE | {"abilities": ["gunfighter"]}
    assert answer(MK3, "first-attack", **given).text.startswith("Not a charge attack if it shoots")
    assert answer(MK3, "first-attack", **given, shoots="yes").tone is Tone.NO
    assert "shot is never a charge attack" in answer(MK3, "charge", **given).text


def test_a_lost_passenger_does_not_hide_the_charge():
    given = {"pod": "kharybdis", "embarked": 10, "gap": 5, "charge_roll": 7}
    assert answer(HERESY, "drop", **given, room_for=9).text == (
        "The passengers may shoot, and their charge succeeds. "
        "One passenger is lost for want of room."
    )
    assert answer(HERESY, "drop", **given, room_for=0).text.startswith("No passenger gets out")


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ({"consequences": [{"when": "a", "say": "So."}]}, "must test its own finding"),
        ({"internal": True, "consequences": [{"when": "result", "say": "So."}]}, "never shown"),
    ],
)
def test_a_consequence_is_no_place_for_a_rule(result, message):
    with pytest.raises(RulebookError, match=message):
        small(result=result | {"otherwise": otherwise("a")})


@pytest.mark.parametrize("finding", ["movement", "threat_range"])
def test_a_sum_shows_every_term_with_its_ruling(finding):
    written = document("warmachine-mk3")
    spell = {"id": "spell", "finding": finding, "add": 2, "because": "A spell adds 2″."}
    rules = [*written["rules"], spell | {"cites": ["pathfinder"]}]
    threat = verdict(load_rulebook(written | {"rules": rules}, Limits()), **LANE)["threat_range"]
    assert sorted(reason.amount for reason in threat.reasons) == [1, 2, 3, 6]
    assert [each.cites[0].id for each in threat.reasons if each.amount == 2] == ["pathfinder"]
    assert threat.because.endswith("That makes 12″.")


@pytest.mark.parametrize("modified", ["result", "inner"])
def test_a_sentence_that_quotes_its_own_result_stays_true(modified):
    sentence = {"because": "{n}, 3 and 1 make {result}."}
    book = small(
        rule("boost", add=2, finding=modified),
        result={"type": "number", "otherwise": otherwise("inner + 1") | sentence},
        findings={"inner": {"type": "number", "internal": True, "otherwise": otherwise("n + 3")}},
    )
    assert verdict(book, n=6)["result"].because == "6, 3 and 1 make 10. By boost. That makes 12."


@pytest.mark.parametrize(("count", "is_refused"), [(2, True), (3, False), (None, False)])
def test_a_roll_must_be_one_that_its_dice_can_make(count, is_refused):
    roll = {"type": "roll", "dice": "dice(n, 6)", "min": 2, "max": 18}
    book = small(result={"otherwise": otherwise("roll > 9")}, facts={"roll": roll})
    situation = parse_situation({"n": count, "roll": 17}, book.facts, book.limits)
    if is_refused:
        with pytest.raises(SituationError, match="cannot make 17 here: they give 2 to 12"):
            reach_verdict(book, situation, TODAY)
    else:
        assert reach_verdict(book, situation, TODAY)["result"].value is True
