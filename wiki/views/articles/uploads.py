"""Uploading, listing, removing and serving a game's images."""

import logging
from http import HTTPStatus
from io import BytesIO

from django.contrib import messages
from django.db import OperationalError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Game
from wiki.uploads.files import read_stored
from wiki.uploads.forms import UploadForm
from wiki.uploads.full_disk import is_disk_full
from wiki.uploads.images import ImageError, is_animated
from wiki.uploads.models import Upload
from wiki.uploads.operations import set_removed, upload_image
from wiki.views.access import FORM_METHODS, POST_ONLY, checked_view, rank_of, signed_in_user
from wiki.views.responses import add_error_from, is_undo, paginate, posted_data

_log = logging.getLogger(__name__)
_CACHE_SECONDS = 3600  # Not for ever, since a moderator may remove the image.
_STILL = "The image is animated, but it will not move here: only its first frame was kept."
_DISK_FULL = "The site’s disk is full, so the image was not saved. Please try again later."


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS)
def uploads(request: HttpRequest, game: Game) -> HttpResponse:
    """The game's images, with a form to add one.

    The editor's script posts here too, and gets the JSON that markdownx expects.
    """
    form = UploadForm(posted_data(request), request.FILES or None)
    is_from_editor = form.is_bound and request.headers.get("X-Requested-With") == "XMLHttpRequest"
    status = HTTPStatus.UNPROCESSABLE_ENTITY if is_from_editor else HTTPStatus.OK
    if form.is_valid():
        file = form.cleaned_data["image"]
        try:
            upload = upload_image(game, file, form.alt_text(), signed_in_user(request))
        except ImageError as error:
            add_error_from(form, error, "image")
        except ThrottledError as error:
            add_error_from(form, error, "image")
            status = HTTPStatus.TOO_MANY_REQUESTS
        except (OSError, OperationalError) as error:
            if not is_disk_full(error):
                raise
            _log.error("An image was not stored, because the disk is full: %s", error)
            form.add_error("image", _DISK_FULL)
            status = HTTPStatus.INSUFFICIENT_STORAGE
        else:
            notice = _STILL if is_animated(file) else ""
            if is_from_editor:
                reply = {"image_code": upload.markdown}
                return JsonResponse(reply | {"notice": notice} if notice else reply)
            if notice:
                messages.warning(request, notice)
            return redirect("upload", game.slug)
    if is_from_editor:
        return _errors_as_json(form, status)
    return _uploads_page(request, game, form, status)


def _errors_as_json(form: UploadForm, status: int) -> JsonResponse:
    sentences: list[str] = []
    for field_errors in form.errors.values():
        sentences.extend(str(error) for error in field_errors)
    return JsonResponse({"error": " ".join(sentences)}, status=status)


def _uploads_page(request: HttpRequest, game: Game, form: UploadForm, status: int) -> HttpResponse:
    moderates = rank_of(request, game) >= Rank.MODERATOR
    images = game.uploads.select_related("uploader")
    if not moderates:
        images = images.filter(is_removed=False)
    page = paginate(request, images)
    context = {"game": game, "form": form, "page": page, "moderates": moderates}
    return render(request, "articles/uploads.html", context, status=status)


@checked_view(Rank.MODERATOR, POST_ONLY)
def remove(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    """Removes an image, or puts it back."""
    upload = get_object_or_404(game.uploads, pk=pk)
    set_removed(upload, signed_in_user(request), is_removed=not is_undo(request))
    return redirect("upload", game.slug)


@checked_view()
def image(request: HttpRequest, file: str) -> FileResponse:
    """Serves an uploaded image, unless it is damaged or every game that has it has removed it."""
    if not Upload.objects.filter(file=file, is_removed=False).exists():
        raise Http404
    content = read_stored(file)
    if content is None:
        raise Http404
    content_type = "image/jpeg" if file.endswith(".jpg") else "image/png"
    headers = {"Cache-Control": f"public, max-age={_CACHE_SECONDS}"}
    return FileResponse(BytesIO(content), filename=file, content_type=content_type, headers=headers)
