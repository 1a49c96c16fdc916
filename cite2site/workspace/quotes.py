"""Accepted text and captured pages, kept by hash. They explain a status and never change one."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from functools import cached_property

import msgspec

from .folder import Folder
from .pages import snapshot_hash

_HASH = re.compile(r"sha256:([0-9a-f]{64})")
_PACK = ".json"
_FEW = 16
"""An operation that stores more texts puts them in one file."""


class Quotes:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._path = str(folder.path / "quotes")

    def _file(self, key: str) -> str | None:
        match = _HASH.fullmatch(key)
        return match and os.path.join(self._path, match[1])

    def get(self, key: str) -> str | None:
        if (data := self.snapshot(key)) is not None:
            return data.decode(errors="replace")
        text = next((pack[key] for pack in self._packs.values() if key in pack), None)
        return text if text is not None and snapshot_hash(text.encode()) == key else None

    @cached_property
    def _packs(self) -> dict[str, dict[str, str]]:
        packs = {}
        with suppress(OSError), os.scandir(self._path) as entries:
            for entry in entries:
                if entry.name.endswith(_PACK) and entry.is_file(follow_symlinks=False):
                    with suppress(OSError, ValueError), open(entry.path, "rb") as file:
                        packs[entry.path] = msgspec.json.decode(file.read(), type=dict[str, str])
        return packs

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
        # Erasing from a pack rewrites it, which two branches could not merge.
        packed = (
            {} if pushed or len(texts) < _FEW else {key: each for key, each in texts.items() if isinstance(each, str)}
        )
        files = {os.path.join(self._path, os.urandom(8).hex() + _PACK): msgspec.json.encode(packed)} if packed else {}
        for key, text in texts.items():
            if key not in packed and self.snapshot(key) is None:
                files[self._file(key) or ""] = text.encode() if isinstance(text, str) else text
        try:
            for path, data in files.items():
                _put(path, data)
            yield
        except Exception:
            for path in files:
                with suppress(OSError):
                    os.unlink(path)
            raise

    def erase(self, keys: Set[str]) -> int:
        erased = set()
        for key in keys:
            with suppress(FileNotFoundError):
                os.unlink(self._file(key) or "")
                erased.add(key)
        for path in glob.glob(os.path.join(glob.escape(self._path), f"*{_PACK}")):
            pack = self._packs.get(path, {})
            if gone := pack.keys() & keys:
                _put(f"{path}.new{_PACK}", msgspec.json.encode({key: pack[key] for key in pack.keys() - gone}))
                os.replace(f"{path}.new{_PACK}", path)
                erased |= gone
            elif path not in self._packs:
                os.unlink(path)  # torn by a kill: it may hold the words, and can show no others
        return len(erased)


def _put(path: str, data: bytes) -> None:
    # Not synced: a torn file fails its hash, and reads as absent.
    if os.path.lexists(path):
        os.unlink(path)
    with open(path, "xb") as file:
        file.write(data)
