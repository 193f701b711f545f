"""Runs the real commands, on a data folder of their own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from http.cookiejar import CookieJar
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support import postgresql
from tests.support.rulebooks import ROOT
from tests.support.site import PASSWORD

MANAGE = [sys.executable, str(ROOT / "manage.py")]
SQLITE = {"DATABASE_URL": "", "CHARGEWIKI_SECRET_KEY": ""}
_STARTING_SECONDS = 300


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
        return response.read().decode()


def environment(data, **more):
    return {**os.environ, "CHARGEWIKI_DATA": str(data), **postgresql.variables(data), **more}


def run(data, *arguments, stdin="", **variables):
    command = [*MANAGE, *arguments]
    env = environment(data, **variables)
    return subprocess.run(
        command, input=stdin, env=env, capture_output=True, text=True, timeout=300
    )


@contextmanager
def serving(data, command=MANAGE, **variables):
    """Yields the site's address. What the server printed is in serve.log, beside the folder."""
    with started(data, command, **variables) as (site, _):
        yield site


@contextmanager
def started(data, command=MANAGE, *, port=0, **variables):
    """Yields its process too."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    site, log = f"http://127.0.0.1:{port}", data.parent / "serve.log"
    arguments = [*command, "serve", "--port", str(port), "--workers", "2"]
    env = environment(data, **variables)
    with (
        log.open("w") as output,
        subprocess.Popen(
            arguments, env=env, cwd=data.parent, stdout=output, stderr=output
        ) as server,
    ):
        try:
            deadline = time.monotonic() + _STARTING_SECONDS
            while not answers(site):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, "The server did not start."
                time.sleep(0.1)
            yield site, server
        finally:
            server.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()[-5000:]


def editor(site, name="moderator"):
    """Signs in. Its function posts a form, and gives the status and the path that it ends on."""
    jar = CookieJar()
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(jar))
    opener.open(f"{site}/sign-in").close()

    def post(path, at=site, **form):
        token = next(cookie.value for cookie in jar if cookie.name == "csrftoken")
        form |= {"csrfmiddlewaretoken": token}
        request = Request(at + path, urlencode(form).encode())
        if "image" in form:
            form["image"] = SimpleUploadedFile("file.png", form["image"])
            parts = encode_multipart(BOUNDARY, form)
            request = Request(at + path, parts, {"Content-Type": MULTIPART_CONTENT})
        try:
            with opener.open(request, timeout=60) as response:
                post.text = response.read().decode()
                return response.status, response.url.removeprefix(at)
        except HTTPError as error:
            with error:
                post.text = error.read().decode()
                return error.code, path

    def get(path):
        with opener.open(site + path, timeout=60) as response:
            return response.read().decode()

    post.get = get
    post("/sign-in", username=name, password=PASSWORD)
    return post


def answers(site):
    try:
        return bool(fetch(site))
    except HTTPError as error:
        error.close()
        return False
    except (URLError, ConnectionError):
        return False
