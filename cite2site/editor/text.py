"""Text as an editor holds it, saved or not, and places in it as an editor counts them."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from cite2site_adapters import TEXT_ADAPTERS, Document

from ..errors import C2SError
from ..ledger.receipt import Receipt, is_url
from ..workspace.artifacts import open_bytes
from ..workspace.snapshot import Session

_SURROGATE = re.compile("[\ud800-\udfff]")


class Point(NamedTuple):
    line: int
    """From 0."""
    column: int
    """In UTF-16 code units, from 0."""


Range = tuple[Point, Point]


class Lines:
    """Converts between points and offsets in the canonical text. Only CR and LF end a line."""

    def __init__(self, held: str) -> None:
        self._mark = held.startswith("\ufeff")
        self.stray_return = "\r" in held and re.search("\r(?!\n|$)", held) is not None
        """LSP ends a line there and Neovim does not, so a point after it could mean either of two places."""
        self.text = _SURROGATE.sub("\ufffd", held[self._mark :].replace("\r\n", "\n").replace("\r", "\n"))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text) + 1]

    def line(self, number: int) -> tuple[int, int]:
        """The offsets of a line without its end; past the last, those of the last."""
        number = max(0, min(number, len(self._starts) - 2))
        return self._starts[number], self._starts[number + 1] - 1

    def offset(self, point: Point) -> int:
        line, column = point
        if line > len(self._starts) - 2:
            return len(self.text)
        start, end = self.line(line)
        units = max(0, column - (self._mark and line == 0))
        before = self.text[start : min(end, start + units)].encode("utf-16-le")[: 2 * units]
        return start + len(before.decode("utf-16-le", "ignore"))

    def point(self, offset: int) -> Point:
        line = bisect_right(self._starts, offset := min(offset, len(self.text))) - 1
        units = len(self.text[self._starts[line] : offset].encode("utf-16-le")) // 2
        return Point(line, units + (self._mark and line == 0))

    def range(self, start: int, end: int) -> Range:
        return self.point(start), self.point(end)

    def span(self, selected: Range) -> tuple[int, int]:
        start, end = sorted(map(self.offset, selected))
        return start, end


class Buffers:
    """Evidence for a replay, in which the editor's text stands in for a file's. Nothing is recorded from it."""

    def __init__(self, session: Session, held: Mapping[str, str]) -> None:
        self._files = session.files
        self.held: dict[str, Lines] = {}
        for path, text in held.items():
            with suppress(C2SError):  # an editor has other projects' files open too
                self.held[session.files.roots.name_of(path)] = Lines(text)
        self._lines = dict[str, Lines | None](self.held)
        session.buffers = {name: lines.text for name, lines in self.held.items()}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._files, name)

    def document(self, artifact: str, receipt: Receipt) -> Document:
        if artifact not in self.held or receipt.adapter not in TEXT_ADAPTERS:
            return self._files.document(artifact, receipt)
        adapter = receipt.adapter if artifact == receipt.place.artifact else None
        return open_bytes(artifact, self.held[artifact].text.encode(), adapter, receipt.options or {}).document

    def lines(self, artifact: str, receipt: Receipt | None = None) -> Lines | None:
        """The editor's text, or else the file's as the receipt read it."""
        if artifact not in self._lines:
            self._lines[artifact] = None
            if not is_url(artifact):
                with suppress(C2SError):
                    opened = self._files.read(artifact, "text", (receipt and receipt.options) or {})
                    self._lines[artifact] = Lines(opened.document.text)
        return self._lines[artifact]
