"""Runs the site where no file can grow."""

import sys

import pytest

from tests.support.servers import MANAGE, SQLITE, editor, fetch, run, serving
from tests.support.site import PASSWORD, image_file

GAME = "/games/wh40k-11e"
# No file may pass 512 bytes, the log included. Python ignores the signal, and gets an error.
WITH_NO_ROOM = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *MANAGE]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no ulimit.")


def test_a_site_that_starts_on_a_full_disk_can_be_read(tmp_path):
    data = tmp_path / "data"
    run(data, "import-game", "wh40k-11e", **SQLITE)
    run(data, "adduser", "moderator", "--role", "admin", stdin=PASSWORD, **SQLITE)
    with serving(data, **SQLITE) as site:
        post = editor(site)
    with serving(data, WITH_NO_ROOM, **SQLITE) as site:
        for path in ("/health", GAME, "/search?q=charge", "/static/js/widget.js"):
            assert fetch(site + path)
        status, _ = post(f"{GAME}/uploads", at=site, image=image_file().read())
        assert status == 503
        assert "disk is full" in post.text
