import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest

from tests.support.servers import editor, fetch, serving
from tests.support.site import WARMACHINE

WRITERS = range(20)


@pytest.fixture(scope="module")
def site(new_filled_site):
    with serving(new_filled_site()) as address:
        yield editor(address), lambda path: unescape(fetch(address + path))


def at_once(work):
    with ThreadPoolExecutor(len(WRITERS)) as pool:
        return list(pool.map(work, WRITERS))


def test_twenty_writers_on_their_own_lines_of_one_page_all_get_in(site):
    post, get = site
    body = "\n".join(f"- line {n}." for n in WRITERS)
    _, page = post(f"{WARMACHINE}/new", title="Shared", kind="guide", body=body)
    replies = at_once(
        lambda n: post(f"{page}/edit", base=1, body=body.replace(f"line {n}.", f"done {n}."))
    )
    assert replies == [(200, page)] * 20
    assert re.findall(r"<li>done (\d+)", get(page)) == [str(n) for n in WRITERS]


def test_of_twenty_writers_on_one_line_one_gets_in_and_the_rest_are_told(site):
    post, get = site
    _, page = post(f"{WARMACHINE}/new", title="Contested", kind="guide", body="Nobody.")
    statuses = [
        status for status, _ in at_once(lambda n: post(f"{page}/edit", base=1, body=f"Writer {n}."))
    ]
    assert sorted(statuses) == [200] + [409] * 19
    assert f"Writer {statuses.index(200)}." in get(page)


def test_twenty_writers_on_ten_new_titles_make_ten_pages(site):
    post, get = site
    replies = at_once(
        lambda n: post(f"{WARMACHINE}/new", title=f"Page {n // 2}", kind="guide", body=f"By {n}.")
    )
    made = {n: path for n, (_, path) in enumerate(replies) if "/articles/" in path}
    assert ({status for status, _ in replies}, len(made)) == ({200}, 10)
    assert all(f"By {n}." in get(path) for n, path in made.items())
