import shutil

import pytest
from django.conf import settings as django_settings
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from tests.support import postgresql
from tests.support.servers import run
from tests.support.site import PASSWORD, signed_in
from wiki.accounts.models import Role
from wiki.articles.models import Game
from wiki.caching import per_worker
from wiki.jobs import running
from wiki.transfer.games.load import load_starter_content

collect_ignore = [] if postgresql.IS_WANTED else ["commands/test_postgresql.py"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        load_starter_content(django_settings.STARTER_DIR)


@pytest.fixture(scope="session")
def new_filled_site(tmp_path_factory):
    """Gives a new data folder with the starter content, and an administrator called moderator.

    Loading that content is slow, so each folder is a copy of the first.
    """
    original = tmp_path_factory.mktemp("original") / "data"
    assert run(original, "set-up").returncode == 0
    assert run(original, "adduser", "moderator", "--role", "admin", stdin=PASSWORD).returncode == 0

    def copy():
        data = shutil.copytree(original, tmp_path_factory.mktemp("site") / "data")
        if postgresql.IS_WANTED:
            postgresql.cluster().url(data, copy_of=original)
        return data

    return copy


@pytest.fixture
def warmachine(db):
    return Game.objects.get(slug="warmachine-mk3")


@pytest.fixture
def contributor(db):
    return signed_in("contributor", Role.CONTRIBUTOR)


@pytest.fixture
def trusted(db):
    return signed_in("trusted", Role.TRUSTED)


@pytest.fixture
def moderator(warmachine):
    client = signed_in("moderator", Role.MODERATOR)
    client.user.games.add(warmachine)
    return client


@pytest.fixture
def administrator(db):
    return signed_in("administrator", Role.ADMIN)


@pytest.fixture(autouse=True)
def _uploads_apart(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


@pytest.fixture
def images_in_a_folder(settings):
    """For a test of files on a disk. With PostgreSQL, images are otherwise in the database."""
    folder = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    settings.STORAGES = {**settings.STORAGES, "default": folder}


@pytest.fixture(autouse=True)
def _empty_caches():
    """The page cache is on, as on a real site. Each test starts with it and the rate limits new."""
    per_worker.clear()
    cache.clear()


@pytest.fixture(autouse=True)
def _jobs_finish_in_their_request(monkeypatch):
    """However slow the machine is. The tests of jobs give the request less time."""
    monkeypatch.setattr(running, "REQUEST_SECONDS", 600)
    monkeypatch.setattr(running, "PAUSE_SECONDS", 0)
