"""The lines that lead in to a passage, as a part of its sentence: an `if` above it, or the words before its list.

They are found by indentation, which serves languages that have no parser here too.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from cite2site_adapters import Document, Span

_LINE = re.compile(r"^([ \t]*+)(\S.*)", re.MULTILINE)
_BRANCH = r"(?:else|elif|elsif|elseif)\b"
_CONDITION = re.compile(rf"(?:\}}\s*)?(?:{_BRANCH}|(?:if|unless|while|case|when|except|catch|default)\b(?!\s*[=.,]))")
_CONTINUES = re.compile(rf"[)\]]|(?:\}}\s*)?{_BRANCH}|(?:\{{|then|do)\s*$")
"""Such a line says little without the one before it at the same depth."""
_ITEM = re.compile(r"(?:[-*+•]|\d{1,9}[.)])\s|\\item\b")
_LISTED = re.compile(rf"^(?:[ \t]|{_ITEM.pattern})", re.MULTILINE)
_MARKER = 11
"""The most characters that begin an item."""
_LIST_OPENING = re.compile(r"\\begin\{(?:itemize|enumerate)\}")
_INTRODUCES = re.compile(r"[:：][*_ \t]*$")
_MOST_LINES = 20
"""Levels of nesting, or branches of one `if`, that are followed."""


class _Line(NamedTuple):
    start: int
    end: int
    parent: int
    """The nearest line above that is less indented, or -1."""
    sibling: int
    """The line before it with the same parent and indentation, or -1."""


class Leads:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text

    def of(self, start: int, end: int) -> list[Span]:
        """Those that end before the passage."""
        if self._document.code_spans(start, start + 1):
            found = self._of_code(start, end)
        else:
            # On printed pages, where a line begins is an accident.
            found = iter(()) if self._document.hyphenated else self._of_item(start)
        return sorted({span for span in found if span[1] <= start})

    @cached_property
    def _lines(self) -> list[_Line]:
        """Without comments and preprocessor lines, which may stand at any depth."""
        lines: list[_Line] = []
        above: list[tuple[int, int]] = []
        for match in _LINE.finditer(self._text):
            start, end = match.span(2)
            if match[2][0] == "#" or self._document.inactive(start, start + 1):
                continue
            depth, sibling = len(match[1].expandtabs()), -1
            while above and above[-1][0] >= depth:
                other, index = above.pop()
                sibling = index if other == depth else -1
            lines.append(_Line(start, end, above[-1][1] if above else -1, sibling))
            above.append((depth, len(lines) - 1))
        return lines

    def _line_at(self, offset: int) -> int:
        index = bisect_right(self._lines, offset, key=lambda line: line.start) - 1
        return index if index >= 0 and offset < self._lines[index].end else -1

    def _begins(self, pattern: re.Pattern[str], index: int) -> bool:
        return index >= 0 and pattern.match(self._text, *self._lines[index][:2]) is not None

    def _of_code(self, start: int, end: int) -> Iterator[Span]:
        setting = self._document.setting(start, end)
        indented = self._text[self._text.rfind("\n", 0, start) + 1] in " \t"
        if not indented or (setting and setting.kind == "key" and all(setting.names)):
            return
        if (index := self._line_at(start)) < 0:
            return
        for _ in range(_MOST_LINES):
            if (index := self._lines[index].parent) < 0:
                return
            first = self._lines[index].start
            if self._document.code_spans(first, start) != [(first, start)]:
                return
            if setting and setting.kind == "key":
                yield from self._first_member(index)
            else:
                yield from self._header(index, setting is None)

    def _first_member(self, index: int) -> Iterator[Span]:
        """An item of a list that has no name is known by what it says first."""
        start, end = self._lines[index][:2]
        if self._text[start:end].rstrip() == "{" and self._lines[index].parent >= 0:
            yield self._lines[index + 1][:2]
        elif self._text.startswith("- ", start):
            yield start, end

    def _header(self, index: int, unparsed: bool) -> Iterator[Span]:
        """A condition, with the branches before it. Where no setting names a block, its name too."""
        end = self._lines[index].end
        for _ in range(_MOST_LINES):
            start, sibling = self._lines[index].start, self._lines[index].sibling
            continues = sibling >= 0 and self._begins(_CONTINUES, index)
            if self._begins(_CONDITION, index):
                yield start, end
                end = self._lines[sibling].end
            elif unparsed and not continues:
                parameters = self._text.find("(", start, end)
                yield start, end if parameters < 0 else parameters
            if not continues:
                return
            index = sibling

    @cached_property
    def _introductions(self) -> dict[int, Span]:
        """For each line of a list's items, the line above the list that ends in a colon."""
        found: dict[int, Span] = {}
        items: set[int] = set()
        for index, line in enumerate(self._lines):
            if not self._begins(_ITEM, index):
                wrapped = index - 1 in items and self._lines[index - 1].end + 1 == line.start
                owner = index - 1 if wrapped else line.parent
            elif line.sibling in items:
                owner = line.sibling
            else:
                owner = line.parent
                before = index - 1 - self._begins(_LIST_OPENING, index - 1)
                if before >= 0 and _INTRODUCES.search(self._text, *self._lines[before][:2]):
                    found[index] = self._lines[before][:2]
            if owner in items or self._begins(_ITEM, index):
                items.add(index)
            if owner in found:
                found.setdefault(index, found[owner])
        return found

    def _of_item(self, start: int) -> Iterator[Span]:
        # Most passages are in no list, which their own paragraph shows without a pass over the file.
        paragraph = max(0, self._text.rfind("\n\n", 0, start))
        listed = _LISTED.search(self._text, paragraph, start + _MARKER)
        if listed and (lead := self._introductions.get(self._line_at(start))):
            yield lead
