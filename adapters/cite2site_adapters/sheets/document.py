"""Sheets as one document: a line for each row, with tabs between its cells.

A range stands for the rectangle between the cells at its two ends.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ..blocks import clean
from ..protocol import AdapterError, Document, Inactive, Options, Region, Scope, Setting, Span
from .former_grid import FormerGrid
from .grid import Grid
from .layout import column_index, column_letters

MOST_CELLS = 20_000_000
MOST_CITED = 10_000

_CELL = r"\$?([A-Za-z]{1,3})\$?(\d{1,9})"
_RANGE = re.compile(rf"{_CELL}(?:\s*:\s*{_CELL})?")
_AWKWARD = re.compile("[\0-\x1f\x7f\ufeff\ufffe\uffff]")


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    uncalculated: Collection[tuple[int, int]] = ()
    units: Mapping[int, Sequence[str]] | None = {}
    """By row, the currency or other unit that each number is shown with. None where that is not known."""
    struck: Mapping[tuple[int, int], Sequence[Span]] = {}
    """Counted in the cell's `ink`."""
    misread: Mapping[tuple[int, int], str] = {}
    """What format 1 read, where that was something else."""


class _Position(NamedTuple):
    sheet: int
    row: int
    column: int


def too_many_cells() -> AdapterError:
    return AdapterError("artifact_too_large", f"It spans more than {MOST_CELLS:,} cells.", "Split it.")


def _squared(rows: list[list[str]], room: int) -> list[list[str]]:
    """Without empty edges below and to the right, and without tabs or line ends inside a cell."""
    for row in rows:
        awkward = _AWKWARD.search("".join(row))
        row[:] = [" ".join(clean(cell).split()) for cell in row] if awkward else map(str.strip, row)
        while row and not row[-1]:
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    if width * len(rows) > room:
        raise too_many_cells()
    for row in rows:
        row += [""] * (width - len(row))
    return rows


class TableDocument(Document):
    scoped = True

    def __init__(self, sheets: Iterable[Sheet], options: Options) -> None:
        self._sheets = list(sheets)
        self._grids: list[Grid | FormerGrid] = []
        room = MOST_CELLS
        for sheet in self._sheets:
            self._grids.append(grid := Grid(sheet.name, _squared(sheet.rows, room), options.get("key_column")))
            room -= grid.width * len(grid.rows)
        self._write()

    @cached_property
    def former(self) -> "TableDocument":
        former = copy(self)
        former._grids = []
        for sheet in self._sheets:
            rows = [list(row) for row in sheet.rows] if sheet.misread else sheet.rows
            for (row, column), text in sheet.misread.items():
                rows[row][column] = text
            former._grids.append(FormerGrid(sheet.name, rows))
        if any(sheet.misread for sheet in self._sheets):
            former._write()
        former.former = former
        return former

    def _write(self) -> None:
        lines = ["\t".join(row) for grid in self._grids for row in grid.rows]
        self.text = "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)][:-1]
        self._first_lines = [0, *accumulate(len(grid.rows) for grid in self._grids)]
        self._last_offsets: tuple[int, list[int]] = -1, []

    def _offsets(self, sheet: int, row: int) -> list[int]:
        """Where each cell of a row begins. The last row's are kept, or reading a row would cost its width squared."""
        line, (known, offsets) = self._first_lines[sheet] + row, self._last_offsets
        if line != known:
            lengths = (len(cell) + 1 for cell in self._grids[sheet].rows[row][:-1])
            offsets = list(accumulate(lengths, initial=self._starts[line]))
            self._last_offsets = line, offsets
        return offsets

    def _cell(self, offset: int) -> _Position:
        line = bisect_right(self._starts, offset) - 1
        sheet = bisect_right(self._first_lines, line) - 1
        row = line - self._first_lines[sheet]
        return _Position(sheet, row, bisect_right(self._offsets(sheet, row), offset) - 1)

    def _span(self, cell: _Position) -> Span:
        start = self._offsets(cell.sheet, cell.row)[cell.column]
        return start, start + len(self._grids[cell.sheet].rows[cell.row][cell.column])

    def _extent(self, sheet: int, rows: Sequence[int], columns: Sequence[int]) -> Span:
        """From the first of these cells to the last."""
        return self._span(_Position(sheet, rows[0], columns[0]))[0], self._span(
            _Position(sheet, rows[-1], columns[-1])
        )[1]

    def _all_cells(self, sheet: int) -> tuple[int, range, range]:
        return sheet, range(len(self._grids[sheet].rows)), range(self._grids[sheet].width)

    def _block(self, start: int, end: int) -> tuple[int, range, range] | None:
        """The sheet, rows and columns of a range, if it keeps to one sheet."""
        if not self._starts:
            return None
        first, last = self._cell(start), self._cell(min(end, len(self.text)))
        left, right = sorted((first.column, last.column))
        if first.sheet != last.sheet:
            return None
        return first.sheet, range(first.row, last.row + 1), range(left, right + 1)

    def _filled(self, sheet: int, rows: Iterable[int], columns: Iterable[int]) -> Iterator[_Position]:
        cells = self._grids[sheet].rows
        return (_Position(sheet, row, column) for row in rows for column in columns if cells[row][column])

    def _words(self, sheet: int, rows: Iterable[int], columns: Sequence[int]) -> str:
        return "\n".join("\t".join(self._grids[sheet].rows[row][column] for column in columns) for row in rows)

    def address(self, start: int, end: int) -> str:
        if not (block := self._block(start, end)):
            return "several sheets" if self._starts else "empty document"
        sheet, rows, columns = block
        corners = dict.fromkeys(f"{column_letters(columns[at])}{rows[at] + 1}" for at in (0, -1))
        name = self._grids[sheet].name
        quoted = name if re.fullmatch(r"\w+", name) else "'" + name.replace("'", "''") + "'"
        return (f"{quoted}!" if name else "") + ":".join(corners)

    def passage(self, start: int, end: int) -> str:
        block = self._block(start, end)
        return self._words(*block) if block and len(block[1]) * len(block[2]) > 1 else self.text[start:end]

    def parts(self, start: int, end: int) -> Iterable[Span]:
        block = self._block(start, end) if (start, end) != (0, len(self.text)) else None
        blocks = [block] if block else map(self._all_cells, range(len(self._grids)))
        return (self._span(cell) for each in blocks for cell in self._filled(*each))

    def pieces(self, start: int, end: int) -> list[Span]:
        if not (block := self._block(start, end)):
            raise AdapterError("selection_invalid", "A selection must keep to one sheet.", "Select it with --cell.")
        if len(block[1]) * len(block[2]) == 1:
            return []
        self._require_values(*block)
        cells = list(self._filled(*block))
        if not cells:
            raise AdapterError("selection_empty", "The cells are empty.", "`c2s read` lists those that are not.")
        if len(cells) > MOST_CITED:
            raise AdapterError("range_invalid", f"A citation may hold up to {MOST_CITED:,} cells.", "Select fewer.")
        return [self._span(cell) for cell in cells]

    def gather(self, pieces: Sequence[Span]) -> tuple[Span, str] | None:
        cells = [self._cell(start) for start, _ in pieces]
        sheet, rows, columns = cells[0].sheet, sorted({c.row for c in cells}), sorted({c.column for c in cells})
        if any(cell.sheet != sheet for cell in cells) or set(self._filled(sheet, rows, columns)) != set(cells):
            return None
        span = self._extent(sheet, rows, columns)
        solid = sum(1 for _ in self._filled(*self._block(*span) or (sheet, (), ()))) == len(cells)
        return span, self.passage(*span) if solid else self._words(sheet, rows, columns)

    def scope(self, start: int, end: int) -> Scope | None:
        if not self._starts or "\t" in self.text[start:end] or "\n" in self.text[start:end]:
            return None
        return self._scope(self._cell(start))

    def _scope(self, cell: _Position) -> Scope:
        grid, place = self._grids[cell.sheet], cell[1:]
        return Scope(*self._span(cell), grid.cell_name(*place), grid.keys(*place), grid.facts(*place))

    def scopes(self) -> Iterable[Scope]:
        for sheet in range(len(self._grids)):
            yield from map(self._scope, self._filled(*self._all_cells(sheet)))

    def singles_out(self, scope: Scope, facts: Sequence[str]) -> bool:
        cell = self._cell(scope.start)
        return self._grids[cell.sheet].singles_out(cell.row, cell.column, facts)

    def setting(self, start: int, end: int) -> Setting | None:
        """The currency or unit that a cell is shown with. A cell without one says so, so that gaining one counts."""
        if not (block := self._block(start, end)) or len(block[1]) * len(block[2]) > 1:
            return None
        if (units := self._sheets[block[0]].units) is None:
            return None
        row = units.get(block[1][0])
        return Setting("key", (row[block[2][0]] if row else "",))

    def inactive(self, start: int, end: int) -> Sequence[Inactive]:
        if not any(sheet.struck for sheet in self._sheets):
            return ()
        found = []
        for first, last in self.parts(start, end):
            cell = self._cell(first)
            spans = self._sheets[cell.sheet].struck.get((cell.row, cell.column), ())
            letters = [at for at in range(first, last) if not self.text[at].isspace()] if spans else []
            found += [Inactive(some[0], some[-1] + 1, "struck") for a, b in spans if (some := letters[a:b])]
        return [each for each in found if each.start < end and start < each.end]

    def around(self, kind: str, start: int, end: int) -> Span | None:
        if kind != "sheet" or not self._starts:
            return None
        first, last = self._cell(start).sheet, self._cell(min(end, len(self.text))).sheet
        return self._starts[self._first_lines[first]], self._extent(*self._all_cells(last))[1]

    def region(self, kind: str, value: str) -> Region:
        if kind == "sheet":
            return self._rectangle(*self._all_cells(self._sheet(value)))
        if kind != "cell":
            return super().region(kind, value)
        name, _, cells = value.strip().rpartition("!")
        if not (match := _RANGE.fullmatch(cells.strip())) or "0" in (match[2], match[4]):
            raise AdapterError("range_invalid", f"{value!r} names no cell.", "Write it as B2, B2:C4 or Sheet1!B2.")
        top, bottom = sorted(int(row) - 1 for row in (match[2], match[4] or match[2]))
        left, right = sorted(map(column_index, (match[1], match[3] or match[1])))
        block = self._sheet(name), range(max(0, top), bottom + 1), range(left, right + 1)
        self._require_values(*block)
        return self._rectangle(*block)

    def _sheet(self, name: str) -> int:
        names = [grid.name for grid in self._grids]
        bare = name[1:-1].replace("''", "'") if len(name) > 1 and name[0] == name[-1] == "'" else name
        found = [n for n, each in enumerate(names) if each.casefold() in (name.casefold(), bare.casefold())]
        used = [n for n, grid in enumerate(self._grids) if grid.rows or self._sheets[n].uncalculated]
        if len(found := found if name else used) == 1:
            return found[0]
        what = f"There is no sheet {name!r}." if name else f"There are {len(used)} sheets with data."
        hint = f"Name one of: {', '.join(names)}." if any(names) else "This file has no sheet names."
        raise AdapterError("range_invalid", what, hint)

    def _require_values(self, sheet: int, rows: range, columns: range) -> None:
        for row, column in self._sheets[sheet].uncalculated:
            if row in rows and column in columns:
                message = f"The formula in {column_letters(column)}{row + 1} has no stored value."
                raise AdapterError("formula_uncalculated", message, "Open the file in a spreadsheet, and save it.")

    def _rectangle(self, sheet: int, rows: range, columns: range) -> Region:
        _, all_rows, all_columns = self._all_cells(sheet)
        rows, columns = all_rows[rows.start : rows.stop], all_columns[columns.start : columns.stop]
        if not rows or not columns:
            raise AdapterError("range_invalid", "The cells lie outside the data.", "`c2s read` lists the cells.")
        return Region(*self._extent(sheet, rows, columns), "scope" if len(rows) * len(columns) == 1 else None)
