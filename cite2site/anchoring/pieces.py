"""Split a quotation at its ellipses and brackets, into the pieces that must be the source's own."""

import re
from functools import lru_cache
from typing import NamedTuple

from .letters import letters
from .readable import BLANK, UNSEEN, readable
from .stream import SPACELESS, loosen

ANY_CASE = "\x04"
"""Stands before a letter whose case the writer changed in brackets."""
OPAQUE = "\ue000"
"""Stands for what cannot be read as words, such as a formula or an image."""
PUNCTUATION = " .,;:!?。，、；：！？"

# Pieces further apart than this are two quotations; a bracket stands for a few words at most.
_LONGEST_ELLIPSIS, _LONGEST_BRACKET = 2000, 100
_ELLIPSIS = r"[\[(（] ?(?:\. ?\. ?\.|…+|中略) ?[\])）]|\.(?: ?\.){2,}(?!\d)|\.{3}|[…⋯]+"
_GAP = re.compile(rf"({_ELLIPSIS}|\[[^\[\]]*\]|［[^［］]*］|〔[^〔〕]*〕|{OPAQUE})")
_OPENS_WORD = re.compile(rf"(?<!\w)\[([^\W\d_]+)\](?=[^\W\d_{SPACELESS}])")
_OPENING = re.compile(rf"(?:[{PUNCTUATION.replace('.', '')}]|\.(?!\d)|[—―]|--+|[-–] )*")


class Gap(NamedTuple):
    """The ellipses and brackets between two pieces, or at one end of the quotation."""

    marks: tuple[str, ...] = ()

    @property
    def brackets(self) -> list[str]:
        return [mark for mark in self.marks if not re.fullmatch(_ELLIPSIS, mark)]

    @property
    def elides(self) -> bool:
        return len(self.brackets) < len(self.marks)

    @property
    def reach(self) -> int:
        """How much of the source it may leave out."""
        return _LONGEST_ELLIPSIS if self.elides else _LONGEST_BRACKET


class Piece(NamedTuple):
    words: str
    closing: str
    """Its last punctuation, which the source need not have."""
    letters: str
    lead: int
    """How many characters stand before its first letter, if it has one."""
    cut: bool
    """Its last word goes on in a bracket, as in `lower[s]`."""


class Split(NamedTuple):
    pieces: list[Piece]
    gaps: list[Gap]
    """One before each piece, and one after the last."""
    literal: bool


@lru_cache(maxsize=1024)  # a quotation that fails is looked for in every other work
def splits(quotation: str) -> list[Split]:
    """The ways to read it: as it is, since a source may have brackets and stars of its own, and as marked up."""
    quotation = re.sub(f"[\0{UNSEEN}{ANY_CASE}]", "", quotation)
    literal = loosen(quotation)
    plain = loosen(readable(quotation, "cut markdown").replace(BLANK, ""))
    found = [_split([literal], True)]
    for words in dict.fromkeys([literal, plain]):
        # A bracket that opens a word, as in `[T]he`, may change only its case.
        parts = _GAP.split(_OPENS_WORD.sub(lambda match: "".join(ANY_CASE + char for char in match[1]), words))
        if parts != [literal]:
            found.append(_split(parts, False))
    return [each for each in found if any(char.isalnum() for piece in each.pieces for char in piece.words)]


def _split(parts: list[str], literal: bool) -> Split:
    pieces, gaps = [], [Gap()]
    for part, mark in zip(parts[::2], [*parts[1::2], ""], strict=True):
        opening = _OPENING.match(part)
        whole = part[opening.end() if opening else 0 :].rstrip()
        words = whole.rstrip(PUNCTUATION + "—―").removesuffix("--").removesuffix(" -").removesuffix(" –").rstrip()
        if words.strip("\"' "):
            lead = next((at for at, char in enumerate(words) if letters(char)), 0)
            cut = mark.startswith("[") and part[-1].isalpha() and not Gap((mark,)).elides
            pieces.append(Piece(words, whole[len(words) :], letters(words), lead, cut))
            gaps.append(Gap())
        if mark:
            gaps[-1] = Gap((*gaps[-1].marks, mark))
    return Split(pieces, gaps, literal)


def spellings(quotation: str) -> set[str]:
    """What a source's whole passage may be, as it is compared, if these words are a faithful copy of all of it."""
    words, ends = loosen(quotation), PUNCTUATION + "-"
    bodies = {words.rstrip(ends), (words[:1].swapcase() + words[1:]).rstrip(ends)}
    return {words, *(body + end for body in bodies for end in ("", *ends.strip()))}
