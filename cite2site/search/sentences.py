"""Divide a document into the passages that are ranked: sentences, cells and lines of code."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cite2site_adapters import Document, Span

from ..anchoring.abbreviations import full_stop
from .terms import plain

_FULL_STOP = full_stop(
    "Jr Sr Mt Lt Co Ft Eq Col Sgt Rev Ave Prof Capt Corp Dept Figs Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"
)
_STOP = re.compile(
    rf"""(?=[.!?…।؟。！？\n\t])(?:                                                 # so that other places fail at once
        (?:{_FULL_STOP}(?<!\n\d\.)|[!?…।؟])[)\]"'”’»*_]{{0,4}}+(?:\[\^?\w{{1,20}}\]|[⁰¹²³⁴-⁹])*+(?=\s++[^a-z])
      | [。！？][」』）”]*+
      | \n(?=[ \t>]*+(?:\n|(?:[-*+•]|\#{{1,6}}|\d{{1,3}}[.)])[ ]|\||\\item))    # a blank line, an item or a row
      | \t)
    """,
    re.VERBOSE,
)
_CELL_END = re.compile("[\t\n]")
_LINE = re.compile(r"[^\n]+")
_LEAD = re.compile(r"\s*+(?:(?:[-*+•>]|#{1,6}) +)*")
_SHORT_LINE = 0.6
"""Of its neighbours' width. A shorter one was not wrapped: it is a heading, or the end of a paragraph."""
_LONGEST = 1200
"""Text without stops, such as a table in a PDF, is cut into pieces no longer than this."""


class Sentence(NamedTuple):
    start: int
    end: int
    words: str
    """On one line, without running heads or the typesetter's hyphens."""


def sentences(document: Document) -> list[Sentence]:
    text = _blanked(document.text, sorted([*document.margins, *document.pictures]))
    if document.scoped and not document.typeset:
        ends = [stop.end() for stop in _CELL_END.finditer(text)]
    else:
        ends = [*(stop.end() for stop in _STOP.finditer(text)), *_unwrapped_line_ends(text)]
        for start, end in document.code_spans(0, len(text)):
            ends = ends if (start, end) != (0, len(text)) else []
            ends += [start, *(line.end() for line in _LINE.finditer(text, start, end))]
    found = []
    for span in pairwise(sorted({0, *ends, len(text)})):
        for start, end in _pieces(text, *span):
            lead = _LEAD.match(text, start, end)
            start = lead.end() if lead else start
            if any(map(str.isalnum, words := text[start:end].rstrip())):
                found.append(Sentence(start, start + len(words), plain(words, document.hyphenated)))
    return found


def _blanked(text: str, spans: list[Span]) -> str:
    """With spaces for these spans and their line ends, so that a sentence reads on across them."""
    pieces, done = [], 0
    for start, end in spans:
        start, end = max(start, done), max(done, end + (text[end - 1 : end] != "\n" == text[end : end + 1]))
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _unwrapped_line_ends(text: str) -> Iterator[int]:
    at, above = 0, 0
    for line, following in pairwise(text.split("\n")):
        at, width, below = at + len(line) + 1, len(line.strip()), following.strip()
        is_short = width < _SHORT_LINE * max(above, len(below)) and not below[:1].islower()
        if line.startswith("#") or (is_short and not line.endswith((",", "-", "、", "，"))):
            yield at
        above = width


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > _LONGEST:
        cuts = (text.rfind(mark, start + _LONGEST // 2, start + _LONGEST) + 1 for mark in "\n;, ")
        cut = next(filter(None, cuts), start + _LONGEST)
        yield start, cut
        start = cut
    yield start, end
