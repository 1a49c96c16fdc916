"""Read artifacts. They are opened for reading only, once, so a receipt is always of one version."""

import os
import stat
from pathlib import Path

from cite2site_adapters import Adapter, AdapterError, Document, Options, adapter_for, adapter_named

from ..replay.outcome import Unreadable

MOST_BYTES = 2 << 30
_ATTEMPTS = 3


def read_bytes(artifact: str, path: Path) -> bytes:
    try:
        for _ in range(_ATTEMPTS):
            before = os.stat(path)
            if not stat.S_ISREG(before.st_mode):
                raise Unreadable(
                    "missing", "artifact_missing", f"{artifact} is not a file.", "Give the path of a file."
                )
            if before.st_size > MOST_BYTES:
                message = f"{artifact} is larger than the limit of {MOST_BYTES >> 30} GiB."
                raise Unreadable("unsupported", "artifact_too_large", message, "Split it.")
            with open(path, "rb") as file:
                data = file.read()
                after = os.fstat(file.fileno())
            if (before.st_mtime_ns, before.st_size, len(data)) == (after.st_mtime_ns, after.st_size, after.st_size):
                return data
    except (FileNotFoundError, NotADirectoryError):
        raise Unreadable("missing", "artifact_missing", f"{artifact} does not exist.", "Check the path.") from None
    except OSError as error:
        message = f"{artifact} cannot be read: {error.strerror}."
        raise Unreadable("unavailable", "artifact_unreadable", message, "Check its permissions.") from None
    raise Unreadable("unavailable", "artifact_unstable", f"{artifact} keeps changing as it is read.", "Try again.")


def choose_adapter(artifact: str, name: str | None) -> Adapter:
    try:
        return adapter_named(name) if name else adapter_for(artifact.rpartition(":")[2])
    except AdapterError as error:
        raise Unreadable("unsupported", error.code, error.message, error.hint) from None


def parse(artifact: str, data: bytes, adapter: Adapter, options: Options) -> Document:
    try:
        return adapter.read(data, artifact.rpartition("/")[2], options)
    except AdapterError as error:
        raise Unreadable("unsupported", error.code, f"Cannot read {artifact}. {error.message}", error.hint) from None
