import hashlib
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.locking import write_lock
from wiki.uploads.images import ImageError, reencoded
from wiki.uploads.models import Upload


def upload_image(game: Game, file: IO[bytes], description: str, uploader: User) -> Upload:
    throttle("uploads", uploader)  # First, since decoding is the work that is being limited.
    return save_image(game, *reencoded(file), description, uploader)


def file_name(content: bytes, extension: str) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:32]}.{extension}"


def save_image(
    game: Game, content: bytes, extension: str, description: str, uploader: User | None = None
) -> Upload:
    """`content` has been re-encoded."""
    name = file_name(content, extension)
    with transaction.atomic():
        if Upload.objects.filter(file=name, is_removed=True).exists():
            raise ImageError("A moderator has removed this image.")
        if not default_storage.exists(name):
            default_storage.save(name, ContentFile(content))
        upload, _ = game.uploads.get_or_create(
            file=name, defaults={"description": description, "uploader": uploader}
        )
    upload.description = description
    return upload


@write_lock()
def set_removed(upload: Upload, actor: User, *, is_removed: bool) -> None:
    Upload.objects.filter(pk=upload.pk).update(is_removed=is_removed)
    record_change(
        Action.HIDE if is_removed else Action.SHOW,
        actor,
        upload.game,
        subject=f"the image {upload.file}",
    )
