"""Code written out again from its tokens, in one fixed layout. Searching it is comparing by syntax."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ..protocol import Document, Setting, Span, View, unparsable
from .tokens import BEGIN, CLOSE, END, OPEN, UNPARSED, Token

_DEEPEST = 50


class SyntaxView(View):
    """A statement begins a line, and so does an item between brackets."""

    def __init__(self, source: Document, tokens: Sequence[Token]) -> None:
        self._source, self._tokens = source, tokens
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._partners: dict[int, int] = {}
        self._statements: list[int] = []
        """The tokens that begin one."""
        pieces, at, before, opened = [], 0, "", []
        for index, token in enumerate(tokens):
            text = token.text
            if token.begins or text in (BEGIN, END) or before in (BEGIN, END):
                self._statements.append(index)
                gap = "\n" + "\t" * min(token.depth, _DEEPEST)
            elif before in ("(", "[", "{", ",") or text in (")", "]", "}", ","):
                gap = "\n" + "\t" * min(token.depth + (text not in (")", "]", "}")), _DEEPEST)
            else:
                gap = " "
            if text == OPEN:
                opened.append(index)
            elif text == CLOSE and opened:
                self._partners[index] = opened[-1]
                self._partners[opened.pop()] = index
            pieces += [gap, before := text]
            self._starts.append(at + len(gap))
            self._ends.append(at := at + len(gap) + len(text))
        self.text = "".join(pieces)
        self._statements.append(len(tokens))
        self._written = [index for index, token in enumerate(tokens) if token.start < token.end]

    def _touched(self, start: int, end: int) -> Sequence[int]:
        """The tokens that a range of the source overlaps."""
        first = bisect_right(self._written, start, key=lambda index: self._tokens[index].end)
        return self._written[first : bisect_left(self._written, end, key=lambda index: self._tokens[index].start)]

    def _span(self, first: int, last: int) -> Span:
        """With the marks of the operations that lie wholly inside."""
        while True:
            before, after = self._partners.get(first - 1, -1), self._partners.get(last + 1, -1)
            if first <= before <= last + 1:
                first, last = first - 1, max(last, before)
            elif first <= after <= last:
                last += 1
            else:
                return self._starts[first], self._ends[last]

    def from_source(self, start: int, end: int) -> Span | None:
        if not (touched := self._touched(start, end)):
            return None
        tokens = [self._tokens[index] for index in touched]
        if broken := next((token for token in tokens if token.text == UNPARSED), None):
            raise unparsable(self._source.line(broken.start))
        return self._span(touched[0], touched[-1]) if start <= tokens[0].start and tokens[-1].end <= end else None

    def _held(self, start: int, end: int) -> tuple[Token, Token]:
        """The first and last written tokens of a range. Of one that has only marks, the next such token."""
        low = bisect_left(self._written, bisect_right(self._ends, start))
        high = bisect_left(self._written, bisect_left(self._starts, end))
        low = min(low, len(self._written) - 1)
        return self._tokens[self._written[low]], self._tokens[self._written[max(low, high - 1)]]

    def to_source(self, start: int, end: int) -> Span:
        first, last = self._held(start, end)
        return first.outer[0], last.outer[1]

    def near(self, source_offset: int) -> int:
        following = bisect_left(self._tokens, source_offset, key=lambda token: token.start)
        return self._starts[following] if following < len(self._starts) else len(self.text)

    def nesting(self, offset: int) -> tuple[str, ...]:
        return self._held(offset, offset + 1)[0].nesting

    def code_spans(self, start: int, end: int) -> list[Span]:
        return [(start, end)]

    def setting(self, start: int, end: int) -> Setting | None:
        first, last = self._held(start, end)
        return self._source.setting(first.start, last.end)

    def statement(self, start: int, end: int) -> Span:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        first = self._statements[max(0, bisect_right(self._statements, first) - 1)]
        return self._starts[first], self._ends[self._statements[bisect_left(self._statements, last)] - 1]

    def around(self, kind: str, start: int, end: int) -> Span | None:
        if kind == "statements":
            return self.statement(start, end)
        first, last = self._held(start, end)
        unit = (0, len(self._source.text)) if kind == "code" else self._source.around(kind, first.start, last.end)
        touched = self._touched(*unit) if unit else ()
        return self._span(touched[0], touched[-1]) if touched else None
