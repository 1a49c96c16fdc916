"""The base of every format that is addressed by line."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count
from operator import add

from ..decoding import decode
from ..protocol import AdapterError, Document, Options, Region, Span
from .raw import raw_warnings

_LINES = re.compile(r"\s*L?(\d{1,12})\s*(?:(?:[-–—:]|\.\.)\s*L?(\d{1,12})\s*)?", re.IGNORECASE)


class LineDocument(Document):
    def __init__(self, text: str, name: str = "") -> None:
        self.text, self.name = text, name

    @cached_property
    def _starts(self) -> list[int]:
        return list(map(add, accumulate(map(len, self.text.split("\n")[:-1]), initial=0), count()))

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def address(self, start: int, end: int) -> str:
        first = bisect_right(self._starts, start)
        last = first + self.text.count("\n", start, max(start, end - 1))
        return f"line {first}" if first == last else f"lines {first}-{last}"

    def parts(self, start: int, end: int) -> list[Span]:
        starts = self._starts
        lines = range(self.line(start) - 1, self.line(max(start, end - 1)))
        return [(starts[at], starts[at + 1] - 1 if at + 1 < len(starts) else len(self.text)) for at in lines]

    def region(self, kind: str, value: str) -> Region:
        if kind != "lines":
            return super().region(kind, value)
        match = _LINES.fullmatch(value)
        if not match:
            raise AdapterError("range_invalid", f"{value!r} is not a range of lines.", "Write it as 12-15, or 12.")
        first, last = int(match[1]), int(match[2] or match[1])
        total = self.line(len(self.text) - 1)
        if not 1 <= first <= last <= total:
            raise AdapterError(
                "range_invalid",
                f"The range of lines {first}-{last} does not fit: the file has {total}.",
                "Lines count from 1, and both ends are included.",
            )
        end = self._starts[last] if last < len(self._starts) else len(self.text)
        return Region(self._starts[first - 1], end, "lines")


@dataclass
class TextAdapter:
    name: str
    document: type[LineDocument]
    version: str = "1"
    family: str = "text"

    def read(self, data: bytes, name: str, options: Options) -> Document:
        decoded = decode(data, options)
        document = self.document(decoded.text, name)
        document.options = decoded.options
        document.warnings = [*decoded.warnings, *document.warnings, *raw_warnings(name, document.text)]
        return document
