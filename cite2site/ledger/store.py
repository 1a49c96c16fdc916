"""The ledger on disk: reading `events/`, and adding a segment so that all of it arrives or none."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from ..errors import C2SError
from .events import Actor, AnyEvent
from .ledger import Ledger
from .segments import Segment, is_segment, parse, seal

LOCK_SECONDS = 600


class Store:
    def __init__(self, events: Path, local: Path) -> None:
        self.events, self._local = events, local

    def read(self) -> Ledger:
        segments: dict[str, Segment] = {}
        while True:
            fresh = [name for name in self.names() if name not in segments]
            first = not segments
            segments.update((name, parse(name, self.bytes_of(name))) for name in fresh)
            if fresh or first:
                ledger = Ledger(segments.values())
            # A listing taken while a writer works can show a segment without the one before it.
            if not fresh or not ledger.missing_parents:
                return ledger

    def names(self) -> list[str]:
        try:
            with os.scandir(self.events) as entries:
                return [entry.name for entry in entries if is_segment(entry.name)]
        except FileNotFoundError:
            return []

    def bytes_of(self, name: str) -> bytes:
        data = _plain_file(os.path.join(self.events, name))
        return b"not a file" if data is None else data

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees this lock when its holder dies, so a killed writer blocks no one."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self._local / "lock", timeout=LOCK_SECONDS):
                yield
        except Timeout:
            raise C2SError(
                "lock_timeout", f"Another writer has held the ledger for {LOCK_SECONDS} s.", "Try again when it ends."
            ) from None

    def append(self, events: Sequence[AnyEvent], heads: Sequence[str], clock: int, actor: Actor) -> None:
        """Hold the lock. Sets each event's ID."""
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        name, data = seal(events, heads, clock, now, actor)
        try:
            self.put(name, data)
        except OSError:
            with suppress(OSError):
                (self.events / name).unlink()
            raise
        # The events are safe by now, and losing this note only loses a warning.
        with suppress(OSError):
            unseen = set(self.heads_seen()) - set(heads)
            self.remember([*sorted(unseen)[:100], events[-1].id])

    def put(self, name: str, data: bytes) -> None:
        self.events.mkdir(exist_ok=True)
        self._write(self.events / name, data, durable=True)

    def keep_damaged(self, name: str) -> None:
        """Copy a segment to `local/damaged/`. A folder is moved there, since no file could replace it."""
        folder, data = self._local / "damaged", self.bytes_of(name)
        if folder.is_symlink():
            folder.unlink()
        folder.mkdir(exist_ok=True)
        if (self.events / name).is_dir() and not (self.events / name).is_symlink():
            os.rename(self.events / name, folder / f"{os.urandom(4).hex()}-{name}")
        else:
            self._write(folder / f"{sha256(data).hexdigest()[:8]}-{name}", data, durable=True)

    def heads_seen(self) -> list[str]:
        try:
            words = (_plain_file(str(self._local / "heads")) or b"").decode("ascii", "replace").split()
        except OSError:
            return []
        return [word for word in words if len(word) == 64]

    def remember(self, heads: Sequence[str]) -> None:
        self._write(self._local / "heads", "\n".join(heads).encode(), durable=False)

    def _write(self, target: Path, data: bytes, durable: bool) -> None:
        # One name will do under the lock, and the next writer then clears up after a killed one.
        temporary = self._local / "writing"
        temporary.unlink(missing_ok=True)
        try:
            with open(temporary, "xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
        if durable and os.name == "posix":
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _plain_file(path: str) -> bytes | None:
    """A link from someone else's repository could lead anywhere, and a pipe would never end."""
    if os.path.islink(path) or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()
