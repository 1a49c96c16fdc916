"""The tables of Markdown and LaTeX, whose cells are named as those of any other document."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..parts.cells import Cell, name_cells
from ..protocol import Span

_RULE = re.compile(r"\n[ \t>]*+(?=[^\n]*\|)\|?(?:[ \t]*+:?-++:?[ \t]*+\|?)++[ \t]*+(?:\n|\Z)")
_PIPE_ROWS = re.compile(r"(?:[^\n|]*+\|.*\n?)*+")
_PIPE_CELL = re.compile(r"(?:\\.|[^|\\\n])*+")
_TABULAR = re.compile(r"\\begin\{(tabular[x*y]?|longtable)\}.*\n((?s:(?!\\begin\{\1\}).)*?)\\end\{\1\}")
_TEX_CELL = re.compile(r"((?:\\[^\\]|[^&\\])*+)(&|\\\\|\Z)")
_TEX_RULE = re.compile(r"\\(?:hline|\w+rule|cline|end\w*head|addlinespace)(?:\(\w*\))?(?:\{[\d-]*\})?|(?<!\\)%.*")
_MERGED = re.compile(r"\\multicolumn\{(\d{1,3})\}\{(?:[^{}]|\{[^{}]*\})*\}")
# Emphasis and a link's target are no part of a name.
_STYLING = re.compile(r"\\(?:text\w\w|emph|bf)\b|\]\([^()\s]*\)|[*_`{}\[\]]")
_Row = list[tuple[Span, Cell]]


class TextTable:
    def __init__(self, rows: list[_Row]) -> None:
        self._rows = rows

    @cached_property
    def cells(self) -> list[tuple[int, int, tuple[str, ...]]]:
        """The span of each cell that has text, with the names of its column and its row."""
        names = name_cells([[cell for _, cell in row] for row in self._rows])
        return [
            (*span, tuple(name.casefold() for name in named.joined()))
            for row, row_names in zip(self._rows, names, strict=True)
            for (span, cell), named in zip(row, row_names, strict=True)
            if cell.text and named.joined()
        ]


def pipe_tables(text: str) -> Iterator[tuple[int, int, TextTable]]:
    end = 0
    while rule := _RULE.search(text, end):
        start = text.rfind("\n", 0, rule.start()) + 1
        body = _PIPE_ROWS.match(text, rule.end())
        assert body
        end = body.end()
        rows = [_pipe_row(text, *line.span(), False) for line in re.compile(".+").finditer(text, *body.span())]
        yield start, end, TextTable([_pipe_row(text, start, rule.start(), True), *rows])


def _pipe_row(text: str, start: int, end: int, heads: bool) -> _Row:
    row: _Row = []
    while start <= end and (match := _PIPE_CELL.match(text, start, end)):
        row.append((match.span(), Cell(_STYLING.sub("", match[0]).strip(" \t>"), header="column" if heads else "")))
        start = match.end() + 1
    # What lies outside the outer pipes is no cell.
    return row[not row[0][1].text : len(row) - (not row[-1][1].text)]


def latex_tables(text: str) -> Iterator[tuple[int, int, TextTable]]:
    for table in _TABULAR.finditer(text):
        rows: list[_Row] = [[]]
        for match in _TEX_CELL.finditer(text, *table.span(2)):
            words = _TEX_RULE.sub("", match[1])
            merged = _MERGED.search(words)
            name = _STYLING.sub("", _MERGED.sub("", words)).strip()
            rows[-1].append((match.span(1), Cell(name, columns=int(merged[1]) if merged else 1)))
            rows += [[]] if match[2] != "&" else []
        yield *table.span(2), TextTable([row for row in rows if row])
