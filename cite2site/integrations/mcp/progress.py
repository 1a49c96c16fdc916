"""Run a call in a thread, tell its client how far it is, and stop it when the client cancels."""

import time
from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from typing import Any, TypeVar

from anyio import CapacityLimiter, from_thread, to_thread

_Answer = TypeVar("_Answer")
_Send = Callable[[float, float, str], Coroutine[Any, Any, None]]
_PAUSE = 0.1
"""The least time between two notifications, in seconds."""


class _Reporter:
    """MCP's progress may only rise, so each stage of a call counts on from the end of the stage before."""

    def __init__(self, send: _Send) -> None:
        self._send, self._next_time = send, 0.0
        self._label, self._done, self._total, self._earlier = "", 0, 0, 0

    def step(self, label: str, done: int, total: int) -> None:
        from_thread.check_cancelled()
        if label != self._label or done <= self._done:
            self._earlier += max(self._total, self._done + 1) if self._label else 0
        self._label, self._done, self._total = label, done, total
        if (now := time.monotonic()) >= self._next_time:
            self._next_time = now + _PAUSE
            from_thread.run(self._send, self._earlier + done, self._earlier + total, label)


_reporter: ContextVar[_Reporter | None] = ContextVar("reporter", default=None)


def report(label: str, done: int, total: int) -> None:
    """The `Progress` of a repository that serves several calls at once."""
    if reporter := _reporter.get():
        reporter.step(label, done, total)


async def run_reporting(work: Callable[[], _Answer], send: _Send, turn: CapacityLimiter) -> _Answer:
    """A cancelled call stops at its next step. Recording is a step, so it records nothing after that."""

    def reporting() -> _Answer:
        _reporter.set(_Reporter(send))  # the thread has its own copy of the context
        return work()

    return await to_thread.run_sync(reporting, limiter=turn)
