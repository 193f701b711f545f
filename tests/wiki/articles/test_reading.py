import pytest
from django.core.management import call_command

from tests.support.site import WARMACHINE, words

pytestmark = pytest.mark.django_db


def test_home_lists_every_game_and_a_replaced_edition_says_so(client):
    assert "Punkapocalyptic" in words(client.get("/"))
    assert "has been replaced by" in words(client.get(WARMACHINE))
    assert "has been replaced by" not in words(client.get("/games/wh40k-11e"))


def test_a_ruling_shows_its_source_its_example_and_what_cites_it(client):
    text = words(client.get(f"{WARMACHINE}/rulings/no-assault-cra"))
    for part in ("date not recorded", "An example that it decides", "Rules that cite it", "& CRA"):
        assert part in text


def test_rulings_are_filtered_by_words_authority_and_use(client):
    def found(query):
        return [
            ruling for ruling, _ in client.get(f"{WARMACHINE}/rulings?{query}").context["rulings"]
        ]

    assert {ruling.authority for ruling in found("authority=official")} == {"official"}
    assert {bool(ruling.prose_only) for ruling in found("use=prose")} == {True}
    assert [ruling.key for ruling in found("q=THRESHER")] == ["only-the-target-is-boosted"]
    assert found("q=%25zzz%00") == []


@pytest.mark.parametrize(
    "path", ["/games/x", f"{WARMACHINE}/articles/x", f"{WARMACHINE}/resolve/x"]
)
def test_what_does_not_exist_is_a_404_page(client, path):
    response = client.get(path)
    assert (response.status_code, response.text.count("<h1")) == (404, 1)


def test_the_policy_allows_nothing_inline_or_foreign(client):
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_no_migration_is_missing(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out
