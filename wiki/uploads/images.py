"""Checks and re-encodes an image. Only its pixels survive: no script, metadata or trailing bytes.

Pillow is imported only when it is used, since most workers never need its megabytes.
"""

import warnings
from io import BytesIO
from typing import IO, TYPE_CHECKING

from django.conf import settings

from wiki.articles.limits import size_text

if TYPE_CHECKING:
    from PIL.Image import Image

_ACCEPTED_FORMATS = ["PNG", "JPEG", "GIF", "WEBP"]
_PHOTO_FORMATS = ("JPEG", "MPO")  # Pillow calls a camera's multi-picture JPEG an MPO.
_MAX_SIDE_PIXELS = 2400
_JPEG_QUALITY = 88
_16_TO_8_BITS = 257  # 65535 / 255


class ImageError(Exception):
    """An image is refused. The message is for the person who sent it."""


def check_file_size(byte_count: int) -> None:
    limit = settings.COMMUNITY_LIMITS.upload_bytes
    if byte_count > limit:
        raise ImageError(f"An upload may be at most {size_text(limit)}.")


def read_within_limit(file: IO[bytes]) -> bytes:
    """Reads a file of unknown size, and refuses it as soon as it passes the upload limit."""
    content = file.read(settings.COMMUNITY_LIMITS.upload_bytes + 1)
    check_file_size(len(content))
    return content


def reencode(file: IO[bytes]) -> tuple[bytes, str]:
    """Re-encodes an image, and returns the new content and its file extension.

    A photograph stays a JPEG, and all else becomes a PNG. A large image is scaled down.
    """
    pixels, is_photo = _decode(file)
    pixels.thumbnail((_MAX_SIDE_PIXELS, _MAX_SIDE_PIXELS))
    pixels.info = {}  # Pillow would write some of the old metadata into the new file.
    output = BytesIO()
    if is_photo:
        pixels.save(output, "JPEG", quality=_JPEG_QUALITY)
        return output.getvalue(), "jpg"
    pixels.save(output, "PNG")
    return output.getvalue(), "png"


def _decode(file: IO[bytes]) -> tuple["Image", bool]:
    """The image's pixels, turned upright, and whether it is a photograph."""
    from PIL import Image, ImageOps

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(file, formats=_ACCEPTED_FORMATS) as image,
        ):
            # Opening reads only the header, so this comes before the costly part.
            if image.width * image.height > settings.COMMUNITY_LIMITS.upload_pixels:
                raise _too_many_pixels()
            is_photo = image.format in _PHOTO_FORMATS
            upright = ImageOps.exif_transpose(image)
            return _convert(upright, "RGB" if is_photo else "RGBA"), is_photo
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ImageError("This is not a whole PNG, JPEG, GIF or WebP image.") from None


def _convert(image: "Image", mode: str) -> "Image":
    is_16_bit_grey = image.mode.startswith("I")
    if is_16_bit_grey:
        # Converting it directly would clip nearly all of it to white.
        scaled = image.convert("I").point(lambda value: value / _16_TO_8_BITS)
        image = scaled.convert("L")
    return image.convert(mode)


def _too_many_pixels() -> ImageError:
    megapixels = settings.COMMUNITY_LIMITS.upload_pixels / 10**6
    return ImageError(f"An image may have at most {megapixels:g} megapixels.")
