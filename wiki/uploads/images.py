"""Checks and re-encodes an image. Only its pixels survive: no script, metadata or trailing bytes.

Pillow is imported only when it is used, since most workers never need its megabytes.
"""

import math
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
_OPAQUE = 255
# A file does not shrink quite as fast as its pixels do, so each try aims a little lower.
_SHRINK_MARGIN = 0.95
# Earlier releases stored a PNG of any size. The largest is noise, at 4 bytes for each pixel.
_LARGEST_PNG_BYTES = 24 * 1024**2
_EXIF_HEADER = b"Exif\0\0"
_ORIENTATION_TAG = 0x0112
# What turns an image upright, for each value of that tag.
_TRANSPOSITIONS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}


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


def largest_stored_bytes() -> int:
    """The most that an image from a backup or an export may take."""
    limits = (settings.COMMUNITY_LIMITS.upload_bytes, settings.IMPORT_LIMITS.import_item_bytes * 2)
    return int(max(_LARGEST_PNG_BYTES, *limits))


def is_stored_form(content: bytes, extension: str) -> bool:
    """Whether an image is in the format that its extension says. Raises `ImageError` if damaged."""
    _, image_format = _decode(BytesIO(content))
    return (image_format, extension) in (("PNG", "png"), ("JPEG", "jpg"))


def reencode(file: IO[bytes]) -> tuple[bytes, str]:
    """Re-encodes an image to within the upload limit, and returns its content and file extension.

    A JPEG stays a JPEG, and all else becomes a PNG. A PNG that is too large becomes a JPEG,
    unless it has transparency. What is still too large is scaled down.
    """
    limit = settings.COMMUNITY_LIMITS.upload_bytes
    pixels, image_format = _decode(file)
    pixels.thumbnail((_MAX_SIDE_PIXELS, _MAX_SIDE_PIXELS))
    extension = "jpg" if image_format in _PHOTO_FORMATS else "png"
    content = _encode(pixels, extension)
    if len(content) > limit and extension == "png" and _is_opaque(pixels):
        pixels = pixels.convert("RGB")
        extension = "jpg"
        content = _encode(pixels, extension)
    while len(content) > limit and max(pixels.size) > 1:
        scale = _SHRINK_MARGIN * math.sqrt(limit / len(content))
        side = max(1, int(max(pixels.size) * scale))
        pixels.thumbnail((side, side))
        content = _encode(pixels, extension)
    check_file_size(len(content))
    return content, extension


def is_animated(file: IO[bytes]) -> bool:
    """Whether an image that `reencode` has taken had more frames than the first, which it kept."""
    file.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"), _open(file) as image:
            return image.format not in _PHOTO_FORMATS and getattr(image, "is_animated", False)
    except Exception:  # Pillow found a second frame, which is damaged.
        return True


def _encode(pixels: "Image", extension: str) -> bytes:
    pixels.info = {}  # Pillow would write some of the old metadata into the new file.
    output = BytesIO()
    if extension == "jpg":
        pixels.save(output, "JPEG", quality=_JPEG_QUALITY)
    else:
        pixels.save(output, "PNG")
    return output.getvalue()


def _is_opaque(pixels: "Image") -> bool:
    return pixels.getchannel("A").getextrema() == (_OPAQUE, _OPAQUE)


def _decode(file: IO[bytes]) -> tuple["Image", str | None]:
    """The image's pixels, turned upright, and the format that it was in."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), _open(file) as image:
            # Opening reads only the header, so this comes before the costly part.
            if image.width * image.height > settings.COMMUNITY_LIMITS.upload_pixels:
                raise Image.DecompressionBombError
            pixels = _convert(image, "RGB" if image.format in _PHOTO_FORMATS else "RGBA")
            if transposition := _TRANSPOSITIONS.get(_orientation(image)):
                pixels = pixels.transpose(Image.Transpose[transposition])
            return pixels, image.format
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except Exception:  # Pillow's parsers meet damage with errors of nearly every kind.
        raise ImageError("This is not a whole PNG, JPEG, GIF or WebP image.") from None


def _open(file: IO[bytes]) -> "Image":
    from PIL import Image, UnidentifiedImageError

    try:
        return Image.open(file, formats=_ACCEPTED_FORMATS)
    except UnidentifiedImageError:
        file.seek(0)
    # Pillow does not recognise a JPEG with a mistyped resolution, so it gets the EXIF afterwards.
    before, header, after = file.read().partition(_EXIF_HEADER)
    image = Image.open(BytesIO(before + bytes(len(header)) + after), formats=["JPEG"])
    image.info["exif"] = header + after
    return image


def _orientation(image: "Image") -> int:
    """The EXIF orientation, in whatever type it was written, or 0 if it cannot be read.

    Pillow's `exif_transpose` writes all the other tags out again, and fails on a mistyped one.
    """
    try:
        value = image.getexif().get(_ORIENTATION_TAG, 0)
        if isinstance(value, bytes | tuple):
            value = value[0]
        return int(value)
    except Exception:  # Damaged metadata is no reason to refuse good pixels.
        return 0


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
