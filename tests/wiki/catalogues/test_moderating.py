import pytest

from resolver.abilities import Affects
from tests.support.catalogues import GAME, RE_ROLL, ability, catalogue, import_tree, unit
from tests.support.drafts import Drafting
from tests.support.site import words
from wiki.articles.models import Game
from wiki.catalogues.proposals import GENERAL_CONDITION
from wiki.rulebooks.compiled import find_rulebook

URL = f"/games/{GAME}"
PROPOSALS = f"{URL}/proposed-effects"
IN_A_MARSH = "In a <b>marsh</b>, this unit has +2 to charge rolls."
SURGE = ability("Bog Surge", RE_ROLL)
FENFOLK = catalogue(
    unit("Riders", SURGE, ability("Wading", IN_A_MARSH), ability("Croak")),
    unit("Scouts", SURGE, ability("Splash", "It splashes when it charges.")),
)


@pytest.fixture
def game(db, tmp_path):
    import_tree(tmp_path, FENFOLK)
    return Game.objects.get(slug=GAME)


def prefixes(client):
    rows = client.get(PROPOSALS).context["rows"]
    return {form.proposal.name: form.prefix for form, _ in rows}


def confirm(client, *names, **fields):
    form = {}
    for name, prefix in prefixes(client).items():
        if name in names:
            form |= {"shown": prefix, f"{prefix}-is_confirmed": "on"}
            form |= {f"{prefix}-{field}": value for field, value in fields.items()}
    return client.post(PROPOSALS, form)


def publish(client, response):
    Drafting(client, url=response.url.removesuffix("/review")).publish()


def published(game, name):
    return find_rulebook(game).rulebook.find_ability(name)


def test_a_proposal_counts_only_once_it_is_confirmed_and_published(game, administrator):
    page = words(administrator.get(PROPOSALS))
    assert RE_ROLL in page
    assert "May re-roll the charge" in page
    assert list(prefixes(administrator)) == ["Bog Surge", "Wading"]

    response = confirm(administrator, "Bog Surge")
    assert published(game, "Bog Surge") is None
    assert list(prefixes(administrator)) == ["Wading"]
    publish(administrator, response)
    surge = published(game, "Bog Surge")
    assert ([each.kind for each in surge.effects], surge.condition) == (["rerolls_charge"], "")
    assert published(game, "Wading") is None


def test_other_words_always_leave_a_condition(game, administrator):
    rows = administrator.get(PROPOSALS).context["rows"]
    assert [form["is_confirmed"].value() for form, _ in rows] == [True, False]
    publish(administrator, confirm(administrator, "Bog Surge", "Wading", condition=" "))
    assert published(game, "Wading").condition == GENERAL_CONDITION


def test_a_moderator_words_the_condition_and_later_ones_share_the_ruling(game, administrator):
    confirm(administrator, "Bog Surge")
    publish(
        administrator, confirm(administrator, "Wading", condition="it is wet", affects="others")
    )
    wading = published(game, "Wading")
    assert (wading.condition, wading.affects) == ("it is wet", Affects.OTHERS)
    assert wading.effects[0].amount == 2
    assert wading.cites == published(game, "Bog Surge").cites


def test_a_refused_form_keeps_what_was_typed(game, administrator):
    response = confirm(administrator, "Wading", condition="wet " * 100)
    assert "at most 200 characters" in response.text
    assert "wet " * 99 in response.text
    assert not game.drafts.exists()


def test_a_name_with_texts_that_disagree_gets_no_proposal(game, administrator, tmp_path):
    import_tree(tmp_path, catalogue(unit("Goats", ability("Bog Surge")), name="Hillfolk"))
    assert list(prefixes(administrator)) == ["Wading"]


def test_a_proposal_that_changed_after_it_was_shown_is_not_confirmed(game, administrator, tmp_path):
    prefix = prefixes(administrator)["Bog Surge"]
    import_tree(tmp_path, catalogue(unit("Riders", ability("Bog Surge", IN_A_MARSH))))
    response = administrator.post(PROPOSALS, {f"{prefix}-is_confirmed": "on"})
    assert "changed meanwhile" in response.text
    assert not game.drafts.exists()


def test_an_import_reports_a_counted_ability_whose_text_has_changed(game, administrator, tmp_path):
    publish(administrator, confirm(administrator, "Bog Surge"))
    assert "to check" not in import_tree(tmp_path, FENFOLK)
    newer = catalogue(unit("Riders", ability("Bog Surge", IN_A_MARSH)))
    assert "Bog Surge: its text has changed" in import_tree(tmp_path, newer)


def test_an_import_reports_another_ability_under_a_counted_name(db, tmp_path):
    texts = [ability("Wild Ride", RE_ROLL), ability("Full Throttle", "It hums.")]
    report = import_tree(tmp_path, catalogue(unit("Riders", *texts)))
    assert "Wild Ride: its text gives other effects" in report
    assert "Full Throttle: its text does not mention a charge" in report


def test_an_imported_unit_is_left_out_of_no_verdict_in_silence(game, administrator, client):
    def not_counted():
        body = {"charger": "Riders", "situation": {"gap": 8}}
        reply = client.post(f"/api/v1{URL}/resolve", body, content_type="application/json")
        return reply.json()["not_counted"]

    response = confirm(administrator, "Bog Surge")
    assert not_counted() == ["Bog Surge", "Wading"]
    publish(administrator, response)
    assert not_counted() == ["Wading"]


def test_the_list_has_what_is_not_counted_with_the_most_asked_first(game, administrator, client):
    def listed():
        names = [each.name for each in administrator.get(f"{URL}/left-out").context["page"]]
        return [name for name in names if name in ("Bog Surge", "Wading", "Splash", "Croak", "Fog")]

    assert listed() == ["Bog Surge", "Splash", "Wading"]
    for asker, name in [("a", "wading"), ("b", "Wading!"), ("c", "Fog")]:
        client.post(f"{URL}/left-out/count", {"asker": asker, "name": name})
    assert listed() == ["Wading", "Fog", "Bog Surge", "Splash"]
    assert f"{URL}/add-ability?name=Bog%20Surge" in administrator.get(f"{URL}/left-out").text

    publish(administrator, confirm(administrator, "Bog Surge", "Wading"))
    assert listed() == ["Fog", "Splash", "Wading"]
    administrator.post(f"{URL}/left-out", {"forget": "wading"})
    assert listed() == ["Fog", "Splash"]


def test_rule_text_is_for_moderators_until_the_site_shows_it(
    game, administrator, contributor, moderator, client
):
    pages = [f"{URL}/abilities/wading", f"{URL}/add-ability?name=Wading"]
    for url in [*pages, f"{URL}/left-out", PROPOSALS]:
        assert "In a &lt;b&gt;marsh" in administrator.get(url).text
        # This moderator has only another game.
        for other in (client, contributor, moderator):
            assert "marsh" not in other.get(url).text

    form = {"name": "Club", "home_heading": "Hello", "shows_catalogue_text": "on"}
    administrator.post("/settings", form)
    assert "In a &lt;b&gt;marsh" in client.get(pages[0]).text
