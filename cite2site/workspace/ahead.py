"""Do slow work a few steps before it is asked for, on threads."""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_WORKERS = min(8, os.cpu_count() or 1)


class ReadAhead(Generic[_Key, _Value]):
    def __init__(self, work: Callable[[_Key], _Value]) -> None:
        self._work = work
        self._waiting: list[_Key] = []
        self._running: dict[_Key, Future[_Value]] = {}
        self._pool: ThreadPoolExecutor | None = None

    def expect(self, keys: Sequence[_Key]) -> None:
        if len(keys) > 1 and _WORKERS > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = self._pool or ThreadPoolExecutor(_WORKERS)
            self._waiting = list(dict.fromkeys(keys))[::-1]
            self._fill()

    def get(self, key: _Key) -> _Value:
        future = self._running.pop(key, None)
        self._fill()
        return future.result() if future else self._work(key)

    def _fill(self) -> None:
        while self._pool and self._waiting and len(self._running) < 2 * _WORKERS:
            key = self._waiting.pop()
            self._running[key] = self._pool.submit(self._work, key)
