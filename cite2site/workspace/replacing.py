"""Write a file outside `.c2s/` whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def replace_file(path: Path, pieces: Iterable[bytes]) -> None:
    """A file that exists keeps its permissions."""
    temporary, exists = path.with_name(f".c2s-{os.urandom(8).hex()}"), path.exists()
    try:
        # Until it has the old file's permissions, no one else may open it.
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if exists else 0o666)) as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if exists:
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
