"""A project as a commit holds it, copied from Git's objects to a scratch folder. No filter or hook runs."""

import filecmp
import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import C2SError
from .folder import NAME
from .git import Git
from .paths import stays_inside

_LINK, _SUBMODULE = "120000", "160000"
_LEDGER = re.compile(rf"{re.escape(NAME)}/(config\.toml|policy\.toml|events/.+)")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")


class Past:
    """Starts with the ledger and its settings; `add` brings the other files."""

    def __init__(self, project: Path, commit: str, scratch: Path) -> None:
        self._git, self._working, self._top = Git(project), project, Path(os.path.realpath(scratch))
        inner = project.relative_to(self._git.top or project)
        self.project = self._top / inner
        self._not_copied: set[str] = set()
        entries = {self._top / name: entry for name, entry in self._git.files(commit).items() if _is_safe_name(name)}
        self._entries = {
            path: entry
            for path, entry in entries.items()
            if path.is_relative_to(self.project) or path.name == ".gitattributes"
        }
        self.has_submodules = any(entry.mode == _SUBMODULE for entry in self._entries.values())
        ledger = [path for path in self._entries if _LEDGER.fullmatch(self._name(path))]
        self._copy([*(path for path in self._entries if path.name == ".gitattributes"), *ledger])
        if not all(map(self.shows, ledger)):
            raise C2SError("git_ref_unknown", "Git cannot give all of its ledger.")

    def add(self, names: Collection[str] | None) -> None:
        """Call it once. Without names, or if one is no plain file there and may have moved, it brings everything."""
        paths = [self.project / name for name in names or ()]
        if names is None or not all(path in self._entries and self._entries[path].mode != _LINK for path in paths):
            paths = list(self._entries)
        paths = [path for path in paths if not self._name(path).lower().startswith(f"{NAME}/")]
        links = [path for path in paths if self._entries[path].mode == _LINK]
        self._copy(paths)
        # Links come after every file and folder, so that nothing is written through one.
        for path, target in zip(links, self._git.blobs([self._entries[path].blob for path in links]), strict=True):
            try:
                if os.path.realpath(path.parent) != str(path.parent):
                    raise NotADirectoryError(path.parent)
                os.symlink(os.fsdecode(target or b""), path)
            except (OSError, ValueError):
                self._not_copied.add(str(path).casefold())

    def shows(self, path: Path) -> bool:
        """Whether what is at a real path, or is not, is what a checkout would have there."""
        spellings = {str(each).casefold() for each in (path, *path.parents)}
        return path.is_relative_to(self.project) and self._not_copied.isdisjoint(spellings)

    @property
    def whole(self) -> bool:
        return not self._not_copied

    def _name(self, path: Path) -> str:
        return path.relative_to(self.project).as_posix() if path.is_relative_to(self.project) else ""

    def _copy(self, paths: Iterable[Path]) -> None:
        wanted = {}
        for path in dict.fromkeys(paths):
            entry = self._entries[path]
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
            if entry.mode == _SUBMODULE:
                self._not_copied.add(str(path).casefold())
            elif entry.mode != _LINK:
                wanted[path] = entry.blob
                del self._entries[path]
        saved = self._git.save(wanted)
        unlike = [path for path in self._git.converted(self._top, saved) if not self._use_working_copy(path)]
        self._not_copied.update(str(path).casefold() for path in [*wanted.keys() - set(saved), *unlike])

    def _use_working_copy(self, path: Path) -> bool:
        """A checkout would convert this file. The working tree's copy will do where it is provably the same."""
        working = self._working / self._name(path)
        with suppress(OSError):
            if os.path.realpath(working) != str(working) or not working.is_file():
                return False
            with open(path, "rb") as stored, open(working, "rb") as file:
                pointer = _LFS_POINTER.match(stored.read(1024))
                same = pointer and hashlib.file_digest(file, "sha256").hexdigest() == pointer[1].decode()
            if same:
                shutil.copyfile(working, path)
            return bool(same) or filecmp.cmp(path, working, shallow=False)
        return False


def _is_safe_name(name: str) -> bool:
    """A tree can be made by hand, with names that Git itself would refuse to check out."""
    windows = os.name == "nt" and not stays_inside(name, windows=True)
    return not windows and {"", ".", "..", ".git"}.isdisjoint(name.lower().split("/"))
