"""Accepted text and captured pages, kept by hash. They explain a status and never change one."""

import os
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import product
from pathlib import Path

import msgspec

from ..ledger.store import plain_file, put_file
from .folder import Folder
from .git import Git
from .pages import snapshot_hash

_HASH = re.compile(r"sha256:([0-9a-f]{64})")
_PACK = ".json"
_PRIVATE = "private"
"""Where the private texts go when Git is let into the folder."""
_FEW = 16
"""An operation that stores more texts puts them in one file."""


class Quotes:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._path = str(folder.path / "quotes")

    def _file(self, key: str, folder: str = "") -> str | None:
        match = _HASH.fullmatch(key)
        return match and os.path.join(self._path, folder, match[1])

    def get(self, key: str) -> str | None:
        if (data := self.snapshot(key)) is not None:
            return data.decode(errors="replace")
        texts = (pack[key] for pack in self._packs if key in pack)
        return next((text for text in texts if snapshot_hash(text.encode()) == key), None)

    @cached_property
    def _packs(self) -> list[dict[str, str]]:
        packs = []
        with suppress(OSError):
            for path in self._pack_files():
                with suppress(OSError):
                    packs.append(_unpacked(path))
        return packs

    def _pack_files(self) -> list[Path]:
        with suppress(FileNotFoundError), os.scandir(self._path) as entries:
            return [Path(each) for each in entries if each.name.endswith(_PACK) and each.is_file(follow_symlinks=False)]
        return []

    def snapshot(self, key: str) -> bytes | None:
        return self._read(key, _PRIVATE) if (data := self._read(key)) is None else data

    def _read(self, key: str, folder: str = "") -> bytes | None:
        with suppress(OSError):
            if (data := plain_file(self._file(key, folder) or "")) is not None and snapshot_hash(data) == key:
                return data
        return None

    @contextmanager
    def adding(self, texts: Mapping[str, str | bytes], pushed: bool) -> Iterator[None]:
        """Store texts by hash, and take them out again if the events that follow cannot be written."""
        if texts and pushed:
            self._share()
        elif texts:
            self._folder.private("quotes")
        # Erasing from a pack rewrites it, which two branches could not merge.
        packed = (
            {} if pushed or len(texts) < _FEW else {key: each for key, each in texts.items() if isinstance(each, str)}
        )
        files = {os.path.join(self._path, os.urandom(8).hex() + _PACK): msgspec.json.encode(packed)} if packed else {}
        for key, text in texts.items():
            if key not in packed and (self._read if pushed else self.snapshot)(key) is None:
                files[self._file(key) or ""] = text.encode() if isinstance(text, str) else text
        try:
            for path, data in files.items():
                # A torn file that was committed would conflict with a whole one.
                (self._folder.store.write if pushed else put_file)(Path(path), data)
            yield
        except Exception:
            for path in files:
                with suppress(OSError):
                    os.unlink(path)
            raise

    def _share(self) -> None:
        """Let Git see the folder, once the private texts have left it: a checkout brings no ignore rule back."""
        os.makedirs(self._path, exist_ok=True)
        if not os.path.lexists(ignore := os.path.join(self._path, ".gitignore")):
            return
        git = Git(self._folder.path)
        if (tracked := git.tracked("quotes") if git.present else set()) is None:
            return  # there is no telling which are private, so all stay ignored
        private = self._folder.private(f"quotes/{_PRIVATE}")
        # As single files, the user can choose which to push.
        for path in self._pack_files():
            if path.name not in tracked:
                for data in map(str.encode, _unpacked(path).values()):
                    self._folder.store.write(Path(self._file(snapshot_hash(data), _PRIVATE) or ""), data)
                path.unlink()
        for name in set(os.listdir(self._path)) - tracked - {_PRIVATE, ".gitignore"}:
            os.replace(os.path.join(self._path, name), private / name)
        os.unlink(ignore)

    def erase(self, keys: Set[str]) -> int:
        """Hold the lock."""
        erased = set()
        self._folder.store.clear()
        for key, folder in product(keys, ("", _PRIVATE)):
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(self._file(key, folder) or "")
                erased.add(key)
        for path in self._pack_files():
            pack = _unpacked(path)
            # A torn pack may hold the words, and can show no others.
            if not (kept := {key: text for key, text in pack.items() if key not in keys}):
                path.unlink()
            elif len(kept) < len(pack):
                self._folder.store.write(path, msgspec.json.encode(kept))
            erased |= pack.keys() & keys
        return len(erased)


def _unpacked(path: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    except (ValueError, msgspec.DecodeError):
        return {}
