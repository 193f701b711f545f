"""A Django storage backend for uploads."""

from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import Storage

from wiki.uploads.models import StoredFile


class DatabaseStorage(Storage):
    """Keeps files in a table, so that servers which share a database need share nothing else."""

    def _open(self, name: str, mode: str = "rb") -> "ContentFile[bytes]":
        stored = StoredFile.objects.filter(name=name).first()
        if stored is None:
            raise FileNotFoundError(name)
        return ContentFile(bytes(stored.content), name)

    def _save(self, name: str, content: IO[Any]) -> str:
        # A name is a digest, so a row that another server has just saved has the same content.
        StoredFile.objects.bulk_create([StoredFile(name, content.read())], ignore_conflicts=True)
        return name

    def exists(self, name: str) -> bool:
        return StoredFile.objects.filter(name=name).exists()

    def delete(self, name: str) -> None:
        StoredFile.objects.filter(name=name).delete()
