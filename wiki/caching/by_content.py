"""Each worker's cache of what is worked out from a text, such as its HTML.

The key is a digest of all the function's arguments, so an entry is never out of date: it needs no
stamp, outlives edits to other pages, and may be used under the write lock. Results are stored
compressed, since the HTML of one long table would otherwise fill the cache.
"""

import hashlib
import pickle
import zlib
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Condition
from typing import ParamSpec, TypeVar

from cachetools import LRUCache, cached

_CAPACITY_BYTES = 4 * 1024 * 1024
_ENTRY_OVERHEAD_BYTES = 400

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_entries: LRUCache[Hashable, bytes] = LRUCache(
    _CAPACITY_BYTES, lambda packed: len(packed) + _ENTRY_OVERHEAD_BYTES
)
# With a condition, other threads wait for a result that is being computed.
_condition = Condition()


def cached_by_content(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Caches a pure function. Each argument must be plain data, whose `repr` shows all of it."""

    def digest(*args: object, **kwargs: object) -> bytes:
        call = (function.__module__, function.__qualname__, args, kwargs)
        return hashlib.sha256(repr(call).encode()).digest()

    @cached(_entries, key=digest, condition=_condition)
    def packed_result(*args: Arguments.args, **kwargs: Arguments.kwargs) -> bytes:
        return zlib.compress(pickle.dumps(function(*args, **kwargs)), zlib.Z_BEST_SPEED)

    @wraps(function)
    def result(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        value: Result = pickle.loads(zlib.decompress(packed_result(*args, **kwargs)))
        return value

    return result


def clear() -> None:
    with _condition:
        _entries.clear()
