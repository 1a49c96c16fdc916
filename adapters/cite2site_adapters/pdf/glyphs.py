"""Mend what PDFium makes of accents that are drawn apart, and of glyphs that name no character.

It runs only in an isolated worker.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from ..parts.accents import DETACHED
from ..protocol import UNKNOWN
from .layout import Layout, Lines, Piece

_Edit = tuple[int, int, Piece]
# A combining accent that follows its letter is as it should be.
_ACCENT = re.compile(f"[{''.join(DETACHED)}\u0300-\u036f](?<![^\\W\\d_][\u0300-\u036f])(?<![\u0300-\u036f]{{2}})")
_CODE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe]")
_DOTTED = {"ı": "i", "ȷ": "j"}
_BELOW = "\u0327\u0328"
# In ems. Kerning parts two letters by less, and the tightest space is wider.
_SPACE = 0.14


def with_unknown_glyphs(layout: Layout) -> Layout:
    """Left alone, a ligature that its font does not name would read as a line-end hyphen, or vanish from its word."""
    text = layout.text

    def in_word(start: int, end: int) -> bool:
        return text[start - 1 : start].islower() or text[end : end + 1].islower()

    edits: list[_Edit] = [
        (at, at, Piece.at(index, UNKNOWN))
        for at, index in layout.left_out()
        if in_word(at, at) and layout.has_ink(index)
    ]
    for found in _CODE.finditer(text):
        index = layout.index(found.start())
        if found[0] in "\x02\ufffe":
            unknown = not layout.is_hyphen(index)
        else:
            unknown = in_word(*found.span()) and layout.has_ink(index)
        if unknown:
            edits.append((*found.span(), Piece.at(index, UNKNOWN)))
    return _edited(layout, edits)


def with_accents(layout: Layout) -> Layout:
    """Put each accent on the letter that it is drawn over or under. One that stands by itself stays."""
    if not (accents := [found.start() for found in _ACCENT.finditer(layout.text)]):
        return layout
    text, lines = layout.text, Lines(layout)
    letters = {at: letter for at in accents if (letter := _letter_of(lines, at)) is not None}
    marks: dict[int, str] = defaultdict(str)
    for at in sorted(letters, key=lambda at: layout.box(at).bottom):
        marks[letters[at]] += DETACHED.get(text[at], text[at])
    edits = list(_closed_up(layout, set(letters)))
    for at, own in marks.items():
        accented = unicodedata.normalize("NFC", _DOTTED.get(text[at], text[at]) + own)
        edits.append((at, at + 1, Piece.at(layout.index(at), accented)))
    return _edited(layout, edits)


def _letter_of(lines: Lines, at: int) -> int | None:
    layout = lines.layout
    text, accent, em = layout.text, layout.box(at), layout.size(at)
    middle, y = (accent.left + accent.right) / 2, layout.origin(at)[1]
    found = []
    for line in lines.between(y - em, y + em):
        for each in lines.characters(line, middle - em / 2, middle + em / 2):
            if text[each].isalpha() and text[each] not in DETACHED:
                box = layout.box(each)
                gap = box.bottom - accent.top if DETACHED.get(text[at], text[at]) in _BELOW else accent.bottom - box.top
                # An accent over a slanted letter stands a little to its right.
                if -0.25 * em < gap < 0.35 * em and box.left < middle < box.right + 0.05 * em:
                    found.append((abs((box.left + box.right) / 2 - middle), each))
    return min(found)[1] if found else None


def _closed_up(layout: Layout, accents: set[int]) -> Iterator[_Edit]:
    """PDFium puts spaces and line ends around an accent, so the layout must tell what parts its neighbours."""
    text, end = layout.text, 0
    for start in sorted(accents):
        if start < end:
            continue
        end = start
        while start and text[start - 1].isspace():
            start -= 1
        while end < len(text) and (text[end].isspace() or end in accents):
            end += 1
        gap = ""
        if start and end < len(text) and text[start - 1] != "\ufffe":
            em, (x, y), (next_x, next_y) = layout.size(end), layout.origin(start - 1), layout.origin(end)
            if "\n" in text[start:end] and (abs(next_y - y) > em / 2 or next_x < x):
                gap = "\r\n"
            elif not -em < next_x - layout.advance(start - 1) < _SPACE * em:
                gap = " "
        yield start, end, Piece.at(layout.index(start), gap)


def _edited(layout: Layout, edits: list[_Edit]) -> Layout:
    if not edits:
        return layout
    pieces: list[Piece] = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [layout.piece(done, start), new]
        done = end
    return layout.rewritten([*pieces, layout.piece(done, len(layout.text))])
