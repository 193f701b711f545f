import json
import os
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from tests.support.site import PASSWORD, WARMACHINE, edit, image_file, search, write
from wiki.transfer.backups.archive import BackupError, back_up, restore
from wiki.transfer.backups.tables import backed_up_tables, read_rows
from wiki.uploads.files import read_stored
from wiki.uploads.models import Upload


def everything():
    return {
        name: list(read_rows(table, "default")) for name, table in backed_up_tables(apps).items()
    }


@pytest.fixture
def backup(moderator, contributor, tmp_path):
    moderator.post(write(moderator, "Zephyr 灰", "One.") + "/discussion", {"body": "Hello."})
    edit(contributor, "Zephyr 灰", "Proposed.")
    moderator.post(f"{WARMACHINE}/uploads", {"image": image_file()})
    back_up(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def test_a_restore_brings_back_everything_but_only_when_told_to(backup, moderator, client):
    before, image = everything(), Upload.objects.get()
    write(moderator, "Xylophone", "Later.")
    default_storage.delete(image.file)
    with pytest.raises(BackupError, match="--overwrite"):
        restore(backup, overwrite=False)
    restore(backup, overwrite=True)
    assert everything() == before
    assert (search(client, "zephyr"), search(client, "xylophone")) == (["zephyr-%E7%81%B0"], [])
    assert client.get(image.get_absolute_url()).getvalue().startswith(b"\x89PNG")
    assert client.post("/sign-in", {"username": "moderator", "password": PASSWORD}).url == "/"
    assert write(client, "Next", "A new row gets a new id.")


def test_every_table_is_backed_up_or_known_to_be_passing():
    own = {m._meta.label_lower for m in apps.get_models() if m.__module__.startswith("wiki.")}
    passing = {"accounts.attempt", "accounts.setuptoken", "caching.stamp", "search.entry"}
    assert own - backed_up_tables(apps).keys() == passing | {
        "uploads.storedfile",
        "submissions.submission",
    }


def altered(backup, name, change):
    with ZipFile(backup) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[name] = change(members.get(name))
    with ZipFile(backup, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)


def about(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


REVISIONS = "tables/articles.revision.jsonl"


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("uploads/../../climbed", lambda _: "x", "which no backup has"),
        ("backup.json", about(format=2), "Its format is 2"),
        ("backup.json", about(migrations=[["articles", "9999_later"]]), "a later release"),
        (REVISIONS, lambda text: text.partition(b"\n")[2], "Rows are missing"),
        (REVISIONS, lambda text: text[:-20], "rows that do not fit"),
        (
            REVISIONS,
            lambda text: text.replace(b'"article_id": ', b'"article_id": 999', 1),
            "do not fit",
        ),
    ],
)
def test_a_bad_backup_is_refused_and_the_site_is_left_as_it_was(backup, name, change, message):
    before = everything()
    altered(backup, name, change)
    with pytest.raises(BackupError, match=message):
        restore(backup, overwrite=True)
    assert everything() == before


def test_a_backup_that_is_cut_short_or_too_large_is_refused(backup, settings):
    settings.IMPORT_LIMITS = replace(settings.IMPORT_LIMITS, import_bytes=1024)
    with pytest.raises(BackupError, match="at most 1 KB"):
        restore(backup, overwrite=True)
    backup.write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(BackupError, match="cut short"):
        restore(backup, overwrite=True)
    with pytest.raises(BackupError, match="is not a backup"):
        back_up(backup)


def cut_short(name):
    file = Path(default_storage.path(name))
    file.write_bytes(file.read_bytes()[:20])


@pytest.mark.parametrize("fault", ["digest", "checksum"])
def test_a_damaged_image_in_a_backup_is_named_and_the_rest_is_restored(backup, moderator, fault):
    before, name = everything(), Upload.objects.get().file
    altered(backup, f"uploads/{name}", lambda _: b"Half an image")
    if fault == "checksum":
        backup.write_bytes(backup.read_bytes().replace(b"Half an image", b"Half an imago"))
    assert restore(backup, overwrite=True) == []  # The site's own copy is whole.
    default_storage.delete(name)
    assert restore(backup, overwrite=True) == [name]
    assert everything() == before
    assert not default_storage.exists(name)


@pytest.mark.usefixtures("images_in_a_folder")
def test_a_backup_names_a_damaged_image_and_keeps_the_last_good_copy(backup, capsys):
    name = Upload.objects.get().file
    cut_short(name)
    with pytest.raises(CommandError, match="damaged image"):
        call_command("backup", str(backup))
    printed = capsys.readouterr()
    assert name in printed.err
    assert " database " in printed.out
    assert restore(backup, overwrite=True) == []
    assert read_stored(name)


def test_a_backup_that_does_not_read_back_leaves_the_last_one(backup, monkeypatch):
    last = backup.read_bytes()
    monkeypatch.setattr("os.fsync", lambda descriptor: os.pwrite(descriptor, b"\0" * 50, 200))
    with pytest.raises(BackupError, match="did not read back"):
        back_up(backup)
    assert backup.read_bytes() == last
