"""Writes and restores a backup: one zip of `backup.json`, each table's rows, and the uploads."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from pydantic import BaseModel

from wiki.accounts.models import SetupToken, User
from wiki.articles.limits import size_text
from wiki.articles.models import Game
from wiki.articles.search import indexing
from wiki.caching.stamps import invalidate_site
from wiki.locking import write_lock
from wiki.submissions.models import Submission
from wiki.tasks.queue import clear_queue
from wiki.transfer.backups.images import (
    ZIP_ERRORS,
    BadImage,
    image_names,
    restore_images,
    write_images,
)
from wiki.transfer.backups.snapshot import snapshot
from wiki.transfer.backups.tables import (
    Table,
    backed_up_tables,
    delete_rows,
    insert_rows,
    read_rows,
)
from wiki.uploads.full_disk import is_disk_full

FORMAT = 1

_MANIFEST = "backup.json"
_SCRATCH_DB_ALIAS = "scratch"
_ALLOWED_MEMBER = re.compile(
    r"backup\.json|tables/(\w+\.\w+\.jsonl)?|uploads/([0-9a-f]{32}\.(png|jpg))?"
)
_ROW_ERRORS = (ValueError, TypeError, OverflowError, ValidationError, IntegrityError, DataError)


class BackupError(Exception):
    """A backup cannot be made or restored. The message is for the operator."""


class _Manifest(BaseModel):
    """The contents of `backup.json`."""

    format: int
    made_at: str
    migrations: list[tuple[str, str]]  # Each app, with its newest migration.
    rows: dict[str, int]  # Each table, with its number of rows.


def back_up(file: Path) -> list[BadImage]:
    """Writes a backup, and returns the site's missing and damaged images.

    An earlier backup at `file` is replaced only once the new one has been read back whole.
    """
    if file.exists() and file.stat().st_size and not _is_backup(file):
        raise BackupError(f"{file} is there already, and is not a backup. Choose another name.")
    if not file.parent.is_dir():
        raise BackupError(f"There is no folder {file.parent}.")
    try:
        return _write_and_replace(file)
    except OSError as error:
        if not is_disk_full(error):
            raise
        raise BackupError(f"The disk is full, so {file} was not written.") from None


def _write_and_replace(file: Path) -> list[BadImage]:
    with TemporaryDirectory(prefix=".backup-", dir=file.parent) as scratch:
        # Only its owner can read a temporary file, which suits a backup: it holds password hashes.
        with NamedTemporaryFile(dir=scratch, delete=False) as temporary_file:
            with ZipFile(temporary_file, "w", ZIP_DEFLATED) as archive:
                bad_images = _write_archive(archive, file)
            temporary_file.flush()
            os.fsync(temporary_file.fileno())
        written = Path(temporary_file.name)
        if not _reads_back_whole(written):
            raise BackupError(f"The new backup did not read back whole, so {file} was not written.")
        written.replace(file)
    return bad_images


def _reads_back_whole(file: Path) -> bool:
    try:
        with ZipFile(file) as archive:
            return archive.testzip() is None and _MANIFEST in archive.namelist()
    except ZIP_ERRORS:
        return False


def _is_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as archive:
            return _MANIFEST in archive.namelist()
    except BadZipFile:
        return False


def _write_archive(archive: ZipFile, last_backup: Path) -> list[BadImage]:
    row_counts = {}
    with snapshot():
        for label, table in backed_up_tables(apps).items():
            row_counts[label] = _write_table(archive, label, table)
        images = image_names()
    bad_images = write_images(archive, images, last_backup)
    manifest = _Manifest(
        format=FORMAT,
        made_at=timezone.now().isoformat(),
        migrations=_newest_migrations(),
        rows=row_counts,
    )
    archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
    return bad_images


def _write_table(archive: ZipFile, label: str, table: Table) -> int:
    """Writes one line of JSON for each row, and returns the number of rows."""
    count = 0
    with archive.open(_table_member(label), "w", force_zip64=True) as member:
        for row in read_rows(table, DEFAULT_DB_ALIAS):
            line = json.dumps(row, default=_format_date, sort_keys=True)
            member.write(f"{line}\n".encode())
            count += 1
    return count


def _table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def _format_date(value: date) -> str:
    return value.isoformat()


def _newest_migrations() -> list[tuple[str, str]]:
    app_labels = {table._meta.app_label for table in backed_up_tables(apps).values()}
    newest = MigrationLoader(None).graph.leaf_nodes()
    return sorted((app, migration) for app, migration in newest if app in app_labels)


def restore(file: Path, *, overwrite: bool) -> list[str]:
    """Replaces the site with a backup, in one transaction: a failure leaves the site as it was.

    Returns the names of the images that are whole neither in the backup nor on the site.
    """
    try:
        with ZipFile(file) as archive:
            return _restore_archive(archive, overwrite)
    except ZIP_ERRORS as error:
        raise BackupError(f"{file} is cut short, damaged or not a backup: {error}.") from None
    except _ROW_ERRORS as error:
        raise BackupError(f"{file} holds rows that do not fit: {str(error)[:300]}") from None
    except BackupError as error:
        raise BackupError(f"{file} was not restored. {error}") from None


def _restore_archive(archive: ZipFile, overwrite: bool) -> list[str]:
    manifest = _read_manifest(archive)
    _check_archive(archive, manifest)
    _require_new_site(overwrite)
    tables = backed_up_tables(apps)
    if manifest.migrations == _newest_migrations():
        with _replacing_site(overwrite):
            _load_tables(archive, manifest, tables, DEFAULT_DB_ALIAS)
            return restore_images(archive)
    with _upgraded_copy(archive, manifest), _replacing_site(overwrite):
        for table in tables.values():
            insert_rows(table, read_rows(table, _SCRATCH_DB_ALIAS), DEFAULT_DB_ALIAS)
        return restore_images(archive)


def _require_new_site(overwrite: bool) -> None:
    if overwrite:
        return
    if Game.objects.exists() or User.objects.exists():
        raise BackupError("There is a site here already. To replace all of it, add --overwrite.")


def _read_manifest(archive: ZipFile) -> _Manifest:
    if _MANIFEST not in archive.namelist():
        raise BackupError(f"It is not a backup: it has no {_MANIFEST}.")
    content = _read_member(archive, _MANIFEST)
    try:
        data = json.loads(content)
        # The format is checked first, since a later one may have another shape.
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise BackupError(f"Its format is {data['format']}, not {FORMAT}. Upgrade Chargewiki.")
        return _Manifest.model_validate(data)
    except ValueError:  # Both json's errors and pydantic's are of this kind.
        raise BackupError(f"Its {_MANIFEST} cannot be read.") from None


def _check_archive(archive: ZipFile, manifest: _Manifest) -> None:
    for name in archive.namelist():
        if not _ALLOWED_MEMBER.fullmatch(name):
            raise BackupError(f"It holds the path {name[:100]!r}, which no backup has.")
    max_bytes = settings.IMPORT_LIMITS.import_bytes
    if sum(member.file_size for member in archive.infolist()) > max_bytes:
        raise BackupError(f"A backup may hold at most {size_text(max_bytes)}.")
    known_migrations = MigrationLoader(None).graph.nodes
    if any(migration not in known_migrations for migration in manifest.migrations):
        raise BackupError("It was made by a later release. Upgrade Chargewiki.")


def _max_item_bytes() -> int:
    """Returns the most that one row or the manifest may take."""
    return int(2 * settings.IMPORT_LIMITS.import_item_bytes)


def _check_item_size(content: bytes, name: str) -> None:
    if len(content) > _max_item_bytes():
        raise BackupError(f"In {name}, one item may be at most {size_text(_max_item_bytes())}.")


def _read_member(archive: ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        content = member.read(_max_item_bytes() + 1)
    _check_item_size(content, name)
    return content


def _read_json_lines(archive: ZipFile, name: str) -> Iterator[dict[str, Any]]:
    with archive.open(name) as member:
        while line := member.readline(_max_item_bytes() + 1):
            _check_item_size(line, name)
            yield json.loads(line)


def _load_tables(
    archive: ZipFile, manifest: _Manifest, tables: dict[str, Table], database: str
) -> None:
    if unmatched := tables.keys() ^ manifest.rows.keys():
        raise BackupError(f"Its tables do not match its release: {min(unmatched)}.")
    for label, table in tables.items():
        name = _table_member(label)
        if name not in archive.namelist():
            raise BackupError(f"Rows are missing from {name}.")
        count = insert_rows(table, _read_json_lines(archive, name), database)
        if count != manifest.rows[label]:
            raise BackupError(f"Rows are missing from {name}.")
    connections[database].check_constraints()


@contextmanager
def _upgraded_copy(archive: ZipFile, manifest: _Manifest) -> Iterator[None]:
    """Loads an earlier release's backup into a scratch database of its day, and migrates that."""
    with TemporaryDirectory() as folder:
        connections.settings[_SCRATCH_DB_ALIAS] = {
            **connections.settings[DEFAULT_DB_ALIAS],
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": Path(folder, "old"),
            "OPTIONS": {},
        }
        scratch = connections[_SCRATCH_DB_ALIAS]
        try:
            old_state = MigrationExecutor(scratch).migrate(manifest.migrations)
            old_tables = backed_up_tables(old_state.apps)
            with transaction.atomic(_SCRATCH_DB_ALIAS):
                _load_tables(archive, manifest, old_tables, _SCRATCH_DB_ALIAS)
            MigrationExecutor(scratch).migrate(_newest_migrations())
            yield
        finally:
            scratch.close()
            del connections[_SCRATCH_DB_ALIAS]
            del connections.settings[_SCRATCH_DB_ALIAS]


@contextmanager
def _replacing_site(overwrite: bool) -> Iterator[None]:
    """Empties the site for the block to fill, then rebuilds the search index."""
    with write_lock():
        # Somebody may have set the site up since the first check, which held no lock.
        _require_new_site(overwrite)
        delete_rows(
            [*backed_up_tables(apps).values(), Session, SetupToken, Submission], DEFAULT_DB_ALIAS
        )
        clear_queue()
        yield
        indexing.rebuild()
        invalidate_site()
