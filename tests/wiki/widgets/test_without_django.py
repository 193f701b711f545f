import json
import subprocess
import sys

import pytest
from django.conf import settings
from django.templatetags.static import static

from resolver.rulebook import Authority
from tests.support.rulebooks import ROOT
from wiki.articles.models import Game
from wiki.clock import today

pytestmark = pytest.mark.django_db

REQUESTS = {
    "warmachine-mk3": [
        ("assault", ""),
        ("charge", "spd=6&melee_range=1&gap=8&has_los=?"),
        ("charge", "spd=6&melee_range=1&gap=nine&bogus=1"),
        ("charge", "spd=6&melee_range=1&gap=11&_as_of=2019-03-04"),
        ("first-attack", ""),
        ("table", "_add=table.terrain"),
    ],
    "wh40k-10e": [("charge", "gap=7")],  # It is compared with another edition.
}


def describe_edition(game):
    newest = game.rulebooks.first()
    return {
        "slug": game.slug,
        "name": game.name,
        "number": newest.number,
        "document": newest.document,
    }


def render_without_django(game, requests):
    editions = Game.objects.filter(slug__in=game.edition_slugs())
    superseded = game.rulings.filter(superseded_by__isnull=False)
    job = {
        "slug": game.slug,
        "editions": [describe_edition(edition) for edition in editions],
        "authority_labels": {authority: game.authority_label(authority) for authority in Authority},
        "superseded": [ruling.key for ruling in superseded],
        "today": today().isoformat(),
        "templates": str(settings.TEMPLATE_DIR),
        "static": {name: static(name) for name in ("css/table.css", "js/table.js")},
        "requests": requests,
    }
    command = [sys.executable, "-m", "tests.wiki.widgets.render_without_django"]
    process = subprocess.run(
        command, input=json.dumps(job), capture_output=True, text=True, cwd=ROOT, timeout=120
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


@pytest.mark.parametrize("slug", REQUESTS)
def test_a_process_without_django_renders_the_html_that_the_site_serves(client, slug):
    rendered = render_without_django(Game.objects.get(slug=slug), REQUESTS[slug])
    for (question, query), html in zip(REQUESTS[slug], rendered, strict=True):
        url = f"/games/{slug}/resolve/{question}?{query}"
        assert html["form"].startswith('<form class="widget"')
        assert html["form"] in client.get(url).text, url
        assert html["reply"] == client.get(url, headers={"HX-Request": "true"}).text, url
