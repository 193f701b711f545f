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

from resolver.typed_input import TypedInputError, parse_yes_no

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}

LimitsT = TypeVar("LimitsT", bound="DataclassInstance")


def data_folder() -> Path:
    """The folder that holds all the site's state. It is created if it is missing."""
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
    """The key from the environment, or else the one in the data folder, made on first use."""
    if key := os.environ.get("CHARGEWIKI_SECRET_KEY"):
        return key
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
    """Writes a file whole, unless it exists: commands that start together must share one key."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as temporary:
        temporary.write(text)
    try:
        with suppress(FileExistsError):
            os.link(temporary.name, path)
    except OSError:  # A file system with no hard links.
        Path(temporary.name).replace(path)
    Path(temporary.name).unlink(missing_ok=True)


def switch(name: str, *, default: bool = False) -> bool:
    """A yes/no variable."""
    text = os.environ.get(name)
    if not text:
        return default
    try:
        return parse_yes_no(text)
    except TypedInputError as error:
        raise ImproperlyConfigured(f"{name}: {error}") from None


def limits(defaults: LimitsT) -> LimitsT:
    """A set of limits, with each field that has a CHARGEWIKI_LIMIT_<NAME> variable replaced."""
    overrides = {}
    for field in fields(defaults):
        name = f"CHARGEWIKI_LIMIT_{field.name.upper()}"
        text = os.environ.get(name, "").strip()
        if not text:
            continue
        if not text.isdecimal() or int(text) == 0:
            raise ImproperlyConfigured(f"{name} must be a whole number above 0, not “{text}”.")
        overrides[field.name] = int(text)
    return replace(defaults, **overrides)


def database(folder: Path) -> dict[str, Any]:
    """Django's settings for the database: DATABASE_URL's, or else SQLite in the data folder."""
    url = os.environ.get("DATABASE_URL", "").strip()
    if url:
        return _postgresql(url)
    return _sqlite(folder / "chargewiki.sqlite3")


def _sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "wiki.config.sqlite",
        "NAME": file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Each thread has its own page cache, on top of the system's, so it is kept to 512 KB.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-512",
            # Writers wait their turn only with both WAL and IMMEDIATE. With less they fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    config: dict[str, Any] = {}
    with suppress(ValueError):
        config = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config.get("NAME"):
        raise ImproperlyConfigured(
            "DATABASE_URL must be like postgresql://user:password@host:5432/name."
        )
    config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
    # Behind PgBouncer in transaction mode, a cursor does not outlive its transaction.
    config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config


def storage() -> dict[str, Any]:
    """Django's settings for where uploads are stored."""
    text = os.environ.get("CHARGEWIKI_STORAGE", "").strip()
    if not text and os.environ.get("DATABASE_URL"):
        return {"BACKEND": "wiki.uploads.storage.DatabaseStorage"}
    if not text:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    with suppress(ValueError):
        config = json.loads(text)
        if isinstance(config, dict) and "BACKEND" in config:
            return config
    raise ImproperlyConfigured('CHARGEWIKI_STORAGE must be JSON: {"BACKEND": …, "OPTIONS": {…}}.')


def words(name: str) -> list[str]:
    """A variable that lists things, with commas or spaces between them."""
    return os.environ.get(name, "").replace(",", " ").split()


def proxies() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word, strict=False) for word in words("CHARGEWIKI_PROXIES")]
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


def smtp(site_url: str) -> Smtp:
    """The mail server's settings. They are all blank on a site that sends no mail."""
    text = os.environ.get("CHARGEWIKI_SMTP_URL", "").strip()
    if not text:
        return Smtp()
    if not site_url:
        raise ImproperlyConfigured(
            "Mail needs CHARGEWIKI_URL too: the address that its links lead to."
        )
    malformed = ImproperlyConfigured(
        "CHARGEWIKI_SMTP_URL must be like smtp+starttls://user:password@host:587, "
        "or start with smtps:// or smtp://."
    )
    try:
        url = urlsplit(text)
        port = url.port
    except ValueError:
        raise malformed from None
    if not url.hostname or url.scheme not in _SMTP_PORTS:
        raise malformed
    default_sender = f"chargewiki@{urlsplit(site_url).hostname}"
    return Smtp(
        host=url.hostname,
        port=port or _SMTP_PORTS[url.scheme],
        user=unquote(url.username or ""),
        password=unquote(url.password or ""),
        starttls=url.scheme == "smtp+starttls",
        tls=url.scheme == "smtps",
        sender=os.environ.get("CHARGEWIKI_MAIL_FROM") or default_sender,
    )
