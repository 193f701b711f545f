from pathlib import PurePath

from django import forms
from django.conf import settings
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Game
from wiki.uploads.images import ImageError, too_large
from wiki.uploads.models import Upload
from wiki.uploads.operations import set_removed, upload_image
from wiki.views.access import BUTTON, FORM, checked_view, rank_of, signed_in_user
from wiki.views.responses import paginate, posted_data

_CACHE_SECONDS = 3600  # Not for ever, since a moderator may remove it.


class UploadForm(forms.Form):
    image = forms.FileField(
        widget=forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/gif,image/webp"})
    )
    description = forms.CharField(
        max_length=200, required=False, help_text="For readers who cannot see it."
    )


@checked_view(Rank.CONTRIBUTOR, FORM)
def uploads(request: HttpRequest, game: Game) -> HttpResponse:
    """To the editor's script it answers as markdownx expects."""
    form = UploadForm(posted_data(request), request.FILES or None)
    is_script = request.headers.get("X-Requested-With") == "XMLHttpRequest"
    if form.is_valid():
        file, description = form.cleaned_data["image"], form.cleaned_data["description"]
        try:
            if file.size > settings.COMMUNITY_LIMITS.upload_bytes:
                raise too_large()
            words = " ".join((description or PurePath(file.name).stem).split())[:200]
            upload = upload_image(game, file, words, signed_in_user(request))
            return (
                JsonResponse({"image_code": upload.code}) if is_script else redirect(request.path)
            )
        except (ImageError, ThrottledError) as error:
            form.add_error("image", str(error))
    if is_script and form.is_bound:
        return JsonResponse(
            {"error": " ".join(str(e) for each in form.errors.values() for e in each)}, status=422
        )
    moderates = rank_of(request, game) >= Rank.MODERATOR
    images = game.uploads.select_related("uploader")
    shown = paginate(request, images if moderates else images.filter(is_removed=False))
    return render(
        request,
        "articles/uploads.html",
        {"game": game, "form": form, "page": shown, "moderates": moderates},
    )


@checked_view(Rank.MODERATOR, BUTTON)
def remove(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    set_removed(
        get_object_or_404(game.uploads, pk=pk),
        signed_in_user(request),
        is_removed="undo" not in request.POST,
    )
    return redirect("upload", game.slug)


@checked_view()
def image(request: HttpRequest, file: str) -> FileResponse:
    if not Upload.objects.filter(
        file=file, is_removed=False
    ).exists() or not default_storage.exists(file):
        raise Http404
    kind = "image/jpeg" if file.endswith(".jpg") else "image/png"
    headers = {"Cache-Control": f"public, max-age={_CACHE_SECONDS}"}
    return FileResponse(default_storage.open(file), content_type=kind, headers=headers)
