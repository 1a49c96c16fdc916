"""Unit: what was cited whole must still be all of it."""

import re

from cite2site_adapters import Document, Span
from cite2site_adapters.protocol import touched

from .stream import loosen

FILE = "file"
_WORDS = re.compile(r"[^\s\xad\u200b]")


def unit_around(document: Document, kind: str, span: Span) -> Span | None:
    return (0, len(document.text)) if kind == FILE else document.around(kind, *span)


def is_whole(document: Document, kind: str, span: Span, gathered: str | None = None) -> bool:
    """`gathered` is the text of a block of cells or messages, which need not be all that its span holds."""
    if (unit := unit_around(document, kind, span)) is None:
        return False
    if gathered is not None:
        return loosen(document.passage(*unit)) == loosen(gathered)
    return _is_blank(document, unit[0], span[0]) and _is_blank(document, span[1], unit[1])


def _is_blank(document: Document, start: int, end: int) -> bool:
    while word := _WORDS.search(document.text, start, end):
        if not (margins := touched(document.margins or document.continuations, *word.span())):
            return False
        start = margins[0][1]
    return True
