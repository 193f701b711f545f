"""The site's own settings, kept away from any real site's folder and environment."""

import atexit
import os
import shutil
import tempfile

from tests.support import postgresql

for name in [name for name in os.environ if name.startswith("CHARGEWIKI_")]:
    del os.environ[name]
os.environ.pop("DATABASE_URL", None)
os.environ["CHARGEWIKI_DATA"] = tempfile.mkdtemp(prefix="chargewiki-tests-")
atexit.register(shutil.rmtree, os.environ["CHARGEWIKI_DATA"], ignore_errors=True)
# Tests repeat costly requests. The test of that limit sets its own.
os.environ["CHARGEWIKI_LIMIT_COSTLY_SECONDS_A_MINUTE"] = "1000000"
os.environ.update(postgresql.variables("settings"))

from wiki.config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if not postgresql.IS_WANTED:
    # pytest-django knows only Django's own SQLite backend, and would name a file for each process.
    DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405
