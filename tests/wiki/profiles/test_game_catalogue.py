from dataclasses import replace

import pytest

from resolver.profiles import Profile
from tests.support.profiles import RIDERS, change, store
from wiki.rulebooks.widget_context import widget_context


@pytest.fixture
def catalogue(warmachine):
    store(
        warmachine,
        RIDERS,
        Profile("a", "Marshal Éowin Tarn (Tarn 1)", "Fenfolk"),
        Profile("b", "Marshal Éowin Tarn (Tarn 2)", "Fenfolk"),
        Profile("c", "Ol’ Mudfoot", "Fenfolk"),
        Profile("d", "Gatehouse Crossbowmen", "Hillfolk"),
    )
    return widget_context(warmachine).catalogue


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("marsh rider", "riders"),
        ("MARSHRIDERS", "riders"),
        ("crossbwomen", "d"),
        ("gatehuose cross", "d"),
        ("corssb", "d"),
        ("ol mudfoot", "c"),
        ("tarn 2", "b"),
        ("eowin", "a"),
        ("hillfolk gate", "d"),
    ],
)
def test_a_search_forgives_how_a_name_is_typed(catalogue, typed, wanted):
    assert catalogue.search_profiles(typed, 5)[0].id == wanted


@pytest.mark.parametrize("typed", ["", "  ", "?!", "zzzzzz", "q " * 5000])
def test_nonsense_finds_nothing(catalogue, typed):
    assert catalogue.search_profiles(typed, 5) == []


def test_a_shared_name_finds_both_and_a_title_finds_one(warmachine):
    store(warmachine, RIDERS, replace(RIDERS, id="hill", faction="Hillfolk"))
    catalogue = widget_context(warmachine).catalogue
    assert [found.id for found in catalogue.find_profiles("marsh riders")] == ["riders", "hill"]
    assert [found.id for found in catalogue.find_profiles("Marsh Riders (Hillfolk)")] == ["hill"]
    assert catalogue.find_profiles("marsh") == []


def test_abilities_are_the_rulebooks_and_the_profiles(catalogue):
    assert catalogue.find_ability("GHOSTLY") == ("ghostly", "Ghostly", "counted")
    assert catalogue.find_ability("bog surge") == ("", "Bog Surge", "not_counted")
    assert catalogue.search_abilities("nihgt eyes", 5) == [("", "Night Eyes", "irrelevant")]
    assert catalogue.find_ability("bog") is None


def test_an_edit_is_seen_at_once(catalogue, warmachine, moderator):
    assert catalogue.find_profiles("riders")[0].stats["move"] == "8"
    change(warmachine, "riders", moderator.user, stats={"move": "3"})
    assert widget_context(warmachine).catalogue.find_profiles("riders")[0].stats == {"move": "3"}


def test_a_context_makes_no_query_for_its_catalogue(warmachine, django_assert_num_queries):
    with django_assert_num_queries(0):
        widget_context(warmachine)
