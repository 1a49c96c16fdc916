"""The struck and the invisible text of a PDF page. It runs only in an isolated worker."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pypdfium2 import raw

from .annotations import annotations, quads
from .layout import Box, Layout, Lines
from .page import Point

# Above the baseline, in ems. An underline is lower, and a bar over a letter is higher.
_LOWEST, _HIGHEST = 0.15, 0.45
# In points: how far above its baseline a line of large type may be struck.
_REACH = 16
# In points: how far a line drawn by hand may rise and fall.
_WAVER = 6
_Kind = Literal["struck", "hidden"]


def find_inactive(layout: Layout) -> list[tuple[int, int, _Kind]]:
    kinds: dict[int, _Kind] = dict.fromkeys(_hidden(layout), "hidden")
    lines = Lines(layout)
    for box in _struck_boxes(layout):
        kinds.update(dict.fromkeys(_covered(lines, box), "struck"))
    for rule in (*layout.drawn.rules, *_level_strokes(layout)):
        kinds.update(dict.fromkeys(_crossed(lines, rule), "struck"))
    spans: list[tuple[int, int, _Kind]] = []
    for at, kind in sorted(kinds.items()):
        # A span runs on over a line end, so that new line breaks leave it as it was.
        if spans and spans[-1][2] == kind and not layout.text[spans[-1][1] : at].strip(" \t\r\n\xa0\ufffe\x02"):
            spans[-1] = (spans[-1][0], at + 1, kind)
        else:
            spans.append((at, at + 1, kind))
    return spans


def _struck_boxes(layout: Layout) -> list[Box]:
    """What a reader struck out or marked for redaction."""
    notes = annotations(layout, (raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_REDACT))
    return [_bounds(layout, quad) for note in notes for quad in quads(note)]


def _level_strokes(layout: Layout) -> list[Box]:
    """The level lines that a reader drew."""
    notes = annotations(layout, (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK))
    drawn = (_bounds(layout, points) for note in notes for points in _strokes(note) if points)
    return [box for box in drawn if box.top - box.bottom < min(_WAVER, box.right - box.left)]


def _strokes(note: Any) -> Iterator[list[Point]]:
    if raw.FPDFAnnot_GetLine(note, start := raw.FS_POINTF(), end := raw.FS_POINTF()):
        yield [(start.x, start.y), (end.x, end.y)]
    for each in range(raw.FPDFAnnot_GetInkListCount(note)):
        points = (raw.FS_POINTF * raw.FPDFAnnot_GetInkListPath(note, each, None, 0))()
        raw.FPDFAnnot_GetInkListPath(note, each, points, len(points))
        yield [(point.x, point.y) for point in points]


def _bounds(layout: Layout, points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return layout.upright(min(xs), min(ys), max(xs), max(ys))


def _covered(lines: Lines, box: Box) -> Iterator[int]:
    for line in lines.between(box.bottom - _REACH, box.top):
        if box.bottom <= line.y + 0.3 * lines.layout.size(line.sample) <= box.top:
            yield from lines.characters(line, box.left, box.right)


def _crossed(lines: Lines, rule: Box) -> list[int]:
    """The characters that a rule runs through, if it begins and ends with them as a grid's line does not."""
    layout, y = lines.layout, (rule.bottom + rule.top) / 2
    found, em = [], 0.0
    for line in lines.between(y - _REACH, y):
        if _LOWEST * (size := layout.size(line.sample)) <= y - line.y <= _HIGHEST * size:
            found += lines.characters(line, rule.left, rule.right)
            em = max(em, size)
    # A fraction's bar is as high as a strike, and its figures stand above and below it.
    crossed = [box for at in found if layout.text[at].isalnum() and (box := layout.box(at)).bottom < y < box.top]
    if not crossed or 2 * len(crossed) <= sum(layout.text[at].isalnum() for at in found):
        return []
    boxes = [layout.box(at) for at in found]
    fits = min(box.left for box in boxes) - rule.left < 2 * em > rule.right - max(box.right for box in boxes)
    return found if fits else []


def _hidden(layout: Layout) -> Iterator[int]:
    """Invisible text over an image is what OCR read in it. A scan may come in strips, so all images count as one."""
    if not layout.drawn.invisible:
        return
    lefts, bottoms, rights, tops = zip(*layout.drawn.images or [Box(0, 0, 0, 0)], strict=True)
    scan = Box(min(lefts), min(bottoms), max(rights), max(tops))
    for line in layout.lines:
        if not (scan.left < line.x < scan.right and scan.bottom < line.y < scan.top):
            yield from filter(layout.is_invisible, layout.inked(line))
