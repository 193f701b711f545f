"""Runs the `wiki` script and the cron line of docs/deploying.md, as cron would.

Only the paths and the user are changed. Without root, a stand-in takes the place of `runuser`.
"""

import getpass
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.rulebooks import ROOT
from tests.support.servers import MANAGE, SQLITE, run

PAGE = (ROOT / "docs/deploying.md").read_text()
CRON_ENVIRONMENT = {"PATH": "/usr/bin:/bin"}
RUNUSER = "/usr/sbin/runuser"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The page is about Debian.")


def executable(file, text):
    file.write_text(text)
    file.chmod(0o755)
    return file


def install(folder, settings, program):
    (folder / "env").write_text(settings)
    executable(folder / "chargewiki", f'#!/bin/sh\nexec {shlex.join(program)} "$@"\n')
    [script] = re.findall(r"```\w+\n(#!.*?)```", PAGE, re.S)
    script = script.replace("/etc/chargewiki.env", str(folder / "env"))
    script = script.replace("/opt/chargewiki/bin", str(folder))
    script = script.replace('"chargewiki"', f'"{getpass.getuser()}"')
    if not Path("/usr/bin/python3").exists():
        script = script.replace("/usr/bin/python3", sys.executable)
    if os.geteuid() != 0:
        stand_in = executable(folder / "runuser", '#!/bin/sh\nshift 3\nexec "$@"\n')
        script = script.replace(RUNUSER, str(stand_in))
    return executable(folder / "wiki", script)


def as_cron(command, folder):
    return subprocess.run(
        ["/bin/sh", "-c", command], env=CRON_ENVIRONMENT, cwd=folder, capture_output=True, text=True
    )


def test_the_nightly_backup_runs_and_relative_paths_work(tmp_path):
    data = tmp_path / "the data & more"
    run(data, "import-game", "wh40k-11e", **SQLITE)
    wiki = install(tmp_path, f"CHARGEWIKI_DATA={data}\n", MANAGE)
    [command] = re.findall(r"^30 3 \* \* \* root (.*)", PAGE, re.M)
    assert not re.search(r"(?<!\\)%", command)  # Cron would end the command there.
    command = command.replace(r"\%", "%").replace("/usr/local/bin/wiki", str(wiki))
    result = as_cron(command.replace("/var/lib/chargewiki", str(tmp_path)), "/")
    assert f"from the SQLite database {data}" in result.stdout, result.stderr
    [backup] = tmp_path.glob("backup-???")
    assert as_cron(f"{wiki} restore {backup.name} --overwrite", tmp_path).returncode == 0


SETTINGS = r"""
# COMMENT=it's off
  ; OTHER_COMMENT=1
URL=postgresql://wiki:pa$$word@db/wiki?sslmode=require&connect_timeout=3
SPACES =  Rules Wiki <wiki@example.org> # all of it
JSON={"BACKEND": "a.B", "OPTIONS": {"location": "/it's here"}}
SINGLE='$(date) \n "x"'
DOUBLE="a \"b\" \$c \n `d`"
LINES="one
NOT_A_SETTING=two"
CONTINUED=one\
two\\
EMPTY=
export IGNORED=1
TWICE=1
TWICE=é"""


def test_settings_are_read_as_systemd_reads_them(tmp_path):
    program = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
    wiki = install(tmp_path, SETTINGS, program)
    seen = json.loads(as_cron(f"DATABASE_URL=stray {wiki}", tmp_path).stdout)
    expected = {
        "URL": "postgresql://wiki:pa$$word@db/wiki?sslmode=require&connect_timeout=3",
        "SPACES": "Rules Wiki <wiki@example.org> # all of it",
        "JSON": """{"BACKEND": "a.B", "OPTIONS": {"location": "/it's here"}}""",
        "SINGLE": r'$(date) \n "x"',
        "DOUBLE": r'a "b" $c \n `d`',
        "LINES": "one\nNOT_A_SETTING=two",
        "CONTINUED": "onetwo\\",
        "EMPTY": "",
        "TWICE": "é",
    }
    assert {name: seen.get(name) for name in expected} == expected
    assert not seen.keys() & {
        "COMMENT",
        "OTHER_COMMENT",
        "NOT_A_SETTING",
        "IGNORED",
        "DATABASE_URL",
    }
