import re

import pytest

from tests.support.rulebooks import GAMES, starter
from wiki.articles.models import Article, Kind

pytestmark = pytest.mark.django_db


def assert_sound(response, url):
    html = response.text
    assert response.status_code == 200, url
    assert html.count("<h1") == 1, url
    for flaw in ('class="problem"', 'class="missing"', "(not known)", "No verdict until"):
        assert flaw not in html, (url, flaw)
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids)), url


@pytest.mark.parametrize("game", GAMES)
def test_every_article_is_sound_and_shows_a_widget_unless_it_is_prose_only(client, game):
    for article in Article.objects.published().filter(game__slug=game):
        url = article.get_absolute_url()
        response = client.get(url)
        assert_sound(response, url)
        prose_only = article.kind == Kind.RULING and bool(article.ruling.prose_only)
        assert 'class="widget"' in response.text or prose_only, url


@pytest.mark.parametrize("game", GAMES)
def test_every_question_opens_with_a_settled_example(client, game):
    for question in starter(game).questions:
        url = f"/games/{game}/resolve/{question}"
        response = client.get(url)
        assert_sound(response, url)
        assert response.context["widget"].verdict.answer.settled, url
