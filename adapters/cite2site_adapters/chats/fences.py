"""The code in a message that is written in Markdown."""

from ..protocol import Span
from ..text.markdown import MarkdownDocument


def markdown_fences(text: str) -> list[Span]:
    if "```" not in text and "~~~" not in text:
        return []
    # A message has no front matter, and the blank line keeps a rule at its top from being read as that.
    spans = MarkdownDocument(f"\n{text}").code_spans(1, len(text) + 1)
    return [(start - 1, end - 1) for start, end in spans]
