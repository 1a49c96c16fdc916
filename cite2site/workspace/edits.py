"""The commits that edited a file, along first parents and newest first."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from .git import Git

# Git walks the history anew for each file. After this many files, one walk for the whole folder is cheaper.
_ONE_BY_ONE = 8
_MOST_COMMITS = 1000


class Edit(NamedTuple):
    commit: str
    parents: list[str]
    old_blob: str
    new_blob: str


class Edits(Git):
    _asked = 0

    def latest(self, name: str, most: int) -> Iterator[Edit]:
        """Up to HEAD."""
        self._asked += 1
        listed, whole = self._of_folder if self._asked > _ONE_BY_ONE else ({}, False)
        yield from (known := listed.get(name, [])[:most])
        if not whole and len(known) < most:
            yield from islice(self.within(name, "HEAD", most), len(known), None)

    def within(self, name: str, commits: str, most: int) -> list[Edit]:
        return [edit for path, edit in self._log(name, commits, most) if path == name]

    @cached_property
    def _of_folder(self) -> tuple[dict[str, list[Edit]], bool]:
        """By file, and whether that is all the history."""
        listed = defaultdict(list)
        for path, edit in self._log(".", "HEAD", _MOST_COMMITS):
            listed[path].append(edit)
        return listed, 0 < len({edit.commit for edits in listed.values() for edit in edits}) < _MOST_COMMITS

    def _log(self, path: str, commits: str, most: int) -> Iterator[tuple[str, Edit]]:
        shape = ["--format=%H %P", "--raw", "--root", "-z", "--relative", "--no-abbrev", "--no-renames", "--no-color"]
        walk = ["--first-parent", "-m", "--no-follow", f"--max-count={most}", commits]
        fields, header = iter(os.fsdecode(self._run("log", *shape, *walk, "--", path) or b"").split("\0")), [""]
        for field in map(str.strip, fields):
            if field.startswith(":"):
                yield next(fields), Edit(header[0], header[1:], *field.split()[2:4])
            else:
                header = field.split()
