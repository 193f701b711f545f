"""Reads the settings that come from the environment and the data folder."""

import json
import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import fields, replace
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from resolver.typed_input import SpellingError, read_yes_no

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}

LimitsT = TypeVar("LimitsT", bound="DataclassInstance")


def data_folder() -> Path:
    named = os.environ.get("CHARGEWIKI_DATA") or user_data_path("chargewiki", appauthor=False)
    folder = Path(named).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "static").mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be created: {error.strerror}. "
            "Set CHARGEWIKI_DATA to a folder that you can write to."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    if given := os.environ.get("CHARGEWIKI_SECRET_KEY"):
        return given
    if os.environ.get("DATABASE_URL"):
        raise ImproperlyConfigured(
            "With DATABASE_URL, set CHARGEWIKI_SECRET_KEY too: 50 random characters or more, "
            "the same on every server."
        )
    path = folder / "secret-key"
    try:
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The key file {path} cannot be used: {error.strerror}."
        ) from None
    if not key:
        raise ImproperlyConfigured(f"The key file {path} is empty. Delete it to get a new key.")
    return key


def _write_once(path: Path, text: str) -> None:
    """Two commands that start together must end up with one whole key."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
    try:
        with suppress(FileExistsError):
            os.link(draft.name, path)
    except OSError:  # A file system with no hard links.
        Path(draft.name).replace(path)
    Path(draft.name).unlink(missing_ok=True)


def switch(name: str, default: str = "no") -> bool:
    try:
        return read_yes_no(os.environ.get(name) or default)
    except SpellingError as error:
        raise ImproperlyConfigured(f"{name}: {error}") from None


def limits(defaults: LimitsT) -> LimitsT:
    """Each field can be set by CHARGEWIKI_LIMIT_ and its name in capitals."""
    changed = {}
    for field in fields(defaults):
        name = f"CHARGEWIKI_LIMIT_{field.name.upper()}"
        if text := os.environ.get(name, "").strip():
            if not text.isdecimal() or not int(text):
                raise ImproperlyConfigured(f"{name} must be a whole number above 0, not “{text}”.")
            changed[field.name] = int(text)
    return replace(defaults, **changed)


def database(folder: Path) -> dict[str, Any]:
    if not (url := os.environ.get("DATABASE_URL", "").strip()):
        # Writers wait their turn only with both WAL and IMMEDIATE; with less they fail as locked.
        # Each thread has its own page cache, on top of the system's, so it is kept to 512 KB.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA cache_size=-512"
        turns = {"init_command": pragmas, "transaction_mode": "IMMEDIATE"}
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "chargewiki.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": turns | {"timeout": 20},
        }
    found: dict[str, Any] = {}
    with suppress(ValueError):
        found = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    if found.get("ENGINE") != "django.db.backends.postgresql" or not found.get("NAME"):
        raise ImproperlyConfigured(
            "DATABASE_URL must be like postgresql://user:password@host:5432/name."
        )
    return found | {"OPTIONS": {"connect_timeout": 5, **found.get("OPTIONS", {})}}


def storage() -> dict[str, Any]:
    if not (given := os.environ.get("CHARGEWIKI_STORAGE", "").strip()):
        shared, own = (
            "wiki.uploads.storage.DatabaseStorage",
            "django.core.files.storage.FileSystemStorage",
        )
        return {"BACKEND": shared if os.environ.get("DATABASE_URL") else own}
    with suppress(ValueError):
        if isinstance(found := json.loads(given), dict) and "BACKEND" in found:
            return found
    raise ImproperlyConfigured('CHARGEWIKI_STORAGE must be JSON: {"BACKEND": …, "OPTIONS": {…}}.')


def words(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def proxies() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each, strict=False) for each in words("CHARGEWIKI_PROXIES")]
    except ValueError as error:
        raise ImproperlyConfigured(f"CHARGEWIKI_PROXIES: {error}.") from None


def site_url() -> str:
    url = os.environ.get("CHARGEWIKI_URL", "").strip().rstrip("/")
    if url and not re.fullmatch(r"https?://[^/\s]+", url):
        raise ImproperlyConfigured(
            f"CHARGEWIKI_URL must be like https://wiki.example.org, not “{url}”."
        )
    return url


class Smtp(NamedTuple):
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""
    starttls: bool = False
    tls: bool = False
    sender: str = ""


def smtp(site: str) -> Smtp:
    if not (given := os.environ.get("CHARGEWIKI_SMTP_URL", "").strip()):
        return Smtp()
    if not site:
        raise ImproperlyConfigured(
            "Mail needs CHARGEWIKI_URL too: the address that its links lead to."
        )
    try:
        url = urlsplit(given)
        port, host = url.port or _SMTP_PORTS[url.scheme], url.hostname
    except (ValueError, KeyError):
        host = None
    if not host or url.scheme not in _SMTP_PORTS:
        shape = "smtp+starttls://user:password@host:587, or start with smtps:// or smtp://"
        raise ImproperlyConfigured(f"CHARGEWIKI_SMTP_URL must be like {shape}.")
    sender = os.environ.get("CHARGEWIKI_MAIL_FROM") or f"chargewiki@{urlsplit(site).hostname}"
    user, password = unquote(url.username or ""), unquote(url.password or "")
    return Smtp(
        host, port, user, password, url.scheme == "smtp+starttls", url.scheme == "smtps", sender
    )
