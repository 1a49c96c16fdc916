"""Receipts for the words that Cite2Site 1.0 accepted. It kept their offset, and nothing of their surroundings."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cite2site_adapters import TEXT_ADAPTERS, Document, Region, Span, adapter_named
from cite2site_adapters.registry import raw_adapter

from ..anchoring.edges import CLEAN
from ..anchoring.forms import compared_form, content_hash, digest, form_at
from ..anchoring.probes import probe_of
from ..anchoring.stream import NORMALISER, loosen
from ..anchoring.twins import DISTINCTIVE
from ..citations.reading import Reading
from ..citations.requests import Selection
from ..ledger.receipt import Fingerprint, Form, Place, Receipt
from ..replay.outcome import Unreadable
from ..workspace.artifacts import choose_adapter
from ..workspace.evidence import Files

# Text this alike, this near the old offset, may be the passage after an edit. It only ever fails a citation.
_ALIKE, _NEAR = 80, 1000


class Quote(NamedTuple):
    artifact: str
    start: int
    line: int
    text: str

    @property
    def words(self) -> str:
        """Without the outer white space and byte-order mark that 1.0 kept."""
        return self.text.removeprefix("\ufeff").strip() or self.text

    @property
    def offset(self) -> int:
        return self.start + self.text.index(self.words)

    @property
    def lead(self) -> str:
        """The white space before the words, which in code is their indentation."""
        return self.text[: self.offset - self.start].removeprefix("\ufeff")


class OldQuotes:
    """One artifact as it is now, read once for all its quotes."""

    def __init__(self, files: Files, artifact: str) -> None:
        # 1.0 read every file as its source text, HTML and CSV too.
        usual = choose_adapter(artifact, None)
        self._adapter = usual if usual.name in TEXT_ADAPTERS else adapter_named(raw_adapter(artifact) or "code")
        self._reading: Reading | None = None
        self._bom_length = 0
        """1.0 counted a byte-order mark as a character."""
        try:
            self._reading = Reading(files, artifact, self._adapter.name, {})
        except Unreadable:
            return  # replay will say why
        with open(files.roots.path_of(artifact), "rb") as file:
            self._bom_length = int(file.read(3) == b"\xef\xbb\xbf")

    def in_force(self, quotes: Sequence[Quote]) -> list[tuple[Receipt, str]]:
        """A full receipt for each quote that is surely found, and one of its words alone for each of the rest."""
        if (reading := self._reading) is None:
            return [self.words_only(quote) for quote in quotes]
        reading.expect([Selection(quote=quote.words) for quote in quotes])
        copies = [self._copies(reading, quote) for quote in quotes]
        alone = {quote.words: (quote, spans[0]) for quote, spans in zip(quotes, copies, strict=True) if len(spans) == 1}
        shifts = Counter(span[0] - quote.offset for quote, span in alone.values())
        found: dict[int, Region] = {}
        results: dict[int, tuple[Receipt, str]] = {}
        for index, (quote, spans) in enumerate(zip(quotes, copies, strict=True)):
            count = len(spans) or 1
            if len(spans) == 1 and self._in_place(reading.document, quote, spans[0]):
                found[index] = Region(*spans[0])
            elif len(spans) == 1 and len(loosen(quote.words)) >= DISTINCTIVE:
                # If another passage shifted by as much, both only moved.
                if shifts[spans[0][0] - quote.offset] > 1 or not _may_be_edited(reading.document, quote, spans[0]):
                    found[index] = Region(*spans[0])
                count = 0
            if index not in found:
                results[index] = self.words_only(quote, count)
        receipts = reading.receipts([(region, Selection(quote=quotes[i].words)) for i, region in found.items()])
        for (index, region), receipt in zip(found.items(), receipts, strict=True):
            results[index] = receipt, reading.text(region)
        return [results[index] for index in range(len(quotes))]

    def _copies(self, reading: Reading, quote: Quote) -> list[Span]:
        document, as_code = reading.document, _fingerprint(quote, "code", 1).digest
        return [
            span
            for span in _places(reading, quote)
            if form_at(document, *span) == "prose"
            or digest(compared_form(document, *span, "", "code")) == as_code
            # The quote may lack its first line's indentation, or some of it.
            or (not quote.lead and document.text[slice(*span)] == quote.words)
            or self._in_place(document, quote, span)
        ]

    def _in_place(self, document: Document, quote: Quote, span: Span) -> bool:
        if span[0] + self._bom_length != quote.offset:
            return False
        return document.text.startswith(quote.text.removeprefix("\ufeff"), max(0, quote.start - self._bom_length))

    def _form(self, quote: Quote) -> Form:
        """Code is the stricter form, so it is taken wherever the words may have been code."""
        fenced = self._adapter.name == "markdown" and ("```" in quote.words or "~~~" in quote.words)
        if fenced or self._adapter.name == "code":
            return "code"
        if self._reading is None:
            return "prose"
        document = self._reading.document
        places = [(quote.offset, quote.offset + len(quote.words)), *_places(self._reading, quote)]
        return "code" if any(document.code_spans(*place) for place in places) else "prose"

    def words_only(self, quote: Quote, copies: int = 1) -> tuple[Receipt, str]:
        """With no sides, it passes only as the one copy of a long passage; with `copies` other than 1, never."""
        words = quote.words
        start = max(0, quote.offset - self._bom_length)
        line = quote.line + quote.lead.count("\n")
        last = line + words.count("\n")
        address = f"lines {line}-{last}" if last > line else f"line {line}"
        place = Place(quote.artifact, start, start + len(words), address, line)
        options = dict(self._reading.document.options) if self._reading else {}
        mark = _fingerprint(quote, self._form(quote), copies)
        name, version = self._adapter.name, self._adapter.version
        receipt = Receipt(place, name, version, NORMALISER, "none", "", "", content_hash(words), mark, options or None)
        return receipt, words


def _fingerprint(quote: Quote, form: Form, copies: int) -> Fingerprint:
    alone = Document()
    alone.text = quote.lead + quote.words
    words = loosen(quote.words) or " "  # 1.0 let white space be cited, and no search here finds it
    probe = probe_of(words)
    compared = compared_form(alone, len(quote.lead), len(alone.text), words, form)
    return Fingerprint(form, digest(compared), probe.length, (probe.head, probe.whole), copies=copies)


def _places(reading: Reading, quote: Quote) -> list[Span]:
    """Where the words stand as whole tokens, however they are spaced."""
    passages, words = reading.passages, loosen(quote.words)
    spans = []
    for at in passages.find(words) if words and "\0" not in words else ():
        span = passages.source_span(at, at + len(words))
        if span and passages.edges(at, at + len(words), form_at(reading.document, *span) == "code") == (CLEAN, CLEAN):
            spans.append(span)
    return spans


def _may_be_edited(document: Document, quote: Quote, span: Span) -> bool:
    """Whether the passage may have been edited where it stood, so that this copy only quotes the old wording."""
    from rapidfuzz.fuzz import partial_ratio

    first, last = max(0, quote.offset - _NEAR), quote.offset + len(quote.words) + _NEAR
    around = [document.text[first : min(last, span[0])], document.text[max(first, span[1]) : last]]
    # A part shorter than the words would be looked for in them, not they in it.
    padding = "\0" * len(quote.words)
    return any(partial_ratio(quote.words, part + padding, score_cutoff=_ALIKE) for part in around)
