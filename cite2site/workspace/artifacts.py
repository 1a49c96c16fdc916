"""Read artifacts. They are opened for reading only, once, so a receipt is always of one version."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from cite2site_adapters import Adapter, AdapterError, Document, Options, adapter_for, adapter_named
from cite2site_adapters.protocol import StreamingAdapter
from cite2site_adapters.registry import SNIFFED, raw_adapter

from ..ledger.receipt import Fetch, Receipt
from ..replay.outcome import Unreadable

MOST_BYTES = 2 << 30
_ATTEMPTS = 3
_Read = TypeVar("_Read")


class Opened(NamedTuple):
    adapter: Adapter
    document: Document
    fetch: Fetch | None = None

    @property
    def version(self) -> str:
        return self.adapter.version + (f"+{self.document.extractor}" if self.document.extractor else "")


def open_file(artifact: str, path: Path, adapter: str | None, options: Options) -> Opened:
    return _one_version(artifact, path, lambda file: _parse(artifact, artifact, file, adapter, options))


def read_bytes(artifact: str, path: Path) -> bytes:
    return _one_version(artifact, path, lambda file: file.read())


def _one_version(artifact: str, path: Path, read: Callable[[BinaryIO], _Read]) -> _Read:
    """Read a file, and again if it changes meanwhile."""
    try:
        for _ in range(_ATTEMPTS):
            before = os.stat(path)
            if not stat.S_ISREG(before.st_mode):
                hint = "Give the path of a file."
                raise Unreadable("missing", "artifact_missing", f"{artifact} is not a file.", hint)
            if before.st_size > MOST_BYTES:
                message = f"{artifact} is larger than the limit of {MOST_BYTES >> 30} GiB."
                raise Unreadable("unsupported", "artifact_too_large", message, "Split it.")
            with open(path, "rb") as file:
                try:
                    opened: _Read | Unreadable = read(file)
                except Unreadable as error:
                    opened = error  # it may only be half written
                after = os.fstat(file.fileno())
            if _version(before) == _version(after):
                if isinstance(opened, Unreadable):
                    raise opened
                return opened
    except (FileNotFoundError, NotADirectoryError):
        raise Unreadable("missing", "artifact_missing", f"{artifact} does not exist.", "Check the path.") from None
    except OSError as error:
        message = f"{artifact} cannot be read: {error.strerror}."
        raise Unreadable("unavailable", "artifact_unreadable", message, "Check its permissions.") from None
    raise Unreadable("unavailable", "artifact_unstable", f"{artifact} keeps changing as it is read.", "Try again.")


def _version(found: os.stat_result) -> tuple[int, int, int]:
    """A writer can put the time of modification back, and not that of change. Windows has no time of change."""
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns if os.name == "posix" else 0


def open_bytes(artifact: str, data: bytes, adapter: str | None, options: Options, name: str | None = None) -> Opened:
    """`name` chooses the adapter where the artifact's own cannot."""
    return _parse(artifact, name or artifact, BytesIO(data), adapter, options)


def choose_adapter(artifact: str, name: str | None, head: bytes = b"") -> Adapter:
    with _reading(artifact):
        return adapter_named(name) if name else adapter_for(artifact.rpartition(":")[2], head)


def adapter_at(artifact: str, receipt: Receipt) -> str | None:
    """How to read a file for a receipt: as before if it is the same file, or a renamed one that was cited raw."""
    was = receipt.place.artifact
    same = artifact == was or receipt.adapter == raw_adapter(was, json=True) == raw_adapter(artifact, json=True)
    return receipt.adapter if same else None


def family_of(adapter: str) -> str | None:
    try:
        return adapter_named(adapter).family
    except AdapterError:
        return None


def _parse(artifact: str, name: str, file: BinaryIO, adapter_name: str | None, options: Options) -> Opened:
    head = b"" if adapter_name else file.read(SNIFFED)
    adapter, name = choose_adapter(name, adapter_name, head), name.rpartition("/")[2]
    file.seek(0)
    with _reading(artifact):
        if hasattr(adapter, "stream") and isinstance(adapter, StreamingAdapter):
            return Opened(adapter, adapter.stream(file, name, options))
        return Opened(adapter, adapter.read(file.read(), name, options))


@contextmanager
def _reading(artifact: str) -> Iterator[None]:
    try:
        yield
    except AdapterError as error:
        about = f"Cannot read {artifact}. " if artifact else ""
        raise Unreadable("unsupported", error.code, about + error.message, error.hint) from None
    except OSError:
        raise
    except RecursionError:
        message = f"Cannot read {artifact}. Its parts are nested too deeply."
        raise Unreadable("unsupported", "artifact_too_large", message, "Save it again.") from None
    except MemoryError:
        message = f"There is not enough memory to read {artifact}."
        raise Unreadable("unavailable", "out_of_memory", message, "Split it.") from None
    except Exception as error:
        # One file that trips its adapter must not hide the other citations. The error's text may quote the file.
        if os.environ.get("C2S_DEBUG"):
            raise
        message = f"Cannot read {artifact}. Its adapter failed with {type(error).__name__}."
        raise Unreadable("unsupported", "artifact_damaged", message, "C2S_DEBUG=1 shows where.") from None
