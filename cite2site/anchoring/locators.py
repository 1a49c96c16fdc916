"""Hold the page that a reference gives against the pages that the words are on."""

import re
from bisect import bisect_right

from cite2site_adapters import Document, Span

_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE = rf"(?:[a-z]?\d{{1,6}}|{_ROMAN})"
_RANGE = re.compile(rf"({_PAGE})(?: ?(?:[-–—‑]+|to) ?({_PAGE})| ?(ff|et seq|sqq|ss)\.?| ?(f|sq)\.?| ?n\.? ?\d*)?(?!\w)")
_RANGES = rf"{_RANGE.pattern}(?:(?: ?[,;&、] ?(?:and )?| and )(?:pp?\. ?)?{_RANGE.pattern})*"
_LABEL = r"\b(?:(?:pp?|pgs?|pages?|seiten?|págs?|pagg?|blz|стр)(?:\. ?| |(?=\d))|(?:s|с)\. ?|at )"
_NAMED = re.compile(rf"{_LABEL}(?P<pages>{_RANGES})|第? ?(?P<counted>\d[-–\d]*) ?(?:页|頁|ページ)")
_BARE = re.compile(rf"(?P<pages>{_RANGES})\.?(?:$|, \D)")
_NUMERALS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
# How far "4ff." reaches is not said anywhere.
_FOLLOWING = 10

_Number = tuple[str, int]
"""A series, such as the roman pages or those of a supplement, and a number in it."""


def page_name(document: Document, span: Span) -> str | None:
    """The pages of a span, as a reader would call them."""
    pages = _pages(document, span)
    names = [document.printed_page(document.breaks[page]) or str(page + 1) for page in [*pages[:1], *pages[-1:]]]
    return "-".join(dict.fromkeys(names)) or None


def is_elsewhere(document: Document, span: Span, locator: str) -> bool:
    """Whether the locator names pages, and the span is surely on none of them."""
    ranges, pages = _ranges(locator), _pages(document, span)
    if not ranges or not pages:
        return False

    def named(number: _Number | None) -> bool:
        return any(first <= number <= last for first, last in ranges) if number else False

    if any(named(("", page + 1)) for page in pages):
        return False
    printed = [_number((document.printed_page(document.breaks[page]) or "").lower()) for page in pages]
    if any(map(named, printed)):
        return False
    if all(number and number != ("", page + 1) for page, number in zip(pages, printed, strict=True)):
        return True
    # A preprint that only counts its pages cannot tell where the journal's page 1234 is.
    return all(first[0] == "" and first[1] <= len(document.breaks) for first, _ in ranges)


def _pages(document: Document, span: Span) -> range:
    breaks = document.breaks
    return range(max(0, bisect_right(breaks, span[0]) - 1), bisect_right(breaks, span[1] - 1))


def _ranges(locator: str) -> list[tuple[_Number, _Number]]:
    locator = " ".join(locator.replace("~", " ").lower().split()).strip(" ,:()")
    if not (found := _NAMED.search(locator) or _BARE.match(locator)):
        return []
    ranges = []
    for start, end, many, one in _RANGE.findall(found["pages"] or found["counted"]):
        if first := _number(start):
            last = (_number(end) or first)[1] + (_FOLLOWING if many else 1 if one else 0)
            if last < first[1] and end.isdigit():  # 123-45
                last = int(str(first[1])[: -len(end)] + end)
            ranges.append((first, (first[0], max(first[1], last))))
    return ranges


def _number(page: str) -> _Number | None:
    if found := re.fullmatch(r"([a-z]*)[-.]?(\d+)", page):
        return found[1], int(found[2])
    if not re.fullmatch(_ROMAN, page):
        return None
    values = [_NUMERALS[char] for char in page]
    return "roman", sum(-each if each < after else each for each, after in zip(values, [*values[1:], 0], strict=True))
