"""The runtime: Pyodide, which is Python for browsers, and the libraries that widgets import.

`install` fetches it with npm and pip into the data folder. No part of it is in the project.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from wiki.offline.files import KeptFile, offline_folder, write_compressed
from wiki.templating.urls import url_of
from wiki.uploads.files import digest_of, write_atomically

_PYODIDE = "pyodide@314.0.8"
_PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
_PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
_PACKAGES = Path(__file__).with_name("packages.txt")
# The first platform is that Pyodide's. The second is for the wheels whose machine code is dropped.
_WHEEL_OPTIONS = [
    *("--python-version", "3.14"),
    *("--platform", "pyemscripten_2026_0_wasm32"),
    *("--platform", "manylinux_2_28_x86_64"),
]
_UNUSED_ENDINGS = ("linux-gnu.so", ".pyi", ".pxd", ".c", ".h", "/")
# `make run` waits for this, so a hall with no internet must not hold it up for long.
_SILENT_SECONDS = 20
_DOWNLOAD_SECONDS = 600
_LISTING = "files.json"

# It changes with any pin, so a release never uses another's runtime.
RUNTIME_ID = digest_of(_PYODIDE_SHA256.encode() + " ".join(_PACKAGES.read_text().split()).encode())

MISSING = (
    "Phones can keep a game’s pages, but cannot work out verdicts with no signal"
    " until “chargewiki install-offline” has been run on the server."
)


class InstallError(Exception):
    """The runtime could not be fetched. The message says why."""


def runtime_folder() -> Path:
    return offline_folder() / "runtime" / RUNTIME_ID


def runtime_files() -> list[KeptFile]:
    """The runtime's files. There are none unless it is installed whole."""
    folder = runtime_folder()
    try:
        files = [KeptFile(**each) for each in json.loads((folder / _LISTING).read_bytes())]
    except FileNotFoundError:
        return []
    is_whole = all((folder / file.name).is_file() for file in files)
    return files if is_whole else []


def install() -> None:
    """Fetches and checks the runtime, and removes any other release's. Raises `InstallError`."""
    with TemporaryDirectory() as scratch:
        contents = _fetch_pyodide(Path(scratch))
        contents["libraries.zip"] = _fetch_libraries(Path(scratch))

    folder = runtime_folder()
    folder.mkdir(parents=True, exist_ok=True)
    listing = []
    for name, content in contents.items():
        url = url_of("offline-runtime", RUNTIME_ID, name)
        listing.append(asdict(write_compressed(folder / name, content, url, name)))
    write_atomically(folder / _LISTING, json.dumps(listing).encode())
    for other in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(other, ignore_errors=True)


def _fetch_pyodide(scratch: Path) -> dict[str, bytes]:
    npm = shutil.which("npm")
    if npm is None:
        raise InstallError("Pyodide comes through npm, which is not installed. It is in Node.js.")
    patience = ["--fetch-retries=0", f"--fetch-timeout={1000 * _SILENT_SECONDS}"]
    _run("npm", [npm, "pack", _PYODIDE, "--ignore-scripts", *patience], scratch)
    [package] = scratch.glob("*.tgz")
    if hashlib.sha256(package.read_bytes()).hexdigest() != _PYODIDE_SHA256:
        raise InstallError(f"What npm gave for {_PYODIDE} does not match its pinned hash.")
    contents = {}
    with tarfile.open(package) as archive:
        for name in _PYODIDE_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            contents[name] = member.read()
    return contents


def _fetch_libraries(scratch: Path) -> bytes:
    """The wheels' contents in one zip. It is not compressed, since Brotli does that better."""
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check"]
    pip += ["--retries=1", f"--timeout={_SILENT_SECONDS}"]
    pip += ["--require-hashes", "--no-deps", "--only-binary=:all:", *_WHEEL_OPTIONS]
    _run("pip", [*pip, "--requirement", str(_PACKAGES)], scratch)
    output = BytesIO()
    with ZipFile(output, "w") as libraries:
        for path in sorted(scratch.glob("*.whl")):
            with ZipFile(path) as wheel:
                for name in wheel.namelist():
                    if not name.endswith(_UNUSED_ENDINGS):
                        libraries.writestr(ZipInfo(name), wheel.read(name))
    return output.getvalue()


def _run(client: str, command: list[str], folder: Path) -> None:
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_DOWNLOAD_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InstallError(f"{client} had not finished in {_DOWNLOAD_SECONDS} seconds.") from None
    if result.returncode != 0:
        raise InstallError(f"{client} could not fetch the files:\n{result.stderr.strip()}")
