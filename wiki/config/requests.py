"""What both the server and the middleware need to know about a request."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings


def is_form_post(environ: Mapping[str, Any]) -> bool:
    """Whether a request may change the site. A POST to the API only reads."""
    return bool(
        environ["REQUEST_METHOD"] == "POST" and not environ["PATH_INFO"].startswith("/api/")
    )


def largest_body() -> int:
    """The most bytes that are read. An upload a little too large must come back in its form."""
    upload_bytes: int = settings.COMMUNITY_LIMITS.upload_bytes
    return 2 * upload_bytes + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
