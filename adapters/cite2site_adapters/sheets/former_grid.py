"""How format 1 identified a sheet's cells: one table, one header row. Its receipts need these rules unchanged."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from .layout import numbered

# People put a title and a note or two above the header.
_HEADER_WITHIN = 20
_SAMPLE = 200
_MOST_KEYS = 64
"""Columns of a key that is guessed. Past them, the row's number serves."""
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\s?\d[\d.,' ]*(?:[eE][-+]?\d+)?\s?[%)€]?")
_PERIOD = re.compile(r"(?:1[5-9]|2[01])\d\d(?:-\d\d-\d\d.*)?")


class FormerGrid:
    def __init__(self, name: str, rows: list[list[str]]) -> None:
        """`rows` are all of one width."""
        self.name, self.rows = name, rows
        self.width = len(rows[0]) if rows else 0
        self._counts: dict[tuple[int, ...], Counter[tuple[str, ...]]] = {}
        self._distincts: dict[tuple[int, ...], bool] = {}

    @cached_property
    def first_row(self) -> int:
        """The first row of data: the one below the header, or 0 where there is none."""
        filled = [sum(map(bool, row)) for row in self.rows[:_SAMPLE]]
        widest = max(filled, default=0)
        enough = min(widest, max(2, widest // 2))
        for index, row in enumerate(self.rows[:_HEADER_WITHIN]):
            if filled[index] and filled[index] >= enough:
                # Years and dates head columns too, but only in a series.
                figures = [cell for cell in row if _FIGURE.fullmatch(cell) or _PERIOD.fullmatch(cell)]
                series = len(figures) > 1 and all(map(_PERIOD.fullmatch, figures))
                below = [
                    cell for other in self.rows[index + 1 : index + 2] for cell in other if _PERIOD.fullmatch(cell)
                ]
                return index + 1 if not figures or (series and len(below) < len(figures)) else 0
        return 0

    @cached_property
    def headers(self) -> list[str]:
        return numbered(self.rows[self.first_row - 1] if self.first_row else [""] * self.width)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {header: column for column, header in enumerate(self.headers)}

    @cached_property
    def _headings(self) -> Counter[str]:
        return Counter(cell for row in self.rows[: self.first_row] for cell in row)

    def cell_name(self, row: int, column: int) -> str:
        return f"{self.name}\0{'heading' if row < self.first_row else self.headers[column]}"

    def facts(self, row: int, column: int) -> Iterator[str]:
        yield f"at {row}" if row >= self.first_row else f"at {row},{column}"
        if row >= self.first_row:
            yield from (self._fact(row, each) for each, cell in enumerate(self.rows[row]) if cell)

    def _fact(self, row: int, column: int) -> str:
        return f"{self.headers[column]}\n{self.rows[row][column]}"

    def keys(self, row: int, column: int) -> Iterator[str]:
        """Where no columns tell the row from the others, its number must."""
        place = next(self.facts(row, column))
        if row < self.first_row:
            if self._headings[self.rows[row][column]] > 1:
                yield place
            return
        columns = self._guess(row, column)
        columns = tuple(each for each in columns if self.rows[row][each])
        yield from (self._fact(row, each) for each in columns)
        if not columns or not self._unique(row, columns):
            yield place

    def singles_out(self, row: int, column: int, facts: Sequence[str]) -> bool:
        columns = tuple(self._columns[fact.partition("\n")[0]] for fact in facts if "\n" in fact)
        return len(columns) < len(facts) or not facts or self._unique(row, columns)

    def _guess(self, row: int, column: int) -> tuple[int, ...]:
        """The fewest columns from the left that single the row out. A figure is never its own key."""
        usable = list(islice((each for each in self._order if self.rows[row][each]), _MOST_KEYS))
        if usable[:1] == [column] and column not in self._figures and self._distinct((column,)):
            return (column,)
        columns: tuple[int, ...] = ()
        for each in usable:
            if each == column:
                continue
            if columns and self._unique(row, columns) and (each in self._figures or self._distinct(columns)):
                break
            columns += (each,)
        return columns

    @cached_property
    def _sample(self) -> list[list[str]]:
        data = self.rows[self.first_row : self.first_row + _SAMPLE]
        return [[row[column] for row in data if row[column]] for column in range(self.width)]

    @cached_property
    def _figures(self) -> set[int]:
        counts = [sum(bool(_FIGURE.fullmatch(cell)) for cell in cells) for cells in self._sample]
        return {column for column, cells in enumerate(self._sample) if 2 * counts[column] > len(cells)}

    @cached_property
    def _order(self) -> list[int]:
        """A column that only counts the rows may be renumbered, so labels come before it."""
        counters = [
            column
            for column, cells in enumerate(self._sample)
            if len(cells) > 1 and any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
        ]
        rest = sorted(set(range(self.width)).difference(counters))
        labels = next((at for at, column in enumerate(rest) if column in self._figures), len(rest))
        return [*rest[:labels], *counters, *rest[labels:]]

    def _count(self, columns: tuple[int, ...]) -> Counter[tuple[str, ...]]:
        if columns not in self._counts:
            keys = (tuple(row[column] for column in columns) for row in self.rows[self.first_row :])
            self._counts[columns] = Counter(key for key in keys if any(key))
        return self._counts[columns]

    def _unique(self, row: int, columns: tuple[int, ...]) -> bool:
        return self._count(columns)[tuple(self.rows[row][column] for column in columns)] == 1

    def _distinct(self, columns: tuple[int, ...]) -> bool:
        """Whether nearly every row has a key of its own."""
        if columns not in self._distincts:
            self._distincts[columns] = 10 * len(counts := self._count(columns)) >= 9 * counts.total()
        return self._distincts[columns]
