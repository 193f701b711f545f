"""Operations that store and remove images."""

from typing import IO

from django.db import transaction

from wiki.accounts.models import User
from wiki.accounts.throttle import throttle
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.locking import write_lock
from wiki.uploads.files import store, stored_file_name
from wiki.uploads.images import ImageError, reencode
from wiki.uploads.models import Upload


def upload_image(game: Game, file: IO[bytes], description: str, uploader: User) -> Upload:
    """Re-encodes and stores a file that someone has sent.

    The rate limit is counted first, in a transaction of its own, because decoding is the work
    being limited: a file that is then refused still counts.
    """
    throttle("uploads", uploader)
    content, extension = reencode(file)
    return save_image(game, content, extension, description, uploader)


@transaction.atomic
def save_image(
    game: Game, content: bytes, extension: str, description: str, uploader: User | None = None
) -> Upload:
    """Stores an image that has already been re-encoded, unless the game already has it."""
    name = stored_file_name(content, extension)
    if Upload.objects.filter(file=name, is_removed=True).exists():
        raise ImageError("A moderator has removed this image.")
    store(name, content)
    upload, _ = game.uploads.get_or_create(
        file=name, defaults={"description": description, "uploader": uploader}
    )
    # The first description stays in the database, but the caller's Markdown uses the new one.
    upload.description = description
    return upload


@write_lock()
def set_removed(upload: Upload, actor: User, *, is_removed: bool) -> None:
    """Removes an image from view, or puts it back. The file itself is kept."""
    Upload.objects.filter(pk=upload.pk).update(is_removed=is_removed)
    action = Action.HIDE if is_removed else Action.SHOW
    record_change(action, actor, upload.game, subject=f"the image {upload.file}")
