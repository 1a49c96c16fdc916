"""What the worker reports of a PDF page, and the footnotes that follow from it and its neighbours."""

from collections.abc import Callable, Sequence
from statistics import median_high
from typing import Any, NamedTuple

from ..protocol import Span, touched

Point = tuple[float, float]
Quad = Sequence[Point]
"""Four corners, in a page's own coordinates. Programs disagree about their order."""

SMALLER = 0.95
"""Notes are set at 70 to 92% of the body's size."""


class Foot(NamedTuple):
    """Small type that ends a column. Whether it is notes also depends on the other pages."""

    carried: Span | None
    """Unmarked lines at its top that are laid out as the rest of an earlier note would be."""
    notes: list[Span]
    size: float
    unfinished: bool
    below: list[int]
    """Where each line begins that stands lower in its column."""


class Page(NamedTuple):
    text: str
    label: str
    picture: str | None
    """The hash of its content, if it is one."""
    height: float = 0
    baselines: Sequence[float] = ()
    """For each line that is not blank, how far it stands above the page's lower edge."""
    size: float = 0
    """That of its body text."""
    drawn: str | None = None
    """Its text as PDFium gives it, where that had to be mended."""


Rectangle = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels from a picture's upper left corner."""


class Drawing(NamedTuple):
    """A picture of a page."""

    png: bytes
    width: int
    height: int
    boxes: list[list[Rectangle]]
    """For each passage that was asked for, the parts of lines that it covers."""


class _PageNotes(NamedTuple):
    """A page's notes and marks, and what the next page needs to know of them."""

    spans: list[Span]
    unfinished: bool = False
    open_size: float = 0
    """The type of the note that runs on."""


class Footnotes:
    """Finds a page's notes when they are asked for. The answer does not depend on the order of asking."""

    def __init__(
        self,
        pages: Sequence[Page],
        margins: Sequence[Sequence[Span]],
        ask: Callable[[int, bool], tuple[list[tuple[Any, ...]], list[Span]]],
    ) -> None:
        """`ask` gives a page's feet and marks, given whether the page before left a note unfinished."""
        self._margins, self._ask = margins, ask
        self._body = median_high([page.size for page in pages if page.size] or [0])
        self._known = {-1: _PageNotes([])}

    def on(self, index: int) -> list[Span]:
        """A page's notes and their marks, in order."""
        waiting, at = [], index
        # Only a page with lines that could continue a note needs the page before it.
        while at not in self._known:
            feet, marks = self._ask(at, True)
            if any(Foot(*foot).carried for foot in feet):
                waiting.append((at, feet, marks))
                at -= 1
            else:
                self._known[at] = self._page_notes(at, feet, marks, 0)
        for at, feet, marks in reversed(waiting):
            before = self._known[at - 1]
            if not before.unfinished:
                feet, marks = self._ask(at, False)
            self._known[at] = self._page_notes(at, feet, marks, before.open_size)
        return self._known[index].spans

    def _page_notes(self, index: int, fields: list[tuple[Any, ...]], marks: list[Span], earlier: float) -> _PageNotes:
        notes: list[Span] = []
        feet, margins, open_size = [Foot(*foot) for foot in fields], self._margins[index], 0.0
        for foot in feet:
            if foot.size < SMALLER * self._body and all(touched(margins, at, at + 1) for at in foot.below):
                carried = [foot.carried] if foot.carried and abs(foot.size - earlier) < 0.1 else []
                if found := [note for note in (*carried, *foot.notes) if not touched(margins, *note)]:
                    notes += found
                    earlier = open_size = foot.size if foot.unfinished else 0.0
        spans = _with_marks(notes, [mark for mark in marks if not touched(margins, *mark)])
        return _PageNotes(spans, any(foot.unfinished for foot in feet), open_size)


def _with_marks(notes: list[Span], marks: list[Span]) -> list[Span]:
    """A note's own mark is parted from the rest of it. Other marks within a note are dropped."""
    spans: list[Span] = []
    for start, end in sorted([*notes, *marks]):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
        elif start == spans[-1][0]:
            spans.append((spans[-1][1], end))
    return spans
