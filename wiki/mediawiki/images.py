"""Brings in a wiki's images, each when a page first wants it."""

import os
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from django.db import transaction
from django.urls import reverse

from wiki.articles.models import Game
from wiki.mediawiki.dump.names import FILE, Title
from wiki.mediawiki.dump.store import Export
from wiki.mediawiki.models import ImportedName
from wiki.uploads.images import ImageError, reencoded, within_limit
from wiki.uploads.operations import file_name, save_image

# MediaWiki keeps thumbnails and older versions in these.
_NOT_ORIGINALS = {"archive", "deleted", "lockdir", "temp", "thumb"}


def find_files(export: Export, folder: Path) -> None:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - _NOT_ORIGINALS)
        for file in files:
            name = file.encode(errors="replace").decode()
            if title := export.names.title(name, FILE):
                path = os.fsencode(Path(parent, file))
                export.run("INSERT OR IGNORE INTO file VALUES (?, '', ?, NULL)", title.name, path)


class Images:
    def __init__(self, export: Export, game: Game, *, is_dry_run: bool) -> None:
        self.export, self.game, self.is_dry_run = export, game, is_dry_run
        self.count = 0
        self.outcomes: dict[str, tuple[str, str]] = {}

    def address(self, title: Title, note: Callable[[str], None]) -> str:
        """Blank if it cannot be shown."""
        page = self.export.followed(title.full)
        name = (page.title if page else title).name
        if name not in self.outcomes:
            try:
                self.outcomes[name] = reverse("image", args=[self._stored(name)]), ""
            except (ImageError, OSError) as error:
                cause = getattr(error, "strerror", None) or str(error).rstrip(".")
                self.outcomes[name] = "", f"The image {name} is not shown ({cause})"
        address, problem = self.outcomes[name]
        if problem:
            note(problem)
        return address

    def _stored(self, name: str) -> str:
        key: dict[str, Any] = {
            "source": self.export.source,
            "kind": ImportedName.Kind.IMAGE,
            "name": name,
        }
        row = self.export.run("SELECT path, content FROM file WHERE name = ?", name).fetchone()
        earlier = self.game.imported_names.filter(**key).first() if self.game.pk else None
        if row is None:
            if not earlier:
                raise ImageError("its file was not given")
            return earlier.value
        with Path(os.fsdecode(row[0])).open("rb") if row[0] else BytesIO(row[1]) as file:
            content, extension = reencoded(BytesIO(within_limit(file)))
        if not self.is_dry_run:
            with transaction.atomic():
                upload = save_image(self.game, content, extension, name.rpartition(".")[0][:200])
                self.game.imported_names.update_or_create(**key, defaults={"value": upload.file})
        self.count += not earlier or earlier.value != file_name(content, extension)
        return file_name(content, extension)
