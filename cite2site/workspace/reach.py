"""The files that a manuscript may lead to. Someone else's `\\input` or `file` field must not read the whole disk."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import C2SError
from ..replay.outcome import Unreadable
from .paths import is_remote
from .roots import SEALED, Roots


class File(NamedTuple):
    name: str
    """The ledger's name for it; or for one outside the project and its roots, its absolute path."""
    path: Path
    citable: bool
    """Whether the ledger can name it."""


class Reach:
    """The project, its roots, and the folders that the user named."""

    def __init__(self, roots: Roots, named: Iterable[Path]) -> None:
        self._roots, self._named = roots, {Path(os.path.realpath(folder)) for folder in named}

    def file(self, written: str | Path, base: Path) -> File:
        """A path as a file in the folder `base` gives it. The file need not exist."""
        if "\0" not in str(written) and not is_remote(str(written), os.name == "nt"):
            with suppress(C2SError):
                name = self._roots.name_of(os.path.abspath(base / written))
                return File(name, self._roots.path_of(name), True)
            path = Path(os.path.realpath(base / written))
            if not self._named.isdisjoint((path, *path.parents)) and SEALED.isdisjoint(map(str.lower, path.parts)):
                return File(str(path), path, False)
        message = f"{written} lies outside the project, its roots and the folders that were named, so it was not read."
        hint = "Allow its folder with --sources FOLDER, or for good with `c2s root add NAME FOLDER`."
        raise Unreadable("unavailable", "path_outside_roots", message, hint)
