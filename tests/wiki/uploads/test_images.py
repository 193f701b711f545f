import errno
import struct
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image

from tests.support.site import WARMACHINE, image_file
from wiki.uploads.files import read_stored
from wiki.uploads.images import ImageError, reencode
from wiki.uploads.models import Upload
from wiki.uploads.operations import save_image

UPLOADS = f"{WARMACHINE}/uploads"
FROM_EDITOR = {"X-Requested-With": "XMLHttpRequest"}
BYTE, ASCII, SHORT, LONG = 1, 2, 3, 4
ORIENTATION, MAKE, X_RESOLUTION, RESOLUTION_UNIT = 0x0112, 0x010F, 0x011A, 0x0128


def noise(format, mode="RGB", side=100, **options):
    pixels = Image.frombytes(mode, (side, side), Random(1).randbytes(side * side * len(mode)))
    output = BytesIO()
    pixels.save(output, format, **options)
    return output.getvalue()


def exif(*tags):
    """EXIF data from each tag's number, type and value, with no check that they belong together."""
    entries = [struct.pack("<HHI4s", tag, kind, 1, value) for tag, kind, value in tags]
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + b"".join(entries) + b"\0" * 4


def limit_to(settings, **limits):
    settings.COMMUNITY_LIMITS = replace(settings.COMMUNITY_LIMITS, **limits)


@pytest.mark.parametrize(("mode", "extension"), [("RGB", "jpg"), ("RGBA", "png")])
def test_what_is_stored_is_within_the_limit(contributor, settings, mode, extension):
    original = noise("WEBP", mode, quality=5, alpha_quality=5)
    limit_to(settings, upload_bytes=len(original))
    contributor.post(UPLOADS, {"image": SimpleUploadedFile("a.webp", original)})
    name = Upload.objects.get().file
    assert name.endswith(extension)
    assert len(read_stored(name)) <= len(original)


def test_an_image_stored_over_the_limit_exports_and_imports(warmachine, settings, tmp_path):
    name = save_image(warmachine, noise("PNG"), "png", "Noise").file
    limit_to(settings, upload_bytes=10_000)
    call_command("export-game", warmachine.slug, str(tmp_path / "game"))
    Upload.objects.all().delete()
    call_command("import-game", str(tmp_path / "game"))
    assert Upload.objects.get().file == name


@pytest.mark.usefixtures("images_in_a_folder")
def test_a_damaged_image_stops_neither_export_nor_import(warmachine, settings, tmp_path, capsys):
    name = save_image(warmachine, noise("PNG"), "png", "Noise").file
    (settings.MEDIA_ROOT / name).write_bytes(noise("PNG")[:500])
    folder = tmp_path / "game"
    call_command("export-game", warmachine.slug, str(folder))
    assert name in capsys.readouterr().err

    (folder / "images").mkdir()
    (folder / "images" / name).write_bytes(noise("PNG")[:500])
    call_command("import-game", str(folder))
    assert f"Left out images/{name}: This is not a whole" in capsys.readouterr().err
    with pytest.raises(CommandError, match="This is not a whole"):
        call_command("check-game", str(folder))


@pytest.mark.parametrize(
    "tags",
    [
        [(ORIENTATION, SHORT, b"\6"), (X_RESOLUTION, ASCII, b"x")],
        [(ORIENTATION, SHORT, b"\6"), (X_RESOLUTION, BYTE, b"H"), (RESOLUTION_UNIT, SHORT, b"\2")],
        [(MAKE, SHORT, b"\1"), (ORIENTATION, SHORT, b"\6")],
        [(ORIENTATION, BYTE, b"\6")],
        [(ORIENTATION, ASCII, b"6")],
        [(ORIENTATION, LONG, b"\6")],
    ],
)
def test_a_photograph_with_a_mistyped_tag_is_stored_upright(tags):
    content, _ = reencode(image_file("a.jpg", "JPEG", size=(8, 6), exif=exif(*tags)))
    assert Image.open(BytesIO(content)).size == (6, 8)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP"])
def test_a_mutated_image_is_stored_or_refused(format, settings):
    limit_to(settings, upload_pixels=10_000)
    original = noise(format, side=8, exif=exif((MAKE, ASCII, b"x"), (ORIENTATION, SHORT, b"\6")))
    random = Random(1)
    for _ in range(300):
        mutated = bytearray(original)
        mutated[random.randrange(120)] = random.randrange(16)
        with suppress(ImageError):
            reencode(BytesIO(mutated))


@pytest.mark.parametrize("headers", [{}, FROM_EDITOR])
def test_a_throttled_upload_is_429(contributor, settings, headers):
    limit_to(settings, uploads_an_hour=1)
    contributor.post(UPLOADS, {"image": image_file()})
    response = contributor.post(UPLOADS, {"image": image_file()}, headers=headers)
    assert response.status_code == 429
    assert "The limit is 1" in response.text


@pytest.mark.parametrize("headers", [{}, FROM_EDITOR])
@pytest.mark.usefixtures("images_in_a_folder")
def test_a_full_disk_is_named_and_leaves_no_file(contributor, settings, monkeypatch, headers):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    response = contributor.post(UPLOADS, {"image": image_file()}, headers=headers)
    assert response.status_code == 507
    assert "disk is full" in response.text
    assert list(settings.MEDIA_ROOT.iterdir()) == []
    assert not Upload.objects.exists()


@pytest.mark.usefixtures("images_in_a_folder")
def test_a_partial_file_is_not_served_and_a_retry_mends_it(contributor, settings):
    contributor.post(UPLOADS, {"image": image_file()})
    upload = Upload.objects.get()
    file = settings.MEDIA_ROOT / upload.file
    whole = file.read_bytes()
    file.write_bytes(whole[:20])
    assert contributor.get(upload.get_absolute_url()).status_code == 404
    contributor.post(UPLOADS, {"image": image_file()})
    assert contributor.get(upload.get_absolute_url()).getvalue() == whole


@pytest.mark.parametrize("image_format", ["GIF", "PNG", "WEBP"])
@pytest.mark.parametrize("frame_count", [1, 2])
def test_the_uploader_is_told_that_an_animation_will_not_move(
    contributor, image_format, frame_count
):
    first, *others = [Image.new("RGB", (4, 4), colour) for colour in ("red", "blue")][:frame_count]
    file = BytesIO()
    file.name = "hop"
    first.save(file, image_format, save_all=True, append_images=others)
    for headers in ({}, {"X-Requested-With": "XMLHttpRequest"}):
        file.seek(0)
        reply = contributor.post(
            f"{WARMACHINE}/uploads", {"image": file}, headers=headers, follow=True
        )
        assert ("it will not move here" in reply.text) == (frame_count > 1)
