"""Imports a wiki's images, each when a page first uses it."""

import os
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from django.db import transaction
from django.urls import reverse

from wiki.articles.models import Game
from wiki.mediawiki.dump.names import FILE, PageTitle
from wiki.mediawiki.dump.notes import AddNote, Cause
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.models import ImportedName
from wiki.uploads.files import stored_file_name
from wiki.uploads.full_disk import is_disk_full
from wiki.uploads.images import ImageError, is_animated, read_within_limit, reencode
from wiki.uploads.operations import save_image

# MediaWiki keeps thumbnails and older versions in these.
_SKIPPED_FOLDERS = {"archive", "deleted", "lockdir", "temp", "thumb"}
_MAX_LABEL_LENGTH = 200


def index_image_folder(dump: Dump, folder: Path) -> None:
    """Records the path of each file in a wiki's images folder, unless the dump has the file."""
    for parent, subfolders, files in os.walk(folder):
        subfolders[:] = sorted(set(subfolders) - _SKIPPED_FOLDERS)
        for file in files:
            # A name on disk need not be valid Unicode, so the path is stored as bytes.
            name = file.encode(errors="replace").decode()
            title = dump.namespaces.parse_title(name, FILE)
            if title:
                path = os.fsencode(Path(parent, file))
                dump.execute("INSERT OR IGNORE INTO file VALUES (?, '', ?, NULL)", title.name, path)


class _Outcome(NamedTuple):
    """An imported image's URL, unless it cannot be shown, and what the report says of it."""

    url: str = ""
    problem: str = ""


class ImageImporter:
    """Saves images as uploads. `imported_count` counts those that are new or have changed."""

    def __init__(self, dump: Dump, game: Game, *, is_dry_run: bool) -> None:
        self.dump = dump
        self.game = game
        self.is_dry_run = is_dry_run
        self.imported_count = 0
        self._outcomes: dict[str, _Outcome] = {}

    def image_url(self, title: PageTitle, add_note: AddNote) -> str:
        """The URL of an image, which is imported on first use. Blank if it cannot be shown."""
        page = self.dump.follow_redirects(title.full)
        name = page.title.name if page else title.name
        if name not in self._outcomes:
            self._outcomes[name] = self._try_import(name)
        outcome = self._outcomes[name]
        if outcome.problem:
            add_note(Cause.IMAGE, outcome.problem)
        return outcome.url

    def _try_import(self, name: str) -> _Outcome:
        try:
            return self._import(name)
        except (ImageError, OSError) as error:
            if is_disk_full(error):
                raise  # The import stops, to be resumed, so that no page is left without its image.
            cause = getattr(error, "strerror", None) or str(error).rstrip(".")
            return _Outcome(problem=f"The image {name} is not shown ({cause})")

    def _import(self, name: str) -> _Outcome:
        earlier_file = self._file_from_earlier_run(name)
        original = self._open_original(name)
        if original is None:
            if earlier_file is None:
                raise ImageError("its file was not given")
            return _Outcome(reverse("image", args=[earlier_file]))

        with original:
            file = BytesIO(read_within_limit(original))
        content, extension = reencode(file)
        if not self.is_dry_run:
            self._save(name, content, extension)
        stored_file = stored_file_name(content, extension)
        if stored_file != earlier_file:
            self.imported_count += 1
        url = reverse("image", args=[stored_file])
        if is_animated(file):
            return _Outcome(url, f"The image {name} is animated, and only its first frame is shown")
        return _Outcome(url)

    def _file_from_earlier_run(self, name: str) -> str | None:
        if self.game.pk is None:
            return None
        records = self.game.imported_names.filter(
            source=self.dump.source, kind=ImportedName.Kind.IMAGE, name=name
        )
        return records.values_list("value", flat=True).first()

    def _open_original(self, name: str) -> IO[bytes] | None:
        row = self.dump.execute("SELECT path, content FROM file WHERE name = ?", name).fetchone()
        if row is None:
            return None
        path, content = row
        if path:
            return Path(os.fsdecode(path)).open("rb")
        return BytesIO(content)

    @transaction.atomic
    def _save(self, name: str, content: bytes, extension: str) -> None:
        label = name.rpartition(".")[0][:_MAX_LABEL_LENGTH]
        upload = save_image(self.game, content, extension, label)
        self.game.imported_names.update_or_create(
            source=self.dump.source,
            kind=ImportedName.Kind.IMAGE,
            name=name,
            defaults={"value": upload.file},
        )
