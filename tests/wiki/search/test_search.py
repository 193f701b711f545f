import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.site import WARMACHINE, edit, search, words, write

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("can I assault if I fail my charge", "assault-after-a-failed-charge"),
        ("Can I run after casting a spell?", "no-running-after-a-spell"),
        ("does a jack need focus to charge", "warjacks-spend-focus"),
        ("can I use sprint after a failed charge", "no-end-of-activation-after-failure"),
        ("can I shoot a different target with assault", "assault-is-not-redirected"),
        ("can I use assault while engaged", "no-assault-from-melee"),
        ("can terminators assault after deep strike", "no-assault-after-deep-strike"),
        ("countercharg", "countercharge"),
        ("asault", "assault"),
        ("chrage", "charges"),
        ("freestrike", "free-strikes"),
        ("wountercharge", "countercharge"),
        ("admoni", "admonition"),
        ("LOS", "what-blocks-line-of-sight"),
        ("cra", "no-assault-cra"),
        ("KD", "never-in-melee-when-down"),
    ],
)
def test_what_players_say_finds_the_page_in_the_first_three(client, question, wanted):
    assert wanted in search(client, question)[:3]


@pytest.mark.parametrize(
    ("game", "question", "wanted"),
    [
        ("warmachine-mk3", "counter-charge", "countercharge"),
        ("wh40k-10e", "reroll", "re-rolling-a-charge"),
        ("old-world", "stand and shoot", "stand-and-shoot"),
        ("kill-team-2024", "engagement range", "control-range"),
    ],
)
def test_a_word_that_many_games_use_finds_the_chosen_games_page(client, game, question, wanted):
    assert wanted in search(client, question, game=game)[:3]


@pytest.mark.parametrize(
    "text",
    [
        "uberwacht",
        "ÜBERWACHT",
        "U\u0308berwacht",
        "zephyrlances",
        "灰の道",
        "の道",
        "灰の道はどこですか",
        '17"',
        "17 inches",
        "17″",
        "pre-measure",
        "premeasuring",
        "ogrun’s",
        "v1.2",
    ],
)
def test_every_way_of_writing_a_word_finds_and_marks_it(trusted, text):
    body = 'Überwacht ogrun zephyrlanced 17" by pre-measuring in v1.2. これは灰の道を通る。'
    write(trusted, "Page", body)
    [item] = trusted.get("/api/v1/search", {"q": text}).json()["items"]
    assert item["snippet"] == body
    assert item["highlights"]


def test_a_page_is_found_by_what_it_includes_for_as_long_as_it_does(trusted):
    write(trusted, "Outer", "{{include Middle}}")
    write(trusted, "Middle", "{{include Inner}}")
    write(trusted, "Inner", "A zephyrlance.")
    found = search(trusted, "zephyrlance")
    assert (found[0], sorted(found)) == ("inner", ["inner", "middle", "outer"])
    edit(trusted, "Inner", "Nothing now.")
    assert search(trusted, "zephyrlance") == []


def test_nothing_unpublished_is_found(contributor):
    write(contributor, "Zephyrlance", "A zephyrlance.")
    edit(contributor, "Assault", "A zephyrlance.")
    assert search(contributor, "zephyrlance") == search(contributor, "zephyrl") == []


def test_results_are_filtered_and_paged(client):
    def items(**query):
        return client.get("/api/v1/search", {"q": "assault", "limit": 100, **query}).json()["items"]

    assert {item["game"] for item in items(game="wh40k-3e")} == {"wh40k-3e"}
    assert {item["kind"] for item in items(kind="guide")} == {"guide"}
    assert {item["authority"] for item in items(authority="official")} == {"official"}
    assert items(limit=5, offset=3) == items()[3:8]
    assert items()[0]["title"] == "Assault"
    assert client.get("/api/v1/search?q=x&game=nope").status_code == 404


def test_the_page_starts_in_the_game_last_used_and_widens_if_that_has_nothing(client):
    client.cookies["game"] = "wh40k-3e"
    assert {own.slug for _, own, _ in client.get("/search?q=assault").context["hits"]} == {
        "wh40k-3e"
    }
    assert "<mark>Countercharge</mark>" in client.get("/search?q=countercharge").text
    assert "Search every game" in client.get("/search?q=countercharge&game=wh40k-3e").text


def test_a_question_is_offered_its_resolver(client):
    assert "Do I get my Assault shot?" in words(
        client.get("/search?q=can+I+assault+if+I+fail+my+charge")
    )


def test_moderators_edit_their_games_shorthand(moderator):
    refused = moderator.post(f"{WARMACHINE}/shorthand", {"body": "ok = fine\noops"})
    assert "Line 2 needs" in refused.text
    moderator.post(f"{WARMACHINE}/shorthand", {"body": "WMZ = weapon master\r\n"})
    assert search(moderator, "wmz", game="warmachine-mk3")[0] == "weapon-master"
    assert search(moderator, "wmz", game="wh40k-3e") == []


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(
            [
                '"',
                "'",
                "*",
                "-",
                "(",
                ":",
                "^",
                "NEAR",
                "OR",
                "3",
                ".",
                "\0",
                " ",
                "の",
                "a",
                "ﬁ",
                "²",
            ]
        )
        | st.text(max_size=3)
    )
)
def test_no_query_is_an_error(client, parts):
    assert client.get("/search", {"q": "".join(parts)}).status_code == 200


def test_a_game_that_calls_a_charge_an_assault_is_found_by_either(client):
    found = search(client, "can I charge without LOS", game="punkapocalyptic")
    assert "assault-needs-line-of-sight" in found[:3]
