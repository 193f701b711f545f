import json

import pytest

from wiki.api import schemas

pytestmark = pytest.mark.django_db
GAME = "/api/v1/games/warmachine-mk3"
CHARGE = {"spd": 6, "melee_range": 1, "gap": 10}


def resolve(client, body):
    text = body if isinstance(body, str | bytes) else json.dumps(body)
    return client.post(f"{GAME}/resolve", text, content_type="application/json")


def errors(response):
    assert response.status_code == 422
    return {each["field"]: each["message"] for each in response.json()["errors"]}


def test_games_are_listed_and_described_to_any_origin(client):
    response = client.get("/api/v1/games", headers={"Origin": "https://example.org"})
    assert response["Access-Control-Allow-Origin"] == "*"
    for item in response.json()["items"]:
        assert client.get(item["url"]).status_code == 200
        described = client.get(f"/api/v1/games/{item['slug']}").json()
        assert all(described[part] for part in ("facts", "findings", "questions"))


def test_a_verdict_cites_pages_that_exist_and_fits_its_schema(client):
    reply = resolve(client, {"situation": CHARGE}).json()
    schemas.Verdict.model_validate(reply)
    succeeds = reply["findings"]["charge_succeeds"]
    assert (succeeds["status"], succeeds["value"]) == ("decided", True)
    assert succeeds["because"] == "After 9″ the target is 1″ away, within the 1″ melee range."
    assert client.get(succeeds["rulings"][0]["url"]).status_code == 200
    assert reply["assumed"]["has_los"] is True
    assert reply["findings"]["hit_chance"] == {
        "status": "needs_facts",
        "needs": ["mat", "target_def"],
    }


def test_null_overrides_an_assumption(client):
    body = {"situation": CHARGE | {"has_los": None}, "findings": ["may_charge"]}
    assert resolve(client, body).json()["findings"] == {
        "may_charge": {"status": "needs_facts", "needs": ["has_los"]}
    }


def test_json_numbers_are_read_as_decimals(client):
    body = '{"situation": {"spd": 4.1, "melee_range": 0.1, "gap": 7.2}}'
    assert 7.2 - (4.1 + 3) > 0.1
    assert resolve(client, body).json()["findings"]["charge_succeeds"]["value"] is True


def test_both_clocks_are_echoed(client):
    reply = resolve(client, {"situation": {}, "as_of": "2021-06-01", "rulebook": 1}).json()
    assert (reply["as_of"], reply["rulebook"]) == ("2021-06-01", 1)


def test_every_error_comes_at_once(client):
    body = {"situation": {"gap": -1, "sdp": 6}, "findings": ["x"], "as_of": "May", "rulebook": 9}
    assert errors(resolve(client, body)).keys() == {"gap", "sdp", "findings", "as_of", "rulebook"}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ("", "body"),
        ("[]", "body"),
        (b"\xff\xfe\xfd", "body"),
        ("[" * 50_000, "body"),
        ("{}", "situation"),
        ('{"situation": {"gap": NaN}}', "gap"),
        ('{"situation": {"gap": 1e999999999}}', "gap"),
        ('{"situation": {"gap": 1, "gap": 2}}', "gap"),
        ('{"situation": {"gap": "\\ud800"}}', "gap"),
        ('{"situation": {"gap": "' + "1" * 70_000 + '"}}', "situation"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_body_names_its_field(client, body, field):
    assert list(errors(resolve(client, body))) == [field]


def test_an_unknown_game_gets_a_suggestion(client):
    response = client.get("/api/v1/games/warmachin-mk3")
    assert response.status_code == 404
    assert "warmachine-mk3" in response.json()["errors"][0]["message"]


def test_articles_are_paged(client):
    everything = client.get(f"{GAME}/articles?limit=500").json()
    assert {item["kind"] for item in everything["items"]} == {"guide", "clarification", "ruling"}
    page = client.get(f"{GAME}/articles?limit=2&offset=3").json()
    assert page == {"count": len(everything["items"]), "items": everything["items"][3:5]}
    assert list(errors(client.get(f"{GAME}/articles?limit=501"))) == ["limit"]


def test_the_api_describes_itself(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert "requestBody" in paths["/api/v1/games/{game}/resolve"]["post"]


def test_a_blank_clock_is_unset_and_the_schema_allows_it(client):
    assert resolve(client, {"situation": {}, "as_of": "", "rulebook": ""}).json()["rulebook"] == 1
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    body = paths["/api/v1/games/{game}/resolve"]["post"]["requestBody"]["content"]
    choices = body["application/json"]["schema"]["properties"]["as_of"]["anyOf"]
    assert "" in [each.get("const") for each in choices]
