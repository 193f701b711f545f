"""The first release's site, with its moderators' edits, takes today's starter content."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.releases.reading import headline, resolved, text_of
from tests.support.servers import SQLITE, editor, fetch, run, serving
from tests.support.site import WARMACHINE
from wiki.text.yaml_write import dump_yaml

RELEASE = Path(__file__).parent / "format-1"


def rows(data, query, *arguments):
    with closing(sqlite3.connect(data / "chargewiki.sqlite3")) as database:
        return database.execute(query, arguments).fetchall()


def content(data):
    tables = ["articles_revision", "rulebooks_publishedrulebook", "rulebooks_draft"]
    return [rows(data, f"SELECT * FROM {table}") for table in tables]


def edit_page(post, data, slug, opening, **changes):
    ((body, lead, details),) = rows(
        data,
        "SELECT body, revision.lead, details FROM articles_revision revision"
        " JOIN articles_article article ON current_id = revision.id"
        " JOIN articles_game game ON game.id = game_id"
        " WHERE game.slug = 'warmachine-mk3' AND article.slug = ?",
        slug,
    )
    form = json.loads(details) | {"body": f"{opening}\n\n{body}", "lead": lead, "base": 1} | changes
    _, path = post(f"{WARMACHINE}/articles/{slug}/edit", **form)
    assert not path.endswith("/edit")


def edit_rule(post, data, id, because):
    _, draft = post(f"{WARMACHINE}/drafts")
    ((text,),) = rows(data, "SELECT document FROM rulebooks_draft ORDER BY id DESC LIMIT 1")
    document = json.loads(text)
    next(rule for rule in document["rules"] if rule["id"] == id)["because"] = because
    post(f"{draft}/text", body=dump_yaml(document), version=1)
    rulings = post.get(f"{draft}/review").partition('name="rulings" value="')[2].partition('"')[0]
    _, path = post(f"{draft}/review", publish="", note="Ours.", version=2, seen=1, rulings=rulings)
    assert path.endswith("/rulebooks/2")


def test_it_is_told_and_takes_it_and_loses_no_edit_and_no_permalink(tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    database = lzma.decompress((RELEASE / "database.sqlite3.xz").read_bytes())
    (data / "chargewiki.sqlite3").write_bytes(database)
    permalinks = json.loads((RELEASE / "expected.json").read_text())["permalinks"]

    with serving(data, **SQLITE) as site:
        post = editor(site)
        assert "chargewiki update-starter" in (tmp_path / "serve.log").read_text()
        assert "newer starter content" in post.get(WARMACHINE)
        assert "written in language 1" in post.get(f"{WARMACHINE}/add-ability")
        edit_page(post, data, "charges", "Our club’s opening.")
        ((lance,),) = rows(
            data,
            "SELECT slug FROM articles_article article"
            " JOIN articles_ruling ON article_id = article.id WHERE key = 'lance'",
        )
        edit_page(post, data, lance, "Our own words.", source="Our own source.")
        edit_rule(post, data, "caster-unit-charge", "Our own reason.")

        result = run(data, "update-starter", "warmachine-mk3", **SQLITE)
        assert "Merged with edits made here: 2\n    articles/charges.md\n    rulebook" in (
            result.stdout
        ), result.stdout + result.stderr
        assert "Conflicts: 1\n    rulings/lance.md" in result.stdout
        taken = content(data)
        assert run(data, "update-starter", "warmachine-mk3", **SQLITE).returncode == 0
        assert content(data) == taken

        charges = text_of(fetch(f"{site}{WARMACHINE}/articles/charges"))
        assert "Our club’s opening." in charges
        assert "Countercharge and Admonition" in charges
        assert "Our own words" in fetch(f"{site}{WARMACHINE}/rulings/lance")
        assert "Our own reason." in fetch(f"{site}{WARMACHINE}/rules/caster-unit-charge")
        assert "Storm Lances" in fetch(f"{site}{WARMACHINE}/profiles?q=storm")
        assert "newer starter content" not in post.get(WARMACHINE)
        situation = {"spd": 6, "melee_range": 1, "gap": 12, "abilities": ["boundless_charge"]}
        assert resolved(site, "warmachine-mk3", {"situation": situation})["charge_succeeds"] is True
        for link, old_headline in permalinks.items():
            assert headline(fetch(site + link)) == old_headline, link
