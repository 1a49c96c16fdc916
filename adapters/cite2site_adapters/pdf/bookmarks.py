"""A PDF's headings: the lines that its bookmarks name."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable

from ..protocol import Document, Heading, Span, touched

_LINE = re.compile(r"\S(?:.*\S)?")
# A bookmark may have the section's number where the page has not, or the reverse.
_NUMBER = re.compile(r"(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.:)]?\s+")
_MOST_LINES = 3


def find_headings(document: Document, bookmarks: Iterable[tuple[int, int, str]]) -> list[Heading]:
    """Each bookmark is its page, level and title. One whose title fills no lines of that page is left out."""
    pages: dict[int, dict[str, deque[Span]]] = {}
    found: dict[int, Heading] = {}
    for page, level, title in bookmarks:
        if page not in pages:
            pages[page] = _titles(document, page)
        for key in _keys(title.strip()):
            places = pages[page].get(key, deque())
            while places and places[0][0] in found:
                places.popleft()
            if places:
                found[places[0][0]] = Heading(*places[0], level)
                break
    headings: list[Heading] = []
    for heading in sorted(found.values()):
        if not headings or headings[-1].end <= heading.start:
            headings.append(heading)
    return headings


def _titles(document: Document, page: int) -> dict[str, deque[Span]]:
    """Each run of a page's lines that could be a title, by its letters and figures."""
    titles: dict[str, deque[Span]] = defaultdict(deque)
    if page >= len(document.breaks):
        return titles
    start, end = [*document.breaks[page : page + 2], len(document.text)][:2]
    lines = [line for line in _LINE.finditer(document.text, start, end) if not touched(document.margins, *line.span())]
    whole = [_key(line[0]) for line in lines]
    for first, line in enumerate(lines):
        for key in _keys(line[0]):
            for last in range(first, min(first + _MOST_LINES, len(lines))):
                titles[key + "".join(whole[first + 1 : last + 1])].append((line.start(), lines[last].end()))
    return titles


def _keys(title: str) -> list[str]:
    forms = [title, title[number.end() :]] if (number := _NUMBER.match(title)) else [title]
    return [key for form in forms if (key := _key(form))]


def _key(words: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFKD", words)).casefold()
