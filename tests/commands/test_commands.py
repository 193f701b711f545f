import re
import socket
import subprocess
import sys

import pytest

from tests.support.rulebooks import ROOT
from tests.support.servers import SQLITE, fetch, run, serving
from tests.support.site import PASSWORD, WARMACHINE


def test_an_installed_wheel_serves_a_filled_site_from_any_folder(tmp_path):
    python, target = [sys.executable, "-m"], tmp_path / "installed"
    build = [*python, "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    install = [*python, "pip", "install", "--no-deps", "--no-index", "--target", target]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    command = [sys.executable, str(target / "bin" / "chargewiki")]
    with serving(tmp_path / "data", command, PYTHONPATH=str(target)) as site:
        page = fetch(f"{site}{WARMACHINE}/articles/assault")
        assert "You get the Assault shot" in page
        assert "--accent" in fetch(site + re.search(r"/static/css/site\.\w+\.css", page)[0])
        link = re.search(r"http\S+/setup/\S+", (tmp_path / "serve.log").read_text())[0]
        assert "Create the first administrator" in fetch(link)


def test_adduser_creates_the_folder_and_keeps_its_key(tmp_path):
    data = tmp_path / "new" / "site"
    first = run(data, "adduser", "ada", "--role", "moderator", stdin=f"{PASSWORD}\r\n", **SQLITE)
    assert (first.returncode, first.stdout) == (0, "Created ada (moderator).\n")
    key = (data / "secret-key").read_text()
    again = run(data, "adduser", "ADA", stdin=PASSWORD, **SQLITE)
    assert again.returncode == 1
    assert again.stderr.count("\n") == 1
    assert (data / "secret-key").read_text() == key


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["adduser", "ada"], {}, "No password was given."),
        (["serve", "--workers", "0"], {}, "at least 1"),
        (["serve"], {"CHARGEWIKI_LIMIT_DICE": "lots"}, "CHARGEWIKI_LIMIT_DICE must be"),
        (["serve"], {"DATABASE_URL": "mysql://a/b", "CHARGEWIKI_SECRET_KEY": "k"}, "must be like"),
        (["serve"], {**SQLITE, "DATABASE_URL": "postgresql:///a"}, "CHARGEWIKI_SECRET_KEY too"),
    ],
)
def test_a_failure_is_one_clear_message(tmp_path, arguments, variables, message):
    done = run(tmp_path, *arguments, **variables)
    assert done.returncode == 1
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(tmp_path, "serve", "--port", str(taken.getsockname()[1]))
    assert done.returncode == 1
    assert "Cannot listen on" in done.stderr


def test_the_deployment_checks_are_clean_behind_an_https_proxy(tmp_path):
    proxied = {"CHARGEWIKI_URL": "https://wiki.test", "CHARGEWIKI_PROXIES": "127.0.0.1"}
    done = run(tmp_path, "check", "--deploy", **SQLITE, **proxied)
    assert done.stdout == "System check identified no issues (0 silenced).\n"
