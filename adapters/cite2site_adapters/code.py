"""Source code, configuration and any text of unknown type: spacing counts."""

from .protocol import Span
from .text import TextAdapter, TextDocument


class CodeDocument(TextDocument):
    def code_spans(self, start: int, end: int) -> list[Span]:
        return [(start, end)]


ADAPTER = TextAdapter("code", CodeDocument)
