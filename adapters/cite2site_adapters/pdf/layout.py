"""Where a PDF page's lines and rules stand. It runs only in an isolated worker.

Each question to PDFium has a cost, so a line is placed by one of its characters, and the rest is asked on demand.
Offsets are those of the page's text as PDFium gives it, or as it was rewritten.
Lengths are in points, and heights rise up the page.
"""

import ctypes
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, repeat
from math import atan2, cos, hypot, pi, sin
from operator import attrgetter
from statistics import median_high
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

_LINE_END = re.compile("[\r\n\ufffe\x02](?:(?<=\r)\n)?")
# A letter within a word is seldom raised or lowered.
_PLAIN = re.compile(r"[^\W\d_]{3}")
_INK = re.compile(r"[^\s\0-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_SAMPLES = 5
_THICKEST_RULE = 3
_DEEPEST_FORM = 8
_MOST_SEGMENTS = 400


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Line(NamedTuple):
    start: int
    end: int
    sample: int
    """The character that stands for it."""
    x: float
    y: float


class Piece(NamedTuple):
    """Of a rewritten text."""

    text: str
    glyphs: Sequence[int]
    """PDFium's index of each character."""

    @classmethod
    def at(cls, glyph: int, text: str) -> "Piece":
        return cls(text, [glyph] * len(text))


class Drawn(NamedTuple):
    rules: list[Box]
    """Horizontal ones, those that touch joined, from the foot up."""
    images: list[Box]
    invisible: bool
    """Whether some text is set and not painted."""


class Layout:
    def __init__(self, page: Any, textpage: Any, text: str, glyphs: Sequence[int] = ()) -> None:
        """For a rewritten text, `glyphs` has PDFium's index of each character."""
        self._glyphs = glyphs
        self.page, self.text, self._textpage = page, text, textpage.raw
        self._owner = textpage  # PDFium frees the text when nothing refers to this
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        self._sides = [ctypes.c_double() for _ in range(4)]
        # PDFium counts characters that it leaves out of the text, and counts the text in UTF-16.
        wide = len(text.encode("utf-16-le", "surrogatepass")) != 2 * len(text)
        self._wide = [found.start() for found in _WIDE.finditer(text)] if wide else []
        self._aligned = not wide and len(text) == textpage.count_chars()
        self._turns = 0
        if middle := _PLAIN.search(text, len(text) // 2) or _INK.search(text):
            raw.FPDFText_GetMatrix(self._textpage, self.index(middle.start()), self._matrix)
            self._turns = round(atan2(self._matrix.b, self._matrix.a) / (pi / 2)) % 4
        self.frame = self.upright(*page.get_bbox())
        self.lines: list[Line] = []
        """Those that are not blank, in the order of the text."""
        start = 0
        for end, after in [*(match.span() for match in _LINE_END.finditer(text)), (len(text), 0)]:
            if found := _PLAIN.search(text, start, end) or _INK.search(text, start, end):
                sample = found.end() - 1
                self.lines.append(Line(start, end, sample, *self.origin(sample)))
            start = after

    def index(self, at: int) -> int:
        """PDFium's, of a character of the text."""
        if self._glyphs:
            return self._glyphs[at]
        if self._aligned:
            return at
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._textpage, at + bisect_left(self._wide, at)))

    def piece(self, start: int, end: int) -> Piece:
        if self._glyphs:
            return Piece(self.text[start:end], self._glyphs[start:end])
        if start < end and self.index(end - 1) - (first := self.index(start)) == end - 1 - start:
            return Piece(self.text[start:end], range(first, first + end - start))
        return Piece(self.text[start:end], [self.index(at) for at in range(start, end)])

    def rewritten(self, pieces: Sequence[Piece]) -> "Layout":
        glyphs = [glyph for piece in pieces for glyph in piece.glyphs]
        return Layout(self.page, self._owner, "".join(piece.text for piece in pieces), glyphs)

    def left_out(self) -> Iterator[tuple[int, int]]:
        """The offset and index of each character that PDFium keeps out of the text, and that has text on both sides."""
        pending = [] if self._aligned or not self.text else [(0, len(self.text) - 1)]
        while pending:
            low, high = pending.pop()
            if self.index(high) - self.index(low) <= high - low:
                continue
            if high - low > 1:
                pending += [(low, (low + high) // 2), ((low + high) // 2, high)]
            elif not _WIDE.match(self.text, low):
                yield high, self.index(high) - 1

    def is_hyphen(self, index: int) -> bool:
        return bool(raw.FPDFText_IsHyphen(self._textpage, index) == 1)

    def has_ink(self, index: int) -> bool:
        raw.FPDFText_GetCharBox(self._textpage, index, *self._sides)
        left, right, bottom, top = (side.value for side in self._sides)
        return min(right - left, top - bottom) > 0.1

    def inked(self, line: Line) -> Iterator[int]:
        return (at for at in range(line.start, line.end) if not self.text[at].isspace())

    def advance(self, at: int) -> float:
        """Where the next character would begin."""
        raw.FPDFText_GetLooseCharBox(self._textpage, self.index(at), box := raw.FS_RECTF())
        return self.upright(box.left, box.bottom, box.right, box.top).right

    def widest_gap(self, line: Line) -> float:
        """Between the parts of a line that are drawn one by one."""
        first, boxes = self.index(line.start), []
        count = raw.FPDFText_CountRects(self._textpage, first, self.index(line.end - 1) + 1 - first)
        left, right, bottom, top = self._sides
        for each in range(count if count > 1 else 0):
            raw.FPDFText_GetRect(self._textpage, each, left, top, right, bottom)
            boxes.append(self.upright(left.value, bottom.value, right.value, top.value))
        return max((after.left - box.right for box, after in pairwise(boxes)), default=0)

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        for _ in range(self._turns):
            x, y = y, -x
        return x, y

    def upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        """A box of the page, turned so that the text runs from left to right."""
        if not self._turns and left <= right and bottom <= top:
            return Box(left, bottom, right, top)
        (left, bottom), (right, top) = self._turned(left, bottom), self._turned(right, top)
        return Box(min(left, right), min(bottom, top), max(left, right), max(bottom, top))

    def origin(self, at: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._textpage, self.index(at), self._x, self._y)
        return self._turned(self._x.value, self._y.value) if self._turns else (self._x.value, self._y.value)

    def size(self, at: int) -> float:
        index = self.index(at)
        raw.FPDFText_GetMatrix(self._textpage, index, self._matrix)
        return abs(float(raw.FPDFText_GetFontSize(self._textpage, index))) * hypot(self._matrix.c, self._matrix.d)

    def box(self, at: int) -> Box:
        left, right, bottom, top = self._sides
        raw.FPDFText_GetCharBox(self._textpage, self.index(at), left, right, bottom, top)
        return self.upright(left.value, bottom.value, right.value, top.value)

    def corners(self, start: int, end: int) -> Iterator[tuple[float, float]]:
        """Two opposite ones of each character in a range, on the page as it is stored."""
        left, right, bottom, top = self._sides
        for index in (self.index(at) for at in range(start, end) if self.text[at : at + 1].strip()):
            if raw.FPDFText_GetCharBox(self._textpage, index, left, right, bottom, top):
                yield from ((left.value, bottom.value), (right.value, top.value))

    def middle(self, at: int) -> tuple[float, float]:
        """A point halfway along a character and a third of an em above its baseline. The page is not turned."""
        size, index, matrix = self.size(at), self.index(at), self._matrix
        raw.FPDFText_GetCharBox(self._textpage, index, *self._sides)
        raw.FPDFText_GetCharOrigin(self._textpage, index, self._x, self._y)
        left, right, bottom, top = (side.value for side in self._sides)
        x, y, angle = self._x.value, self._y.value, atan2(matrix.b, matrix.a)
        along = ((left + right) / 2 - x) * cos(angle) + ((bottom + top) / 2 - y) * sin(angle)
        # A bitmap font's stated size may have nothing to do with its glyphs.
        up = min(size / 3, 4 * max(right - left, top - bottom))
        return x + along * cos(angle) - up * sin(angle), y + along * sin(angle) + up * cos(angle)

    def is_invisible(self, at: int) -> bool:
        each = raw.FPDFText_GetTextObject(self._textpage, self.index(at))
        return bool(raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def reach(self, line: Line) -> tuple[float, float]:
        """From its left end to its right."""
        words = self.text[line.start : line.end]
        first, last = self.box(line.end - len(words.lstrip())), self.box(line.start + len(words.rstrip()) - 1)
        return min(first.left, last.left), max(first.right, last.right)

    def usual_size(self, lines: list[Line]) -> float:
        """The type of some lines, from a few of the longer ones."""
        half = max((line.end - line.start for line in lines), default=0) / 2
        long = [line for line in lines if line.end - line.start >= half]
        return median_high([self.size(line.sample) for line in long[:: len(long) // _SAMPLES + 1]] or [0])

    @cached_property
    def body_size(self) -> float:
        """From the top of the page, since notes may fill most of it."""
        top = self.frame.top - 0.4 * (self.frame.top - self.frame.bottom)
        return self.usual_size([line for line in self.lines if line.y > top])

    @cached_property
    def drawn(self) -> Drawn:
        thin, images, invisible = [], [], False
        objects = map(raw.FPDFPage_GetObject, repeat(self.page.raw), range(raw.FPDFPage_CountObjects(self.page.raw)))
        for kind, bounds in _shapes(objects, None, 0):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                invisible = True
            elif (box := self.upright(*bounds)).top - box.bottom <= min(_THICKEST_RULE, box.right - box.left):
                thin.append(box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                images.append(box)
        rules: list[Box] = []
        for box in sorted(thin, key=lambda box: (round(box.bottom + box.top, 1), box.left)):
            last = rules[-1] if rules else None
            if last and abs(last.bottom - box.bottom) < 0.1 and last.left <= box.left <= last.right + 0.5:
                rules[-1] = last._replace(right=max(last.right, box.right))
            else:
                rules.append(box)
        return Drawn(rules, images, invisible)


class Lines:
    """Finds characters by place. Each line is measured at most once, however many rules pass it."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._rising = sorted(layout.lines, key=attrgetter("y"))
        self._middles: dict[int, list[tuple[float, int]]] = {}

    def between(self, low: float, high: float) -> list[Line]:
        first, last = (bisect_left(self._rising, y, key=attrgetter("y")) for y in (low, high))
        return self._rising[first:last]

    def characters(self, line: Line, left: float, right: float) -> list[int]:
        if line.start not in self._middles:
            boxes = ((at, self.layout.box(at)) for at in self.layout.inked(line))
            self._middles[line.start] = sorted(((box.left + box.right) / 2, at) for at, box in boxes)
        middles = self._middles[line.start]
        return [at for _, at in middles[bisect_left(middles, (left,)) : bisect_left(middles, (right,))]]


def _level_parts(path: Any) -> list[tuple[float, ...]]:
    """The bounds of each piece of a path that is nothing but level rules, as a strike through several lines may be."""
    if not 4 <= (count := raw.FPDFPath_CountSegments(path)) <= _MOST_SEGMENTS:
        return []
    raw.FPDFPageObj_GetMatrix(path, matrix := raw.FS_MATRIX())
    x, y = ctypes.c_float(), ctypes.c_float()
    parts: list[tuple[float, ...]] = []
    for segment in map(raw.FPDFPath_GetPathSegment, repeat(path), range(count)):
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        across = matrix.a * x.value + matrix.c * y.value + matrix.e
        up = matrix.b * x.value + matrix.d * y.value + matrix.f
        if not parts or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            parts.append((across, up, across, up))
            continue
        left, bottom, right, top = parts[-1]
        parts[-1] = min(left, across), min(bottom, up), max(right, across), max(top, up)
        if parts[-1][3] - parts[-1][1] > _THICKEST_RULE:
            return []
    return parts


def _shapes(objects: Iterator[Any], outer: Any, depth: int) -> Iterator[tuple[int, tuple[float, ...]]]:
    """The kind and bounds of all but visible text. `outer` is the matrix of the forms that they stand in."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for each in objects:
        mode = raw.FPDFTextObj_GetTextRenderMode(each)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            yield raw.FPDF_PAGEOBJ_TEXT, ()
        elif mode != raw.FPDF_TEXTRENDERMODE_UNKNOWN:
            continue
        elif (kind := raw.FPDFPageObj_GetType(each)) != raw.FPDF_PAGEOBJ_FORM:
            if raw.FPDFPageObj_GetBounds(each, left, bottom, right, top):
                bounds = left.value, bottom.value, right.value, top.value
                tall = kind == raw.FPDF_PAGEOBJ_PATH and top.value - bottom.value > _THICKEST_RULE
                for part in (tall and _level_parts(each)) or [bounds]:
                    yield kind, outer.on_rect(*part) if outer else part
        elif depth < _DEEPEST_FORM:
            raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
            matrix = pdfium.PdfMatrix.from_raw(own)
            inner = map(raw.FPDFFormObj_GetObject, repeat(each), range(raw.FPDFFormObj_CountObjects(each)))
            yield from _shapes(inner, matrix.multiply(outer) if outer else matrix, depth + 1)
