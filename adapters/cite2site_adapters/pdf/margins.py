"""Tell running heads and page numbers from the text that flows past them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ..protocol import Span
from .page import Page

# The share of a page's height, from either edge, in which they stand. A small book printed on A4 needs this much.
_BAND = 0.25
# How much farther from the text they stand than its lines do from each other.
_APART = 1.3
# The lines that have a baseline. One of control codes alone has none.
_INKED = re.compile(r"^(?:[^\S\n]|[\x80-\x9f])*+\S.*", re.MULTILINE)
_ROMAN = re.compile(r"[ivxlc]+", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w.,])\d{1,5}(?![\w]|[.,]\d)")
_LONE_ROMAN = re.compile(r"^\W*((?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))\W*$")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50}
# Old-style figures often have private-use codes. A font keeps its ten in order, so such a number still rises by one.
_PRIVATE = re.compile(r"(?<![\w\ue000-\uf8ff])[\ue000-\uf8ff]{1,4}(?![\w\ue000-\uf8ff])")
# Where Adobe's fonts and symbol fonts have their zero.
_PRIVATE_ZEROS = (0xF730, 0xF643, 0xF030)


class _Rules(NamedTuple):
    depth: int
    """How many lines a margin may have."""
    longest: int
    numbers: Callable[[str], Iterator[tuple[int, int, int]]]


def find_margins(pages: Sequence[str], labels: Sequence[str]) -> list[list[Span]]:
    """As format 1 had them: each page's first and last lines where they repeat a nearby page's, but for its number."""
    return _repeated(pages, labels, _FORMAT_1)


def place_margins(pages: Sequence[Page], labels: Sequence[str]) -> list[list[Span]]:
    """For each page, its running heads and its number, in order."""
    margins = _set_apart(pages, _repeated([page.text for page in pages], labels, _TODAY))
    return [spans or _lone_head(pages, margins, index) for index, spans in enumerate(margins)]


def printed_number(pages: Sequence[Page], margins: Sequence[Sequence[Span]], index: int) -> str | None:
    """The one number in a page's margins that keeps step with a nearby page's.

    A page that shows none, as an article's first may not, is counted from the nearby ones if they agree.
    """
    if own := _shown_number(pages, margins, index):
        return own
    shown = ((at, _shown_number(pages, margins, at)) for at in _nearby_pages(pages, index))
    counted = [int(number) + index - at for at, number in shown if number and number.isdigit()]
    return str(counted[0]) if len(counted) > 1 and len(set(counted)) == 1 and counted[0] > 0 else None


def _shown_number(pages: Sequence[Page], margins: Sequence[Sequence[Span]], index: int) -> str | None:
    steps = {value - at for at in _nearby_pages(pages, index) for _, value in _margin_numbers(pages[at], margins[at])}
    found = {
        words if _ROMAN.fullmatch(words) else str(value)
        for words, value in _margin_numbers(pages[index], margins[index])
        if value - index in steps and (not _PRIVATE.fullmatch(words) or _private_zero(words))
    }
    return found.pop() if len(found) == 1 else None


def _nearby_pages(pages: Sequence[Page], index: int) -> list[int]:
    return [at for at in range(max(0, index - 2), min(len(pages), index + 3)) if at != index]


def _margin_numbers(page: Page, spans: Sequence[Span]) -> list[tuple[str, int]]:
    lines = (page.text[start:end].strip() for start, end in spans)
    return [(line[start:end], value) for line in lines for start, end, value in _numbers(line)]


def _lone_head(pages: Sequence[Page], margins: Sequence[Sequence[Span]], index: int) -> list[Span]:
    """A short section's head is repeated nowhere. It has the page's number, at the height of its neighbours' heads."""
    page = pages[index]
    known = [
        (y, value - at)
        for at in _nearby_pages(pages, index)
        if margins[at] and pages[at].height == page.height
        for y, span in _baselines(pages[at], margins[at])[0]
        for _, value in _margin_numbers(pages[at], [span])
    ]
    if not known:
        return []
    top, bottom = _outer_lines(page.text, 1)
    for span in (*top, *bottom):
        line = page.text[slice(*span)].strip()
        steps = {value - index for start, end, value in _numbers(line) if start == 0 or end == len(line)}
        if steps and len(line) <= _TODAY.longest:
            placed, body = _baselines(page, [span])
            gap = _APART * _line_spacing(page, body)
            for y, _ in placed:
                apart = body and not min(body) - gap < y < max(body) + gap
                if apart and any(abs(y - level) < 1 and step in steps for level, step in known):
                    return [span]
    return []


def _repeated(pages: Sequence[str], labels: Sequence[str], rules: _Rules) -> list[list[Span]]:
    """Each page's outer lines that repeat a nearby page's, from the edges inwards until one does not."""
    outer = [_outer_lines(page, rules.depth) for page in pages]
    seen: dict[object, set[int]] = defaultdict(set)
    shapes: dict[tuple[int, Span], list[object]] = {}
    found: list[set[Span]] = [set() for _ in pages]

    def note(index: int, edge: int, span: Span) -> None:
        shapes[index, span] = _shapes(pages[index][slice(*span)].strip(), index, rules)
        for shape in shapes[index, span]:
            seen[edge, shape].add(index)

    def repeats(index: int, edge: int, span: Span) -> bool:
        line = pages[index][slice(*span)].strip()
        numbered = line in (str(index + 1), labels[index]) and (line.isdigit() or _ROMAN.fullmatch(line))
        return bool(numbered) or any(_recurs(seen[edge, shape], index, shape) for shape in shapes[index, span])

    growing = [(index, edge, lines) for index, edges in enumerate(outer) for edge, lines in enumerate(edges) if lines]
    # Pages may have their outer lines in either order. Deeper lines are compared only while the margin goes on.
    for index, edge, lines in growing:
        for span in lines[: _FORMAT_1.depth]:
            note(index, edge, span)
    for level in range(rules.depth):
        growing = [each for each in growing if level < len(each[2])]
        for index, edge, lines in growing if level >= _FORMAT_1.depth else ():
            note(index, edge, lines[level])
        growing = [(index, edge, lines) for index, edge, lines in growing if repeats(index, edge, lines[level])]
        for index, _, lines in growing:
            found[index].add(lines[level])
    return [sorted(spans) for spans in found]


def _set_apart(pages: Sequence[Page], repeated: Sequence[Sequence[Span]]) -> list[list[Span]]:
    """The repeated lines that stand outside the text, as a refrain, a table's row or a lone figure does not."""
    placed = [_baselines(page, spans) for page, spans in zip(pages, repeated, strict=True)]
    extents = [(min(body), max(body)) if body else None for _, body in placed]
    nearby = [[at for at in _nearby_pages(pages, n) if pages[at].height == page.height] for n, page in enumerate(pages)]
    levels: list[list[float]] = []
    for index, (page, (lines, body)) in enumerate(zip(pages, placed, strict=True)):
        others = [extent for at in nearby[index] if (extent := extents[at])]
        gap = _APART * _line_spacing(page, body) if lines else 0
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
        [span for y, span in lines if any(abs(y - level) < 1 for at in (index, *nearby[index]) for level in levels[at])]
        for index, (lines, _) in enumerate(placed)
    ]


def _baselines(page: Page, spans: Sequence[Span]) -> tuple[list[tuple[float, Span]], list[float]]:
    """The baselines of these lines, and of the others."""
    if not spans:
        return [], list(page.baselines)
    starts = {start: index for index, start in enumerate(line.start() for line in _INKED.finditer(page.text))}
    if len(starts) != len(page.baselines):
        return [], list(page.baselines)
    own = {starts[span[0]]: span for span in spans if span[0] in starts}
    body = [y for index, y in enumerate(page.baselines) if index not in own]
    return [(page.baselines[index], span) for index, span in own.items()], body


def _line_spacing(page: Page, baselines: list[float]) -> float:
    """The usual step from one line to the next."""
    steps = [upper - lower for upper, lower in pairwise(baselines) if 0.9 * page.size < upper - lower < 3 * page.size]
    return median_low(steps) if steps else max(1.5 * page.size, 12)


def _recurs(pages: set[int], index: int, shape: object) -> bool:
    """Two pages may end alike by chance, but not with their own numbers."""
    nearby = not pages.isdisjoint((index - 2, index - 1, index + 1, index + 2))
    return nearby and len(pages) >= (3 if isinstance(shape, str) else 2)


def _shapes(line: str, index: int, rules: _Rules) -> list[object]:
    if not line or len(line) > rules.longest:
        return []
    return [line, *((line[:start], value - index, line[end:]) for start, end, value in rules.numbers(line))]


def _figures(line: str) -> Iterator[tuple[int, int, int]]:
    return ((*found.span(), int(found[0])) for found in _NUMBER.finditer(line))


def _numbers(line: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and value of all that could be a page's number."""
    yield from _figures(line)
    if (roman := _LONE_ROMAN.match(line)) and roman[1]:
        values = [_ROMAN_VALUES[letter] for letter in roman[1]]
        yield *roman.span(1), sum(-value if value < after else value for value, after in pairwise([*values, 0]))
    for found in () if line.isascii() else _PRIVATE.finditer(line):
        zero = _private_zero(found[0])
        yield *found.span(), sum((ord(char) - zero) * 10**place for place, char in enumerate(reversed(found[0])))


def _private_zero(figures: str) -> int:
    """0 for a font whose zero is not known."""
    return next((zero for zero in _PRIVATE_ZEROS if all(0 <= ord(char) - zero <= 9 for char in figures)), 0)


def _outer_lines(page: str, depth: int) -> tuple[list[Span], list[Span]]:
    """From the top down and from the bottom up, each with its line end."""
    top, bottom, start, end = [], [], 0, len(page)
    for _ in range(depth):
        if start < len(page):
            top.append((start, start := page.find("\n", start) + 1 or len(page)))
        if end:
            bottom.append((before := page.rfind("\n", 0, end - 1) + 1, end))
            end = before
    return top, bottom


_FORMAT_1 = _Rules(2, 160, _figures)
# Word draws the head and the foot together, and a licence in small type makes a long line.
_TODAY = _Rules(4, 400, _numbers)
