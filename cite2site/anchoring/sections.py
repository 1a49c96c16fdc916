"""The text under each heading. A heading is a loose setting: it may be renamed, and a passage may leave it."""

import re
from typing import NamedTuple

from cite2site_adapters import Document, Span

from .fingerprint import keyed_hash
from .stream import loosen

_ENDS = 24
"""Characters of a section's opening and closing, by which it is known to have kept some of its words."""
DIGITS = 8
_NUMBER = re.compile(r"^\d+(?: \d+)* ")


class Section(NamedTuple):
    start: int
    body: int
    """Where its heading ends."""
    end: int
    """Where the next heading of any level begins."""
    path: tuple[str, ...]
    """The words of the headings above it, and of its own. Empty before the first."""


class Home(NamedTuple):
    """A receipt's hashes of a section. Each is masked by the passage."""

    path: str
    title: str = ""
    opening: str = ""
    closing: str = ""

    @classmethod
    def read(cls, recorded: str) -> "Home":
        return cls(*(recorded[at : at + DIGITS] for at in range(0, 4 * DIGITS, DIGITS)))


def path_hash(path: tuple[str, ...], words: str) -> str:
    return keyed_hash("path", "\0".join(path), words)[:DIGITS]


def title_hash(section: Section, words: str) -> str:
    return keyed_hash("title", _NUMBER.sub("", "".join(section.path[-1:])), words)[:DIGITS]


def end_hashes(text: str, body: Span, words: str) -> tuple[str, str]:
    start, end = body
    opening, closing = text[start : min(end, start + _ENDS)], text[max(start, end - _ENDS) : end]
    return keyed_hash("opening", opening, words)[:DIGITS], keyed_hash("closing", closing, words)[:DIGITS]


def sections_of(document: Document) -> list[Section]:
    if (headings := document.headings()) is None:
        return []
    ends = [*(heading.start for heading in headings), len(document.text)]
    sections, above = [Section(0, 0, ends[0], ())], list[tuple[int, str]]()
    for (start, body, level), end in zip(headings, ends[1:], strict=True):
        title = " ".join(re.findall(r"[^\W_]+", loosen(document.text[start:body]).casefold()))
        above = [*(each for each in above if each[0] < level), (level, title)]
        sections.append(Section(start, body, end, tuple(title for _, title in above)))
    return sections
