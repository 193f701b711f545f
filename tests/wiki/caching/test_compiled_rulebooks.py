import gc
import hashlib
import json

import pytest
from cachetools import LRUCache

from tests.support.site import WARMACHINE, words
from wiki.articles.models import Game
from wiki.rulebooks import compiled
from wiki.rulebooks.compiled import find_rulebook, is_cited
from wiki.rulebooks.summaries import newest_summary

pytestmark = pytest.mark.django_db
SMALL = "wh40k-10e"


@pytest.fixture
def compilations(monkeypatch):
    calls = []
    load = compiled.load_rulebook
    monkeypatch.setattr(compiled, "load_rulebook", lambda *args: calls.append(1) or load(*args))
    return calls


def add_rulebook(game, number, scope):
    data = Game.objects.get(slug=SMALL).rulebooks.get(number=1).data
    text = json.dumps(data | {"scope": f"{scope} {game.slug} {number}"})
    digest = hashlib.sha256(text.encode()).hexdigest()
    game.rulebooks.create(number=number, document=text, digest=digest)


def add_games(count, scope):
    games = [Game.objects.create(slug=f"game-{n}", name=f"Game {n}") for n in range(count)]
    for game in games:
        add_rulebook(game, 1, scope)
    return games


def test_deleting_an_uncited_ruling_compiles_nothing(moderator, warmachine, compilations):
    ruling = {"title": "Spare", "id": "spare", "authority": "errata", "source": "S", "body": "B."}
    moderator.post(f"{WARMACHINE}/new?kind=ruling", ruling)
    for number in range(2, 6):
        add_rulebook(warmachine, number, "deleting")
    compilations.clear()
    assert moderator.post(f"{WARMACHINE}/articles/spare/delete").status_code == 302
    assert not compilations


def test_what_is_read_from_a_document_agrees_with_the_compiled_rulebook():
    for game in Game.objects.all():
        rulebook = find_rulebook(game).rulebook
        cited = {ruling.id for rule in rulebook.rules.values() for ruling in rule.cites}
        cited.update(key for ability in rulebook.abilities.values() for key in ability.cites)
        for finding in rulebook.effect_kinds.values():
            cited.update(finding.effect_kind.cites)
        assert {key for key in [*rulebook.rulings, "no"] if is_cited(game, key)} == cited
        questions = [(each.id, each.title, each.about) for each in rulebook.questions.values()]
        assert list(newest_summary(game.slug).questions) == questions


def test_lists_of_questions_compile_nothing(client, compilations):
    add_games(2, "listing")
    Game.objects.create(slug="empty", name="Empty")
    for path in ("/", "/sitemap.xml", "/games/game-1"):
        assert "/games/game-1/resolve/charge" in client.get(path).text
    assert "Ask the resolver" not in words(client.get("/games/empty"))
    assert not compilations


def test_no_number_of_games_or_permalinks_pushes_out_a_newest_rulebook(compilations, monkeypatch):
    monkeypatch.setattr(compiled, "_older", LRUCache(2))
    games = add_games(34, "pushing")
    for number in range(2, 8):
        add_rulebook(games[0], number, "pushing")
    for game in games:
        find_rulebook(game)
    for number in range(1, 7):
        find_rulebook(games[0], number)
    gc.collect()
    compilations.clear()
    for game in games:
        find_rulebook(game)
    find_rulebook(games[0], 6)
    assert not compilations
    find_rulebook(games[0], 1)
    assert len(compilations) == 1


def test_a_question_compiles_its_sibling_editions_only_to_compare_them(client, compilations):
    games = add_games(2, "siblings")
    Game.objects.filter(pk__in=[game.pk for game in games]).update(family="siblings")
    assert "Compare the editions" in client.get("/games/game-0/resolve/charge?gap=7").text
    assert len(compilations) == 1
    assert "Game 1" in client.get("/games/game-0/resolve/charge?gap=7&_open=editions").text
    assert len(compilations) == 2
