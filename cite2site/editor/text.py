"""Text as an editor holds it, saved or not, and places in it as an editor counts them."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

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
