"""This release's own files, as a phone keeps them: its Python, its scripts and its styles."""

import ast
import gzip
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from django.conf import settings
from django.contrib.staticfiles import finders
from django.templatetags.static import static

from wiki.offline.files import KeptFile
from wiki.uploads.files import digest_of

_ROOT = Path(__file__).resolve().parents[2]
_PACKAGES = ("resolver", "wiki")
_ENTRY_MODULE = "wiki.offline.phone"
_DIGITS_IN_A_PAGE = 12
_HTMX = "django_htmx/htmx-2.min.js"
_STATIC_PATTERNS = ["css/*.css", "js/**/*.js", "icon*"]


@cache
def code_digest() -> str:
    """A digest of all that may change a page or a verdict. Every page carries it."""
    paths = [path for package in _PACKAGES for path in (_ROOT / package).rglob("*.py")]
    for folder in (settings.TEMPLATE_DIR, *settings.STATICFILES_DIRS):
        paths += [path for path in Path(folder).rglob("*") if path.is_file()]
    digests = [digest_of(path.read_bytes()) for path in sorted(paths)]
    return digest_of(f"{digests} {settings.RESOLVER_LIMITS}".encode())[:_DIGITS_IN_A_PAGE]


@cache
def static_files() -> dict[str, KeptFile]:
    """The styles, scripts and icons, by their names before hashing."""
    source = Path(settings.STATICFILES_DIRS[0])
    paths = [path for pattern in _STATIC_PATTERNS for path in source.glob(pattern)]
    files = {}
    for name in sorted([_HTMX, *(path.relative_to(source).as_posix() for path in paths)]):
        url = static(name)
        served_name = url.removeprefix(settings.STATIC_URL)
        # Until `set-up` has collected them, the package's own copies are served.
        path = finders.find(served_name) or Path(settings.STATIC_ROOT, served_name)
        content = Path(path).read_bytes()
        files[name] = KeptFile(url, digest_of(content), len(content), len(gzip.compress(content)))
    return files


def zip_code() -> bytes:
    """`phone.py`, every module of ours that it imports, and the widgets' templates."""
    files = {path.relative_to(_ROOT).as_posix(): path for path in _imported_by(_ENTRY_MODULE)}
    for path in Path(settings.TEMPLATE_DIR).glob("widgets/*.jinja"):
        files[f"templates/widgets/{path.name}"] = path
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        for name, path in sorted(files.items()):
            archive.writestr(ZipInfo(name), path.read_bytes())
    return output.getvalue()


def _imported_by(entry: str) -> set[Path]:
    found: set[Path] = set()
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        path = _source_of(name)
        if path is not None and path not in found:
            found.add(path)
            package = name.rpartition(".")[0]
            waiting += [package, *_names_imported(path)]
    return found


def _source_of(name: str) -> Path | None:
    """The file of a module or a package, or None if the name is neither, or is not ours."""
    parts = name.split(".")
    if parts[0] not in _PACKAGES:
        return None
    stem = _ROOT.joinpath(*parts)
    for path in (stem / "__init__.py", stem.with_suffix(".py")):
        # A class may have a module's name but for its case, which some disks ignore.
        if path.is_file() and name.islower():
            return path
    return None


def _names_imported(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
