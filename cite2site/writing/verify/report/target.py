"""Where a report may be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from ....errors import C2SError
from ....workspace.roots import SEALED

OPENING = '<!doctype html>\n<html lang="en" data-generator="c2s verify">'
"""Every report begins so."""


def real_target(path: Path, inputs: Iterable[Path]) -> Path:
    """Only an earlier report or an empty file is replaced, which also spares the sources that were never read."""
    if "\0" in str(path):
        raise _blocked(repr(str(path)), "is not a usable path")
    real = Path(os.path.realpath(path))
    if sealed := SEALED.intersection(part.lower() for part in (*Path(os.path.abspath(path)).parts, *real.parts)):
        raise _blocked(path, f"lies in {min(sealed)}")
    if real in inputs:
        raise _blocked(path, "is a manuscript or a source")
    if not real.parent.is_dir():
        raise _blocked(path, "lies in a folder that does not exist")
    if os.path.lexists(real):
        if not real.is_file():
            raise _blocked(path, "is not an ordinary file")
        with real.open("rb") as file:
            if not file.read(2 * len(OPENING)).replace(b"\r", b"").startswith(OPENING.encode()) and file.tell():
                raise _blocked(path, "exists, and is not an earlier report")
    return real


def _blocked(path: object, why: str) -> C2SError:
    return C2SError("report_blocked", f"No report was written: {path} {why}.", "Give --html another file.")
