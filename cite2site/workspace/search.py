"""The files in which to look for a passage that has left its own. The same with and without Git."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from cite2site_adapters import Document
from cite2site_adapters.registry import may_be

from ..ledger.receipt import Receipt
from ..replay.outcome import Unreadable
from ..replay.problems import root_of
from .artifacts import family_of, open_file
from .exports import MARKER
from .folder import NAME, SearchLimits

_SKIPPED = {NAME, ".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__"}
# A folder that holds one of these is an export, a virtual environment or a cache.
_MARKERS = {MARKER, "pyvenv.cfg", "CACHEDIR.TAG"}
_IGNORE_FILES = (".gitignore", ".ignore", ".c2signore")
_Rules = list[tuple[str, GitIgnoreSpec]]


class FileSearch:
    def __init__(self, base: Path, receipts: Sequence[Receipt], limits: SearchLimits) -> None:
        self._base, self._receipts, self._limits = base, receipts, limits
        self.cut_short = False

    def __iter__(self) -> Iterator[tuple[str, Document]]:
        like = self._receipts[0]
        root, family = root_of(like.place.artifact), family_of(like.adapter)
        stems = {PurePosixPath(receipt.place.artifact.rpartition(":")[2]).stem for receipt in self._receipts}
        names: list[str] = []
        for name in self._walk():
            if len(names) >= self._limits.max_files:
                self.cut_short = True
                break
            if may_be(name, family or "") or PurePosixPath(name).stem in stems:
                names.append(name)
        budget = self._limits.max_megabytes * 1e6
        # Namesakes first, so that a search cut short can still point at the likely file.
        for name in sorted(names, key=lambda name: (PurePosixPath(name).stem not in stems, name)):
            artifact = f"{root}:{name}" if root else name if root_of(name) is None else f"./{name}"
            artifact = unicodedata.normalize("NFC", artifact)
            path = self._base / name
            try:
                if may_be(name, "text") and _looks_binary(path):
                    continue
                if (size := path.stat().st_size) > budget:
                    self.cut_short = True
                    continue
                budget -= size
                yield artifact, open_file(artifact, path, None, like.options or {}).document
            except (Unreadable, OSError):
                continue

    def _walk(self) -> Iterator[str]:
        folders: list[tuple[str, _Rules]] = [("", [])]
        while folders:
            prefix, rules = folders.pop()
            try:
                entries = {entry.name: entry for entry in os.scandir(self._base / prefix)}
            except OSError:
                continue
            if prefix and not _MARKERS.isdisjoint(entries):
                continue
            files = [entries[name].path for name in _IGNORE_FILES if name in entries and _plain(entries[name])]
            rules = [*rules, *((prefix, _rules(path)) for path in files)]
            for name, entry in sorted(entries.items()):
                if name in _SKIPPED or name.encode(errors="replace").decode() != name:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if not _ignored(f"{prefix}{name}/", rules):
                        folders.append((f"{prefix}{name}/", rules))
                elif _plain(entry) and not _ignored(prefix + name, rules):
                    yield prefix + name


def _plain(entry: "os.DirEntry[str]") -> bool:
    return entry.is_file(follow_symlinks=False)


def _rules(path: str) -> GitIgnoreSpec:
    spec = GitIgnoreSpec.from_lines([])
    try:
        lines = Path(path).read_text("utf-8-sig", "replace").splitlines()
    except OSError:
        return spec
    for line in lines:
        try:
            spec += GitIgnoreSpec.from_lines([line])
        except ValueError:
            continue  # Git passes over a malformed pattern too
    return spec


def _ignored(path: str, rules: _Rules) -> bool:
    """The deepest file with a matching pattern decides."""
    for prefix, spec in reversed(rules):
        if (verdict := spec.check_file(path[len(prefix) :]).include) is not None:
            return verdict
    return False


def _looks_binary(path: Path) -> bool:
    with open(path, "rb") as file:
        head = file.read(4096)
    return b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff"))
