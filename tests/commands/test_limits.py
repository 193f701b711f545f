"""Each limit, just under and just over, against a real server that is short of memory and time."""

import json
from http.client import HTTPConnection
from math import cos, sin, tau
from urllib.parse import urlencode, urlsplit

import pytest

from benchmarks.content import write_game
from tests.support.servers import MANAGE, editor, run, serving
from tests.support.site import WARMACHINE, image_file

# For each process: 1 GB, and ten minutes of processor. A request gets one minute.
CAPPED = ["sh", "-c", 'ulimit -d 1000000; ulimit -t 600; exec "$@"', "sh", *MANAGE]
ARTICLE, SITUATION, UPLOAD = 200 * 1024, 64 * 1024, 10 * 1024**2
SPARSE_TABLE = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 250 + "\n"
RESOLVE = f"/api/v1{WARMACHINE}/resolve"


@pytest.fixture(scope="module")
def site(new_filled_site):
    with serving(new_filled_site(), CAPPED) as address:
        yield address


@pytest.fixture(scope="module")
def post(site):
    return editor(site)


def ask(site, path, body=None):
    connection = HTTPConnection(urlsplit(site).netloc, timeout=60)
    try:
        connection.request("POST" if body else "GET", path, body)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    finally:
        connection.close()


def filled(unit, start=""):
    return start + unit * ((ARTICLE - len(start)) // len(unit.encode()))


ARTICLES = {
    "images": (filled("!["), None),
    "emphasis": ("*a **a " * 14_000 + "b" + " a** a*" * 14_000, None),
    "ideographs": (filled("灰"), None),
    "one byte more": (filled("灰") + "abc", "at most 200 KB"),
    "quotations": (filled(">"), "at most 15 deep"),
    "lazy lines": (filled("a\n", ">" * 14), "runs on too far"),
    "headings": (filled("#\n"), "at most 1 MB"),
    "short rows": (filled(SPARSE_TABLE), "at most 1 MB"),
    "one long link": (filled("[a] ", f"[a]: /{'x' * 100_000}\n\n"), "at most 1 MB"),
    "accents": (filled("\u0301\u0316", "a"), "At most 200 accents"),
    "widgets": (filled("{{resolver charge}}\n"), "20 widgets"),
    "includes": (filled("{{include Assault}}\n"), "100 includes"),
}


@pytest.mark.parametrize("title", ARTICLES)
def test_the_worst_article_is_shown_or_comes_back_with_its_limit(post, title):
    body, message = ARTICLES[title]
    status, path = post(f"{WARMACHINE}/new", title=title, kind="guide", body=body)
    assert (status, path.endswith("/new")) == (200, bool(message))
    assert (message or "Permanent link") in post.text
    assert len(post.text) > ARTICLE // 4


def test_includes_cannot_multiply_what_a_small_text_comes_to(post):
    part = f"[a]: /{'x' * 5000}\n\n" + "[a] " * 100
    post(f"{WARMACHINE}/new", title="Links", kind="guide", body=part)
    for count, is_refused in ((3, True), (2, False)):
        post(f"{WARMACHINE}/new", title="Host", kind="guide", body="{{include Links}}\n" * count)
        assert ("at most 1 MB" in post.text) == is_refused


def table(models=0, corners=0):
    turns = [tau * n / corners for n in range(corners)]
    star = [[(9 + n % 2) * f(turn) for f in (cos, sin)] for n, turn in enumerate(turns)]
    terrain = {
        "name": "T",
        "kind": "rough",
        "polygon": [[round(x, 3), round(y, 3)] for x, y in star],
    }
    bases = [
        {"name": f"M{n}", "x": n % 20 * 1.5 - 14, "y": n // 20 * 1.5 + 12, "base_mm": 30}
        for n in range(models)
    ]
    ends = {"charger": {"x": 0, "y": 0, "base_mm": 30}, "target": {"x": 8, "y": 0, "base_mm": 30}}
    pieces = ends | {"models": bases, "terrain": [terrain] * bool(corners)}
    return {"spd": 6, "melee_range": 1, "table": pieces}


@pytest.mark.parametrize(
    ("within", "past", "message"),
    [
        (table(models=200), table(models=201), "200"),
        (table(corners=400), table(corners=401), "400"),
        ({"gap": "1." + "3" * 28}, {"gap": "1." + "3" * 29}, "30 characters"),
        ({"gap": 10**6}, {"gap": 10**6 + 1}, "1,000,000"),
        ({"gap": "1e6"}, {"gap": "1e999999999"}, "gap"),
        ({"gap": "1e-6"}, {"gap": "1e-999999999"}, "gap"),
    ],
    ids=["models", "vertices", "digits", "magnitude", "exponent", "negative exponent"],
)
def test_a_situation_may_reach_each_limit_but_not_pass_it(site, within, past, message):
    accepted, refused = (ask(site, RESOLVE, json.dumps({"situation": e})) for e in (within, past))
    assert accepted[0] == 200, accepted
    assert (refused[0], message in refused[1]) == (422, True), refused


def test_the_size_of_a_situation_is_limited_however_it_nests(site):
    padded = '{"situation": {"gap": 3}}'.ljust(SITUATION)
    assert ask(site, RESOLVE, padded)[0] == 200
    status, text = ask(site, RESOLVE, f"{padded} ")
    assert (status, "64 KB" in text) == (422, True)
    for body in ("[" * SITUATION, f'{{"situation": {{"gap": {"9" * 60_000}}}}}'):
        assert ask(site, RESOLVE, body)[0] == 422
    for pairs in ({"table" + ".0" * 30_000: 1}, [("abilities", n) for n in range(4000)]):
        status, text = ask(site, f"{WARMACHINE}/resolve/charge?{urlencode(pairs)}")
        assert (status, "No verdict" in text) == (200, True)


@pytest.mark.parametrize(
    ("size", "length", "message"),
    [
        ((8000, 5000), 0, None),
        ((8001, 5000), 0, "40 megapixels"),
        ((40_000_000, 1), 0, None),
        ((8, 6), UPLOAD, None),
        ((8, 6), UPLOAD + 1, "at most 10 MB"),
    ],
)
def test_an_upload_may_reach_its_limits_but_not_pass_them(post, size, length, message):
    file = image_file(size=size, mode="1").read().ljust(length, b"\0")
    post(f"{WARMACHINE}/uploads", image=file, description=f"{size} {length}")
    assert (message or f"![{size} {length}]") in post.text


def test_a_rulebook_may_have_2000_rules_and_no_more(tmp_path):
    within, past = (
        run(tmp_path, "check-game", write_game(tmp_path / str(n), n)) for n in (2000, 2001)
    )
    assert within.returncode == 0, within.stderr
    assert "at most 2,000 rules" in past.stderr
