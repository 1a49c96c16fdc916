"""A plain-text body as paragraphs, with the `>` marks of quoted lines turned into a depth."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..parts.structure import Paragraph

# Outside flowed text, `>50` and `>=` are words, and `>From` is how a mailbox escapes a line.
_MARKS = re.compile(r"(?:> ?(?=>))*+>(?![\d=]|From ) ?")
_FLOWED_MARKS = re.compile(r">* ?")


def paragraphs(text: str, flowed: bool = False, delete_space: bool = False) -> Iterator[Paragraph]:
    """In `flowed` text, a line that ends in a space goes on in the next. `delete_space` drops that space."""
    lines = (_unquoted(line, flowed) for line in text.split("\n"))
    for (depth, filled), run in groupby(lines, lambda line: (line[0], bool(line[1].strip()))):
        if filled:
            yield Paragraph("".join(_ended(line, flowed, delete_space) for _, line in run).strip(), quoted=depth)


def _unquoted(line: str, flowed: bool) -> tuple[int, str]:
    marks = (_FLOWED_MARKS if flowed else _MARKS).match(line)
    return (marks[0].count(">"), line[marks.end() :]) if marks else (0, line)


def _ended(line: str, flowed: bool, delete_space: bool) -> str:
    if flowed and line.endswith(" ") and line != "-- ":
        return line[:-1] if delete_space else line
    return f"{line.rstrip()}\n"
