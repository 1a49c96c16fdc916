"""The project's files at one commit after another. A step costs what changed, and each blob is searched once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import basename, splitext

from cite2site_adapters import AdapterError
from cite2site_adapters.decoding import decode

from ..workspace.folder import NAME
from ..workspace.revisions import Revisions
from ..workspace.tree import walk
from .layout import SUFFIXES
from .origins import WORKING

_MOST_SEARCHED = 2 << 20
"""A larger file is data, and no one's example."""
_Copies = dict[str, list[tuple[int, int]]]
"""By a block's text, the first and last line of each copy."""


class Checkout:
    def __init__(self, git: Revisions, project: Path, blocks: Iterable[str]) -> None:
        self._git, self._project, self.commit = git, project, WORKING
        self.blobs: dict[str, str] = {}
        self.suffixes: set[str] = set()
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._unsearched: set[str] = set()
        self._searched: dict[str, _Copies] = {}
        self._holders: dict[str, dict[str, str]] = defaultdict(dict)
        """By a block's text, the blob at each path that was seen to hold it."""
        split = {block: block.split("\n") for block in blocks}
        uses = Counter(line for lines in split.values() for line in lines)
        self._blocks: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        """By its most telling line, that line's index and the block."""
        for lines in split.values():
            key = min(lines, key=lambda line: (len(line) < 16, uses[line], -len(line)))
            self._blocks[key].append((lines.index(key), lines))

    def move_to(self, commit: str) -> None:
        changes: Iterable[tuple[str, str | None]]
        if commit and self.commit:
            changes = self._git.changes(self.commit, commit)
        else:
            files = self._git.files_at(commit) if commit else {path: f":{path}" for path in walk(self._project)}
            changes = [*((path, None) for path in self.blobs), *files.items()]
        self.commit = commit
        for path, blob in changes:
            if blob is None or path.startswith(f"{NAME}/"):
                self.blobs.pop(path, None)
                self._by_name[basename(path)].discard(path)
            else:
                self.blobs[path] = blob
                self._by_name[basename(path)].add(path)
                self.suffixes.add(splitext(path)[1])
                self._unsearched.add(path)

    def read(self, path: str, most: int | None = None) -> bytes | None:
        if self.commit:
            return self._git.read(self.blobs[path], most)
        with suppress(OSError):
            if most is None or (self._project / path).stat().st_size <= most:
                return (self._project / path).read_bytes()
        return None

    def ending_in(self, tail: str) -> list[str]:
        return sorted(path for path in self._by_name.get(basename(tail), ()) if path.endswith(f"/{tail}"))

    def copies(self, block: str) -> list[tuple[str, tuple[int, int]]]:
        """Each file that has a block's lines, however indented and spaced. Other documents do not count."""
        while self._unsearched:
            path = self._unsearched.pop()
            if (blob := self.blobs.get(path)) and not path.lower().endswith(SUFFIXES):
                if blob not in self._searched:
                    self._searched[blob] = defaultdict(list)
                    for text, lines in self._search(self.read(path, _MOST_SEARCHED) or b""):
                        self._searched[blob][text].append(lines)
                for text in self._searched[blob]:
                    self._holders[text][path] = blob
        held = sorted((path, blob) for path, blob in self._holders[block].items() if self.blobs.get(path) == blob)
        return [(path, lines) for path, blob in held for lines in self._searched[blob][block]]

    def _search(self, data: bytes) -> Iterator[tuple[str, tuple[int, int]]]:
        try:
            stripped = list(map(str.strip, decode(data).text.split("\n")))
        except AdapterError:
            return
        if self._blocks.keys().isdisjoint(stripped):
            return
        rows, lines = [row for row, line in enumerate(stripped, 1) if line], list(filter(None, stripped))
        for at, line in enumerate(lines):
            for index, block in self._blocks.get(line, ()):
                if (first := at - index) >= 0 and lines[first : first + len(block)] == block:
                    yield "\n".join(block), (rows[first], rows[first + len(block) - 1])
