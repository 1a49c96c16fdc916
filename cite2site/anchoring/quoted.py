"""Whether a work has the words that a writer quotes from it. `check` and `verify` both ask here."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct

from cite2site_adapters import Document, Span
from cite2site_adapters.protocol import touched

from .letters import Letters, occurrences
from .locators import is_elsewhere, page_name
from .omissions import beside, copies_bracket, is_doubtful
from .page_breaks import passed_over
from .pieces import OPAQUE, Gap, Piece, Split, splits
from .readable import BLANK, Syntax, blanked, latex_notes, readable, syntax_of, without_worded_marks
from .stream import loosen
from .wording import Excerpt, Match

Verdict = Literal["verbatim", "faithful", "doubtful", "wrong_page"]
_BEST_FIRST: tuple[Verdict, ...] = ("verbatim", "faithful", "doubtful", "wrong_page")

# Letters on each side of a piece, enough to see its edges and an accent that was set at the end of its line.
_CONTEXT = 60
# The most that footnotes and running heads can put between two halves of a sentence.
_LONGEST_BREAK = 6000
# Further copies of a piece that are tried. More would only help a quotation made of very common words.
_MOST_NEIGHBOURS = 20
# Scripts without spaces have no edges of words, and this is their "un-".
_NEGATING_PREFIXES = tuple("不没沒未無无非")
_UNREAD = "[a formula, image or command, which was not compared]"

_Failed = set[tuple[int, Match]]
"""The matches that the remaining pieces cannot follow, each with its place in the chain."""


class Found(Struct):
    verdict: Verdict
    span: Span
    """From the first piece to the last."""
    hidden: list[str]
    """What a doubtful ellipsis or bracket hides. A bracket that only adds is given itself."""
    page: str | None
    """Where the words are, as a reader would call it."""


class _Copy(NamedTuple):
    """One place that has all the pieces."""

    matches: list[Match]
    verdict: Verdict
    hidden: list[str]

    @property
    def span(self) -> Span:
        return self.matches[0].start, self.matches[-1].end


class QuotedDocument:
    def __init__(self, document: Document, syntax: Syntax | None = None, notes: Sequence[Span] = ()) -> None:
        """`notes` are LaTeX's footnotes, for a text whose markup has been read already."""
        self._document, self._syntax, self._notes = document, syntax or syntax_of(document), notes

    @cached_property
    def _letters(self) -> Letters:
        document = self._document
        text = without_worded_marks(readable(document.text, self._syntax))
        if not document.typeset:  # a layout is costly to examine, so that waits for a hit
            text = blanked(text, (each[:2] for each in document.inactive(0, len(text))))
        return Letters(blanked(text, document.pictures))

    @cached_property
    def _latex_notes(self) -> Sequence[Span]:
        return latex_notes(self._document.text) if self._syntax == "latex" else self._notes

    def find(self, quotation: str, locator: str = "") -> Found | None:
        """The best copy of the words, which is one on the locator's page if there is any."""
        document = self._document
        best: _Copy | None = None
        for split in splits(quotation):
            for copy in self._copies(split):
                if is_elsewhere(document, copy.span, locator):
                    copy = copy._replace(verdict="wrong_page", hidden=[])
                better = not best or _BEST_FIRST.index(copy.verdict) < _BEST_FIRST.index(best.verdict)
                if better and all(map(self._in_force, copy.matches)):
                    best = copy
                if best and (best.verdict == "verbatim" or (best.verdict == "faithful" and not split.literal)):
                    return Found(best.verdict, best.span, [], page_name(document, best.span))
        return Found(best.verdict, best.span, best.hidden, page_name(document, best.span)) if best else None

    def nearest(self, quotation: str) -> Span | None:
        """The passage that has nearly these words, if there is one."""
        from .nearest import nearest

        readings = (" ".join(piece.words for piece in split.pieces) for split in reversed(splits(quotation)))
        return next(filter(None, (nearest(self._letters, words) for words in readings)), None)

    def _in_force(self, match: Match) -> bool:
        document = self._document
        return not document.typeset or all(
            any(start <= each.start and each.end <= end for start, end in touched(document.margins, *each[:2]))
            and match.start < each.start < each.end < match.end
            for each in document.inactive(match.start, match.end)
        )

    def _copies(self, split: Split) -> Iterator[_Copy]:
        """The rarest piece is looked for everywhere, and the others only near it."""
        pieces, gaps = split.pieces, split.gaps
        text = self._letters.text
        rarest = min(range(len(pieces)), key=lambda at: text.count(pieces[at].letters)) if len(pieces) > 1 else 0
        failed: tuple[_Failed, _Failed] = set(), set()
        for match in self._matches(pieces[rarest], 0, len(self._document.text)):
            after = self._chain(match, pieces[rarest + 1 :], gaps[rarest + 1 :], False, failed[0])
            before = after and self._chain(match, pieces[:rarest][::-1], gaps[: rarest + 1][::-1], True, failed[1])
            if before and after:
                matches = [*before[:0:-1], *after]
                if (hidden := self._doubts(split, matches)) is None:
                    continue
                exact = split.literal and match.exact
                yield _Copy(matches, "doubtful" if hidden else "verbatim" if exact else "faithful", hidden)

    def _chain(
        self, first: Match, pieces: list[Piece], gaps: list[Gap], backwards: bool, failed: _Failed
    ) -> list[Match]:
        """A match, and one for each further piece in turn, as near as they can be. Empty if there are none."""
        chain: list[Match] = []
        choices = [iter([first])]
        while choices:
            match = next(choices[-1], None)
            del chain[len(choices) - 1 :]
            if match is None:
                choices.pop()
                if chain:
                    failed.add((len(chain) - 1, chain[-1]))
            elif len(chain) == len(pieces):
                return [*chain, match]
            elif (len(chain), match) not in failed:
                choices.append(self._neighbours(match, pieces[len(chain)], gaps[len(chain)].reach, backwards))
                chain.append(match)
        return []

    def _neighbours(self, match: Match, piece: Piece, reach: int, backwards: bool) -> Iterator[Match]:
        room = reach + 2 * len(piece.words) + _LONGEST_BREAK * self._has_breaks
        start, end = (match.start - room, match.start) if backwards else (match.end, match.end + room)
        for each in islice(self._matches(piece, max(0, start), end, backwards), _MOST_NEIGHBOURS):
            low, high = (each.end, match.start) if backwards else (match.end, each.start)
            if low <= high and (high - low <= reach or len(self._words(low, high)) <= reach):
                yield each

    @property
    def _has_breaks(self) -> bool:
        return bool(self._document.typeset or self._latex_notes)

    def _matches(self, piece: Piece, start: int, end: int, backwards: bool = False) -> Iterator[Match]:
        """The places in a range that have a piece."""
        source = self._letters
        low, high = (source.index(start), source.index(end)) if start or end < len(source.source) else (0, None)
        if piece.letters:
            hits = occurrences(source.text, piece.letters, low, high)
        elif all(source.source.find(figure, start, end) >= 0 for figure in re.findall(r"\d+", piece.words)):
            hits = occurrences(source.source, re.findall(r"\d+|.", piece.words)[0], start, end)
        else:
            return
        for hit in reversed(list(hits)) if backwards else hits:
            if match := self._compare(piece, source, 0, hit):
                yield match
        if self._has_breaks and len(piece.letters) > 1:
            for at in self._interruptions(piece.letters, low, high):
                yield from self._across(piece, at)

    def _compare(self, piece: Piece, source: Letters, base: int, hit: int) -> Match | None:
        """`base` is where `source` begins in the document."""
        if piece.letters:
            first, end = source.offset(hit), source.offset(hit + len(piece.letters) + _CONTEXT)
            start = source.offset(hit - _CONTEXT)
        else:
            first, start, end = hit, max(0, hit - 5 * _CONTEXT), hit + len(piece.words) + 5 * _CONTEXT
        text, document = source.source[start:end], self._document
        match = Excerpt(text, base + start, document.typeset).match(piece, base + first)
        # A page number has no letters, so nothing has shown yet that the piece runs over one.
        if not match and (margins := touched(document.margins, base + first, base + end)):
            text = blanked(text, margins, base + start)
            match = Excerpt(text, base + start, document.typeset).match(piece, base + first)
        if not match and document.typeset and re.search(r"\S[\d*∗¹²³⁴-⁹]|\d[^\W\d]", text):
            notes = document.footnotes_in(base + start, base + end)
            if marks := [span for span in notes if document.text[span[1] - 1] != "\n"]:
                match = Excerpt(text, base + start, True, marks).match(piece, base + first)
        return match

    def _interruptions(self, needle: str, low: int, high: int | None) -> Iterator[int]:
        """Offsets at which the letters break off, to go on a little later. One of their two ends must be whole."""
        source, size = self._letters, min(len(needle) // 2, 40)
        for hit in occurrences(source.text, needle[:size], low, high):
            count = source.agreeing(needle, hit, False)
            at, rest = hit + count, needle[count : count + size]
            if rest and source.text.find(rest, at, at + _LONGEST_BREAK) >= 0:
                yield source.offset(at)
        for hit in occurrences(source.text, needle[-size:], low, high):
            count = source.agreeing(needle, hit + size, True)
            at, rest = hit + size - count, needle[:-count][-size:]
            if rest and source.text.find(rest, max(0, at - _LONGEST_BREAK), at) >= 0:
                yield source.offset(at - 1)

    def _across(self, piece: Piece, at: int) -> Iterator[Match]:
        """The places that have a piece once the running heads or footnotes near an offset are passed over."""
        document, near = self._document, (max(0, at - _CONTEXT), at + _CONTEXT)
        if not (touched(document.margins, *near) or touched(self._latex_notes, *near) or document.footnotes_in(*near)):
            return
        room = _LONGEST_BREAK + 2 * len(piece.words)
        start, end = max(0, at - room), min(at + room, len(document.text))
        for notes in (False, True):
            passed = (
                passed_over(document, (start, end), True, False) if notes else touched(document.margins, start, end)
            )
            text = blanked(self._letters.source[start:end], [*passed, *(self._latex_notes if notes else ())], start)
            source = Letters(text)
            for hit in occurrences(source.text, piece.letters):
                match = self._compare(piece, source, start, hit)
                if match and match.start < near[1] and near[0] < match.end:
                    yield match._replace(exact=match.exact and not notes)

    def _doubts(self, split: Split, matches: Sequence[Match]) -> list[str] | None:
        """What each doubtful gap hides. None if one of them is a miscopy of the source's own bracket."""
        first, last, doubts = matches[0].start, matches[-1].end, []
        if self._letters.source.endswith(_NEGATING_PREFIXES, 0, first) and not split.gaps[0].marks:
            doubts.append(self._letters.source[first - 1])
        for index, gap in enumerate(split.gaps):
            if not gap.marks:
                continue
            cut = index > 0 and split.pieces[index - 1].cut
            stem = re.split(r"\W", split.pieces[index - 1].words)[-1] if cut else ""
            if index == 0:
                hidden = beside(gap, self._words(max(0, first - 2 * _CONTEXT), first), True)
            elif index == len(matches):
                rest = self._words(last, last + 2 * _CONTEXT)
                hidden = re.split(r"[^\w']", rest)[0] if cut else beside(gap, rest, False)
            else:
                hidden = self._words(matches[index - 1].end, matches[index].start)
            if (copied := copies_bracket(gap, hidden)) is False:
                return None
            if not copied and is_doubtful(gap, hidden, stem):
                doubts.append((stem + hidden).strip(" ,") or " ".join(gap.marks).replace(OPAQUE, _UNREAD))
        return doubts

    def _words(self, start: int, end: int) -> str:
        """A range as it reads, with a space at either end if it has one."""
        text = blanked(self._letters.source[start:end], touched(self._document.margins, start, end), start)
        return loosen(f"|{text.replace(BLANK, '')}|", True)[1:-1]
