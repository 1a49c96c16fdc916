"""Compared forms and their hashes: what must be equal for a passage to pass."""

import re
from hashlib import sha256

from cite2site_adapters import Document, Span

from ..ledger.receipt import Form

# Looking further back than any real line's start would make a minified file cost its size for each citation.
_LONGEST_LINE = 4096
_LINE_END = re.compile(r"\s*?(?:\n|\Z)")


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def content_hash(text: str) -> str:
    return f"sha256:{digest(text)}"


def form_at(document: Document, start: int, end: int) -> Form:
    spans = document.code_spans(start, end)
    return "prose" if not spans else "code" if spans == [(start, end)] else "mixed"


class CodeForms(dict[Span, str]):
    """Each block of code in one text, worked out once. Copies of a passage that overlap share their blocks."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __missing__(self, span: Span) -> str:
        return self.setdefault(span, _code_form(self._text, *span))


def compared_form(
    document: Document, start: int, end: int, words: str, form: Form, blocks: CodeForms | None = None
) -> str:
    """`words` is the same range in the stream."""
    if form == "prose":
        return words
    if form == "code":
        return _code_form(document.text, start, end)
    blocks = CodeForms(document.text) if blocks is None else blocks
    return "\0".join([words, *map(blocks.__getitem__, document.code_spans(start, end))])


def _code_form(text: str, start: int, end: int) -> str:
    """The lines without trailing white space, and without the indentation that they all share."""
    lines = [line.rstrip() for line in text[start:end].split("\n")]
    if len(lines) > 1:
        lead = _line_before(text, start)
        lines[0] = lead[: len(lead) - len(lead.lstrip())] + lines[0]
    indents = {line[: len(line) - len(line.lstrip())] for line in lines if line} or {""}
    low, high = min(indents), max(indents)
    shared = next((at for at, char in enumerate(low) if char != high[at]), len(low))
    return "\n".join(line[shared:] for line in lines)


def _line_before(text: str, at: int) -> str:
    floor = max(0, at - _LONGEST_LINE)
    newline = text.rfind("\n", floor, at)
    return text[newline + 1 : at] if newline >= 0 or not floor else "…"


def whole_lines(text: str, start: int, end: int) -> tuple[int, int]:
    """A range widened to the lines that it touches, less their outer white space."""
    after = text[end : end + _LONGEST_LINE].partition("\n")[0]
    before = _line_before(text, start)
    if before == "…" or len(after) == _LONGEST_LINE:
        return start, end
    return start - len(before.lstrip()), end + len(after.rstrip())


def fills_lines(text: str, start: int, end: int) -> bool:
    return _LINE_END.match(text, end) is not None and not _line_before(text, start).strip()
