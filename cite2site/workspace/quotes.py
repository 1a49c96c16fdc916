"""Accepted text, kept by hash. It explains a status and never changes one."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from ..anchoring.forms import content_hash
from .folder import Folder

_HASH = re.compile(r"sha256:([0-9a-f]{64})")


class Quotes:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._path = str(folder.path / "quotes")

    def _file(self, key: str) -> str | None:
        match = _HASH.fullmatch(key)
        return match and os.path.join(self._path, f"{match[1]}.txt")

    def get(self, key: str) -> str | None:
        path = self._file(key)
        if not path or os.path.islink(path) or not os.path.isfile(path):
            return None
        try:
            with open(path, "rb") as file:
                text = file.read().decode()
        except (OSError, UnicodeError):
            return None
        return text if content_hash(text) == key else None

    @contextmanager
    def adding(self, texts: Mapping[str, str], pushed: bool) -> Iterator[None]:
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
                if self.get(key) is None:
                    added.append(key)
                    self._put(key, text)
            yield
        except Exception:
            with suppress(OSError):
                self.erase(added)
            raise

    def _put(self, key: str, text: str) -> None:
        # Not synced: a torn file fails its hash, and reads as absent.
        path = self._file(key) or ""
        if os.path.lexists(path):
            os.unlink(path)
        with open(path, "xb") as file:
            file.write(text.encode())

    def erase(self, keys: Iterable[str]) -> int:
        erased = 0
        for key in keys:
            with suppress(FileNotFoundError):
                os.unlink(self._file(key) or "")
                erased += 1
        return erased
