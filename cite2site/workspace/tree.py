"""The files under a folder that are not ignored. Git need not be installed."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..replay.problems import root_of
from .exports import MARKER
from .folder import NAME
from .git import Git

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SKIPPED = {NAME, ".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__"}
# A folder that holds one of these is an export, a virtual environment, a cache or a ledger of Cite2Site 1.0.
_MARKERS = {MARKER, "pyvenv.cfg", "CACHEDIR.TAG", "citation-history.jsonl"}
_IGNORE_FILES = (".gitignore", ".ignore", ".c2signore")


class _Rule(NamedTuple):
    """One file of patterns."""

    spec: "GitIgnoreSpec"
    folder: str = ""
    """Its own, if that lies within the walked one."""
    way_down: str = ""
    """From its folder to the walked one, if it lies above that."""


def artifact_name(root: str | None, path: str) -> str:
    name = f"{root}:{path}" if root else path if root_of(path) is None else f"./{path}"
    return unicodedata.normalize("NFC", name)


def walk(base: Path) -> Iterator[str]:
    folders = [("", _inherited(base))]
    while folders:
        prefix, rules = folders.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(base / prefix)}
        except OSError:
            continue
        if prefix and not _MARKERS.isdisjoint(entries):
            continue
        files = [entries[name].path for name in _IGNORE_FILES if name in entries and _plain(entries[name])]
        rules = [*rules, *(_Rule(_rules(path), prefix) for path in files)]
        for name, entry in sorted(entries.items()):
            if name in _SKIPPED or name.encode(errors="replace").decode() != name:
                continue
            if entry.is_dir(follow_symlinks=False):
                if not _ignored(f"{prefix}{name}/", rules):
                    folders.append((f"{prefix}{name}/", rules))
            elif _plain(entry) and not _ignored(prefix + name, rules):
                yield prefix + name


def _inherited(base: Path) -> list[_Rule]:
    """The rules of the checkout around a folder. If they ignore the folder itself, it is no part of that checkout."""
    git = Git(base)
    if git.top is None:
        return []
    above = [each for each in reversed(base.parents) if each.is_relative_to(git.top)]
    files = [(git.top, git.exclude_file), *((each, each / ".gitignore") for each in above)]
    rules = [
        _Rule(_rules(file), way_down="".join(f"{part}/" for part in base.relative_to(folder).parts))
        for folder, file in files
        if file and os.path.isfile(file) and not os.path.islink(file)
    ]
    return [] if above and _ignored("", rules) else rules


def _plain(entry: "os.DirEntry[str]") -> bool:
    return entry.is_file(follow_symlinks=False)


def _rules(path: str | Path) -> "GitIgnoreSpec":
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
        except (ValueError, re.error):
            continue  # Git passes over a malformed pattern too
    return spec


def _ignored(path: str, rules: list[_Rule]) -> bool:
    """The deepest file with a matching pattern decides."""
    for spec, folder, way_down in reversed(rules):
        if (verdict := spec.check_file(way_down + path[len(folder) :]).include) is not None:
            return verdict
    return False
