"""Find a document's references to code, and the sentence that makes each. No I/O."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cite2site_adapters import Span

from ..notes.note import Note
from .answers import ReferenceKind
from .layout import Block, blocks_of

_NUMBERS = (
    r"(?P<first>\d{1,9})(?:C\d+)?(?:(?:[-–]|(?<=\d)\.\.|(?(colon):|(?!)))L?(?P<last>\d{1,9})(?:C\d+)?)?(?!\w|\.\d)"
)
_REFERENCE = re.compile(
    # A path must start its word, and any other URL is passed over whole.
    r"(?:(?P<url>https?://[^\s<>\"'`#?|\])]++)(?:\?[\w=&-]*+)?#(?:L|(?P<colon>lines-))"
    rf"|(?<![\w./@+%:\\-])(?P<path>[\w./@+%-]++)(?:(?:\?plain=1)?(?P<anchor>#L)|:L?)){_NUMBERS}"
    r"|\w++://[^\s<>\"'`|\])]*+"
)
_TARGET = re.compile(r"\s*(?:\[(?!\^)([^\]]+)\]|\.\. +_`?([^`:]+)`?):\s*<?")
_USE = re.compile(r"\[([^\[\]]+)\](?![:(])|`([^`<>]+)`_|(?<![\w-])([\w-]+)_\b")
_LINK_TEXT_END = re.compile(r"[`*_]*(?:\]\(|\s+<)")
_PINNED = re.compile(r"/(?:[0-9a-f]{7,64}|v?\d+(?:\.\d+)+)/")
_HEADING = re.compile(r"\s*(?:#+ |([-=~^*+#\"'`])\1{2,}\s*$|\.\. |<)")
_SHELLS = {"", "sh", "bash", "shell", "console", "zsh", "text"}
_LEAST_CODE = 32
"""A shorter block, or one line of shell, is as likely to match a file by chance."""


class Reference(NamedTuple):
    kind: ReferenceKind
    text: str
    """As written. For a block, its lines without indentation or blank ones."""
    span: Span
    rows: tuple[int, ...]
    """The document's lines that it stands on, from 1."""
    claim: Span
    target: str = ""
    """The path or URL."""
    lines: tuple[int, int] = (0, 0)
    is_link: bool = False

    def renumbered(self, first: int, last: int) -> str:
        """Its text with other line numbers. One that names a single line goes on naming the first."""
        match = _REFERENCE.match(self.text)
        assert match
        text = self.text
        for group, number in (("last", last), ("first", first)):
            if match[group]:
                text = f"{text[: match.start(group)]}{number}{text[match.end(group) :]}"
        return text


def mentions(line: str) -> list[re.Match[str]]:
    """The permalinks and `path:line` references of a line."""
    found = _REFERENCE.finditer(line)
    return [each for each in found if each["url"] or (each["path"] and re.search(r"[^\W\d]", each["path"]))]


def without_numbers(line: str) -> str:
    """What correcting its references leaves as it was."""
    return _REFERENCE.sub(lambda match: match["url"] or match["path"] or match[0], line.strip())


class Page:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text, self.lines = path, text, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._note, self._blocks = Note(path, text), blocks_of(path, text)
        self._not_prose = {row for block in self._blocks for row in range(block.start, block.end)}

    def row(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def column(self, offset: int) -> int:
        return offset - self._starts[self.row(offset) - 1]

    def references(self) -> list[Reference]:
        found = [each for row in range(len(self.lines)) if row not in self._not_prose for each in self._in_line(row)]
        return sorted([*found, *filter(None, map(self._copy, self._blocks))], key=lambda each: each.span)

    def _in_line(self, row: int) -> Iterator[Reference]:
        line, offset = self.lines[row], self._starts[row]
        found = mentions(line)
        for match, following in zip(found, [*found[1:], None], strict=False):
            # The text of a link, as in [a.py:2](src/a.py#L2), speaks of the link's file and commit.
            named = match
            if following and _LINK_TEXT_END.fullmatch(line, match.end(), following.start()):
                if _PINNED.search(following["url"] or ""):
                    continue
                if (following["url"] or following["path"]).endswith(f"/{match['path']}"):
                    named = following
            span = spoken = offset + match.start(), offset + match.end()
            if target := _TARGET.fullmatch(line, 0, match.start()):
                spoken = self._uses.get(_label(target[1] or target[2]), span)
            yield Reference(
                "permalink" if named["url"] else "lines",
                match[0],
                span,
                (row + 1,),
                self._note.sentences_around(spoken),
                named["url"] or named["path"],
                (int(match["first"]), int(match["last"] or match["first"])),
                bool(named["anchor"]),
            )

    @cached_property
    def _uses(self) -> dict[str, Span]:
        """Where each named link is first used."""
        found: dict[str, Span] = {}
        for match in _USE.finditer(self.text):
            if self.row(match.start()) - 1 not in self._not_prose:
                found.setdefault(_label(match[1] or match[2] or match[3]), match.span())
        return found

    def _copy(self, block: Block) -> Reference | None:
        """Its claim is the block, with the sentence that leads to it."""
        code = {block.body + at + 1: line.strip() for at, line in enumerate(block.code) if line.strip()}
        text = "\n".join(code.values())
        if len(text) < _LEAST_CODE or (len(code) == 1 and block.language in _SHELLS):
            return None
        start, end = self._starts[block.start], self._starts[block.end] - 1
        before = next((row for row in range(block.start - 1, -1, -1) if self.lines[row].strip(" \t>")), None)
        lead = start
        if before is not None and before not in self._not_prose and not _HEADING.match(self.lines[before]):
            last = self._starts[before] + len(self.lines[before].rstrip())
            lead = self._note.sentences_around((last - 1, last))[0]
        return Reference("block", text, (start, end), tuple(code), (lead, end))


def _label(name: str) -> str:
    return " ".join(name.split()).casefold()
