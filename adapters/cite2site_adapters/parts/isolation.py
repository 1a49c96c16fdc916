"""Run a native extractor in a process of its own, so that a file which crashes or hangs it harms nothing else.

Workers are kept between files, and each serves one thread at a time.
"""

import marshal
import os
import sys
import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..protocol import AdapterError

if TYPE_CHECKING:
    from subprocess import Popen

MOST_SECONDS = 300
MOST_MEMORY = 6 << 30

_idle: "list[Popen[bytes]]" = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def isolated(module: str, data: Any, function: str = "extract") -> Any:
    """The result of `function(data)` in a module. Both must be plain values."""
    worker = _take()
    assert worker.stdin
    try:
        marshal.dump((module, function, data), worker.stdin)
        worker.stdin.flush()
        failure, result = marshal.loads(_answer(worker))
    except BaseException as error:
        _end(worker)
        if not isinstance(error, OSError | EOFError | ValueError):
            raise
        limits = f"{MOST_SECONDS} s or {MOST_MEMORY >> 30} GiB"
        message = f"It crashed its extractor, or needed more than {limits}."
        raise AdapterError("artifact_damaged", message, "Save it again, or split it.") from None
    _idle.append(worker)
    if failure:
        raise AdapterError(*result)
    return result


def _answer(worker: "Popen[bytes]") -> Any:
    assert worker.stdout
    timer = threading.Timer(MOST_SECONDS, worker.kill)
    timer.start()
    try:
        return marshal.load(worker.stdout)
    finally:
        timer.cancel()
        timer.join()  # so that no thread is alive if the caller forks


def _take() -> "Popen[bytes]":
    import atexit
    from subprocess import DEVNULL, PIPE, Popen

    while _idle:
        try:
            worker = _idle.pop()
        except IndexError:
            break
        if worker.poll() is None:
            return worker
    atexit.unregister(_end_all)
    atexit.register(_end_all)
    # -P keeps the current folder, which may be anyone's project, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=None if os.environ.get("C2S_DEBUG") else DEVNULL)


def _end(worker: "Popen[bytes]") -> None:
    worker.kill()
    worker.communicate()


def _end_all() -> None:
    while _idle:
        _end(_idle.pop())


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not reach the answers
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY if hard < 0 else min(hard, MOST_MEMORY), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # pypdfium2 would load numpy, whose start costs more than most files do.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        module, function, data = marshal.load(sys.stdin.buffer)
        try:
            answer = False, getattr(import_module(module), function)(data)
        except AdapterError as error:
            answer = True, (error.code, error.message, error.hint)
        marshal.dump(marshal.dumps(answer), answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
