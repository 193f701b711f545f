"""The whole site as one zip: `backup.json`, JSON lines for each table, and the uploads."""

import json
import re
import shutil
import zlib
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
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DEFAULT_DB_ALIAS as SITE
from django.db import DataError, IntegrityError, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from pydantic import BaseModel
from pydantic import ValidationError as ShapeError

from wiki.accounts.models import SetupToken, User
from wiki.articles import indexing
from wiki.articles.limits import size_text
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_site
from wiki.locking import write_lock
from wiki.transfer.backups.snapshot import snapshot
from wiki.transfer.backups.tables import Table, empty, fill, kept_tables, rows
from wiki.uploads.models import Upload
from wiki.uploads.operations import file_name

FORMAT = 1

_ABOUT, _SCRATCH = "backup.json", "scratch"
_MEMBER = re.compile(r"backup\.json|tables/(\w+\.\w+\.jsonl)?|uploads/([0-9a-f]{32}\.(png|jpg))?")
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
_NONSENSE = (ValueError, TypeError, OverflowError, ValidationError, IntegrityError, DataError)


class BackupError(Exception):
    pass


class _About(BaseModel):
    format: int
    made_at: str
    migrations: list[tuple[str, str]]
    rows: dict[str, int]


def back_up(file: Path) -> list[str]:
    """Only its owner can read it, since it holds password hashes. Returns the images not found."""
    if file.exists() and file.stat().st_size and not _is_backup(file):
        raise BackupError(f"{file} is there already, and is not a backup. Choose another name.")
    if not file.parent.is_dir():
        raise BackupError(f"There is no folder {file.parent}.")
    with TemporaryDirectory(prefix=".backup-", dir=file.parent) as scratch:
        with (
            NamedTemporaryFile(dir=scratch, delete=False) as draft,
            ZipFile(draft, "w", ZIP_DEFLATED) as archive,
        ):
            lost = _write(archive)
        Path(draft.name).replace(file)
    return lost


def _is_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as archive:
            return _ABOUT in archive.namelist()
    except BadZipFile:
        return False


def _write(archive: ZipFile) -> list[str]:
    counts = dict.fromkeys(kept_tables(apps), 0)
    with snapshot():
        for name, table in kept_tables(apps).items():
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                for row in rows(table, SITE):
                    member.write(json.dumps(row, default=_written, sort_keys=True).encode() + b"\n")
                    counts[name] += 1
        images = sorted(set(Upload.objects.values_list("file", flat=True)))
    lost = [name for name in images if not default_storage.exists(name)]
    for name in sorted(set(images) - set(lost)):
        with default_storage.open(name) as image, archive.open(f"uploads/{name}", "w") as member:
            shutil.copyfileobj(image, member)
    about = _About(
        format=FORMAT, made_at=timezone.now().isoformat(), migrations=_newest(), rows=counts
    )
    archive.writestr(_ABOUT, about.model_dump_json(indent=1))
    return lost


def _written(value: date) -> str:
    return value.isoformat()


def _newest() -> list[tuple[str, str]]:
    own = {name.partition(".")[0] for name in kept_tables(apps)}
    return sorted(node for node in MigrationLoader(None).graph.leaf_nodes() if node[0] in own)


def restore(file: Path, *, overwrite: bool) -> None:
    """In one transaction, so the site is either all the backup's or as it was."""
    try:
        with ZipFile(file) as archive:
            about = _checked(archive)
            _require_new_site(overwrite)
            if about.migrations == _newest():
                _replace(archive, about, None, overwrite)
            else:
                with _upgraded(archive, about):
                    _replace(archive, about, _SCRATCH, overwrite)
    except _DAMAGE as error:
        raise BackupError(f"{file} is cut short, damaged or not a backup: {error}.") from None
    except _NONSENSE as error:
        raise BackupError(f"{file} holds rows that do not fit: {str(error)[:300]}") from None
    except BackupError as error:
        raise BackupError(f"{file} was not restored. {error}") from None


def _require_new_site(overwrite: bool) -> None:
    if not overwrite and (Game.objects.exists() or User.objects.exists()):
        raise BackupError("There is a site here already. To replace all of it, add --overwrite.")


def _checked(archive: ZipFile) -> _About:
    limits, names = settings.IMPORT_LIMITS, archive.namelist()
    if _ABOUT not in names:
        raise BackupError(f"It is not a backup: it has no {_ABOUT}.")
    text = _read(archive, _ABOUT)
    try:
        given = json.loads(text)
        if isinstance(given, dict) and given.get("format", FORMAT) != FORMAT:
            raise BackupError(f"Its format is {given['format']}, not {FORMAT}. Upgrade Chargewiki.")
        about = _About.model_validate(given)
    except (ShapeError, ValueError):
        raise BackupError(f"Its {_ABOUT} cannot be read.") from None
    if strays := [name for name in names if not _MEMBER.fullmatch(name)]:
        raise BackupError(f"It holds the path {strays[0][:100]!r}, which no backup has.")
    if sum(each.file_size for each in archive.infolist()) > limits.import_bytes:
        raise BackupError(f"A backup may hold at most {size_text(limits.import_bytes)}.")
    if not set(about.migrations) <= MigrationLoader(None).graph.nodes.keys():
        raise BackupError("It was made by a later release. Upgrade Chargewiki.")
    return about


def _read(archive: ZipFile, name: str) -> bytes:
    most = 2 * settings.IMPORT_LIMITS.import_item_bytes
    with archive.open(name) as member:
        return _within(member.read(most + 1), most, name)


def _within(content: bytes, most: int, name: str) -> bytes:
    if len(content) > most:
        raise BackupError(f"In {name}, one item may be at most {size_text(most)}.")
    return content


def _load(archive: ZipFile, about: _About, tables: dict[str, Table], database: str) -> None:
    def read(name: str) -> Iterator[dict[str, Any]]:
        most = 2 * settings.IMPORT_LIMITS.import_item_bytes
        with archive.open(name) as member:
            while line := _within(member.readline(most + 1), most, name):
                yield json.loads(line)

    if unmatched := tables.keys() ^ about.rows.keys():
        raise BackupError(f"Its tables do not match its release: {min(unmatched)}.")
    for name, table in tables.items():
        member = f"tables/{name}.jsonl"
        if (
            member not in archive.namelist()
            or fill(table, read(member), database) != about.rows[name]
        ):
            raise BackupError(f"Rows are missing from {member}.")
    connections[database].check_constraints()


@contextmanager
def _upgraded(archive: ZipFile, about: _About) -> Iterator[None]:
    """An earlier release's backup, loaded into a scratch database of its day and migrated."""
    with TemporaryDirectory() as folder:
        own = {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "old"), "OPTIONS": {}}
        connections.settings[_SCRATCH] = connections.settings[SITE] | own
        try:
            then = MigrationExecutor(connections[_SCRATCH]).migrate(about.migrations)
            with transaction.atomic(_SCRATCH):
                _load(archive, about, kept_tables(then.apps), _SCRATCH)
            MigrationExecutor(connections[_SCRATCH]).migrate(_newest())
            yield
        finally:
            connections[_SCRATCH].close()
            del connections[_SCRATCH], connections.settings[_SCRATCH]


@write_lock()
def _replace(archive: ZipFile, about: _About, source: str | None, overwrite: bool) -> None:
    _require_new_site(overwrite)
    tables = kept_tables(apps)
    empty([*tables.values(), Session, SetupToken], SITE)
    if source is None:
        _load(archive, about, tables, SITE)
    for table in tables.values() if source else ():
        fill(table, rows(table, _SCRATCH), SITE)
    indexing.rebuild()
    invalidate_site()
    images = [name for name in archive.namelist() if re.match(r"uploads/.", name)]
    for name in images:
        if f"uploads/{file_name(_read(archive, name), name[-3:])}" != name:
            raise BackupError(f"The image {name} is damaged.")
    for name in images:
        if not default_storage.exists(Path(name).name):
            default_storage.save(Path(name).name, ContentFile(_read(archive, name)))
