"""What the worker reports of a PDF page, and the footnotes that follow from all the pages together."""

from collections.abc import Iterator, Sequence
from statistics import median_high
from typing import Any, Literal, NamedTuple

from .protocol import Span, touched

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
    feet: Sequence[tuple[Any, ...]] = ()
    """The fields of each `Foot`."""
    marks: Sequence[Span] = ()
    inactive: Sequence[tuple[int, int, Literal["struck", "hidden"]]] = ()


def find_footnotes(pages: Sequence[Page], margins: Sequence[Sequence[Span]]) -> Iterator[list[Span]]:
    """For each page, its notes and their marks, in order."""
    body = median_high([page.size for page in pages if page.size] or [0])
    open_size = 0.0
    for page, spans in zip(pages, margins, strict=True):
        notes: list[Span] = []
        earlier, open_size = open_size, 0.0
        for foot in map(Foot._make, page.feet):
            if foot.size < SMALLER * body and all(touched(spans, at, at + 1) for at in foot.below):
                carried = [foot.carried] if foot.carried and abs(foot.size - earlier) < 0.1 else []
                if found := [note for note in (*carried, *foot.notes) if not touched(spans, *note)]:
                    notes += found
                    earlier = open_size = foot.size if foot.unfinished else 0.0
        yield _with_marks(notes, [mark for mark in page.marks if not touched(spans, *mark)])


def _with_marks(notes: list[Span], marks: list[Span]) -> list[Span]:
    """A note's own mark is parted from the rest of it. Other marks within a note are dropped."""
    spans: list[Span] = []
    for start, end in sorted([*notes, *marks]):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
        elif start == spans[-1][0]:
            spans.append((spans[-1][1], end))
    return spans
