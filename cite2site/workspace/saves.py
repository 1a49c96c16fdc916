"""Notice saves in the project and its roots."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event

from ..errors import C2SError
from .folder import NAME

_QUIET = tuple(
    f"{os.sep}{part}{os.sep}" for part in (".git", *(os.path.join(NAME, name) for name in ("local", "site")))
)
# An editor that saves by rename, and Git as it switches branches, pause for less than this between their steps.
_SETTLE_MS = 150


def saves(folders: Sequence[Path], stop: Event | None) -> Iterator[set[str]]:
    """The paths that each burst of writes touched. The first set comes once watching has begun, and may be empty."""
    from watchfiles import watch

    bursts = watch(
        *(folder for folder in folders if folder.is_dir()),
        watch_filter=lambda _, path: not any(part in path + os.sep for part in _QUIET),
        step=_SETTLE_MS,
        debounce=5000,
        stop_event=stop,
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        for number, burst in enumerate(bursts):
            if burst or not number:
                yield {path for _, path in burst}
    except (OSError, RuntimeError) as error:
        hint = "Set WATCHFILES_FORCE_POLLING=1 to poll instead."
        raise C2SError("watch_failed", f"The system cannot watch these folders: {error}.", hint) from None
