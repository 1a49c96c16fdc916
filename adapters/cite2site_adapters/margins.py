"""Tell running heads and page numbers from the text that flows past them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .protocol import Span

_LONGEST = 160
# A head may have a line for the title and one for the number.
_DEPTH = 2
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
