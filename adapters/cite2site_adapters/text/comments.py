"""Comments read as prose, so that they can be wrapped anew."""

import re
from collections.abc import Sequence

from ..protocol import Change, Document, Inactive, Setting, Span, View, clipped, spliced, touched

_OPENING = re.compile(r"#+:?|//[/!]?|--|;+|/\*")


class CommentView(View):
    """The source with a space for each mark that begins a line of a comment. Its offsets are the source's."""

    def __init__(self, source: Document, comments: Sequence[Inactive]) -> None:
        self._source, self._comments = source, [each[:2] for each in comments]
        bare = ((start, end, _unmarked(source.text[start:end], self._mark(start))) for start, end in self._comments)
        self.text = spliced(source.text, bare)

    def _mark(self, start: int) -> str:
        """The mark that goes on with a comment. Any other, such as a list's `*` after a `#`, is one of its words."""
        opening = _OPENING.match(self._source.text, start)
        return "" if not opening else "*" if opening[0] == "/*" else opening[0]

    def from_source(self, start: int, end: int) -> Span | None:
        if clipped(self._comments, start, end) != [(start, end)] or not (words := self.text[start:end]).strip():
            return None
        return end - len(words.lstrip()), start + len(words.rstrip())

    def to_source(self, start: int, end: int) -> Span:
        return start, end

    def code_spans(self, start: int, end: int) -> list[Span]:
        return [] if clipped(self._comments, start, end) == [(start, end)] else [(start, end)]

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        return self._source.inactive(start, end)

    def setting(self, start: int, end: int) -> Setting | None:
        return self._source.setting(start, end)

    def change(self, old: str, start: int, end: int) -> Change | None:
        """Where a comment is what was cited, its words are the evidence, and only their wrapping is minor."""
        comments = touched(self._comments, start, end)
        mark = self._mark(comments[0][0]) if comments else ""
        new = self._source.text[start:end]
        return "layout" if _unmarked(old, mark).split() == _unmarked(new, mark).split() else None


def _unmarked(text: str, mark: str) -> str:
    if not mark:
        return text
    return re.sub(rf"(?m)^([ \t]*){re.escape(mark)}(?=\s|\Z)", lambda found: found[1] + " " * len(mark), text)
