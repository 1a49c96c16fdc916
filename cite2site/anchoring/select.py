"""Turn a quote, an address or offsets into the exact passage that it means."""

from collections.abc import Mapping

from cite2site_adapters import AdapterError, Document, Region, Span

from ..errors import C2SError
from .edges import CLEAN
from .passages import Passages
from .stream import loosen

_MOST_LISTED = 20


def by_address(document: Document, kind: str, value: str) -> Region:
    try:
        return document.region(kind, value)
    except AdapterError as error:
        raise C2SError(error.code, error.message, error.hint) from None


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
    start, end = passages.stream.trim(*passages.stream.from_source(region.start, region.end))
    if start >= end or not passages.document.text[region.start : region.end].strip():
        raise _empty()
    return Region(*passages.stream.to_source(start, end), region.unit)


def by_quote(passages: Passages, quote: str, occurrence: int | None, within: Region | None) -> Region:
    words = loosen(quote, passages.document.hyphenated)
    if not words:
        raise _empty()
    places = passages.find(words) if "\0" not in words else []
    if len(places) > passages.limit:
        raise C2SError(
            "quote_ambiguous",
            f"The quote has more than {passages.limit} occurrences.",
            "Quote more of the passage, or select it with --lines.",
        )
    whole = [at for at in places if passages.edges(at, at + len(words), False) == (CLEAN, CLEAN)]
    spans = [span for at in whole if (span := passages.source_span(at, at + len(words)))]
    if within:
        spans = [span for span in spans if span[0] < within.end and span[1] > within.start]
    if not spans:
        raise QuoteNotFound(words, splits_token=bool(places) and not whole, outside=bool(whole))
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


def _empty() -> C2SError:
    return C2SError("selection_empty", "The selection is empty, or only white space.", "Select some words.")
