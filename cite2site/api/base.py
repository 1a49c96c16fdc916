"""Opening a repository, and the session that each of its operations gets."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from ..errors import C2SError
from ..ledger.events import Actor
from ..workspace.fetching import fetch_named
from ..workspace.snapshot import Session
from ..replay.projection import Progress
from ..workspace.folder import Folder

StrPath = str | os.PathLike[str]


@contextmanager
def refusing() -> Iterator[None]:
    """Give the system's errors a code too."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise C2SError(
            "disk_full" if full else "io_error",
            f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}. Nothing was recorded.",
            "Free some space, and try again." if full else "Check the path and its permissions, and try again.",
        ) from error
    except UnicodeEncodeError as error:
        raise C2SError("usage", "An argument is not valid Unicode text.", "Pass it as UTF-8.") from error


class Base:
    def __init__(
        self,
        path: StrPath | None = None,
        *,
        actor: Actor | None = None,
        cwd: StrPath | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Open the repository at `path`, or the nearest one at or above the current folder.

        Relative artifact paths start from the project's folder; with `cwd`, from there first.
        """
        with refusing():
            self._cwd = None if cwd is None else Path(os.path.realpath(cwd))
            self._folder = Folder.find(Path(path or cwd or "."), walk=path is None)
        try:
            self._actor = msgspec.convert(msgspec.to_builtins(actor or Actor("user")), Actor)
        except msgspec.ValidationError as error:
            raise C2SError(
                "usage", f"The actor is not valid: {error}.", "Its kind is user, agent or machine."
            ) from None
        self._progress = progress

    @property
    def project(self) -> Path:
        """The folder that holds `.c2s/`."""
        return self._folder.project

    def _session(self) -> Session:
        return Session(self._folder, self._cwd, self._actor, self._progress)

    @contextmanager
    def _reading(self, fetch: Iterable[str | None] = (), snapshot: bytes | None = None) -> Iterator[Session]:
        with refusing():
            fetch_named(session := self._session(), fetch, snapshot)
            yield session

    @contextmanager
    def _writing(
        self, dry_run: bool = False, fetch: Iterable[str | None] = (), snapshot: bytes | None = None
    ) -> Iterator[Session]:
        with self._reading(fetch, snapshot) as session, session.writing(dry_run):
            yield session


def as_text(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)
