"""A real server, with clients that are slow, cut off or impatient."""

import json
import random
import re
import resource
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from PIL import Image

from tests.support.rulebooks import ROOT
from tests.support.servers import editor, environment, fetch, run, serving
from tests.support.site import PASSWORD

GAME = "/games/wh40k-11e"
VERDICT = f"{GAME}/resolve/charge"
FORM = "application/x-www-form-urlencoded"
MORE_THAN_ALL_THREADS = 24


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    data = tmp_path_factory.mktemp("serving") / "data"
    run(data, "import-game", "wh40k-11e")
    run(data, "adduser", "moderator", "--role", "admin", stdin=PASSWORD)
    return data


@pytest.fixture(scope="module")
def site(data):
    with serving(data) as address:
        yield address


@contextmanager
def sending(site, request):
    """A connection that has sent these bytes, and reads nothing."""
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.connect(("127.0.0.1", urlsplit(site).port))
        connection.sendall(request.encode())
        yield connection


def half_a_post(path, body, headers=""):
    return (
        f"POST {path} HTTP/1.1\r\nHost: wiki.test\r\nContent-Type: {FORM}\r\n{headers}"
        f"Content-Length: {len(body) + 100}\r\n\r\n{body}"
    )


def test_half_sent_posts_hold_up_nobody(site):
    request = half_a_post("/sign-in", "username=a", f"Cookie: csrftoken={'a' * 32}\r\n")
    with ExitStack() as stack:
        for _ in range(MORE_THAN_ALL_THREADS):
            stack.enter_context(sending(site, request))
        assert all("headline" in fetch(site + VERDICT) for _ in range(10))
        assert editor(site)("/account") == (200, "/account")


def test_more_idle_connections_than_granians_default_hold_up_nobody(site):
    hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4096, hard_limit), hard_limit))
    with ExitStack() as stack:
        for _ in range(1200):
            connection = HTTPConnection(urlsplit(site).netloc, timeout=20)
            stack.enter_context(closing(connection)).request("GET", "/health")
            assert connection.getresponse().read() == b'{"status": "ok"}'


def test_a_form_that_is_cut_off_is_not_saved(site):
    token = "a" * 32
    body = f"csrfmiddlewaretoken={token}&body=The+first+half"
    request = half_a_post(f"{VERDICT}/report", body, f"Cookie: csrftoken={token}\r\n")
    with sending(site, request) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert b" 302 " not in connection.recv(100)
    post = editor(site)
    assert post("/account") == (200, "/account")
    assert "/reports/" not in post.get("/reports")


def test_stalled_downloads_hold_up_nobody(site):
    noise = Image.frombytes("RGB", (1400, 1400), random.Random(1).randbytes(3 * 1400**2))
    noise.save(file := BytesIO(), "PNG")
    post = editor(site)
    post(f"{GAME}/uploads", image=file.getvalue())
    image = re.search(r"/uploads/\w+\.png", post.text)[0]
    with ExitStack() as stack:
        for _ in range(MORE_THAN_ALL_THREADS):
            stack.enter_context(sending(site, f"GET {image} HTTP/1.1\r\nHost: wiki.test\r\n\r\n"))
        assert all("headline" in fetch(site + VERDICT) for _ in range(10))


def post_in_chunks(site, path, chunks):
    with closing(HTTPConnection(urlsplit(site).netloc, timeout=30)) as connection:
        connection.request("POST", path, iter(chunks), {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, json.load(response)


def test_a_chunked_post_is_read_like_any_other(site):
    path = f"/api/v1{GAME}/resolve"
    status, reply = post_in_chunks(site, path, [b'{"situation":', b' {"gap": 7}}'])
    assert (status, reply["findings"]["roll_needed"]["status"]) == (200, "decided")
    status, reply = post_in_chunks(site, path, [b" " * 1024] * 100)
    assert (status, "64 KB" in reply["errors"][0]["message"]) == (422, True)


@pytest.mark.parametrize(
    "parameter",
    ["charset=hex", "charset=idna", "charset=utf-7", "a*=nonsense''%41", "charset=latin-1"],
)
def test_an_address_is_utf8_whatever_charset_is_named(site, parameter):
    headers = {"Content-Type": f"multipart/form-data; boundary=x; {parameter}"}
    with closing(HTTPConnection(urlsplit(site).netloc, timeout=30)) as connection:
        connection.request("GET", "/search?q=caf%C3%A9", headers=headers)
        assert 'value="café"' in connection.getresponse().read().decode()
        connection.request("POST", "/sign-in", "--x--", headers)
        assert connection.getresponse().read() == b"A form must be sent as UTF-8."


@contextmanager
def holding_the_write_lock(data):
    script = "import wiki.locking\nwith wiki.locking.write_lock(): input('held\\n')"
    command = [sys.executable, ROOT / "manage.py", "shell", "-v0", "-c", script]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(data), **pipes) as holder:
        assert holder.stdout.readline() == "held\n"
        try:
            yield
        finally:
            holder.communicate("\n")


def test_writers_that_wait_for_the_lock_hold_up_no_player(site, data):
    post = editor(site)
    with ThreadPoolExecutor(MORE_THAN_ALL_THREADS) as pool:
        with holding_the_write_lock(data):
            writers = [
                pool.submit(post, f"{GAME}/new", title=f"Waiting {n}", kind="guide", body="Text.")
                for n in range(MORE_THAN_ALL_THREADS)
            ]
            assert all("headline" in fetch(f"{site}{VERDICT}?gap={n}") for n in range(30))
            assert not any(writer.done() for writer in writers)
        assert {writer.result()[0] for writer in writers} == {200}


def test_taps_that_arrive_together_make_one_article(site):
    post = editor(site)
    form = {"title": "Tapped", "kind": "guide", "body": "Text."}
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: post(f"{GAME}/new", **form), range(4)))
    assert replies == [(200, f"{GAME}/articles/tapped")] * 4


def test_workers_that_are_spawned_serve_too(tmp_path):
    """As on macOS and Windows, and everywhere from Python 3.14."""
    script = tmp_path / "spawning.py"
    script.write_text(
        "import multiprocessing\nfrom wiki.config.cli import main\n"
        "if __name__ == '__main__':\n    multiprocessing.set_start_method('spawn')\n    main()\n"
    )
    run(tmp_path / "data", "import-game", "wh40k-11e")
    with serving(tmp_path / "data", [sys.executable, script], PYTHONPATH=str(ROOT)) as site:
        assert "headline" in fetch(site + VERDICT)
