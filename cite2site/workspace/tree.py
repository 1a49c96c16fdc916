"""The files under a folder that are not ignored. The same with and without Git."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..replay.problems import root_of
from .exports import MARKER
from .folder import NAME

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SKIPPED = {NAME, ".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__"}
# A folder that holds one of these is an export, a virtual environment, a cache or a ledger of Cite2Site 1.0.
_MARKERS = {MARKER, "pyvenv.cfg", "CACHEDIR.TAG", "citation-history.jsonl"}
_IGNORE_FILES = (".gitignore", ".ignore", ".c2signore")
_Rules = list[tuple[str, "GitIgnoreSpec"]]


def artifact_name(root: str | None, path: str) -> str:
    name = f"{root}:{path}" if root else path if root_of(path) is None else f"./{path}"
    return unicodedata.normalize("NFC", name)


def walk(base: Path) -> Iterator[str]:
    folders: list[tuple[str, _Rules]] = [("", [])]
    while folders:
        prefix, rules = folders.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(base / prefix)}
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


def _rules(path: str) -> "GitIgnoreSpec":
    try:
        return patterns(Path(path).read_text("utf-8-sig", "replace").splitlines())
    except OSError:
        return patterns([])


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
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
