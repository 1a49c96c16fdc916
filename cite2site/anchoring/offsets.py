"""Guard a selection by offsets. Callers count them in many ways, and a wrong count cites the wrong words."""

from collections.abc import Iterator, Sequence

from cite2site_adapters import Region, Span

from .edges import CLEAN
from .passages import Passages
from .select import by_quote, occurrences
from .stream import loosen


def by_quote_at(passages: Passages, quote: str, occurrence: int | None, start: int, end: int) -> Region:
    """The offsets if the quote stands there, and otherwise the place where it does."""
    document = passages.document
    if occurrence is None:
        there = document.text[start:end] if 0 <= start <= end <= len(document.text) else ""
        if there.strip() and loosen(there, document.hyphenated) == loosen(quote, document.hyphenated):
            return Region(start, end)
        meant = list(_counted_as(document.text, occurrences(passages, quote, None), start))
        if len(meant) == 1:
            return Region(*meant[0])
    return by_quote(passages, quote, occurrence, None)


def _counted_as(text: str, spans: Sequence[Span], start: int) -> Iterator[Span]:
    """The spans that begin at `start` in code points, UTF-16 units or UTF-8 bytes, with or without CRLF and a BOM."""
    at = lines = units = octets = 0
    for span in sorted(spans):
        passed, at = text[at : span[0]], span[0]
        lines += passed.count("\n")
        units += len(passed.encode("utf-16-le", "replace")) // 2
        octets += len(passed.encode("utf-8", "replace"))
        if {start, start - lines} & {at, at + 1, units, units + 1, octets, octets + 3}:
            yield span


def cut_ends(passages: Passages, region: Region) -> list[str]:
    """Which of "begins" and "ends" a selection does inside a word or a number."""
    within = passages.holding(region.start, region.end)
    grades = within.edges(*within.stream.from_source(region.start, region.end), False)
    return [verb for verb, grade in zip(("begins", "ends"), grades, strict=True) if grade != CLEAN]
