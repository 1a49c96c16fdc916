"""Hold a quotation against one cited passage, by the same comparison as against a whole work."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from cite2site_adapters import Document, Span
from cite2site_adapters.protocol import clipped

from .quoted import QuotedDocument
from .readable import blanked, latex_notes, readable, syntax_of


class Source:
    """A passage's words, made ready once for all the quotations of them."""

    def __init__(self, text: str, typeset: bool = False) -> None:
        """Text that was extracted from a layout is `typeset`: it may have lost or gained spaces between letters."""
        passage = Document()
        passage.text, passage.typeset = text, typeset
        self._readings = [QuotedDocument(passage, "cut markdown")]

    def compare(self, quotation: str) -> Literal["faithful", "doubtful", "absent"]:
        verdicts = {found.verdict for each in self._readings if (found := each.find(quotation))}
        return "absent" if not verdicts else "doubtful" if verdicts == {"doubtful"} else "faithful"


class CitedPassages:
    """Makes sources of one document's passages. One may begin inside a link, so the markup is read as a whole."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def text(self) -> str:
        return readable(self.document.text, syntax_of(self.document))

    @cached_property
    def notes(self) -> list[Span]:
        return latex_notes(self.document.text) if syntax_of(self.document) == "latex" else []

    def source(self, span: Span, words: str) -> Source:
        """`words` are those that the citation stands for."""
        document = self.document
        return _Placed(self, span) if document.text[slice(*span)] == words else Source(words, document.typeset)


class _Placed(Source):
    def __init__(self, passages: CitedPassages, span: Span) -> None:
        start, end = span
        # Words that were cited in a comment, or as struck out, are at home there.
        inactive = [each for each in passages.document.inactive(start, end) if start < each.start or each.end < end]
        notes = [(first - start, last - start) for first, last in clipped(passages.notes, start, end)]
        texts = (
            blanked(passages.text[start:end], (each[:2] for each in inactive if each.kind != kept), start)
            for kept in (None, "comment")
        )
        self._readings = [
            QuotedDocument(_Part(passages.document, start, text), "plain", notes) for text in dict.fromkeys(texts)
        ]


class _Part(Document):
    """A range of a document, with offsets of its own."""

    def __init__(self, whole: Document, base: int, text: str) -> None:
        self._whole, self._base = whole, base
        self.text, self.typeset = text, whole.typeset
        self.margins = self._own(whole.margins)

    def footnotes_in(self, start: int, end: int) -> Sequence[Span]:
        return self._own(self._whole.footnotes_in(self._base + start, self._base + min(end, len(self.text))))

    def _own(self, spans: Sequence[Span]) -> list[Span]:
        base = self._base
        return [(start - base, end - base) for start, end in clipped(spans, base, base + len(self.text))]
