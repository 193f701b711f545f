"""How `install-offline` fails. The browser tests run it for real."""

import os

import pytest

from tests.support.servers import SQLITE, run


@pytest.mark.parametrize(
    ("npm", "message"),
    [
        (None, "npm, which is not installed"),
        ("echo no route to the registry >&2; exit 1", "no route to the registry"),
        ("echo tampered > pyodide.tgz", "does not match its pinned hash"),
    ],
)
def test_it_names_the_cause_and_installs_nothing(tmp_path, npm, message):
    programs = tmp_path / "bin"
    programs.mkdir()
    if npm:
        (programs / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (programs / "npm").chmod(0o755)
    result = run(tmp_path / "data", "install-offline", PATH=os.fspath(programs), **SQLITE)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert message in result.stderr
    assert not (tmp_path / "data" / "offline").exists()
