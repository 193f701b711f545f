import re
from dataclasses import replace

import pytest
from django.test import Client

from tests.support.drafts import Drafting
from tests.support.packs import download, fetch_index, install_a_runtime, records
from tests.support.profiles import RIDERS, store
from tests.support.site import image_file, words, write
from wiki.articles.models import Article, Game
from wiki.offline import packs
from wiki.views.articles import rulings

pytestmark = pytest.mark.django_db
SLUG = "kill-team-2024"
GAME = f"/games/{SLUG}"


def pages_of(client, index):
    return {page["address"]: page for page in records(client, index, "pages")}


def brief(client, **parameters):
    return client.get(f"{GAME}/pack", {"brief": "", **parameters}).json()


def test_a_pack_has_every_page_and_each_file_that_they_use(client, administrator, monkeypatch):
    monkeypatch.setattr(rulings, "_PER_PAGE", 4)
    administrator.post(f"{GAME}/uploads", {"image": image_file(), "description": "A door"})
    upload = Game.objects.get(slug=SLUG).uploads.get()
    write(administrator, "Türen", upload.markdown, GAME)
    index = fetch_index(client, SLUG)
    pages = pages_of(client, index)
    wanted = {"/", GAME, f"{GAME}/articles/türen", f"{GAME}/rulings/injured"}
    wanted |= {f"{GAME}/resolve/charge", f"{GAME}/abilities/injured", f"{GAME}/rulings?page=3"}
    assert wanted <= pages.keys()

    html = "".join(page["html"] for page in pages.values())
    used = set(re.findall(r'"(/(?:static|uploads)/[^"]+)"', html))
    kept = {file["url"] for file in index["files"] if download(client, file)}
    assert upload.get_absolute_url() in used
    assert used <= kept


def test_a_pack_is_the_public_view_whoever_asks(administrator, contributor):
    write(contributor, "Proposed zqxj", "Waiting.", GAME)
    index = fetch_index(administrator, SLUG)
    text = str(records(administrator, index, "pages") + records(administrator, index, "words"))
    assert "Sign in" in text
    assert not re.search("zqxj|csrfmiddlewaretoken|Sign out", text)


def test_a_phone_that_is_up_to_date_is_told_only_that(client, administrator):
    version = fetch_index(client, SLUG)["version"]
    assert brief(client, have=version) == {"format": 1, "version": version}
    write(administrator, "Elsewhere", "Text.")
    assert brief(client, have=version)["version"] == version
    write(administrator, "Here", "Text.", GAME)
    assert brief(client, have=version)["version"] != version


def test_an_edit_leaves_the_other_parts_as_they_were(client, administrator, monkeypatch):
    monkeypatch.setattr(packs, "_PAGES_IN_A_PART", 4)
    url = write(administrator, "Doors", "Text.", GAME)
    before = {file["digest"] for file in fetch_index(client, SLUG)["files"]}
    administrator.post(f"{url}/edit", {"body": "Other text.", "base": 1})
    changed = [file for file in fetch_index(client, SLUG)["files"] if file["digest"] not in before]
    assert [file["name"].split()[0] for file in changed] == ["pages", "words"]


def test_a_pack_that_was_begun_is_finished_despite_edits(client, administrator, monkeypatch):
    monkeypatch.setattr(packs, "BUILDING_SECONDS", 0)
    begun = client.get(f"{GAME}/pack").json()
    assert 0 < begun["prepared"] < 1
    write(administrator, "Meanwhile", "Text.", GAME)
    assert client.get(f"{GAME}/pack").json()["version"] == begun["version"]  # Another phone joins.
    assert fetch_index(client, SLUG, begun=begun["version"])["version"] == begun["version"]
    assert fetch_index(client, SLUG)["version"] == brief(client)["version"] != begun["version"]


def test_a_new_rulebook_ends_the_older_pack(client, administrator):
    old = fetch_index(client, SLUG)
    draft = Drafting(administrator, GAME)
    draft.text(lambda text: text.replace("Too far", "Out of reach"))
    draft.publish()
    [part, *_] = [file for file in old["files"] if file["name"]]
    assert client.get(part["url"]).status_code == 404
    assert fetch_index(client, SLUG, begun=old["version"])["rulebook"] == 2


@pytest.mark.parametrize("removal", ["delete", "hide"])
def test_every_record_with_what_was_removed_has_a_withdrawn_source(client, administrator, removal):
    install_a_runtime()
    ruling = {"title": "Spare", "id": "spare", "authority": "errata", "source": "S"}
    administrator.post(f"{GAME}/new?kind=ruling", ruling | {"body": "Zqxj."})
    write(administrator, "Host", "{{include Spare}}", GAME)
    old = fetch_index(client, SLUG)
    kept = [each for kind in ("pages", "words", "rules") for each in records(client, old, kind)]
    assert old["withdrawals"] == {}

    article = Article.objects.get(title="Spare")
    if removal == "delete":
        administrator.post(article.url("delete"))
    else:
        administrator.post(article.url("edit"), ruling | {"body": "Clean.", "base": 1})
        administrator.post(article.url("hide-revision", 1))
    withdrawn = brief(client)["withdrawals"].keys()
    with_marker = [record for record in kept if "Zqxj" in str(record)]
    assert len(with_marker) == 5  # Two pages, their words, and the ruling's summary.
    assert all(withdrawn & set(record["sources"]) for record in with_marker)
    assert all(client.get(file["url"]).status_code == 404 for file in old["files"][-2:])

    new = fetch_index(client, SLUG)
    assert not any(b"Zqxj" in download(client, file) for file in new["files"])
    assert [each.name for each in packs.pack_folder(article.game, "").iterdir()] == [new["version"]]


def test_a_removed_image_is_withdrawn(client, administrator):
    administrator.post(f"{GAME}/uploads", {"image": image_file(), "description": "A door"})
    upload = Game.objects.get(slug=SLUG).uploads.get()
    write(administrator, "Doors", upload.markdown, GAME)
    [image] = [file for file in fetch_index(client, SLUG)["files"] if "sources" in file]
    administrator.post(f"{GAME}/uploads/{upload.pk}/remove")
    assert list(brief(client)["withdrawals"]) == image["sources"]


def test_a_game_that_has_gone_says_so_itself(client):
    reply = client.get("/games/nothing/pack")
    assert (reply.status_code, reply.json()["isGone"]) == (404, True)


@pytest.mark.parametrize("begun", ["../../x", "\0", "a" * 5000])
def test_a_version_is_never_taken_for_a_path(client, begun):
    assert (
        client.get(f"{GAME}/pack", {"begun": begun}).json()["version"] == brief(client)["version"]
    )


def test_the_administrator_is_told_what_is_missing_until_it_is_installed(administrator):
    for path in (f"{GAME}/keep", "/settings"):
        assert "install-offline" in words(administrator.get(path))
    assert "Verdicts will still need a signal" in words(Client().get(f"{GAME}/keep"))
    assert "rules" not in [file["name"] for file in fetch_index(administrator, SLUG)["files"]]

    url = install_a_runtime()
    assert "install-offline" not in words(administrator.get("/settings"))
    assert url in [file["url"] for file in fetch_index(administrator, SLUG)["files"]]
    assert Client().get(url).content == b"export {};"
    assert Client().get(url, headers={"Accept-Encoding": "br"})["Content-Encoding"] == "br"


def test_only_the_resolvers_worker_may_run_webassembly(client):
    worker = client.get(brief(client)["worker"])
    assert "'wasm-unsafe-eval'" in worker["Content-Security-Policy"]
    assert b"KeptGame" in worker.getvalue()
    assert "eval" not in client.get(GAME)["Content-Security-Policy"] + brief(client)["policy"]


def test_the_manifest_is_linked_and_its_icons_are_there(client):
    assert 'rel="manifest" href="/manifest.webmanifest"' in client.get("/").text
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["start_url"], manifest["display"]) == ("/", "standalone")
    assert all(client.get(icon["src"]).getvalue()[1:4] == b"PNG" for icon in manifest["icons"])


def test_only_what_could_change_a_verdict_puts_a_phones_in_doubt(client, administrator):
    seen = [brief(client)["verdicts"]]
    write(administrator, "Guide", "Text.", GAME)
    assert brief(client)["verdicts"] == seen[0]
    game = Game.objects.get(slug=SLUG)
    for move in ("6", "7"):
        store(game, replace(RIDERS, stats={"move": move}))
        seen.append(brief(client)["verdicts"])
    assert len(set(seen)) == 3
