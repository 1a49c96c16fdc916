"""The files and stored pages that are searched, each with a key that changes with its content."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128, xxh3_128_hexdigest

from cite2site_adapters import Document

from ..errors import C2SError
from ..ledger.receipt import is_url
from ..replay.outcome import Unreadable
from ..workspace.artifacts import open_file
from ..workspace.cache import Cache
from ..workspace.pages import Page
from ..workspace.snapshot import Snapshot
from ..workspace.tree import artifact_name, walk

_SETTLED = 2 * 10**9
"""In nanoseconds. A file that changed more lately could change again and keep its times."""
_Stamp = tuple[int, int, int, int]


class Entry(NamedTuple):
    artifact: str
    key: str
    """Of its name, its bytes and how they are read."""
    adapter: str | None
    options: dict[str, str]


class Corpus:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._roots = snapshot, snapshot.files.roots
        self._most_megabytes = snapshot.folder.config().search.max_megabytes
        self.progress = snapshot.progress
        self.problems: dict[str, str] = {}
        """Why each artifact or root is left out."""
        cache = Cache(snapshot.folder, "search")
        self._known = cache.get("digests", b"", dict[str, tuple[_Stamp, str]]) or {}
        self._digests: dict[str, tuple[_Stamp, str]] = {}
        self._stamps: dict[str, _Stamp] = {}
        self.entries = {entry.artifact: entry for entry in self._entries()}
        if self._digests != self._known:
            cache.put("digests", b"", self._digests)

    def _entries(self) -> Iterator[Entry]:
        state = self._snapshot.state
        cited = state.by_artifact()
        copies = {name for source in state.sources.by_key.values() for name in source.fields.artifacts}
        for artifact in sorted({*self._walked(), *cited, *copies}):
            # A file is read as its citations read it.
            like = cited[artifact][-1].receipt if artifact in cited else None
            adapter, options = (like.adapter, dict(like.options or {})) if like else (None, {})
            try:
                if digest := self._digest(artifact):
                    reading = repr((digest, artifact, adapter, sorted(options.items())))
                    yield Entry(artifact, xxh3_128_hexdigest(reading.encode()), adapter, options)
            except C2SError as error:
                self.problems[artifact] = error.message
            except OSError as error:
                self.problems[artifact] = f"{artifact} cannot be read: {error.strerror}."

    def _walked(self) -> Iterator[str]:
        """Hidden files are settings and secrets far more often than they are evidence."""
        project, seen = self._snapshot.folder.project, set[Path]()
        # A file under several roots is named by the innermost.
        for root in [None, *sorted(self._roots.mapped, key=lambda name: -len(self._roots.mapped[name].parts))]:
            try:
                base = self._roots.base(root)
            except Unreadable as error:
                self.problems[f"{root}:"] = error.message
                continue
            for name in walk(base):
                if "/." in f"/{name}" or (root and ((path := base / name) in seen or path.is_relative_to(project))):
                    continue
                seen.update([path] if root else ())
                yield artifact_name(root, name)

    def _digest(self, artifact: str) -> str | None:
        """None for one that is gone, which is for `status` to tell."""
        if is_url(artifact):
            page = self._page(artifact)
            return f"{page.fetch.snapshot} {page.fetch.media_type} {page.fetch.charset}" if page else None
        if not (path := self._roots.path_of(artifact)).is_file():
            return None
        found = path.stat()
        if found.st_size > self._most_megabytes * 1e6:
            message = f"{artifact} is larger than max_megabytes in .c2s/config.toml."
            raise Unreadable("unsupported", "artifact_too_large", message)
        stamp = self._stamps[artifact] = _stamp(found)
        if (known := self._known.get(artifact)) is None or known[0] != stamp:
            with open(path, "rb") as file:
                known = stamp, file_digest(file, xxh3_128).hexdigest()
        # Only the time of change cannot be put back, and Windows has none.
        if os.name == "posix" and time.time_ns() - found.st_ctime_ns > _SETTLED:
            self._digests[artifact] = known
        return known[1]

    def is_unchanged(self, artifact: str) -> bool:
        """Whether what was read since still belongs to its key."""
        with suppress(OSError, C2SError):
            return is_url(artifact) or _stamp(self._roots.path_of(artifact).stat()) == self._stamps[artifact]
        return False

    def _page(self, url: str) -> Page | None:
        return self._snapshot.files.stored_page(self._snapshot.state.last_fetch(url))

    def read(self, artifact: str) -> Document:
        _, _, adapter, options = self.entries[artifact]
        if is_url(artifact) and (page := self._page(artifact)):
            return page.open(artifact, adapter, options).document
        return open_file(artifact, self._roots.path_of(artifact), adapter, options).document


def _stamp(found: os.stat_result) -> _Stamp:
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
