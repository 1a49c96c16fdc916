"""A PDF page's highlights, and the characters that lie under a shape. It runs only in an isolated worker.

Shapes and characters are compared as the file stores them, so the page's rotation and cropping do not matter.
"""

import ctypes
from bisect import bisect_left
from collections.abc import Sequence
from itertools import combinations
from math import inf, isfinite
from typing import Any

from pypdfium2 import raw

from ..protocol import Span
from .annotations import annotations, quads
from .layout import Layout
from .page import Point, Quad

_KINDS = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY)


def find_highlights(layout: Layout) -> list[tuple[list[Quad], str]]:
    """The shape and the comment of each."""
    return [(list(quads(note)), _comment(note)) for note in annotations(layout, _KINDS)]


def _comment(note: Any) -> str:
    size = raw.FPDFAnnot_GetStringValue(note, b"Contents", None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(note, b"Contents", buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def find_under(layout: Layout, shapes: Sequence[Sequence[Quad]]) -> list[list[Span]]:
    """For each shape, the stretches of lines that it covers, in the order of the text."""
    middles = sorted(
        (y, x, at, line.start)
        for line in layout.lines
        for at in range(line.start, line.end)
        if not layout.text[at].isspace()
        for x, y in [layout.middle(at)]
        if isfinite(x + y)
    )
    return [sorted(span for quad in shape for span in _covered(middles, quad)) for shape in shapes]


def _covered(middles: list[tuple[float, float, int, int]], quad: Quad) -> list[Span]:
    xs, ys = zip(*quad, strict=True)
    left, right = min(xs), max(xs)
    lines: dict[int, list[int]] = {}
    for y, x, at, line in middles[bisect_left(middles, (min(ys),)) : bisect_left(middles, (max(ys), inf))]:
        if left <= x <= right and any(_in_triangle(x, y, *corners) for corners in combinations(quad, 3)):
            lines.setdefault(line, []).append(at)
    # A raised or lowered character between two covered ones is covered too.
    return [(min(found), max(found) + 1) for found in lines.values()]


def _in_triangle(x: float, y: float, a: Point, b: Point, c: Point) -> bool:
    sides = [(q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]) for p, q in ((a, b), (b, c), (c, a))]
    return any(sides) and (min(sides) >= 0 or max(sides) <= 0)
