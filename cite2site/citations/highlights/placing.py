"""Find highlights in their document. Only the same words count, never similar ones."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cite2site_adapters import AdapterError, Span
from cite2site_adapters.pdf.document import PdfDocument

from ...anchoring.edges import CLEAN
from ...anchoring.page_breaks import passed_over
from ...anchoring.passages import Passages
from ...anchoring.select import QuoteNotFound, any_occurrences, is_pictures
from ...anchoring.stream import loosen
from ...errors import C2SError
from .highlight import Highlight

_LONG = 32
"""A shorter quote could stand anywhere by chance, so what the highlight knows of its place must agree."""
_CONTEXT, _NEAR = 32, 16
_LONGEST_WORD = 200
_SPACE = re.compile(r"[\s\u200b]+")
_BROKEN_WORD = re.compile(r"(?<![\W\d_])[-\u2010](?![\W\d_])")
_WORD = re.compile(r"\w")
_BY_HAND = "Cite it with `c2s cite-selection`."


class Piece(NamedTuple):
    """One passage of a highlight."""

    start: int
    end: int
    widened: bool


def _squeezed(text: str) -> str:
    """Without what two programs that extract the same page disagree on: spaces, ligatures and raised figures."""
    return _BROKEN_WORD.sub("", _SPACE.sub("", unicodedata.normalize("NFKC", loosen(text))))


class _Copies:
    """The places of one quote, which can be looked up by their surroundings."""

    def __init__(self, text: str, spans: list[Span], whole: list[Span]) -> None:
        """`whole` are those that cut no word."""
        self.spans, self.whole = spans, whole
        reach = 8 * _CONTEXT  # most of it may be indentation
        self._sides = [(_squeezed(text[max(0, a - reach) : a]), _squeezed(text[b : b + reach])) for a, b in spans]
        self._by_widths: dict[tuple[int, int], dict[tuple[str, str], list[Span]]] = {}

    def between(self, prefix: str, suffix: str) -> list[Span]:
        if (widths := (len(prefix), len(suffix))) == (0, 0):
            return []
        if widths not in self._by_widths:
            found = self._by_widths[widths] = defaultdict(list)
            for span, (before, after) in zip(self.spans, self._sides, strict=True):
                found[before[-len(prefix) :] if prefix else "", after[: len(suffix)]].append(span)
        return self._by_widths[widths].get((prefix, suffix), [])


class Placer:
    def __init__(self, passages: Passages, highlights: Sequence[Highlight]) -> None:
        self._passages, self._document = passages, passages.document
        self._covered: dict[str, list[Span]] = defaultdict(list)
        """What lies under each highlight's shapes, by its identity."""
        self._searches: dict[str, tuple[list[_Copies], Iterator[list[Span]]]] = {}
        pages: dict[int, list[Highlight]] = defaultdict(list)
        for highlight in highlights:
            for page in highlight.shapes:
                pages[page].append(highlight)
        if isinstance(document := self._document, PdfDocument):
            for page in sorted(page for page in pages if 0 <= page < len(document.breaks)):
                try:
                    covered = document.under(page, [each.shapes[page] for each in pages[page]])
                except AdapterError as error:
                    raise C2SError(error.code, f"Cannot read page {page + 1}. {error.message}", error.hint) from None
                for highlight, spans in zip(pages[page], covered, strict=True):
                    self._covered[highlight.identity] += spans
        quotes = (each.quote for each in highlights if each.quote and not each.shapes)
        passages.expect(loosen(quote, self._document.hyphenated) for quote in quotes)

    def place(self, highlight: Highlight) -> list[Piece]:
        """Several, where text that is not highlighted stands among its words, as a caption between columns does."""
        if highlight.quote is None:
            spans = highlight.spans
        elif highlight.shapes and isinstance(self._document, PdfDocument):
            spans = self._by_shapes(highlight, highlight.quote)
        else:
            spans = [self._by_context(highlight, highlight.quote)]
        pieces: list[Piece] = []
        for piece in filter(None, map(self._widened, self._joined(spans))):
            if pieces and self._is_passable(pieces[-1].end, piece.start):
                last = pieces.pop()
                piece = Piece(last.start, max(last.end, piece.end), last.widened or piece.widened)
            pieces.append(piece)
        if not pieces:
            hint = "Its words were deleted, or it marks a picture. A scan needs OCR first."
            raise C2SError("selection_empty", "It marks no text.", hint)
        return pieces

    def _joined(self, spans: Sequence[Span]) -> list[Span]:
        joined: list[Span] = []
        for start, end in sorted(spans):
            if joined and not _WORD.search(self._document.text, joined[-1][1], start):
                start, end = joined[-1][0], max(end, joined.pop()[1])
            joined.append((start, end))
        return joined

    def _is_passable(self, start: int, end: int) -> bool:
        """Whether a gap has only what a quote may pass over: running heads, page numbers and footnotes."""
        text = self._document.text
        for first, last in passed_over(self._document, (start, end), True, True) if start < end else ():
            if _WORD.search(text, start, first):
                return False
            start = max(start, last)
        return not _WORD.search(text, start, end)

    def _widened(self, span: Span) -> Piece | None:
        """To whole words and numbers. None if it has no text."""
        if span[0] >= span[1]:
            return None
        passages = self._passages.holding(*span)
        first, last = passages.stream.trim(*passages.stream.from_source(*span))
        if first >= last:
            return None
        starts, ends = range(first, first - _LONGEST_WORD, -1), range(last, last + _LONGEST_WORD)
        start = next((at for at in starts if passages.edges(at, last, False)[0] == CLEAN), first)
        end = next((at for at in ends if passages.edges(first, at, False)[1] == CLEAN), last)
        return Piece(*passages.stream.to_source(start, end), (start, end) != (first, last))

    def _by_shapes(self, highlight: Highlight, quote: str) -> Sequence[Span]:
        """Zotero lets its user edit the text, and the file may have been replaced, so text and shapes must agree."""
        spellings = quote, html.unescape(quote)
        document, covered = self._document, self._joined(self._covered[highlight.identity])
        if _squeezed(" ".join(document.text[start:end] for start, end in covered)) in map(_squeezed, spellings):
            return covered
        first, last = min(highlight.shapes), max(highlight.shapes)
        if first < 0 or last >= len(document.breaks):
            message = f"It is on page {last + 1}, and the file has {len(document.breaks)}."
            raise C2SError("range_invalid", message, "The file may have been replaced.")
        if not quote.strip():
            return covered
        pages = document.region("page", f"{first + 1}-{last + 1}")[:2]
        if is_pictures(document, *pages):
            raise C2SError("artifact_image_only", f"Page {first + 1} is an image.", "Run OCR on the file first.")
        found = next(filter(None, any_occurrences(self._passages.part(*pages), quote)), [])
        under = [span for span in found if any(span[0] < end and start < span[1] for start, end in covered)]
        whole = self._whole(under or found)
        if len(whole) == 1 and (under or len(quote) >= _LONG):
            return whole
        if whole:
            raise _unsettled(len(whole), "its position")
        hint = f"The text was edited, or Zotero extracts the page otherwise. {_BY_HAND}"
        if len(covered) == 1:
            (start, end), words = covered[0], loosen(document.text[slice(*covered[0])])
            hint += f" It covers --start {start} --end {end}: {words[:400]}{'…' * (len(words) > 400)}"
        raise C2SError("quote_not_found", f"Its text is not on page {first + 1}.", hint)

    def _by_context(self, highlight: Highlight, quote: str) -> Span:
        prefix, suffix = _squeezed(highlight.prefix)[-_CONTEXT:], _squeezed(highlight.suffix)[:_CONTEXT]
        near_prefix, near_suffix, long = prefix[-_NEAR:], suffix[:_NEAR], len(quote) >= _LONG
        count, cut = 0, False
        for copies in self._copies_of(quote):
            both = copies.between(prefix, suffix) or copies.between(near_prefix, near_suffix)
            if len(both) > 1:
                raise _unsettled(len(both), "the text around it")
            one = copies.between(near_prefix, "")[:2] + copies.between("", near_suffix)[:2]
            agreed = both or (one if len(copies.spans) == 1 or len(quote) >= _NEAR else [])
            if len(agreed) == 1 and self._is_cut_alike(agreed[0], prefix, suffix):
                return agreed[0]
            if len(copies.whole) == 1 and (long or not (prefix or suffix)):
                return copies.whole[0]
            if len(copies.spans) == 1 and long and not (prefix or suffix):
                return copies.spans[0]
            count, cut = count or len(copies.whole), cut or bool(copies.spans)
        if count:
            raise _unsettled(count, "the text around it")
        error = QuoteNotFound(quote, cut, False)
        error.hint = f"The document may have changed since it was highlighted. {_BY_HAND}"
        raise error

    def _copies_of(self, quote: str) -> Iterator[_Copies]:
        """By each way of matching, strictest first. Highlights of the same words share one search."""
        if quote not in self._searches:
            self._searches[quote] = [], any_occurrences(self._passages, quote)
        done, ways = self._searches[quote]
        yield from done
        try:
            for spans in ways:
                done.append(_Copies(self._document.text, spans, self._whole(spans)))
                yield done[-1]
        except C2SError:
            del self._searches[quote]  # so that the next highlight gets the same refusal
            raise

    def _whole(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if (piece := self._widened(span)) and not piece.widened]

    def _is_cut_alike(self, span: Span, prefix: str, suffix: str) -> bool:
        """Whether the highlight itself knew the rest of a word that it cuts. `50` is not widened to a new `500`."""
        start, end, _ = self._widened(span) or (*span, False)
        text = self._document.text
        before, after = _squeezed(text[start : span[0]])[-_NEAR:], _squeezed(text[span[1] : end])[:_NEAR]
        return prefix.endswith(before) and suffix.startswith(after)


def _unsettled(count: int, by: str) -> C2SError:
    places = f"in {count} places" if count > 1 else "in the document"
    message = f"Its words stand {places}, and {by} does not show {'which' if count > 1 else 'that this'} is meant."
    return C2SError("quote_ambiguous", message, _BY_HAND, count=count)
