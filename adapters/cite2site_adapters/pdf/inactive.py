"""The struck and the invisible text of a PDF page. It runs only in an isolated worker."""

from collections.abc import Iterator
from typing import Any, Literal

from pypdfium2 import raw

from .layout import Box, Layout, Lines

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
    boxes, strokes = _annotations(layout)
    for box in boxes:
        kinds.update(dict.fromkeys(_covered(lines, box), "struck"))
    for rule in (*layout.drawn.rules, *strokes):
        kinds.update(dict.fromkeys(_crossed(lines, rule), "struck"))
    spans: list[tuple[int, int, _Kind]] = []
    for at, kind in sorted(kinds.items()):
        # A span runs on over a line end, so that new line breaks leave it as it was.
        if spans and spans[-1][2] == kind and not layout.text[spans[-1][1] : at].strip(" \t\r\n\xa0\ufffe\x02"):
            spans[-1] = (spans[-1][0], at + 1, kind)
        else:
            spans.append((at, at + 1, kind))
    return spans


def _annotations(layout: Layout) -> tuple[list[Box], list[Box]]:
    """The boxes that a reader struck out or marked for redaction, and the level lines that they drew."""
    page, boxes, strokes = layout.page.raw, list[Box](), list[Box]()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind in (raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_REDACT):
            boxes += _marked(layout, note)
        elif kind in (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK):
            drawn = (_bounds(layout, points) for points in _strokes(note) if points)
            strokes += [box for box in drawn if box.top - box.bottom < min(_WAVER, box.right - box.left)]
        raw.FPDFPage_CloseAnnot(note)
    return boxes, strokes


def _marked(layout: Layout, note: Any) -> Iterator[Box]:
    count = raw.FPDFAnnot_CountAttachmentPoints(note)
    for each in range(count):
        raw.FPDFAnnot_GetAttachmentPoints(note, each, quad := raw.FS_QUADPOINTSF())
        yield _bounds(layout, [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)])
    if not count and raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF()):
        yield layout.upright(rect.left, rect.bottom, rect.right, rect.top)


def _strokes(note: Any) -> Iterator[list[tuple[float, float]]]:
    if raw.FPDFAnnot_GetLine(note, start := raw.FS_POINTF(), end := raw.FS_POINTF()):
        yield [(start.x, start.y), (end.x, end.y)]
    for each in range(raw.FPDFAnnot_GetInkListCount(note)):
        points = (raw.FS_POINTF * raw.FPDFAnnot_GetInkListPath(note, each, None, 0))()
        raw.FPDFAnnot_GetInkListPath(note, each, points, len(points))
        yield [(point.x, point.y) for point in points]


def _bounds(layout: Layout, points: list[tuple[float, float]]) -> Box:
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
