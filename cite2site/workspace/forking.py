"""Share work with a second process, which starts with all that this one has read."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_two(items: Sequence[_Item], work: Callable[[Sequence[_Item]], _Result], kind: type[_Result]) -> list[_Result]:
    """The results for each half, or where forking is unsafe or would not pay, the one for all."""
    if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
        return [work(items)]
    ours, theirs = items[: len(items) // 2], items[len(items) // 2 :]
    reading, writing = os.pipe()
    with open(reading, "rb") as answer, open(writing, "wb") as reply:
        try:
            child = os.fork()
        except OSError:
            return [work(items)]
        if child == 0:
            try:
                answer.close()
                reply.write(msgspec.msgpack.encode(work(theirs)))
                reply.flush()
                os._exit(0)
            finally:
                os._exit(1)
        reply.close()
        try:
            first, data = work(ours), answer.read()
        finally:
            answer.close()
            failed = os.waitpid(child, 0)[1]
    # Doing its half again raises the error that stopped it.
    return [first, work(theirs) if failed else msgspec.msgpack.decode(data, type=kind)]
