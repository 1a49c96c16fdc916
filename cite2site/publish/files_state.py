"""Which state of the files an export shows."""

import time
from collections.abc import Iterable
from contextlib import suppress

from ..errors import C2SError
from ..ledger.receipt import is_url
from ..workspace.head import Head
from ..workspace.snapshot import Snapshot
from .publication import FilesState


def files_state(snapshot: Snapshot, artifacts: Iterable[str]) -> FilesState:
    """Of the published files alone. It has no time of day, so that the same files give the same export."""
    roots = snapshot.files.roots
    head = Head(snapshot.folder.project, roots)
    differing, saved = 0, []
    for artifact in artifacts:
        if is_url(artifact) or head.is_as_committed(artifact):
            continue
        there = False
        with suppress(OSError, C2SError):
            saved.append(roots.path_of(artifact).stat().st_mtime)
            there = True
        differing += there or head.holds(artifact)
    saved_on = time.strftime("%Y-%m-%d", time.gmtime(max(0, *saved))) if saved else None
    return FilesState(head.commit or None, head.day or None, head.shallow, differing, saved_on)
