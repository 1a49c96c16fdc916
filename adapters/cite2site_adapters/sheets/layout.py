"""Where a sheet's tables lie, and which of their rows are titles and headers. Only the cells' text is asked."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..parts.values import NO_VALUE, NUMBER, UNIT_HEADER, mostly

Rows = list[list[str]]

# People put a title and a note or two above the header.
_HEADER_WITHIN = 20
_MOST_HEADER_ROWS = 4
_SAMPLE = 20
# A sheet may hold a long series, so more numbers pass for years here than in a document.
PERIOD = re.compile(r"(?:1[5-9]|2[01])\d\d(?:-\d\d-\d\d.*)?")
_WITHHELD = re.compile(r"[xX]+|[<>≤≥~].*")
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_UNIT = re.compile(rf"{_BRACKETED.pattern}|\D{{1,3}}|.*[/%°$€£¥²³].*|(?i:in .*|.*(?:thousand|[mb]illion|000)s?)")


class Area(NamedTuple):
    """One table. Its titles stand from the first of its rows to its header, and its data below that."""

    rows: range
    columns: range
    header: range
    """Empty where there is none."""
    main: int
    """The header's first well-filled row."""


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1])) - 1


def numbered(titles: Sequence[str], first: int = 0) -> list[str]:
    """A name for each column. Equal headers are counted, so that one more of them fails and misleads no one."""
    totals, seen, names = Counter(titles), Counter[str](), []
    for column, title in enumerate(titles, first):
        seen[title] += 1
        names.append(f"{title}\0{seen[title]} of {totals[title]}" if title else f"column {column_letters(column)}")
    return names


def _is_blank(cell: str) -> bool:
    """Statistics also put `x` or a bound, such as `<5`, in a value's place."""
    return bool(NO_VALUE.fullmatch(cell) or _WITHHELD.fullmatch(cell))


def _is_numeric(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or PERIOD.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not (_is_numeric(cell) or _is_blank(cell))


def is_quantity(cell: str) -> bool:
    """A number that cannot be a year."""
    return bool(NUMBER.fullmatch(cell)) and not PERIOD.fullmatch(cell)


def holds_figures(cells: Iterable[str]) -> bool:
    return mostly(_is_numeric(cell) for cell in cells if not _is_blank(cell))


def out_of_style(cell: str, title: str) -> bool:
    """`pending` under `Price` is a value, and not the next table's header."""
    return cell.islower() and title[:1].isupper()


def areas(rows: Rows) -> list[Area]:
    """They cover the sheet. Cut across, then down, then across again, since each side may hold several tables."""
    found = []
    for whole in _Strip(rows, range(len(rows)), range(len(rows[0]))).tables() if rows else ():
        sides = _sides(rows, whole)
        found += [area for side in sides for area in _Strip(rows, whole.rows, side).tables()] if sides[1:] else [whole]
    return found


def _runs(places: range, filled: Iterable[object]) -> Iterator[range]:
    at = places.start
    for full, run in groupby(filled, bool):
        size = sum(1 for _ in run)
        if full:
            yield range(at, at + size)
        at += size


def _sides(rows: Rows, area: Area) -> list[range]:
    """An empty column parts two tables only if each can stand alone. Otherwise it is a spacer."""
    body = rows[area.main : area.rows.stop]
    runs = list(_runs(area.columns, (any(row[column] for row in body) for column in area.columns)))
    if len(runs) < 2:
        return [area.columns]

    def values(column: int) -> list[str]:
        return [row[column] for row in body[1 : 1 + _SAMPLE] if row[column]]

    def height(run: range) -> int:
        return next(at for at in reversed(range(len(body))) if any(body[at][run.start : run.stop]))

    def has_labels(run: range) -> bool:
        return any(
            cells and (not holds_figures(cells) or all(map(PERIOD.fullmatch, cells))) for cells in map(values, run[:2])
        )

    cuts = [runs[0].start]
    for left, right in pairwise(runs):
        if len(right) < 2 or left.stop - cuts[-1] < 2:
            continue
        labels = values(right.start)
        repeated = body[0][right.start] and body[0][right.start] == body[0][cuts[-1]]
        complete = len(set(labels)) == len(labels) and any(holds_figures(values(column)) for column in left[-2:])
        if repeated or (has_labels(right) and (complete or height(left) != height(right))):
            cuts.append(right.start)
    return [range(*pair) for pair in pairwise([area.columns.start, *cuts[1:], area.columns.stop])]


class _Strip:
    """Some columns of some rows, in which tables stand one below the other. Places count from its corner."""

    def __init__(self, rows: Rows, down: range, across: range) -> None:
        self._down, self._across = down, across
        self._rows = rows[down.start : down.stop]
        if len(across) < len(rows[0]):
            self._rows = [row[across.start : across.stop] for row in self._rows]
        self._filled = [len(across) - row.count("") for row in self._rows]
        self._least = min(2, max(self._filled))

    def tables(self) -> list[Area]:
        found: list[tuple[int, range, int]] = []
        titles: int | None = None
        corner: tuple[int, str] | None = None
        for block in _runs(range(len(self._rows)), self._filled):
            if (main := self._well_filled(block)) is None:
                if any(is_quantity(cell) for at in block for cell in self._rows[at]):
                    titles = None
                elif titles is None:
                    titles = block.start
                continue
            if self._is_header(main) and (not found or self._begins_table(main, *found[-1][1:])):
                top = 0 if not found else block.start if titles is None else titles
                found.append((top, self._header(main, block), main))
                corner = next((at, cell) for at, cell in enumerate(self._rows[main]) if cell)
            elif not found:
                found.append((0, range(0), main))
            titles = None
            # A header may also come again with no empty row above it.
            for at in block if corner else ():
                if corner and self._rows[at][corner[0]] == corner[1] and self._repeats_header(at, *found[-1][1:]):
                    top = at
                    while top > found[-1][1].stop and self._is_title(top - 1):
                        top -= 1
                    found.append((top, self._header(at, range(top, block.stop)), at))
        found = found or [(0, range(0), 0)]
        ends, down = [*(top for top, _, _ in found[1:]), len(self._rows)], self._down
        return [
            Area(down[top:end], self._across, down[header.start : header.stop], down[main])
            for (top, header, main), end in zip(found, ends, strict=True)
        ]

    def _is_title(self, at: int) -> bool:
        return self._filled[at] < self._least and not any(map(is_quantity, self._rows[at]))

    def _well_filled(self, block: range) -> int | None:
        start = block[:_HEADER_WITHIN]
        widest = max(self._filled[at] for at in [*start, *self._below(block.start)])
        enough = max(self._least, widest // 2)
        for at in start:
            # "Updated:" and a date are a note.
            note = self._filled[at] == 2 < widest and next(filter(None, self._rows[at])).endswith(":")
            if self._filled[at] >= enough and not note:
                return at
        return None

    def _below(self, at: int) -> list[int]:
        """The next rows, up to an empty one that follows some."""
        near = range(at + 1, min(at + 1 + _SAMPLE, len(self._rows)))
        return list(next(_runs(near, self._filled[near.start : near.stop]), ()))

    def _columns_below(self, at: int) -> list[list[str]]:
        rows = [self._rows[each] for each in self._below(at)]
        return [[row[column] for row in rows if row[column]] for column in range(len(self._across))]

    def _heads_figures(self, at: int) -> list[int]:
        """The columns in which a row has words, and figures below them."""
        pairs = enumerate(zip(self._rows[at], self._columns_below(at), strict=True))
        return [column for column, (cell, below) in pairs if is_word(cell) and holds_figures(below)]

    def _is_header(self, at: int) -> bool:
        row = self._rows[at]
        figures = {column: cell for column, cell in enumerate(row) if _is_numeric(cell)}
        if not figures:
            return True
        below = self._columns_below(at)
        if all(map(PERIOD.fullmatch, figures.values())):
            # A year or a date heads a column, unless it is only the first of a column of them.
            alone = len(figures) > 1 and not any(below)
            return alone or any(
                2 * sum(not PERIOD.fullmatch(c) for c in below[n]) >= len(below[n]) > 0 for n in figures
            )
        numbers = list(figures.values())
        counted = len(figures) > 2 and any(numbers == [str(n + first) for n in range(len(numbers))] for first in (0, 1))
        open_corner = not row[0] and all(row[1:]) and len(below[0]) == len(self._below(at)) > 0
        return open_corner or (counted and 0 not in figures) or len(self._heads_figures(at)) > (0 in figures)

    def _begins_table(self, at: int, header: range, main: int) -> bool:
        """Whether what could be a header, below an empty row, cannot be a row of the table above."""
        row, old, below = self._rows[at], self._rows[main], self._columns_below(at)
        if at < header.stop or not any(below) or any(map(is_quantity, row)):
            return False
        if header and (row == old or (row[0] and row[0] == old[0])):
            return True
        above = self._columns_below(header[-1] if header else main)
        if header and self._below(header[-1])[:1] == [at]:
            return bool(self._heads_figures(at)) and self._filled[at] > self._filled[main]
        years = [column for column, cell in enumerate(row) if PERIOD.fullmatch(cell) and column]
        if years and header and all(PERIOD.fullmatch(old[column]) for column in years):
            return True
        if len(years) > 1 and {abs(int(row[a][:4]) - int(row[b][:4])) for a, b in pairwise(years)} == {1}:
            return True
        for column, cell in enumerate(row):
            if is_word(cell) and cell not in above[column] and cell not in below[column]:
                wider = not (old[column] or above[column]) and len(below[column]) == len(self._below(at))
                figures = holds_figures(below[column]) or holds_figures(above[column])
                if wider or (figures and not out_of_style(cell, old[column])):
                    return True
        return False

    def _repeats_header(self, at: int, header: range, main: int) -> bool:
        if at <= header.stop or self._filled[at] < self._least:
            return False
        pairs = zip(self._rows[at], self._rows[main], strict=True)
        return all(new == old or (PERIOD.fullmatch(new) and PERIOD.fullmatch(old)) for new, old in pairs)

    def _header(self, main: int, block: range) -> range:
        """With the groups above it, and the units or second headers below."""
        first, last = main, main
        left = next(column for column, cell in enumerate(self._rows[main]) if cell)
        while first > max(block.start, main - _MOST_HEADER_ROWS) and self._groups_columns(first - 1, left):
            first -= 1
        while last + 1 < min(block.stop, main + _MOST_HEADER_ROWS) and self._continues_header(last + 1):
            last += 1
        return range(first, last + 1)

    def _groups_columns(self, at: int, left: int) -> bool:
        row = self._rows[at]
        return any(row[left + (2 if row[left] else 1) :])

    def _continues_header(self, at: int) -> bool:
        row, over, below = self._rows[at], self._rows[at - 1], self._columns_below(at)
        used = [column for column, cells in enumerate(below) if cells]
        if not used or any(is_quantity(cell) and cell.strip("'0") for cell in row) or not self._is_header(at):
            return False
        left = used[0]
        if row[left] and not any(row[left + 1 :]) and len(used) > 1:
            return False
        cells = [cell for cell in row if cell]
        merged = any(row[b] and not over[b] and over[a] for a, b in pairwise(used))
        figures = [column for column in used if holds_figures(below[column])]
        words = [row[n] for n in figures if (is_word(row[n]) or row[n][-3:] == "000") and row[n] not in below[n]]
        if not row[left]:
            years = any(map(PERIOD.fullmatch, cells))
            return bool(words) or merged or years or all(map(_BRACKETED.fullmatch, cells))
        if merged and (words or not over[left] or over[left : used[-1] + 1].count("") > 1):
            return True
        words = [word for word in words if is_word(word)]
        units = bool(words) and all(map(_UNIT.fullmatch, words))
        return units or len(words) == len(figures) > 1 or bool(UNIT_HEADER.fullmatch(row[left].strip("():")))
