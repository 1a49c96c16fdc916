"""The ledger on disk: reading `events/`, and adding a segment so that all of it arrives or none."""

import os
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from xxhash import xxh3_128_intdigest

from ..errors import C2SError
from .events import Actor, AnyEvent, timestamp
from .ledger import Ledger
from .segments import Segment, is_segment, parse, seal

LOCK_SECONDS = 600
MOST_SEGMENT = 4 << 30
_READ = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

Stamp = tuple[str, int, int, int]
"""A segment's name, size and times. No edit, copy or checkout leaves them all as they were."""


class Store:
    def __init__(self, events: Path, local: Path) -> None:
        self.events, self._local = events, local
        self._prefix = f"{events}{os.sep}"
        self._parsed: dict[str, tuple[int, Segment]] = {}
        self._last: tuple[dict[str, int], Ledger] | None = None
        self._reader = threading.local()

    def read(self) -> Ledger:
        """Every byte is read each time. Only parsing is spared, for bytes that this store has met before."""
        found: dict[str, tuple[int, Segment]] = {}
        ledger, self._reader.heads = None, self.heads_noted()
        gone = set[str]()
        while (fresh := [name for name in self.names() if name not in found and name not in gone]) or ledger is None:
            for name in fresh:
                try:
                    data = self.bytes_of(name)
                except FileNotFoundError:
                    gone.add(name)  # into a pack, which the next listing has
                    continue
                key, known = xxh3_128_intdigest(data), self._parsed.get(name)
                found[name] = known if known and known[0] == key else (key, parse(name, data))
            keys, last = {name: key for name, (key, _) in found.items()}, self._last
            ledger = last[1] if last and last[0] == keys else Ledger(segment for _, segment in found.values())
            self._parsed, self._last = dict(found), (keys, ledger)
            # A listing taken while a writer works can show a segment without the one before it.
            if not (gone or ledger.missing_parents):
                break
        return ledger

    def names(self) -> list[str]:
        try:
            before, names = os.stat(self.events).st_mtime_ns, os.listdir(self.events)
            # A listing taken during `pack` can miss both a segment and its pack, but then the next has the pack.
            if os.stat(self.events).st_mtime_ns != before:
                names = list({*names, *os.listdir(self.events)})
        except FileNotFoundError:
            return []
        return [name for name in names if is_segment(name)]

    def stamps(self) -> list[Stamp]:
        """In the order of their names. Empty if one goes meanwhile."""
        try:
            found = {name: os.lstat(self._prefix + name) for name in sorted(self.names())}
        except FileNotFoundError:
            return []
        return [(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in found.items()]

    def bytes_of(self, name: str) -> bytes:
        data = plain_file(self._prefix + name)
        return b"not a file" if data is None else data

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees this lock when its holder dies, so a killed writer blocks no one."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._local / "lock", timeout=LOCK_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise C2SError(
                "lock_timeout", f"Another writer has held the ledger for {LOCK_SECONDS} s.", "Try again when it ends."
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):  # what was written stays written
                lock.release()

    def append(self, events: Sequence[AnyEvent], heads: Sequence[str], clock: int, actor: Actor) -> None:
        """Hold the lock. Sets each event's ID."""
        now = timestamp(datetime.now(UTC))
        name, data = seal(events, heads, clock, now, actor)
        try:
            self.put(name, data)
        except OSError as error:
            with suppress(OSError):
                (self.events / name).unlink()
            if os.path.lexists(self.events / name):
                message = f"{error.strerror}: events/{name} was written, but the disk did not confirm it."
                raise C2SError("io_error", message, "Check the disk, then look for it with `c2s log`.") from error
            raise
        # The events are safe by now, and losing this note only loses a warning.
        with suppress(OSError):
            unseen = [head for head in self.heads_noted() if head not in heads]
            self.write(self._local / "heads", "\n".join([*unseen[-100:], events[-1].id]).encode())

    def put(self, name: str, data: bytes) -> None:
        if not self.events.is_dir():
            self.events.mkdir(exist_ok=True)
            _sync(self.events.parent)
        self.write(self.events / name, data, durable=True)

    def sync(self) -> None:
        _sync(self.events)

    def keep_damaged(self, name: str) -> None:
        """Copy a segment to `local/damaged/`. A folder is moved there, since no file could replace it."""
        folder, data = self._local / "damaged", self.bytes_of(name)
        if folder.is_symlink():
            folder.unlink()
        folder.mkdir(exist_ok=True)
        if (self.events / name).is_dir() and not (self.events / name).is_symlink():
            os.rename(self.events / name, folder / f"{os.urandom(4).hex()}-{name}")
        else:
            self.write(folder / f"{sha256(data).hexdigest()[:8]}-{name}", data, durable=True)

    def heads_seen(self) -> list[str]:
        """Those noted before this thread's last `read`. One that another writer noted since would seem to be gone."""
        return list(self._reader.heads)

    def heads_noted(self) -> list[str]:
        try:
            words = (plain_file(str(self._local / "heads")) or b"").decode("ascii", "replace").split()
        except OSError:
            return []
        return [word for word in words if len(word) == 64]

    def clear(self) -> Path:
        """Hold the lock. Removes what a killed writer left, which one name is enough for."""
        (temporary := self._local / "writing").unlink(missing_ok=True)
        return temporary

    def write(self, target: Path, data: bytes, durable: bool = False) -> None:
        """Hold the lock. All of it arrives or none, and a link at `target` is replaced, not followed."""
        temporary = self.clear()
        try:
            with open(temporary, "xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(temporary, target)
        except BaseException:
            with suppress(OSError):
                temporary.unlink()
            raise
        if durable:
            _sync(target.parent)


def _sync(path: Path) -> None:
    if os.name == "posix":
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def put_file(path: Path, *pieces: bytes) -> None:
    """For a file whose hash shows when it is torn, so it needs no lock and no sync. A link is not followed."""
    path.unlink(missing_ok=True)
    with open(path, "xb") as file:
        file.writelines(pieces)


def plain_file(path: str) -> bytes | None:
    """A link from someone else's repository could lead anywhere, and a pipe would never end."""
    if not stat.S_ISREG((found := os.lstat(path)).st_mode):
        return None
    with open(os.open(path, _READ), "rb", buffering=0) as file:
        return file.read() if found.st_size <= MOST_SEGMENT else None
