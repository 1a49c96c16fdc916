"""Markdown, as its source: prose, but for fenced code and front matter."""

import re
from collections.abc import Sequence
from functools import cached_property

from ..protocol import Inactive, Span, clipped, spliced, touched
from .lines import TextAdapter
from .markup import MARKDOWN, Markup
from .outline import Outline
from .prose import TextDocument

# A full parser would cost more than all the rest of a check, and only the fences matter here.
_FENCE = re.compile(r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+|~{3,}+)(.*)$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#])(?:.*\n)+?(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^([ \t]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?)(>(?:[ \t]*+>)*+)", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


class MarkdownDocument(TextDocument):
    @cached_property
    def _blocks(self) -> list[Span]:
        front = _FRONT_MATTER.match(self.text)
        blocks = [front.span()] if front else []
        opener = None
        for fence in _FENCE.finditer(self.text, front.end() if front else 0):
            marks, rest = fence.groups()
            if opener is None:
                if not (marks[0] == "`" and "`" in rest):
                    opener = fence
            elif marks.startswith(opener[1]) and not rest.strip():
                blocks.append((opener.start(), fence.end()))
                opener = None
        if opener:
            blocks.append((opener.start(), len(self.text)))
        return blocks

    @cached_property
    def continuations(self) -> list[Span]:  # type: ignore[override]
        """The marks that open a block quote or change its depth are not among them, so `> 50` never reads as `50`."""
        spans, depth, done = [], 0, 0
        for marks in _QUOTE_MARKS.finditer(self._prose) if ">" in self.text else ():
            same_block = not marks[1].strip() and not _BLANK_LINE.search(self._prose, done, marks.start())
            if same_block and marks[2].count(">") == depth:
                spans.append(marks.span(2))
            depth, done = marks[2].count(">"), marks.end()
        return spans

    def code_spans(self, start: int, end: int) -> list[Span]:
        return clipped(self._blocks, start, end)

    @cached_property
    def _markup(self) -> Markup:
        return MARKDOWN

    @cached_property
    def _prose(self) -> str:
        return spliced(self.text, ((start, end, "\n" * (end - start)) for start, end in self._blocks))

    @cached_property
    def _code_comments(self) -> list[Inactive]:
        """Only those that fill a line, whatever the fence's language: naming that must not change what is in force."""
        return [
            Inactive(start + first, start + last, kind)
            for start, end in self._blocks
            if not touched(self._inactive, start, end)
            for first, last, kind in Outline(self.text[start:end], "").comments
        ]

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return sorted([*super().inactive(start, end), *touched(self._code_comments, start, end)])

    def statement(self, start: int, end: int) -> Span | None:
        in_code = self.code_spans(start, end) == [(start, end)] and not touched(self._code_comments, start, end)
        return Outline(self.text, "").statement(start, end) if in_code else None


ADAPTER = TextAdapter("markdown", MarkdownDocument)
