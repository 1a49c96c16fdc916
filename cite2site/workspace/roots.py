"""Artifact names, and the folders they may lie in. Nothing outside the roots is ever read."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from ..errors import C2SError
from ..ledger.receipt import is_url
from ..ledger.urls import public_url
from ..replay.outcome import Unreadable
from ..replay.problems import root_of
from .folder import NAME, Folder
from .paths import Listing, is_remote, stays_inside

# One letter would be a Windows drive.
_ROOT = re.compile(r"(?!(?:https?|file)$)[a-z][a-z0-9_]{1,31}")
_VARIABLE = "C2S_ROOT_"
_WINDOWS = os.name == "nt"
SEALED = {NAME, ".git"}
_MADE_IN = ".folder"
"""In `roots.json`, the inode of the folder that it was written in. One that came in an archive cannot know it."""


class Roots:
    def __init__(self, folder: Folder, cwd: Path | None = None) -> None:
        """`cwd` is tried first for a relative path that a user typed."""
        self._folder, self._cwd = folder, cwd
        self._file = folder.local / "roots.json"
        self._inside: dict[str, Path | None] = {}
        self._listing = cache(lambda folder: Listing(os.listdir(folder)))

    @cached_property
    def mapped(self) -> dict[str, Path]:
        variables = {
            key.removeprefix(_VARIABLE).lower(): path for key, path in os.environ.items() if key.startswith(_VARIABLE)
        }
        return {
            name: Path(os.path.realpath(path)) for name, path in sorted((self._saved() | variables).items()) if path
        }

    def _saved(self) -> dict[str, str]:
        data = self._folder.own_setting("roots.json")
        try:
            saved = {str(name): str(path) for name, path in json.loads(data or b"{}").items()}
        except (ValueError, AttributeError, RecursionError):
            message = f"{NAME}/local/roots.json is not valid."
            raise C2SError("root_invalid", message, "Delete it, and map roots with `c2s root add`.") from None
        return saved if saved and saved.pop(_MADE_IN, None) == self._here() else {}

    def _here(self) -> str:
        return str(self._folder.local.stat().st_ino)

    def map(self, name: str, path: str | os.PathLike[str] | None) -> None:
        """No path removes the root."""
        with self._folder.checked().locked():
            name, saved = name.lower(), self._saved()
            if path is None:
                if saved.pop(name, None) is None:
                    raise C2SError("root_unmapped", f"No root named {name!r} is mapped here.", "See `c2s root list`.")
            elif not _ROOT.fullmatch(name):
                hint = "Use 2 to 32 letters, digits or underscores, beginning with a letter."
                raise C2SError("root_invalid", f"{name!r} cannot name a root.", hint)
            elif not (target := (self._cwd or self._folder.project) / os.path.expanduser(path)).is_dir():
                raise C2SError("root_invalid", f"{target} is not a folder.", "Give the folder that holds the files.")
            else:
                saved[name] = os.path.realpath(target)
            data = json.dumps(saved | {_MADE_IN: self._here()}, indent=2) + "\n"
            self._folder.store.write(self._file, data.encode(), durable=True)

    def name_of(self, typed: str | os.PathLike[str]) -> str:
        """The ledger's name for a path, or for `root:path`, as a user gave it. The file need not exist."""
        typed = os.fspath(typed)
        if not typed.strip() or "\0" in typed or not _encodable(typed):
            raise C2SError("path_invalid", f"{typed!r} is not a usable path.", "Give the path of a file.")
        if is_url(typed.strip()):
            return public_url(typed)
        bases = [self._cwd, self._folder.project] if self._cwd else [self._folder.project]
        root = root_of(typed)
        if root and _ROOT.fullmatch(root) and not any(os.path.lexists(base / typed) for base in bases):
            if root not in self.mapped:
                return typed
            bases, typed = [self.mapped[root]], typed.partition(":")[2]
        if is_remote(typed, _WINDOWS) and self._root_holding(Path(os.path.normpath(typed))) is None:
            raise _outside(typed)
        # A batch written on Windows has backslashes.
        spellings = dict.fromkeys([typed, typed.replace("\\", "/"), os.path.expanduser(typed)])
        paths = [Path(os.path.abspath(base / spelling)) for base in bases for spelling in spellings]
        existing = [path for path in paths if os.path.lexists(path)]
        for path in [*existing, *paths] if not os.path.isabs(typed) else paths:
            if (name := self._name(path)) is not None and (path in existing or not existing):
                if stays_inside(name.partition(":")[2] if root_of(name) else name, _WINDOWS):
                    return name
                break
        raise _outside(typed)

    def typed_path(self, typed: str | os.PathLike[str]) -> Path:
        """Where a path that a user gave lies, be it within the roots or not. Nothing is opened."""
        root, typed = root_of(os.fspath(typed)), os.fspath(typed)
        if "\0" in typed or not _encodable(typed):
            raise C2SError("path_invalid", f"{typed!r} is not a usable path.", "Give the path of a file.")
        if root in self.mapped:
            return self.spelled(typed)
        return Path(os.path.abspath((self._cwd or self._folder.project) / os.path.expanduser(typed)))

    def covers(self, typed: str | os.PathLike[str], name: str | None = None) -> Callable[[str], bool]:
        """Tells whether an artifact is this file, or lies in this folder."""
        name = name or self.name_of(typed)
        if is_url(name):
            return lambda artifact: artifact == name
        prefix = name.removesuffix(".") if name == "." or name.endswith((":.", ":")) else f"{name}/"
        return lambda artifact: artifact == name or artifact.startswith(prefix)

    def is_file(self, typed: str | os.PathLike[str]) -> bool:
        name = self.name_of(typed)
        return is_url(name) or (root_of(name) is None and self.spelled(name).is_file())

    def _name(self, path: Path) -> str | None:
        real = Path(os.path.realpath(path))
        if self._root_holding(real) is None:
            return None
        # A link keeps its own name, so the citation follows it when it is pointed at a new edition.
        for spelling in (path, real):
            if (found := self._root_holding(spelling)) is not None:
                root, base = found
                name = unicodedata.normalize("NFC", self._as_on_disk(base, spelling).relative_to(base).as_posix())
                return f"{root}:{name}" if root else f"./{name}" if root_of(name) is not None else name
        return None

    def _as_on_disk(self, base: Path, path: Path) -> Path:
        """A disk that ignores case opens any spelling, and a clone on another disk only the real one."""
        for name in path.relative_to(base).parts:
            if name != name.swapcase() and all(os.path.lexists(base / each) for each in (name.swapcase(), name)):
                with suppress(OSError):
                    name = self._listing(base).spelling(name)
            base /= name
        return base

    def _root_holding(self, path: Path) -> tuple[str | None, Path] | None:
        if path.is_relative_to(self._folder.project):
            holders: list[tuple[str | None, Path]] = [(None, self._folder.project)]
        else:
            holders = [(name, base) for name, base in self.mapped.items() if path.is_relative_to(base)]
        found = max(holders, key=lambda holder: len(holder[1].parts), default=None)
        return found if found and SEALED.isdisjoint(map(str.lower, path.relative_to(found[1]).parts)) else None

    def base(self, root: str | None) -> Path:
        if root is None:
            return self._folder.project
        if root not in self.mapped or not os.path.isdir(self.mapped[root]):
            state = (
                "is mapped to a folder that is not there" if root in self.mapped else "is not mapped on this machine"
            )
            hint = f"Run `c2s root add {root} PATH`."
            raise Unreadable("unavailable", "root_unmapped", f"The root {root!r} {state}.", hint)
        return self.mapped[root]

    def spelled(self, artifact: str) -> Path:
        """A name's path before links are followed. Only `path_of` says that it may be read."""
        root = root_of(artifact)
        base, relative = self.base(root), artifact if root is None else artifact.partition(":")[2]
        if is_url(artifact) or not stays_inside(relative, _WINDOWS):
            raise _outside(artifact)
        path = base / relative
        if not relative.isascii() and not os.path.lexists(path):
            path = base / unicodedata.normalize("NFD", relative)  # as copied from a Mac
        return path

    def path_of(self, artifact: str) -> Path:
        """Where a name from the ledger, which may be anyone's, really lies."""
        path = self.spelled(artifact)
        folder, name = os.path.split(path)
        if name.lower() not in SEALED and not os.path.islink(path):
            if folder not in self._inside:
                self._inside[folder] = self._real(Path(folder))
            if real_folder := self._inside[folder]:
                return path if str(real_folder) == folder else real_folder / name
        if not (real := self._real(path)):
            raise _outside(artifact)
        return real

    def _real(self, path: Path) -> Path | None:
        real = Path(os.path.realpath(path))
        return None if self._root_holding(real) is None else real


def _encodable(text: str) -> bool:
    return text.encode(errors="replace").decode() == text


def _outside(name: str) -> Unreadable:
    return Unreadable(
        "unavailable",
        "path_outside_roots",
        f"{name} lies outside the project and its roots, or inside {NAME} or .git.",
        "Name its folder with `c2s root add NAME PATH`, then cite it as NAME:FILE.",
    )
