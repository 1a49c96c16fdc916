"""Compare one unbroken piece of a quotation with one place in a source, character by character.

Every difference that may pass is named in `Excerpt._steps`. Any other fails.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cite2site_adapters import Span
from cite2site_adapters.parts.accents import DETACHED

from .edges import CLEAN, edge
from .pieces import ANY_CASE, Piece
from .readable import BLANK, UNSEEN
from .stream import SPACELESS, Stream

_HYPHENS = "-\u2010\u2011\u2212\u2013"
_DASH = re.compile(r" ?(?:[—―]+|--+|\u2013(?!\d)) ?| [-\u2013] ")
_DOTS = re.compile(r"…|\. ?\. ?\.")
_VERSE_BREAK = re.compile(r"(?<!\d) ?//? | //? ?(?![\d /])")
_MARKS = "\"'«»‹›「」『』"
_OPENING_MARK = re.compile(r"(?<!\w)[\"'](?=\S)")
_RAISED = "[⁰¹²³⁴-⁹]"
NOTE_MARK = re.compile(
    r"(?<!\b[A-Za-z])\[\d{1,3}(?:[,–-] ?\d{1,3})*\]"
    # After a short word or a figure, a raised figure is a power.
    rf"|(?:(?<=[^\W\d_⁰¹²³⁴-⁹]{{4}})|(?<=[.,;:!?\"'。，、」])|(?<=[^\W_]{{4}}\))){_RAISED}+(?:[,˒]{_RAISED}+)*"
    rf"|(?<= ){_RAISED}+(?=[A-Z][a-z]{{2}})|[†‡•▪◦]"
)
_BULLET = re.compile(rf"\n[ \t{BLANK}]*+([-*+]) ")
_ACCENT = re.compile(f"[{''.join(DETACHED)}]|(?<= )[\u0300-\u036f]")
_UNSEEN = re.compile(f"[{UNSEEN}]+")
_SPACELESS = re.compile(f"[{SPACELESS}]")
_NUMERALS = frozenset("〇零一二三四五六七八九十百千万萬亿億兆0123456789０１２３４５６７８９")
_SPLIT_FIGURE = re.compile(r"\d \d|\d[.,:] \d|\d [.,:]\d|(?<!\w)\. \d")
# A PDF may lose or gain a space, but "a typical" is not "atypical".
_SPLIT_NEGATION = re.compile(r"\b(?:(?:a|i[lmnr]|un|non|dis) (?!th|wh)[a-z]{4}|not (?:able|ice)|now? w?here)", re.I)


class Match(NamedTuple):
    start: int
    end: int
    exact: bool


class Excerpt:
    """A little of a source, around a place that has a piece's letters."""

    def __init__(self, source: str, base: int, typeset: bool, marks: Sequence[Span] = ()) -> None:
        """`marks` are note marks that only the layout shows to be such."""
        self._source, self._base, self._typeset = source, base, typeset
        skipped = [match.span() for match in _UNSEEN.finditer(source)]
        accents = list(_ACCENT.finditer(source)) if typeset else []
        self._accents = {DETACHED.get(match[0], match[0]) for match in accents}
        skipped += [match.span() for match in accents]
        self._stream = Stream(source, base, True, [(base + start, base + end) for start, end in sorted(skipped)])
        self._text = self._stream.text
        self._marks = marks
        self._quoted_accents: set[str] = set()
        """Those that the piece in hand has detached, as a viewer may copy them."""

    @cached_property
    def _optional(self) -> dict[int, int]:
        """The note marks and bullets, which a quotation may leave out: the end of each by its start."""
        bullets = [(self._base + each.start(1), self._base + each.end(1)) for each in _BULLET.finditer(self._source)]
        spans = [self._stream.from_source(*span) for span in [*self._marks, *bullets]]
        return dict([*(match.span() for match in NOTE_MARK.finditer(self._text)), *spans])

    def match(self, piece: Piece, offset: int) -> Match | None:
        """`offset` is where the piece's first letter would stand, or its first character if it has no letter."""
        words, text = piece.words, self._text
        self._quoted_accents = {DETACHED.get(each, each) for each in _ACCENT.findall(words) if self._typeset}
        if self._quoted_accents:
            words = " ".join(_ACCENT.sub("", words).split())
        first = self._stream.from_source(offset, offset)[0]
        # Before that letter the source may have more spaces and marks than the piece has.
        for start in range(first, max(0, first - 3 * piece.lead) - 1, -1):
            if text[start] in " \0" or (text[start] != words[:1] and start in self._optional) or not self._opens(start):
                continue
            for end, exact in self._ends(words, start):
                if end > start and (self._closes(end) or (piece.cut and text[end - 1].isalpha())):
                    closed = text.startswith(piece.closing, end) and self._closes(end + len(piece.closing))
                    end += len(piece.closing) * closed
                    return Match(*self._stream.to_source(start, end), exact and (closed or not piece.closing))
        return None

    def _opens(self, at: int) -> bool:
        return self._is_edge(at) or any(
            end == at and not self._text[start - 1].isalnum() for start, end in self._optional.items()
        )

    def _closes(self, at: int) -> bool:
        return self._is_edge(at) or (at in self._optional and not self._text[self._optional[at]].isalnum())

    def _is_edge(self, at: int) -> bool:
        return edge(self._text, at, False) == CLEAN and not _NUMERALS.issuperset(self._text[at - 1 : at + 1])

    def _ends(self, words: str, start: int) -> Iterator[tuple[int, bool]]:
        """Where the words can end if they begin at `start`, and whether nothing in them was changed."""
        text, pending, seen = self._text, [(0, start, True)], set()
        if text.startswith(words, start):
            yield start + len(words), True
        while pending:
            i, j, exact = pending.pop()
            while i < len(words) and words[i] == text[j] and words[i].isalpha():
                i, j = i + 1, j + 1
            if i == len(words):
                yield j, exact
            elif (i, j) not in seen and text[j] != "\0":
                seen.add((i, j))
                if words[i] == text[j] == " " and words[i + 1 : i + 2].isalpha() and text[j + 1].isalpha():
                    pending.append((i + 1, j + 1, exact))
                else:
                    pending += [(a, b, exact and same) for a, b, same in self._steps(words, i, j)]

    def _steps(self, words: str, i: int, j: int) -> Iterator[tuple[int, int, bool]]:
        """Each way on from a position of the words and one of the text, with whether it is verbatim. Best last."""
        text = self._text
        ours, theirs = words[i], text[j]
        if j in self._optional:
            end = self._optional[j]
            if not (text[j - 1].isalnum() and _is_spaced_word(text[end])):
                yield i, end, False
        if _is_quotation_mark(words, i):
            yield i + 1, j, False
        if _is_quotation_mark(text, j):
            yield i, j + 1, False
        for pattern in (_DASH, _DOTS):
            if (one := pattern.match(words, i)) and (other := pattern.match(text, j)):
                yield one.end(), other.end(), False
        if theirs == " " and (slash := _VERSE_BREAK.match(words, i)) and self._ends_line(j):
            yield slash.end(), j + 1, False
        if ours == ANY_CASE and words[i + 1].lower() == theirs.lower():
            yield i + 2, j + 1, False
        if i == 0 and ours.lower() == theirs.lower():
            yield 1, j + 1, False
        if ours in _HYPHENS and theirs in _HYPHENS:
            yield i + 1, j + 1, self._typeset
        if ours in _HYPHENS and self._was_hyphen(j):
            yield i + 1 + words.startswith(" ", i + 1), j, True
        if ours == " " and self._space_is_optional(words, i, text[j - 1 : j + 1]):
            yield i + 1, j, self._typeset
        if theirs == " " and i and self._space_is_optional(text, j, words[i - 1 : i + 1]):
            yield i, j + 1, self._typeset
        if ours == theirs or (self._typeset and self._is_set_as(ours, j)):
            yield i + 1, j + 1, True

    def _ends_line(self, at: int) -> bool:
        """Whether this space stands for a line end."""
        start, end = self._stream.to_source(at - 1, at + 2)
        return "\n" in self._source[start - self._base : end - self._base]

    def _was_hyphen(self, at: int) -> bool:
        """Whether the stream dropped a line-end hyphen here."""
        end = self._stream.to_source(at - 1, at)[1] - self._base
        return self._source.startswith(("-\n", "\u2010\n", "\xad\n"), end)

    def _space_is_optional(self, text: str, at: int, other: str) -> bool:
        """`other` is what the other side has at the place where this side has a space."""
        if " " in other:
            return other[0] == " "  # beside a mark that was dropped
        around = text[max(0, at - 2) : at + 3]
        if ((at and text[at - 1].isdigit()) or text[at + 1 : at + 2].isdigit()) and _SPLIT_FIGURE.search(around):
            return False
        if _is_spaced_word(other[0]) and _is_spaced_word(other[-1]):
            found = _SPLIT_NEGATION.finditer(text, max(0, at - 3), at + 6)
            return self._typeset and not any(each.start() < at < each.end() for each in found)
        return self._typeset or not any(char in _HYPHENS for char in other)

    def _is_set_as(self, char: str, at: int) -> bool:
        """Whether a layout has this character with its accent detached, or as a raised or lowered figure."""
        theirs = self._text[at]
        if char.isdigit():
            return not self._text[at - 1].isdecimal() and unicodedata.normalize("NFKC", theirs) == char
        return _has_accents(char, theirs, self._accents) or _has_accents(theirs, char, self._quoted_accents)


def _has_accents(char: str, bare: str, detached: set[str]) -> bool:
    """Whether a character is a bare letter with some of these accents."""
    base, *accents = list(unicodedata.normalize("NFD", char))
    return bool(accents) and base == bare.replace("ı", "i") and detached.issuperset(accents)


def _is_spaced_word(char: str) -> bool:
    return char.isalnum() and not _SPACELESS.match(char)


def _is_quotation_mark(text: str, at: int) -> bool:
    """As against an apostrophe, or a mark for feet or inches."""
    if text[at] not in _MARKS:
        return False
    before = text[at - 1] if at else " "
    if text[at] in "\"'" and _is_spaced_word(before):
        opened = _OPENING_MARK.search(text, max(0, at - 300), at)
        return not _is_spaced_word(text[at + 1 : at + 2]) and bool(opened or not before.isdigit())
    return True
