"""Situations in players' words. The sentences and their readings are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.site import words
from wiki.rulebooks.current import cached_current_rulebook

pytestmark = pytest.mark.django_db

MK3, TENTH = "warmachine-mk3", "wh40k-10e"


def ask(client, text, game=""):
    return client.get("/api/v1/ask", {"q": text, "game": game}).json()


READINGS = {
    MK3: {
        'speed five, 2" reach, he is 8 1/2 away': {"spd": 5, "melee_range": 2, "gap": 8.5},
        "spd7 rng .5 gap 7¼": {"spd": 7, "melee_range": 0.5, "gap": 7.25},
        "6 spd 2 reach 12.7cm away": {"spd": 6, "melee_range": 2, "gap": 5},
        'he has 2" reach, I have half inch reach': {"target_melee_range": 2, "melee_range": 0.5},
        "my beast charging a jack with Set Defense": {
            "model_type": "warbeast",
            "target_abilities": ["set_defense"],
        },
        "his jack is charging my caster": {"model_type": "warjack"},
        "with assault and no ghostly, he's KD": {
            "abilities": ["assault"],
            "target_state": "knocked_down",
        },
        "I can't see him, out of focus": {"has_los": False, "can_pay": False},
        "I'm being charged by a SPD 7 beast, I have 2 reach": {
            "spd": 7,
            "model_type": "warbeast",
            "target_melee_range": 2,
        },
        "charging a beast, SPD 5, 1 reach, neither has flight": {"spd": 5, "melee_range": 1},
        'spd 6,9.125" away': {"spd": 6, "gap": 9.125},
        "gap 9 3/16, I couldn't get pathfinder": {"gap": 9.1875},
        "spd 6, 9 and 3/4 inches": {"spd": 6, "gap": 9.75},
        'spd 6, 2"': {"spd": 6},
        '2" reach, 7"': {"melee_range": 2},
        'spd 6 over a wall, 7"': {"spd": 6, "blocker": "obstacle"},
        "my SPD 5 jack into his DEF 12 beast": {
            "spd": 5,
            "model_type": "warjack",
            "target_def": 12,
        },
        'my big lad has assault, 9" from his caster': {"abilities": ["assault"], "gap": 9},
        "POW 12 into ARM 20, MAT 6": {"p_plus_s": 12, "target_arm": 20, "mat": 6},
        'a forest 1" ahead that is 4" deep, gap 8': {"rough_at": 1, "rough_length": 4, "gap": 8},
        'wall in the way after 2"': {"blocker": "obstacle", "blocker_at": 2},
        'a wall 2" away, gap 6': {"blocker": "obstacle", "blocker_at": 2, "gap": 6},
        'spd 6 over a wall 7" away': {"spd": 6, "blocker": "obstacle"},
        'he has 2" reach, I only have 1"': {"target_melee_range": 2, "melee_range": 1},
        'the target is 9 away, 2" reach, spd 5': {"gap": 9, "melee_range": 2, "spd": 5},
        'he is 3 away, 2" reach': {"gap": 3},
        "gap 7 in melee range": {"gap": 7},
        "spd 6 and half the unit is dead": {"spd": 6},
        "he's like 9 away": {"gap": 9},
        'he is knocked down, 2" reach': {"target_state": "knocked_down"},
        "gap 9 from my leader, she has flight": {"gap": 9},
        "spd 7, no wait, 6": {"spd": 6},
        "he has flight but I don't": {"target_abilities": ["flight"]},
        "spd 5 / reach 1 / 7 point five away": {"spd": 5, "melee_range": 1, "gap": 7.5},
        "warjak, pathfnider, 40mm base": {
            "model_type": "warjack",
            "abilities": ["pathfinder"],
            "base_mm": 40,
        },
    },
    "old-world": {"M4, rolled a 6 and a 1": {"movement": 4, "first_die": 6, "second_die": 1}},
    TENTH: {
        "didn't advance or fall back": {"advanced_this_turn": False, "fell_back": False},
        "minus 2 to charge, no re-roll": {"charge_modifier": -2, "reroll": False},
        "have advance and charge, 7in": {"may_advance_and_charge": True, "gap": 7},
        "rolled a 3 and a 4": {"charge_roll": 7},
        '8" to the cultists, +1 from the banner': {"gap": 8, "charge_modifier": 1},
        'reroll, 3" to the trench': {"reroll": True},
        "rolled a 5 and 3 away": {"charge_roll": 5, "gap": 3},
        "8 away, +1": {"gap": 8, "charge_modifier": 1},
        "8 away, +1 from cover": {"gap": 8},
        "8 away, my AP, -2": {"gap": 8},
        'rolled 5, 8", no wait': {},
        "Hi, I need a 9 inch charge": {"gap": 9},
        "the unit I want to charge is engaged, gap 5": {"gap": 5},
        "can I charge after advancing": {"advanced_this_turn": True},
        'target is 3" up and 5 away, snake eyes': {"height": 3, "gap": 5, "charge_roll": 2},
        "ran, but we can advance and charge": {
            "advanced_this_turn": True,
            "may_advance_and_charge": True,
        },
    },
}
# Each has a phrase for a fact, and does not state that fact.
TRAPS = {
    MK3: [
        *("7 1 10", "his spd is 5, mat 7", "my def is 14", "I'm knocked down", "+2 spd"),
        *("spd 6 + 2", "spd 6 or 7", "just over 9 away", "8-9 inches away", "10 reach 2 reach 1"),
        *('the house is 3" away', "3 away from the flag", "spd 5, spd 6", "threat range 10"),
        *("do I need line of sight", "not sure if he's knocked down", "if he were knocked down"),
        *("he's knocked down, no wait", "is he knocked down", "what does pathfinder do"),
        *(
            "spd 6 / 7",
            "how do I tell if I have line of sight",
            '3" deep',
            "does it matter if he's knocked down",
            "a fight",
        ),
        *("he is knocked down, I guess not", "what are the odds he is knocked down"),
        *("I'd like flight", 'I need a 2" reach'),
        *("far from my warcaster", "1,000 away", "twenty-two inches away", "gap 9 and a bit"),
        *(
            "gap ≥9",
            "gap 2'",
            "8–9 away",
            "gap 3*3",
            "gap 50 mm",
            "pathfinder: false",
            "gap 9.5ish",
        ),
    ],
    "warmachine-mk4": ["Flight got dispelled", "saving Assault for later", 'spd 6 1/2" melee'],
    TENTH: [
        *("need to roll a 7", "rolled a 3, then a 4", "rolled 6 to hit", "+1 to hit", "rolled 13"),
        *("they advanced", "reroll already used", "can I advance and charge", "enemy is flying"),
        *(
            "banner is 18 away",
            'sniper 12" from me',
            "my bright lance",
            "ran out of time",
            "new target 2 away",
        ),
        *("the Waaagh wasn't called", "was going to advance but decided not to"),
        *(
            "reroll hits",
            "I can re-roll 1s",
            "I run Orks",
            "what happens if a unit advances",
            "roll 3 dice",
            "rolled 7 and 2",
        ),
        *('need to stay 1" away', "rolled 2½ and 3", "rolled 6 and 2 of my guys died"),
    ],
    "horus-heresy-3e": ["I pinned them", "he pinned me", "my squad has a heavy bolter"],
}


@pytest.mark.parametrize("game", READINGS)
def test_what_is_stated_is_read(client, game):
    assert {text: ask(client, text, game)["situation"] for text in READINGS[game]} == READINGS[game]


@pytest.mark.parametrize("game", TRAPS)
def test_what_is_not_stated_is_reported_and_not_read(client, game):
    for text in TRAPS[game]:
        reply = ask(client, text, game)
        reply["situation"].pop("blocker", None)  # The house is named, though its distance is not.
        assert (text, reply["situation"], bool(reply["ignored"])) == (text, {}, True)


@pytest.mark.parametrize(
    ("game", "text", "question"),
    [
        (MK3, "spd 6 jack with assault, 9 away", "charge"),
        ("warmachine-mk4", "spd 6 jack, 9 away", "charge"),
        (TENTH, "9 inch charge with a reroll", "charge"),
        (TENTH, "+1 to charge", "charge"),
        ("horus-heresy-3e", "target is pinned, M7 I4, 6 away", "charge"),
        (TENTH, "deep strike, 9 inch charge", "deep-strike"),
        (TENTH, "not from deep strike, 9 inch charge", "charge"),
        (TENTH, "heroic intervention, 4 away", "intervention"),
        (TENTH, "can I charge after advancing", "declare"),
    ],
)
def test_the_question_suits_the_words(client, game, text, question):
    assert ask(client, text, game)["question"] == question


def test_models_are_named_and_an_unknown_name_is_left_out_of_the_verdict(client):
    reply = ask(client, "my storm lances, under Mire Song, into his halberdiers, 9 away")
    assert (reply["game"], reply["ignored"]) == (MK3, ["Mire Song"])
    assert (reply["charger"], reply["target"]) == ("storm-lances", "houseguard-halberdiers")
    assert "Leaving out Mire Song" in words(client.get(reply["url"]))


def test_terrain_with_no_distance_is_asked_for(client):
    reply = ask(client, "spd 6, 1 inch reach, 9 away through a forest", MK3)
    assert "rough_at" not in reply["situation"]
    assert "It depends" in words(client.get(reply["url"]))


@pytest.mark.parametrize(
    ("last_used", "text", "game"),
    [
        (TENTH, "9 inch charge", TENTH),
        (TENTH, "mk3 spd 6 gap 9", MK3),
        (MK3, "spd 6 gap 9", MK3),
        (MK3, "40k 10th, 9 inch charge", TENTH),
    ],
)
def test_the_page_reads_in_the_game_last_used_unless_the_words_are_anothers(
    client, last_used, text, game
):
    client.cookies["game"] = last_used
    page = client.get("/search", {"q": text})
    situation = page.context["situation"]
    assert (situation.widget.game_slug, situation.not_understood) == (game, [])


def test_a_loose_number_is_asked_about(client):
    page = client.get("/search", {"q": "spd 6, he's down, 9", "game": MK3})
    [number] = page.context["situation"].loose_numbers
    assert ask(client, dict(number.choices)["Gap"], MK3)["situation"] == {"spd": 6, "gap": 9}


def test_a_question_with_a_number_in_it_is_only_a_search(client):
    page = client.get("/search", {"q": "can I boost if I only moved 2 inches", "game": MK3})
    assert 'class="widget"' not in page.text
    assert page.context["hits"][0].hit.entry.url.endswith("/short-charge")


def test_every_label_of_a_shown_number_can_be_said(client):
    """A loose number is named by putting its fact's label before it."""
    for game in client.get("/api/v1/games").json()["items"]:
        rulebook = cached_current_rulebook(game["slug"]).newest.rulebook
        for name in next(iter(rulebook.questions.values())).facts:
            fact = rulebook.facts[name]
            if fact.type in ("distance", "whole"):
                assert ask(client, f"{fact.label} 4", game["slug"])["situation"] == {name: 4}


PIECES = 'spd gap 6 .5 ½ 1/0 99999999999 " + - not he my , or away rolled jack into ٣ ² \0 ß cm'


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]) | st.text(max_size=3)))
def test_no_text_is_an_error(client, parts):
    for path in ("/api/v1/ask", "/search"):
        assert client.get(path, {"q": "".join(parts), "game": MK3}).status_code == 200
