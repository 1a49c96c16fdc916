"""Tell running heads and page numbers from the text that flows past them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from .pdf_page import Page
from .protocol import Span

_LONGEST = 160
# A head may have a line for the title and one for the number.
_DEPTH = 2
# The share of a page's height, from either edge, in which they stand. A small book printed on A4 needs this much.
_BAND = 0.25
# How much farther from the text they stand than its lines do from each other.
_APART = 1.3
_INKED = re.compile(r"^[^\S\n]*\S.*", re.MULTILINE)
_ROMAN = re.compile(r"[ivxlc]+", re.IGNORECASE)


def find_margins(pages: Sequence[str], labels: Sequence[str]) -> list[list[Span]]:
    """For each page, its first and last lines where they only repeat a nearby page's, but for its number."""
    outer = [_outer_lines(page) for page in pages]
    seen: dict[object, set[int]] = defaultdict(set)
    for index, edges in enumerate(outer):
        for edge, lines in enumerate(edges):
            for start, end in lines:
                for shape in _shapes(pages[index][start:end].strip(), index):
                    seen[edge, shape].add(index)
    found = []
    for index, edges in enumerate(outer):
        spans = set()
        for edge, lines in enumerate(edges):
            for start, end in lines:
                line = pages[index][start:end].strip()
                numbered = line in (str(index + 1), labels[index]) and (line.isdigit() or _ROMAN.fullmatch(line))
                if not (numbered or any(_runs(seen[edge, shape], index, shape) for shape in _shapes(line, index))):
                    break
                spans.add((start, end))
        found.append(sorted(spans))
    return found


def set_apart(pages: Sequence[Page], repeated: Sequence[Sequence[Span]]) -> list[list[Span]]:
    """The repeated lines that stand outside the text, as a refrain, a table's row or a lone figure does not."""
    placed = [_placed(page, spans) for page, spans in zip(pages, repeated, strict=True)]
    extents = [(min(body), max(body)) if body else None for _, body in placed]
    nearby = [
        [at for at in range(max(0, index - 2), min(len(pages), index + 3)) if pages[at].height == page.height]
        for index, page in enumerate(pages)
    ]
    levels: list[list[float]] = []
    for index, (page, (lines, body)) in enumerate(zip(pages, placed, strict=True)):
        others = [extent for at in nearby[index] if at != index and (extent := extents[at])]
        gap = _APART * _pitch(page, body) if lines else 0
        low, high = extents[index] or (page.height / 2, page.height / 2)
        kept = []
        # From the inside out, since a line that proves to be text brings the text nearer to the next.
        for y, _ in sorted(lines, key=lambda line: abs(line[0] - (low + high) / 2)):
            outer = min(y, page.height - y) < _BAND * page.height
            reached = sum(bottom - 1 < y < top + 1 for bottom, top in others)
            if outer and not low - gap < y < high + gap and 2 * reached <= len(others):
                kept.append(y)
            else:
                low, high = min(low, y), max(high, y)
        levels.append(kept)
    # A page whose text comes close to its margin has it all the same, where its neighbours have theirs.
    return [
        [span for y, span in lines if any(abs(y - level) < 1 for at in near for level in levels[at])]
        for (lines, _), near in zip(placed, nearby, strict=True)
    ]


def _placed(page: Page, spans: Sequence[Span]) -> tuple[list[tuple[float, Span]], list[float]]:
    """The baselines of these lines, and of the others."""
    if not spans:
        return [], list(page.baselines)
    starts = {start: index for index, start in enumerate(line.start() for line in _INKED.finditer(page.text))}
    if len(starts) != len(page.baselines):
        return [], list(page.baselines)
    own = {starts[span[0]]: span for span in spans}
    body = [y for index, y in enumerate(page.baselines) if index not in own]
    return [(page.baselines[index], span) for index, span in own.items()], body


def _pitch(page: Page, baselines: list[float]) -> float:
    """The usual step from one line to the next."""
    steps = [upper - lower for upper, lower in pairwise(baselines) if 0.9 * page.size < upper - lower < 3 * page.size]
    return median_low(steps) if steps else max(1.5 * page.size, 12)


def _runs(pages: set[int], index: int, shape: object) -> bool:
    """Two pages may end alike by chance, but not with their own numbers."""
    nearby = not pages.isdisjoint((index - 2, index - 1, index + 1, index + 2))
    return nearby and len(pages) >= (3 if isinstance(shape, str) else 2)


def _shapes(line: str, index: int) -> list[object]:
    if not line or len(line) > _LONGEST:
        return []
    numbers = re.finditer(r"(?<![\w.,])\d{1,5}(?![\w]|[.,]\d)", line)
    return [line, *((line[: n.start()], int(n[0]) - index, line[n.end() :]) for n in numbers)]


def _outer_lines(page: str) -> tuple[list[Span], list[Span]]:
    """From the top down and from the bottom up, each with its line end."""
    top, bottom, start, end = [], [], 0, len(page)
    for _ in range(_DEPTH):
        if start < len(page):
            top.append((start, start := page.find("\n", start) + 1 or len(page)))
        if end:
            bottom.append((before := page.rfind("\n", 0, end - 1) + 1, end))
            end = before
    return top, bottom
