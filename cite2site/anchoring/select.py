"""Turn a quote, an address or offsets into the exact passage that it means."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

from cite2site_adapters import AdapterError, Document, Region, Span
from cite2site_adapters.protocol import touched

from ..errors import C2SError
from .edges import CLEAN, edge
from .forms import form_at
from .letters import occurrences as starts_of
from .passages import MOST_COPIES, Passages
from .readable import INVISIBLE
from .record_loose import in_one_comment
from .stream import loosen
from .typeset import loose_places, places_without, respellings

_MOST_LISTED = 20
_BESIDE_MARKUP = re.compile(rf"[*_`<>\[\])]|{INVISIBLE.pattern}")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except AdapterError as error:
        raise C2SError(error.code, error.message, error.hint) from None


def by_address(document: Document, kind: str, value: str) -> Region:
    with _refusing():
        return Region(0, len(document.text)) if kind == "whole" else document.region(kind, value)


def by_offsets(document: Document, start: int, end: int) -> Region:
    if not 0 <= start <= end <= len(document.text):
        raise C2SError(
            "range_invalid",
            f"The range {start}-{end} does not fit: the text has {len(document.text)} characters.",
            "Offsets count code points from 0, end excluded. --quote needs no counting.",
            length=len(document.text),
        )
    return Region(start, end)


def trimmed(passages: Passages, region: Region) -> Region:
    """Drop outer white space, and widen an end that would split a letter from its accent."""
    document = passages.document
    with _refusing():
        pieces = document.pieces(region.start, region.end)
    if len(pieces) > 1:
        if not (pieces := [span for piece in pieces if (span := passages.bare(*piece))]):
            raise _empty()
        if len(pieces) > 1:
            if not (gathered := document.gather(pieces)):
                message = "Invisible characters stand between the selection's parts."
                raise C2SError("selection_invalid", message, "Cite each part by itself.")
            return Region(*gathered[0])
    if pieces:
        region = Region(*pieces[0], "scope")
    bare = passages.with_margins.bare(region.start, region.end)
    if not (bare and document.text[region.start : region.end].strip()):
        raise _empty()
    start, end = bare
    if any(first < start or end < last for first, last in touched(document.pictures, start, end)):
        raise _picture()
    return Region(start, end, region.unit)


def require_keys(document: Document, region: Region) -> None:
    """A row's keys are worked out on demand, and a chosen key column may not serve."""
    with _refusing():
        for piece in document.pieces(region.start, region.end) or [region[:2]]:
            if scope := document.scope(*piece):
                list(scope.keys)


def require_syntax(document: Document, region: Region) -> None:
    with _refusing():
        if in_one_comment(document, region):
            document.view("comment")
        elif document.view("syntax").from_source(region.start, region.end) is None:
            message = "The passage begins or ends inside a token, such as a string, so it has no syntax to compare."
            raise C2SError("compare_unsupported", message, "Select whole tokens, or use --compare text.")


def occurrences(passages: Passages, quote: str, within: Region | None) -> list[Span]:
    """Each place that has the quote, in source offsets. The strictest way of matching that finds any is used."""
    document, passages = passages.document, passages.literal
    words = loosen(quote, document.hyphenated)
    if not words:
        raise _empty()
    splits = outside = False
    for reading, places in _matches(passages, words):
        whole = [place for place in places if reading.edges(*place, False) == (CLEAN, CLEAN)]
        spans = [span for place in whole if (span := reading.source_span(*place))]
        spans = [span for span in spans if not _splits_seen_word(passages, span)]
        splits, outside = splits or bool(places), outside or bool(spans)
        if spans := [span for span in spans if not within or (span[0] < within.end and span[1] > within.start)]:
            return spans
    start, end = within[:2] if within else (0, len(document.text))
    if is_pictures(document, start, end):
        raise _picture()
    error = QuoteNotFound(words, splits and not outside, outside)
    if touched(document.pictures, start, end):
        error.message += " Some pages are images, whose words can be quoted only after OCR."
    raise error


def _splits_seen_word(passages: Passages, span: Span) -> bool:
    """Whether only markup or a zero-width character parts it from the rest of a word, as `safe` in `**un**safe`."""
    text, (start, end) = passages.document.text, span
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    if not (_BESIDE_MARKUP.search(before + after) or before == ";") or form_at(passages.document, *span) != "prose":
        return False
    seen = passages.visible
    return any(edge(seen.text, at, False) != CLEAN for at in seen.from_source(start, end))


def any_occurrences(passages: Passages, quote: str) -> Iterator[list[Span]]:
    """As `occurrences`, for each way of matching in turn, and with the places that cut a word."""
    if not (words := loosen(quote, passages.document.hyphenated)):
        raise _empty()
    return ([reading.stream.to_source(*place) for place in places] for reading, places in _matches(passages, words))


def _matches(passages: Passages, words: str) -> Iterator[tuple[Passages, list[Span]]]:
    if "\0" in words:
        return
    document, readings = passages.document, dict.fromkeys([passages, passages.with_margins])
    for reading in readings:
        places = reading.find(words)
        if len(places) > reading.limit:
            hint = "Quote more of the passage, or select it by its address."
            raise C2SError("quote_ambiguous", f"The quote has more than {reading.limit} occurrences.", hint)
        # A line-end hyphen must not hide one of two copies.
        exact = [(at, at + len(words)) for at in places]
        broken = document.hyphenated and "-" in words
        yield reading, loose_places(document, reading.stream, words) if broken else exact
    if document.typeset:
        for reading in readings:
            yield reading, loose_places(document, reading.stream, words)
        for notes, marks in ((False, True), (True, False), (True, True)):
            yield passages, places_without(passages, words, notes, marks)
        for other in respellings(words):
            yield passages, loose_places(document, passages.stream, other)
    yield passages, _as_seen(passages, words)


def _as_seen(passages: Passages, words: str) -> list[Span]:
    """Where prose reads as these words, once its markup and zero-width characters are left out."""
    document, seen = passages.document, passages.visible
    if not (words := loosen(INVISIBLE.sub("", words))):
        return []
    if document.typeset:
        places = loose_places(document, seen, words)
    else:
        places = [(at, at + len(words)) for at in islice(starts_of(seen.text, words), MOST_COPIES)]
    spans = (seen.to_source(*place) for place in places if all(edge(seen.text, at, False) == CLEAN for at in place))
    return [passages.stream.from_source(*span) for span in spans if form_at(document, *span) == "prose"]


def is_pictures(document: Document, start: int, end: int) -> bool:
    """Whether a range has images and no text."""
    pictures = touched(document.pictures, start, end)
    bounds = [start, *(at for picture in pictures for at in picture), end]
    return bool(pictures) and not any(
        document.text[a:b].strip() for a, b in zip(bounds[::2], bounds[1::2], strict=True)
    )


def by_quote(passages: Passages, quote: str, occurrence: int | None, within: Region | None) -> Region:
    spans = occurrences(passages, quote, within)
    if occurrence is None and len(spans) == 1:
        return Region(*spans[0])
    if occurrence is not None and 1 <= occurrence <= len(spans):
        return Region(*spans[occurrence - 1])
    listed = [{"occurrence": n, **describe(passages.document, span)} for n, span in enumerate(spans[:_MOST_LISTED], 1)]
    where = ", ".join(f"{item['occurrence']} ({item['address']})" for item in listed)
    raise C2SError(
        "quote_ambiguous" if occurrence is None else "occurrence_invalid",
        f"The quote has {len(spans)} occurrence{'s' * (len(spans) > 1)}"
        + ("." if occurrence is None else f", so there is no occurrence {occurrence}."),
        f"Quote more of the passage, or choose with --occurrence: {where}.",
        count=len(spans),
        occurrences=listed,
    )


class QuoteNotFound(C2SError):
    def __init__(self, words: str, splits_token: bool, outside: bool) -> None:
        why = ""
        if splits_token:
            why = ": it stands only inside a longer word or number"
        elif outside:
            why = " in the selected part of the file"
        super().__init__("quote_not_found", f"The quote was not found{why}.", "Copy the words from the file.")
        self.words = words


def add_nearest(error: QuoteNotFound, document: Document, span: Span) -> None:
    error.details["nearest"] = {**describe(document, span), "text": document.text[span[0] : span[1]]}
    shown = " ".join(document.text[span[0] : span[1]].split())
    error.hint = f"The nearest passage, at {document.address(*span)}, reads: {shown[:400]}{'…' * (len(shown) > 400)}"


def describe(document: Document, span: Span) -> Mapping[str, object]:
    return {"start": span[0], "end": span[1], "address": document.address(*span)}


def _picture() -> C2SError:
    hint = "Run OCR on it first, for example with ocrmypdf; or cite all of it with --page N or --whole."
    return C2SError("artifact_image_only", "This is an image, which has no words to quote.", hint)


def _empty() -> C2SError:
    return C2SError("selection_empty", "The selection is empty, or only white space.", "Select some words.")
