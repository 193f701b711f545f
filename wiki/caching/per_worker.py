"""Each worker's cache of what it has read or rendered.

An entry is valid while its scope's stamp and the day are unchanged. The stamp is read before the
value is computed, so a value may be newer than its stamp but never older. Code that holds the
write lock must not use the cache, since what it reads may yet be rolled back.
"""

from collections.abc import Callable, Hashable
from datetime import date
from threading import Lock, RLock
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from django.conf import settings

from wiki.caching.stamps import read_stamp
from wiki.clock import today

_CAPACITY_BYTES = 6 * 1024 * 1024
_ENTRY_OVERHEAD_BYTES = 2000

Value = TypeVar("Value")


class _Entry(NamedTuple):
    version: tuple[frozenset[str], date]
    value: Any
    size: int


_entries: LRUCache[Hashable, _Entry] = LRUCache(_CAPACITY_BYTES, lambda entry: entry.size)
_key_locks: WeakValueDictionary[Hashable, RLock] = WeakValueDictionary()
_lock = Lock()  # Guards both of the above.


class CacheSlot:
    """One key's place in the cache. Create it before reading anything that the value needs."""

    def __init__(self, scope: str, key: Hashable) -> None:
        self._key = (scope, key)
        self._version = (read_stamp(scope), today())

    def get(self) -> Any:
        """The cached value, or None. Threads share it, so it must not be changed."""
        with _lock:
            entry = _entries.get(self._key)
        if entry is None or entry.version != self._version:
            return None
        return entry.value

    def put(self, value: object, size: int) -> None:
        """Stores a value of about `size` bytes, unless it would crowd out most of the others."""
        size += len(repr(self._key)) + _ENTRY_OVERHEAD_BYTES
        if size < _CAPACITY_BYTES // 2:
            with _lock:
                _entries[self._key] = _Entry(self._version, value, size)


def cached(
    scope: str,
    key: Hashable,
    compute: Callable[[], Value],
    size: Callable[[Value], int] | None = None,
) -> Value:
    """The result of `compute`, from the cache if it is there. None is never cached.

    `size` estimates a value's bytes, and is needed only for one that may be large.
    """
    if not settings.CACHES_PAGES:
        return compute()
    slot = CacheSlot(scope, key)
    with _lock:
        key_lock = _key_locks.setdefault((scope, key), RLock())
    with key_lock:  # Other threads wait for this result, and do not compute it too.
        value: Value = slot.get()
        if value is None:
            value = compute()
            if value is not None:
                slot.put(value, size(value) if size else 0)
    return value


def clear() -> None:
    with _lock:
        _entries.clear()
