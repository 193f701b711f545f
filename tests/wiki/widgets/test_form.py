"""Circumstances, examples, and what a widget says that it left out."""

import re
import zlib
from base64 import urlsafe_b64encode
from html import unescape
from urllib.parse import parse_qsl, urlencode

import pytest
from django.urls import reverse

from benchmarks.table import query as random_table
from tests.support.rulebooks import GAMES, otherwise, small, starter
from tests.support.site import WARMACHINE, words
from wiki.community.models import LeftOutName

pytestmark = pytest.mark.django_db
CHARGE = f"{WARMACHINE}/resolve/charge"
TABLE = f"{WARMACHINE}/resolve/table"
LANE = "spd=6&melee_range=1&gap=8"
FRAGMENT = {"HX-Request": "true"}
COUNT = f"{WARMACHINE}/left-out/count"


@pytest.fixture
def widget_at(client, settings):
    settings.CACHES_PAGES = False  # A cached page has no context.
    return lambda url: client.get(url).context["widget"]


def paths_shown(widget):
    in_blocks = [control for block in widget.form.blocks for control in block.controls]
    return [control.path for control in (*widget.form.controls, *in_blocks)]


def fields_sent(html):
    """What a browser would send of a widget's form."""
    pairs = []
    for tag in re.findall(r"<input [^>]*>", html[html.index('<form class="widget"') :]):
        name, value = (re.search(rf'\s{key}="([^"]*)"', tag)[1] for key in ("name", "value"))
        if "checked" in tag or not re.search('type="(radio|checkbox)"', tag):
            pairs.append((name, unescape(value)))
    for name, options in re.findall(r'<select [^>]*name="([^"]*)"(.*?)</select>', html, re.S):
        pairs += [(name, value) for value in re.findall(r'value="([^"]*)" selected', options)]
    return pairs


@pytest.mark.parametrize("game", GAMES)
def test_an_example_sent_back_untouched_is_still_the_example(client, widget_at, game):
    for question in starter(game).questions:
        url = f"/games/{game}/resolve/{question}"
        page = client.get(url)
        again = widget_at(f"{url}?{urlencode(fields_sent(page.text))}")
        assert again.state.example, url
        assert again.verdict.headline == page.context["widget"].verdict.headline, url


@pytest.mark.parametrize("game", GAMES)
def test_every_circumstance_can_be_added_and_removed(widget_at, game):
    for question in starter(game).questions:
        url = f"/games/{game}/resolve/{question}"
        opening = widget_at(url)
        for circumstance in opening.form.offers.featured:
            query = f"{url}?_w=w&{opening.state.query}"
            added = widget_at(f"{query}&_add_circumstance={circumstance.id}")
            assert circumstance in [block.circumstance for block in added.form.blocks]
            assert added.verdict is not None
            removed = widget_at(f"{url}?{added.state.query}&_remove_circumstance={circumstance.id}")
            assert circumstance in removed.form.offers.featured


def test_a_link_is_no_example_and_keeps_all_that_it_gives(widget_at):
    widget = widget_at(f"{CHARGE}?{LANE}&rough_length=2&abilities=Weapon+Master")
    assert (widget.state.example, widget.verdict.answer.text) == (
        "",
        "The charge succeeds, with a charge attack.",
    )
    assert paths_shown(widget)[3:] == ["rough_at", "rough_length"]
    assert [each.label for each in widget.pickers.abilities] == ["Weapon Master"]


def test_every_value_that_outlives_an_example_is_in_view(client, widget_at):
    page = client.get(f"{CHARGE}?{LANE}&rough_at=1&rough_length=1&has_los=yes&_example=yes")
    sent = dict(fields_sent(page.text)) | {"gap": "9"}
    widget = widget_at(f"{CHARGE}?{urlencode(sent)}")
    assert not widget.state.example
    assert {name for name, _ in widget.state.facts} == set(paths_shown(widget))
    assert {"rough_at", "rough_length", "has_los"} < set(paths_shown(widget))


def test_a_framed_widget_comes_with_its_nearest_change(client):
    url = reverse("embedded-widget", args=["warmachine-mk3", "charge"])
    assert "0.3″ closer" in client.get(url).text


@pytest.mark.parametrize(
    ("model_type", "fields"),
    [("solo", []), ("horror", ["outer_ring_crippled"]), ("warjack", ["can_pay"])],
)
def test_only_the_fields_that_can_matter_are_shown(widget_at, model_type, fields):
    widget = widget_at(f"{CHARGE}?{LANE}&model_type={model_type}")
    assert paths_shown(widget) == ["spd", "melee_range", "gap", "model_type", *fields]


def test_a_rulebook_that_declares_no_circumstances_offers_its_groups():
    facts = {"a": {"type": "yes_no", "assume": "no"}, "b": {"type": "yes_no", "group": "Both"}}
    facts["c"] = {"type": "yes_no", "group": "Both"}
    questions = {"q": {"title": "Q", "answer": "result"}}
    book = small(result={"otherwise": otherwise("a or c")}, facts=facts, questions=questions)
    offered = [(each.label, each.facts, each.sets) for each in book.questions["q"].circumstances]
    assert offered == [("a", ("a",), {"a": True}), ("Both", ("b", "c"), {})]


def test_what_was_given_and_not_used_says_so(client):
    text = words(client.get(f"{CHARGE}?{LANE}&mat=7&abilities=thresher"))
    assert "Given, but not used here: Thresher, MAT." in text


def test_a_reply_holds_only_the_folds_that_are_open(client):
    closed, opened = (
        client.get(f"{CHARGE}?{LANE}{more}", headers=FRAGMENT).text for more in ("", "&_open=steps")
    )
    assert ("Charging adds 3″" in closed, "Charging adds 3″" in opened) == (False, True)


def test_the_charges_article_is_at_most_80_kb(client):
    assert len(client.get(f"{WARMACHINE}/articles/charges").content) <= 80_000


def test_something_else_stays_with_the_verdict_wherever_it_goes(client, widget_at):
    widget = widget_at(f"{CHARGE}?{LANE}&_else=Fog+%3Cb%3E")
    headline = "Leaving out Fog <b>: The charge succeeds, with a charge attack."
    assert (widget.verdict.headline, widget.verdict.tone) == (headline, "open")
    for url in (f"{CHARGE}?{widget.permalinks.permalink}", widget.verdict.table_offer.url):
        assert widget_at(url).verdict.headline == headline
    assert headline in client.get(f"{CHARGE}/share?{widget.state.query}").context["shared"].text
    assert "_else='Fog <b>'" in widget.snippet


def test_something_else_that_the_rules_know_can_be_counted(widget_at):
    query = f"{CHARGE}?{LANE}&abilities=parry&_else=pathfinder"
    (button,) = widget_at(query).verdict.known_choices
    counted = widget_at(f"{query}&{urlencode({'_set': button.sets})}").state
    assert counted.query == f"{LANE}&abilities=parry&abilities=pathfinder"


def test_typing_the_measurements_instead_names_what_it_drops(widget_at):
    on_table = widget_at(TABLE)
    typed = widget_at(on_table.details.measurements.typed_url).verdict
    assert "fails" in on_table.verdict.headline
    assert typed.headline.startswith("Leaving out Guard and Wall: The charge succeeds")
    assert typed.tone == "open"


def test_opening_a_lane_on_the_table_names_what_it_drops_and_what_it_adds(widget_at):
    def on_table(more):
        return widget_at(widget_at(f"{CHARGE}?{LANE}&{more}").verdict.table_offer.url).verdict

    assert on_table("passes_enemy=yes").headline.startswith("Leaving out “Passes through")
    assert on_table("in_melee_with_other=yes").headline.endswith("survive a free strike.")
    round_a_wall = on_table("blocker=obstacle&blocker_at=3.9")
    assert round_a_wall.headline.startswith("Leaving out the pieces’ true sizes and places: ")
    assert round_a_wall.tone == "open"


def test_a_large_table_has_short_links_that_lead_to_the_same_verdict(widget_at):
    widget = widget_at(f"{TABLE}?{random_table(1, 48)}")
    assert len(widget.permalinks.link_query) < 4000 < 10_000 < len(widget.state.query)
    opened = widget_at(f"{TABLE}?{widget.permalinks.link_query}")
    assert (opened.state.facts, opened.permalinks.is_corrected) == (widget.state.facts, False)


@pytest.mark.parametrize(
    ("query", "cut", "message"),
    [(random_table(1, 48), 100, "This link is damaged"), ("a=" + "1" * 10**7, 0, "far more than")],
    ids=["cut short", "too large"],
)
def test_a_bad_compressed_link_gives_no_verdict(widget_at, query, cut, message):
    text = urlsafe_b64encode(zlib.compress(query.encode(), wbits=-15)).decode()
    widget = widget_at(f"{TABLE}?{urlencode({'_z': text[: len(text) - cut]})}")
    assert widget.verdict is None
    assert message in widget.errors.general[0]


def test_presses_that_waited_for_the_network_all_count(widget_at):
    url = "/games/horus-heresy-2e/resolve/enemies"
    rows = "&".join(f"enemies.{index}.name={name}" for index, name in enumerate("ABC"))
    presses = "_remove=enemies.0&_remove=enemies.1&_remove=enemies.1&_add=enemies&_add=enemies"
    widget = widget_at(f"{url}?{rows}&{presses}")
    assert [name for _, name in widget.state.facts] == ["C", "Unit 2", "Unit 3"]
    assert dict(parse_qsl(widget_at(f"{url}?{rows}&_remove=enemies.0").form.undo.sets)) == dict(
        parse_qsl(rows)
    )


def test_moderators_see_which_names_are_asked_for_most(client, moderator):
    for asker, name in [("a", "Bound"), ("a", "Boundless"), ("b", "BOUNDLESS"), ("c", "Fog")]:
        assert client.post(COUNT, {"asker": asker, "name": name}).status_code == 204
    page = moderator.get(f"{WARMACHINE}/left-out")
    assert [(each.key, each.askers) for each in page.context["page"][:2]] == [
        ("boundless", 2),
        ("fog", 1),
    ]
    moderator.post(f"{WARMACHINE}/left-out", {"forget": "boundless"})
    assert [each.name for each in LeftOutName.objects.all()] == ["Fog"]


@pytest.mark.parametrize("form", [{"asker": ""}, {"name": "x" * 101}, {"name": "a\0b"}])
def test_a_bad_name_is_refused(client, form):
    assert client.post(COUNT, {"asker": "a", "name": "Fog"} | form).status_code == 422
    assert not LeftOutName.objects.exists()
