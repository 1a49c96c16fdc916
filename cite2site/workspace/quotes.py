"""Accepted text and captured pages, kept by hash. They explain a status and never change one."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from .folder import Folder
from .pages import snapshot_hash

_HASH = re.compile(r"sha256:([0-9a-f]{64})")


class Quotes:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._path = str(folder.path / "quotes")

    def _file(self, key: str) -> str | None:
        match = _HASH.fullmatch(key)
        return match and os.path.join(self._path, match[1])

    def get(self, key: str) -> str | None:
        data = self.snapshot(key)
        return None if data is None else data.decode(errors="replace")

    def snapshot(self, key: str) -> bytes | None:
        path = self._file(key)
        if not path or os.path.islink(path) or not os.path.isfile(path):
            return None
        try:
            with open(path, "rb") as file:
                data = file.read()
        except OSError:
            return None
        return data if snapshot_hash(data) == key else None

    @contextmanager
    def adding(self, texts: Mapping[str, str | bytes], pushed: bool) -> Iterator[None]:
        """Store texts by hash, and take them out again if the events that follow cannot be written."""
        if texts and pushed:
            os.makedirs(self._path, exist_ok=True)
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(self._path, ".gitignore"))
        elif texts:
            self._folder.private("quotes")
        added = []
        try:
            for key, text in texts.items():
                if self.snapshot(key) is None:
                    added.append(key)
                    self._put(key, text.encode() if isinstance(text, str) else text)
            yield
        except Exception:
            with suppress(OSError):
                self.erase(added)
            raise

    def _put(self, key: str, data: bytes) -> None:
        # Not synced: a torn file fails its hash, and reads as absent.
        path = self._file(key) or ""
        if os.path.lexists(path):
            os.unlink(path)
        with open(path, "xb") as file:
            file.write(data)

    def erase(self, keys: Iterable[str]) -> int:
        erased = 0
        for key in keys:
            with suppress(FileNotFoundError):
                os.unlink(self._file(key) or "")
                erased += 1
        return erased
