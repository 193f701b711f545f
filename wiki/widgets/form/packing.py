"""Compresses a long query into one parameter, since proxies refuse an address of over 8 KB.

`static/js/widget.js` writes the same format: raw deflate, in URL-safe base 64.
"""

import base64
import zlib
from urllib.parse import parse_qsl

from resolver.situations.url import QueryPairs

COMPRESSED = "_z"

_LONGEST_PLAIN_QUERY = 2000
# Well above the largest situation, so that its own limit is the one that a player meets.
_MOST_EXPANDED_BYTES = 512 * 1024
_RAW_DEFLATE = -zlib.MAX_WBITS


class DamagedQueryError(Exception):
    """A compressed query cannot be read. The message is for the player."""


def compress_if_long(query: str) -> str:
    if len(query) <= _LONGEST_PLAIN_QUERY:
        return query
    deflated = zlib.compress(query.encode(), wbits=_RAW_DEFLATE)
    return f"{COMPRESSED}={base64.urlsafe_b64encode(deflated).decode().rstrip('=')}"


def expand(pairs: QueryPairs) -> QueryPairs:
    """The pairs, with those of the compressed parameter in front. Raises `DamagedQueryError`."""
    others = [(key, text) for key, text in pairs if key != COMPRESSED]
    if len(others) == len(pairs):
        return pairs
    return parse_qsl(_inflate(dict(pairs)[COMPRESSED]), keep_blank_values=True) + others


def _inflate(text: str) -> str:
    damaged = DamagedQueryError("This link is damaged. Part of it may have been cut off.")
    inflater = zlib.decompressobj(_RAW_DEFLATE)
    try:
        deflated = base64.urlsafe_b64decode(text + "==")
        query = inflater.decompress(deflated, _MOST_EXPANDED_BYTES).decode("ascii")
    except (ValueError, zlib.error):
        raise damaged from None
    if len(query) == _MOST_EXPANDED_BYTES:
        raise DamagedQueryError("This link holds far more than a situation may.")
    if not inflater.eof:
        raise damaged
    return query
