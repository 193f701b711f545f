"""The code that a phone is sent, run apart from the project and with no Django."""

import json
import subprocess
import sys
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.conf import settings

from tests.support.rulebooks import GAMES
from tests.support.site import WARMACHINE
from wiki.articles.models import Game
from wiki.clock import today
from wiki.offline.phone import KeptGame
from wiki.offline.release import zip_code
from wiki.offline.rules import rule_records
from wiki.rulebooks.summaries import newest_summary

pytestmark = pytest.mark.django_db
MK3 = "warmachine-mk3"
FRAGMENT = {"HX-Request": "true"}
PROGRAM = """
import json, sys
sys.path.insert(0, ".")
sys.modules["django"] = sys.modules["Stemmer"] = None
from wiki.offline.phone import KeptGame
rules, requests = json.load(sys.stdin)
game = KeptGame(rules, "templates")
json.dump([json.loads(game.answer(request))["html"] for request in requests], sys.stdout)
"""
QUERIES = [
    ("charge", "spd=6&melee_range=1&gap=8&has_los=?"),
    ("charge", "spd=6&melee_range=1&gap=nine&bogus=1"),
    ("charge", "spd=6&melee_range=1&gap=11&_as_of=2019-03-04&_rulebook=1"),
    ("charge", "_w=charge&gap=9&_find.charger=storm lances&_open=steps"),
    ("charge", "_suggest=charger&_typed=strom lan"),
    ("table", "_add=table.terrain"),
]


def rules_of(slug):
    return json.dumps(rule_records(Game.objects.get(slug=slug), 1))


def request(kind, day=None, **arguments):
    return json.dumps({"kind": kind, "today": (day or today()).isoformat(), **arguments})


@pytest.fixture
def ask():
    game = KeptGame(rules_of(MK3), str(settings.TEMPLATE_DIR))
    return lambda kind, **arguments: json.loads(game.answer(request(kind, **arguments)))


def test_the_code_that_is_sent_gives_the_sites_replies(client, tmp_path):
    ZipFile(BytesIO(zip_code())).extractall(tmp_path)
    requests = [request("reply", question=question, query=query) for question, query in QUERIES]
    job = json.dumps([rules_of(MK3), requests])
    command = [sys.executable, "-I", "-c", PROGRAM]
    process = subprocess.run(command, input=job, capture_output=True, text=True, cwd=tmp_path)
    assert process.returncode == 0, process.stderr
    urls = [f"{WARMACHINE}/resolve/{question}?{query}" for question, query in QUERIES]
    assert json.loads(process.stdout) == [client.get(url, headers=FRAGMENT).text for url in urls]


@pytest.mark.parametrize("slug", GAMES)
def test_every_question_is_drawn_as_the_site_draws_it(client, slug):
    game = KeptGame(rules_of(slug), str(settings.TEMPLATE_DIR))
    for question in newest_summary(slug).questions:
        reply = game.answer(request("question", question=question.id, query=""))
        [form] = json.loads(reply)["html"]
        assert form.startswith('<form class="widget"')
        assert form in client.get(f"/games/{slug}/resolve/{question.id}").text


def test_only_the_widget_that_an_address_names_is_drawn_again(client, ask):
    embeds = [["charge", "gap=1&_example=yes"], ["charge", "gap=2&_example=yes"]]
    first, second = ask("embeds", embeds=embeds, query="_w=charge_2&gap=7.25")["html"]
    assert (first, 'value="7.25"' in second) == ("", True)


def test_typed_words_give_what_the_site_gives(client, ask):
    query = "q=my storm lances, 9 away, with Zorblax&game=warmachine-mk3"
    html = ask("situation", query=query)["html"]
    assert "Leaving out Zorblax" in html
    assert html in client.get(f"/search?{query}").text
    assert ask("situation", query="q=what is a free strike")["html"] == ""


def test_what_only_the_site_has_is_said_to_need_it(ask):
    def reply(query):
        return ask("reply", question="charge", query=f"spd=6&melee_range=1&gap=9&{query}")["html"]

    assert "This phone has only rulebook 1." in reply("_rulebook=2")
    assert "No verdict" in reply("_rulebook=2")
    assert "Comparing the editions needs a signal." in reply("_open=editions")
    assert "short link" in ask("question", question="charge", query="_saved=abc")["error"]


def test_the_day_is_the_phones_unless_its_clock_is_behind(ask):
    for days, expected in ((3, today() + timedelta(3)), (-400, today())):
        html = ask("reply", day=today() + timedelta(days), question="charge", query="")["html"]
        assert f"_as_of={expected}" in html


def test_a_verdict_and_a_ruling_are_shared_as_on_the_site(client, ask):
    origin = "http://testserver"
    shared = {
        "resolve/charge/share?gap=9": ask(
            "shareVerdict", question="charge", query="gap=9", origin=origin
        ),
        "rulings/short-charge/share": ask("shareRuling", key="short-charge", origin=origin),
    }
    for path, reply in shared.items():
        page = client.get(f"{WARMACHINE}/{path}").text
        assert "qr-code" in reply["html"]
        assert [line for line in reply["html"].splitlines() if line not in page] == []
