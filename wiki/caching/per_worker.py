"""Each worker keeps what it has read or rendered, for as long as the site's stamp and the day hold.

The stamp is read first. So what is kept may be newer than its stamp says, and is never older. A
writer must not use any of it, since a writer renews the stamp before its changes are made.
"""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from threading import Lock, RLock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from django.conf import settings

from wiki.caching import stamp
from wiki.clock import today

_BYTES = 6 * 1024 * 1024
_OVERHEAD = 2000

Value = TypeVar("Value")


class Shelf:
    """All that is kept under one stamp. Threads share it, so nothing on it may be changed."""

    def __init__(self, label: Hashable) -> None:
        self.label = label
        self._items: LRUCache[Hashable, tuple[Any, int]] = LRUCache(_BYTES, lambda it: it[1])
        self._lock = Lock()
        self._turns: WeakValueDictionary[Hashable, RLock] = WeakValueDictionary()

    def turn(self, key: Hashable) -> AbstractContextManager[object]:
        """Taken by a thread that is about to make something, so that others wait for its result."""
        with self._lock:
            return self._turns.setdefault(key, RLock())

    def get(self, key: Hashable) -> Any:
        with self._lock:
            found = self._items.get(key)
        return found and found[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        size += len(repr(key)) + _OVERHEAD
        if size < _BYTES // 2:
            with self._lock:
                self._items[key] = value, size


_newest = [Shelf(None)]


def shelf() -> Shelf:
    if not settings.CACHES_PAGES:
        return Shelf(None)
    label, found = (stamp.current(), today()), _newest[0]
    if found.label != label:
        found = _newest[0] = Shelf(label)
    return found


def cached(key: Hashable, read: Callable[[], Value], size: Callable[[Value], int] = bool) -> Value:
    """None is not kept. `size` is in bytes, and is needed only for what may be large."""
    own = shelf()
    with own.turn(key):
        value: Value = own.get(key)
        if value is None and (value := read()) is not None:
            own.put(key, value, size(value))
    return value
