"""Markdown, as its source: prose, but for fenced code and front matter."""

import re
from bisect import bisect_right
from functools import cached_property

from .protocol import Span
from .text import TextAdapter, TextDocument

# A full parser would cost more than all the rest of a check, and only the fences matter here.
_FENCE = re.compile(r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+|~{3,}+)(.*)$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#])(?:.*\n)+?(?:---|\.\.\.)[ \t]*$", re.MULTILINE)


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

    def code_spans(self, start: int, end: int) -> list[Span]:
        spans = []
        for index in range(bisect_right(self._blocks, start, key=lambda block: block[1]), len(self._blocks)):
            first, last = self._blocks[index]
            if first >= end:
                break
            spans.append((max(first, start), min(last, end)))
        return spans


ADAPTER = TextAdapter("markdown", MarkdownDocument)
