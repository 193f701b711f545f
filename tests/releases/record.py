"""Records a small site as this checkout stores it, for `test_releases.py` to open ever after.

    RECORD_INTO=tests/releases/format-N pytest tests/releases/record.py

Run it at the commit that is released. A folder that has been recorded is never recorded again.
"""

import json
import lzma
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.reading import SECRET_KEY, headline, resolved
from tests.support.servers import MANAGE, editor, environment, fetch, serving
from tests.support.site import PASSWORD, WARMACHINE, image_file

SITUATIONS = [
    f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1&gap=10",
    f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1&gap=10.5",
    f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1&gap=9&has_los=%3F",
    f"{WARMACHINE}/resolve/charge?spd=5&melee_range=2&gap=2+1%2F2&_as_of=2018-01-01",
]
MORE_TERRAIN = "".join(
    f"&table.terrain.{n}.name=Ridge+{n}&table.terrain.{n}.polygon={n}0,1+{n}5,1+{n}5,3+{n}0,3"
    for n in (1, 2, 3)
)


def test_record():
    folder = Path(os.environ["RECORD_INTO"]).resolve()
    variables = {"CHARGEWIKI_SECRET_KEY": SECRET_KEY}
    with TemporaryDirectory() as scratch:
        data, export = Path(scratch, "data"), Path(scratch, "export")

        def command(*arguments):
            env = environment(data, **variables)
            subprocess.run([*MANAGE, *arguments], input=PASSWORD, env=env, text=True, check=True)

        command("adduser", "moderator", "--role", "admin")
        command("adduser", "contributor", "--role", "contributor")
        with serving(data, **variables) as site:
            expected = {
                "pages": use_the_site(site),
                "permalinks": permalinks(site),
                "verdicts": verdicts(site, data),
            }
        expected["session"] = lasting_session(data)
        folder.mkdir()
        command("backup", str(folder / "backup.zip"))
        command("export-game", "warmachine-mk3", str(export))
        shutil.make_archive(folder / "export", "zip", export)
        shutil.copytree(data / "uploads", folder / "uploads")
        database = lzma.compress((data / "chargewiki.sqlite3").read_bytes())
    (folder / "database.sqlite3.xz").write_bytes(database)
    (folder / "expected.json").write_text(json.dumps(expected, sort_keys=True) + "\n")


def use_the_site(site):
    """Stores one of each kind of thing. Returns what each page then says to the administrator."""
    moderator, contributor = editor(site), editor(site, "contributor")
    moderator(f"{WARMACHINE}/uploads", image=image_file().read(), description="A lane")
    image = re.search(r"/uploads/\w+\.png", moderator.text)[0]
    body = (
        f"## Lanes\n\nSee [[Charges]]. {{{{cite failed-charge}}}}\n\n![A lane]({image})\n\n"
        "{{include Assault}}\n\n{{resolver charge spd=6 melee_range=1 gap='2 1/2'}}"
    )
    _, first = moderator(f"{WARMACHINE}/new", title="Lanes", kind="guide", body="A first text.")
    moderator(f"{first}/edit", body=body, base=1, summary="Say more")
    _, page = moderator(f"{first}/rename", title="Lanes at the café")
    moderator(f"{page}/watch")
    _, doomed = moderator(f"{WARMACHINE}/new", title="Doomed", kind="guide", body="Gone.")
    moderator(f"{doomed}/delete", reason="Not needed")
    contributor(f"{page}/discussion", body="Is 2½″ right?")
    _, proposal = contributor(f"{page}/edit", body=f"{body}\n\nA proposed line.", base=3)
    _, report = contributor(f"{WARMACHINE}/resolve/charge/report?spd=6&gap=3", body="Looks wrong.")
    _, draft = moderator(f"{WARMACHINE}/drafts")
    return {
        first: "Lanes at the café",
        f"{first}/revisions/1": "A first text.",
        f"{page}/history": "Say more",
        f"{page}/discussion": "Is 2½″ right?",
        f"{WARMACHINE}/deleted": "Doomed",
        "/watchlist": "Lanes at the café",
        "/search?q=café": "Lanes at the",
        proposal: "A proposed line.",
        report: "Looks wrong.",
        draft: "Draft",
    }


def permalinks(site):
    """Each question's example and a few typed situations, with the headline that each gives."""
    paths = list(SITUATIONS)
    for game in json.loads(fetch(f"{site}/api/v1/games"))["items"]:
        described = json.loads(fetch(f"{site}/api/v1/games/{game['slug']}"))
        paths += [f"{game['url']}/resolve/{each['id']}" for each in described["questions"]]
    links = [
        unescape(re.search(r'href="([^"]+)" rel="nofollow">Permalink', fetch(site + path))[1])
        for path in paths
    ]
    # Share stores a long situation, and links to it by its hash.
    table = next(link for link in links if "horus-heresy-2e/resolve/table" in link)
    path, _, query = table.partition("&_digest")[0].partition("?")
    _, shared = editor(site)(f"{path}/share", situation=query + MORE_TERRAIN)
    assert "_saved=" in shared
    links.append(shared.replace("/share?", "?"))
    return {link: headline(fetch(site + link)) for link in links}


def verdicts(site, data):
    """Every finding of every third example of every stored rulebook."""
    with closing(sqlite3.connect(data / "chargewiki.sqlite3")) as database:
        rulebooks = database.execute(
            "SELECT slug, number, document FROM rulebooks_publishedrulebook"
            " JOIN articles_game ON articles_game.id = game_id"
        ).fetchall()
    found = []
    for game, number, document in rulebooks:
        examples = [each for each in json.loads(document)["examples"] if not each.get("refused")]
        for example in examples[::3]:
            day = example.get("as_of") or "2026-12-25"
            request = {"situation": example["given"], "rulebook": number, "as_of": day}
            findings = resolved(site, game, request)
            found.append({"game": game, "request": request, "findings": findings})
    return found


def lasting_session(data):
    """The key of the administrator's first session, which is made to outlast the tests."""
    with closing(sqlite3.connect(data / "chargewiki.sqlite3", isolation_level=None)) as database:
        query = "SELECT session_key FROM django_session ORDER BY expire_date"
        key = database.execute(query).fetchone()[0]
        database.execute("UPDATE django_session SET expire_date = '2200-01-01 00:00:00'")
        database.execute("VACUUM")
    return key
