"""Blocks that know their headings, table cells and struck text, as those of documents, slides and pages do."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..blocks import Block, BlockDocument, clean
from ..protocol import Document, Heading, Inactive, Setting, Span, touched
from .cells import Cell, Header, name_cells

_INK = re.compile(r"\S")
_DEEPEST = 8
"""How many of the tables around a cell give it names."""


@dataclass(eq=False)
class Table:
    outer: "TableCell | None" = None
    places: "list[TableCell]" = field(default_factory=list)
    rows: int = 0
    """For a reader that counts them as it goes."""

    def add(self, row: int, column: int | None, rows: int, columns: int, header: Header) -> "TableCell":
        """Cells are added in reading order. Without a `column`, a cell takes the next that is free."""
        self.places.append(TableCell(self, row, Cell("", rows, columns, header, left=column)))
        return self.places[-1]


@dataclass(eq=False, slots=True)
class TableCell:
    """A cell of a table."""

    table: Table
    row: int
    shape: Cell

    def outwards(self) -> "Iterator[TableCell]":
        """This cell, then those that its table is nested in."""
        place: TableCell | None = self
        for _ in range(_DEEPEST):
            if place is not None:
                yield place
                place = place.table.outer


class Paragraph(NamedTuple):
    text: str
    code: bool = False
    struck: Sequence[Span] = ()
    """Counted in `ink`, so that they stay true when white space is tidied."""
    bold: bool = False
    level: int = 0
    """Of a heading, from 1."""
    opens: bool = False
    """Whether a section begins here even without a heading."""
    hidden: bool = False
    place: TableCell | None = None
    pins: Sequence[tuple[int, object]] = ()
    """What a reader noted at places in it, counted in `ink`."""
    quoted: int = 0
    """How many block quotes it stands in."""

    def without(self, length: int) -> "Paragraph":
        """All but its first characters."""
        return self._part(self.text[length:], ink(self.text[:length]))

    def split(self) -> "Iterator[Paragraph]":
        """At its blank lines."""
        skipped = 0
        for text in self.text.split("\n\n"):
            yield self._part(text, skipped)
            skipped += ink(text)

    def _part(self, text: str, skipped: int) -> "Paragraph":
        size = ink(text)
        spans = touched(self.struck, skipped, skipped + size) if size else ()
        struck = [(max(0, a - skipped), min(size, b - skipped)) for a, b in spans]
        pins = [(min(size, max(0, at - skipped)), value) for at, value in self.pins]
        return self._replace(text=text, struck=struck, pins=pins)


def ink(text: str) -> int:
    """How many of its characters show."""
    return sum(map(len, clean(text).split()))


class StructuredDocument(BlockDocument):
    def __init__(self, blocks: Iterable[Block], selectors: Iterable[str], paragraphs: Sequence[Paragraph]) -> None:
        """`paragraphs` have the same text as the blocks, in the same order. A block may hold several."""
        super().__init__(blocks, selectors)
        self.paragraphs = paragraphs
        self.read_formerly: Callable[[], Document] | None = None
        """Given where format 1 may have read the file otherwise."""
        self._names: dict[TableCell, tuple[str, ...]] = {}

    @cached_property
    def former(self) -> Document:
        former = self.read_formerly() if self.read_formerly else self
        return self if former.text == self.text else former

    @cached_property
    def located(self) -> list[tuple[int, int, Paragraph]]:
        located, end = [], 0
        for paragraph in self.paragraphs:
            if text := clean(paragraph.text).strip():
                start = self.text.index(text, end)
                end = start + len(text)
                located.append((start, end, paragraph))
        return located

    def around(self, kind: str, start: int, end: int) -> Span | None:
        # One block holds all the paragraphs of a note or a text box.
        if kind == "paragraph" and kind in self._named and (found := touched(self.located, start, end)):
            return min(start, found[0][0]), max(end, found[-1][1])
        return super().around(kind, start, end)

    def headings(self) -> Sequence[Heading]:
        return self._headings

    @cached_property
    def _headings(self) -> list[Heading]:
        return [
            Heading(start, end if each.level else start, each.level or 1)
            for start, end, each in self.located
            if each.level or each.opens
        ]

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return touched(self._inactive, start, end)

    @cached_property
    def _inactive(self) -> list[Inactive]:
        merged: list[Inactive] = []
        for start, end, paragraph in self.located:
            for each in self._inactive_in(start, end, paragraph) if paragraph.struck or paragraph.hidden else ():
                if merged and merged[-1].kind == each.kind and not _INK.search(self.text, merged[-1].end, each.start):
                    each = each._replace(start=merged.pop().start)
                merged.append(each)
        return merged

    def _inactive_in(self, start: int, end: int, paragraph: Paragraph) -> Iterator[Inactive]:
        if not paragraph.struck:
            yield Inactive(start, end, "hidden")
            return
        offsets = [match.start() for match in _INK.finditer(self.text, start, end)]
        edges = [0, *(edge for span in paragraph.struck for edge in span), len(offsets)]
        for at, (first, last) in enumerate(pairwise(edges)):
            if first < last and (at % 2 or paragraph.hidden):
                yield Inactive(offsets[first], offsets[last - 1] + 1, "struck" if at % 2 else "hidden")

    def setting(self, start: int, end: int) -> Setting | None:
        places = dict.fromkeys(each.place for _, _, each in touched(self.located, start, end) if each.place)
        around = (each for place in places for each in reversed(list(place.outwards())))
        names = tuple(name for place in around for name in self._names_of(place))
        return Setting("key", names) if names else None

    @cached_property
    def _contents(self) -> dict[TableCell, list[Paragraph]]:
        contents: dict[TableCell, list[Paragraph]] = {}
        for _, _, paragraph in self.located:
            for place in paragraph.place.outwards() if paragraph.place else ():
                contents.setdefault(place, []).append(paragraph)
        return contents

    def _names_of(self, place: TableCell) -> tuple[str, ...]:
        if place not in self._names:
            rows: dict[int, list[TableCell]] = {}
            for each in place.table.places:
                rows.setdefault(each.row, []).append(each)
            numbers = list(rows)
            cells = [[self._cell(each, numbers) for each in row] for row in rows.values()]
            for row, names in zip(rows.values(), name_cells(cells), strict=True):
                self._names |= {each: name.joined() for each, name in zip(row, names, strict=True)}
        return self._names[place]

    def _cell(self, place: TableCell, numbers: list[int]) -> Cell:
        """`numbers` are those of the rows that have cells of their own."""
        inside = self._contents.get(place, [])
        return place.shape._replace(
            text=" ".join(clean(each.text) for each in inside),
            rows=bisect_left(numbers, place.row + place.shape.rows) - bisect_left(numbers, place.row),
            bold=all(each.bold for each in inside),
            page=any(each.level or each.place is not place for each in inside),
        )
