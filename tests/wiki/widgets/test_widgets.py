import pytest

from tests.support.site import WARMACHINE, words

pytestmark = pytest.mark.django_db
CHARGE = f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1"
STATS = "spd=6&melee_range=1&gap=8&mat=7&target_def=13&p_plus_s=11&target_arm=18"


def test_one_url_serves_the_page_and_its_fragment(client):
    page = client.get(f"{CHARGE}&gap=10.3")
    fragment = client.get(f"{CHARGE}&gap=10.3&_open=nearest", headers={"HX-Request": "true"})
    assert all("0.3″ closer: The charge succeeds" in words(each) for each in (page, fragment))
    assert "<html" not in fragment.text
    assert "HX-Request" in fragment["Vary"]


def test_bad_input_gets_a_message_beside_its_field_and_keeps_the_rest(client):
    response = client.get(f"{CHARGE}&gap=nine")
    controls = {each.path: each for each in response.context["widget"].form.controls}
    assert "is not a distance" in controls["gap"].error
    assert [controls[name].texts for name in ("spd", "gap")] == [["6"], ["nine"]]
    assert "No verdict until this is put right." in words(response)


def test_a_fact_that_comes_to_matter_appears(client):
    widget = client.get(f"{CHARGE}&gap=8&blocker=obstacle").context["widget"]
    (block,) = widget.form.blocks
    assert [each.path for each in block.controls if each.is_needed] == ["blocker_at"]


def test_a_disputed_switch_shows_both_outcomes(client):
    text = words(client.get(f"{CHARGE}&gap=8&has_los=?"))
    assert "If “Line of sight” is yes: The charge succeeds, with a charge attack." in text
    assert "If “Line of sight” is no: This model may not charge." in text


def test_the_lane_shows_what_blocks_it_and_where_it_stops(client):
    lane = (
        client.get(f"{CHARGE}&gap=8&blocker=obstacle&blocker_at=4").context["widget"].verdict.lane
    )
    assert "Charger stops after 4″" in lane.description
    assert [mark.label.text for mark in lane.marks] == ["3″", "An obstacle"]


def test_damage_has_its_distribution_with_a_text_equivalent(client):
    response = client.get(f"{WARMACHINE}/resolve/first-attack?{STATS}")
    damage = response.context["widget"].details.charts[-1]
    assert sum(each.bar.chance for each in damage.bars) == 1
    assert response.text.count("<summary>As a table</summary>") == 2


def test_editions_are_compared_on_one_situation(client):
    page = client.get("/games/wh40k-10e/resolve/charge?gap=7&_open=editions")
    comparison = page.context["widget"].details.comparison
    assert ("Roll needed", ["6", "7"]) in comparison.rows


def test_an_override_is_shown_with_the_rule_that_it_beat(client):
    text = words(client.get("/games/horus-heresy-2e/resolve/charge?pod=kharybdis"))
    assert "Overridden: By its own wording, Assault Vehicle allows no charge" in text


def test_removing_a_row_forgets_its_name(client):
    query = "models.0.name=A&models.0.touching=B&models.1.name=B&_remove=models.1"
    widget = client.get(f"/games/punkapocalyptic/resolve/mass-combat?{query}").context["widget"]
    assert widget.state.facts == [("models.0.name", "A")]


def test_a_name_stays_text(client):
    query = {"enemies.0.name": "<b>{{ 7 }}</script>", "enemies.0.distance": "0"}
    response = client.get("/games/wh40k-3e/resolve/targets", query)
    assert "<b>{{" not in response.text
    assert "}}</script>" not in response.text
    assert "Its attacks must go on <b>{{ 7 }}</script>." in words(response)


def test_tracking_parameters_are_not_facts(client):
    assert "The charge fails." in words(client.get(f"{CHARGE}&gap=11&fbclid=x&utm_source=y"))
