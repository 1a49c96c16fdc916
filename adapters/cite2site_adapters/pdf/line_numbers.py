"""Leave out the line numbers in the margin of a preprint, a bill or a transcript.

They count only beside running text, so the first column of a table stays. It runs only in an isolated worker.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..protocol import Span
from .layout import Layout, Line

_FIRST = re.compile(r"\s*([0-9]{1,5})(?:\s+|\Z)")
_LAST = re.compile(r"\s([0-9]{1,5})\s*\Z")
_WORDS = re.compile(r"(?:[^\W\d_]{2,}\W+){3}[^\W\d_]{2}")
_INNER_STOP = re.compile(r"[^\W\d_][.!?] +[^\W\d_]")
_OPEN_END = re.compile(r"[^\W\d_][-,]?\s*\Z")
# Every line is numbered, or every fifth.
_STEPS = (1, 5)
_FEWEST = 5
# How many lines must run on into the next.
_RUNNING = 2
# The share of lines that must keep clear of the numbers. A long address or line of code may run into them.
_CLEAR = 0.9
# In ems: the least space between a number and the text, and the gap that parts a table's cells.
_APART, _CELL = 0.5, 2


class _Number(NamedTuple):
    value: int
    line: Line
    figures: Span
    cut: Span
    """With the space that goes when it does."""


def without_line_numbers(layout: Layout) -> Layout:
    numbers = list(_at_line_ends(layout))
    values = {number.value for number in numbers}
    # Most pages are ruled out by their text, which costs less than asking where it stands.
    if not any(all(value + step * n in values for n in range(_FEWEST)) for value in values for step in _STEPS):
        return layout
    columns = [column for column in _columns(layout, numbers) if _counts(column)]
    counting = [number for column in columns for number in column]
    cuts = sorted(each.cut for column in columns if _is_in_margin(layout, column, counting) for each in column)
    if not cuts:
        return layout
    edges = [0, *(at for cut in cuts for at in cut), len(layout.text)]
    return layout.rewritten([layout.piece(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b])


def _at_line_ends(layout: Layout) -> Iterator[_Number]:
    text = layout.text
    for line, after in zip(layout.lines, [*(line.start for line in layout.lines[1:]), len(text)], strict=False):
        if first := _FIRST.match(text, line.start, line.end):
            alone = first.end() == line.end
            yield _Number(int(first[1]), line, first.span(1), (line.start, after if alone else first.end()))
        if last := _LAST.search(text, max(first.end(1) if first else line.start, line.end - 8), line.end):
            yield _Number(int(last[1]), line, last.span(1), last.span())


def _columns(layout: Layout, numbers: list[_Number]) -> Iterator[list[_Number]]:
    """Those that stand under one another, from the top down."""
    placed = sorted((*layout.origin(each.figures[0]), layout.advance(each.figures[1] - 1), each) for each in numbers)
    columns: list[list[tuple[float, _Number]]] = []
    reached = float("-inf")
    for left, y, right, number in placed:
        if left > reached:
            columns.append([])
        columns[-1].append((-y, number))
        reached = max(reached, right)
    for column in columns:
        yield from _runs([number for _, number in sorted(column)])


def _runs(column: list[_Number]) -> Iterator[list[_Number]]:
    """A page's own number may stand in the same column, above or below."""
    run = column[:1]
    for before, number in pairwise(column):
        if number.value - before.value not in _STEPS:
            yield run
            run = []
        run.append(number)
    yield run


def _counts(column: list[_Number]) -> bool:
    return len(column) >= _FEWEST and len({after.value - each.value for each, after in pairwise(column)}) == 1


def _is_in_margin(layout: Layout, column: list[_Number], counting: list[_Number]) -> bool:
    """Whether the text beside these numbers is to one side of them, and runs on from line to line."""
    top, bottom = (layout.origin(column[at].figures[0])[1] for at in (0, -1))
    beside = [line for line in _bare_lines(layout, counting) if bottom - 2 < line.y < top + 2]
    if not beside:
        return False
    gap = _APART * layout.usual_size(beside)
    left = min(layout.origin(number.figures[0])[0] for number in column) - gap
    right = max(layout.advance(number.figures[1] - 1) for number in column) + gap
    reaches = [layout.reach(line) for line in beside]
    clear = max(sum(start > right for start, _ in reaches), sum(end < left for _, end in reaches))
    if clear < _CLEAR * len(beside):
        return False
    words = [layout.text[line.start : line.end].strip() for line in beside]
    running = [
        line
        for line, (this, following) in zip(beside, pairwise(words), strict=False)
        if _WORDS.search(this) and _OPEN_END.search(this) and following[0].islower()
        if layout.widest_gap(line) < _CELL * layout.size(line.sample)
    ]
    return len(running) >= _RUNNING and any(map(_INNER_STOP.search, words))


def _bare_lines(layout: Layout, numbers: list[_Number]) -> Iterator[Line]:
    """The lines that have more than these numbers, without them."""
    starts = {number.cut[0]: number.cut[1] for number in numbers}
    ends = {end: start for start, end in starts.items()}
    for line in layout.lines:
        start, end = starts.get(line.start, line.start), ends.get(line.end, line.end)
        if layout.text[start:end].strip():
            yield line._replace(start=start, end=end)
