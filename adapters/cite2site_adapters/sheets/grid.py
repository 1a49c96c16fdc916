"""One sheet's cells, and what identifies each: its column's header and its row's key."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ..parts.values import NUMBER
from ..protocol import AdapterError
from .layout import Rows, areas, numbered
from .sheet_table import SheetTable

_MOST_KEYS = 64
"""Columns of a key that is guessed. Past them, the row's number serves."""


class _RowSet:
    """Rows that share some facts. They are grouped by a field when it is first asked about, and only once."""

    def __init__(self, rows: list[tuple[SheetTable, int]]) -> None:
        self._rows = rows
        self._parts: dict[str, dict[str, list[tuple[SheetTable, int]]]] = {}
        self._having: dict[str, _RowSet] = {}

    def at_most_one_has(self, facts: Iterable[str]) -> bool:
        rows = self
        for fact in facts:
            if len(rows._rows) > 1:
                rows = rows._having_fact(fact)
        return len(rows._rows) < 2

    def _having_fact(self, fact: str) -> "_RowSet":
        field, _, value = fact.partition("\n")
        if field not in self._parts:
            parts = self._parts[field] = defaultdict(list)
            for each in self._rows:
                parts[each[0].value(each[1], field)].append(each)
        if fact not in self._having:
            self._having[fact] = _RowSet(self._parts[field][value])
        return self._having[fact]


class Grid:
    def __init__(self, name: str, rows: Rows, key_columns: str | None = None) -> None:
        """`rows` are all of one width."""
        self.name, self.rows, self._asked = name, rows, key_columns
        self.width = len(rows[0]) if rows else 0
        self._named_across: dict[int, dict[str, int]] = {}
        self._by_tables: dict[tuple[SheetTable, ...], _RowSet] = {}
        self._by_name: dict[str, _RowSet] = {}

    @cached_property
    def _tables(self) -> list[SheetTable]:
        tables = [SheetTable(self.rows, area, self._across) for area in areas(self.rows)]
        alike = defaultdict(list)
        for table in tables:
            alike[tuple(name for name in table.names.values() if "\0" in name)].append(table)
        for twins in alike.values():
            for number, table in enumerate(twins, 1):
                table.number = f"{number} of {len(twins)}"
        return tables

    def _across(self, row: int) -> dict[str, int]:
        if row not in self._named_across:
            names = numbered(self.rows[row] if row >= 0 else [""] * self.width)
            self._named_across[row] = {name: column for column, name in enumerate(names)}
        return self._named_across[row]

    @cached_property
    def _tables_down(self) -> list[list[SheetTable]]:
        """The tables that each column runs through, from the top."""
        down: list[list[SheetTable]] = [[] for _ in range(self.width)]
        for table in self._tables:
            for column in table.area.columns:
                down[column].append(table)
        return down

    def _table(self, row: int, column: int) -> SheetTable:
        tables = self._tables_down[column]
        return tables[bisect_right(tables, row, key=lambda table: table.area.rows.start) - 1]

    @cached_property
    def _tables_with(self) -> dict[str, list[SheetTable]]:
        """The tables that have a column of each name."""
        sharing = defaultdict(list)
        for table in self._tables:
            for name in table.names.values():
                sharing[name].append(table)
        return sharing

    def _is_unique(self, name: str, facts: Iterable[str]) -> bool:
        if name not in self._by_name:
            if (tables := tuple(self._tables_with[name])) not in self._by_tables:
                self._by_tables[tables] = _RowSet([(table, row) for table in tables for row in table.data])
            self._by_name[name] = self._by_tables[tables]
        return self._by_name[name].at_most_one_has(facts)

    def cell_name(self, row: int, column: int) -> str:
        table = self._table(row, column)
        return f"{self.name}\0{table.names[column] if row in table.data else 'heading'}"

    def facts(self, row: int, column: int) -> Iterator[str]:
        if row in (table := self._table(row, column)).data:
            yield f"at {row}"
            yield from table.facts(row, column)
        else:
            yield from (f"at {row},{column}", _heading_fact(table, column), *self._second_header(table, row, column))

    def singles_out(self, row: int, column: int, facts: Sequence[str]) -> bool:
        if not facts or not all("\n" in fact for fact in facts):
            return True
        return self._is_unique(self._table(row, column).names[column], facts)

    @cached_property
    def _headings(self) -> Counter[tuple[str, str]]:
        """How often each stands in the sheet, and over each column."""
        return Counter(
            (self.rows[row][column], where)
            for table in self._tables
            for row in range(table.area.rows.start, table.data.start)
            for column in table.area.columns
            if self.rows[row][column]
            for where in ("", _heading_fact(table, column))
        )

    def keys(self, row: int, column: int) -> Iterator[str]:
        table, cell = self._table(row, column), self.rows[row][column]
        if row in table.data:
            yield from self._row_keys(table, row, column)
            return
        yield from self._second_header(table, row, column)
        if self._headings[cell, ""] > 1:
            yield over if self._headings[cell, over := _heading_fact(table, column)] == 1 else f"at {row},{column}"

    def _second_header(self, table: SheetTable, row: int, column: int) -> Iterator[str]:
        """A unit belongs to its column. Its row may also be data that only looks like units."""
        if row > table.area.main:
            yield f"under {table.fields[column]} beside {self.rows[row][table.left]}"

    def _row_keys(self, table: SheetTable, row: int, column: int) -> list[str]:
        """Where nothing tells the row from the others, its number must."""

        def facts(fields: Iterable[str]) -> list[str]:
            return [f"{field}\n{value}" for field in fields if (value := table.value(row, field))]

        name = table.names[column]
        twins = len(self._tables_with[name]) > 1
        setting = facts(["title" if twins else "years", f"below {table.fields[column]}"])
        if NUMBER.fullmatch(self.rows[row][column]):
            setting += facts(["scale", *(each for each in table.units if each != table.fields[column])])
        which = [["titles"], ["table"]] if twins else []
        if self._asked:
            own, spare = facts(table.chosen_fields(self._asked)), which
        else:
            labels, others, figures = _guess_key(table, self.rows[row], column)
            own = facts(labels)
            grouped = [] if self.rows[row][table.left] else [["group"]]
            own += facts(["group"]) if grouped and table.is_grouped else []
            spare = [*grouped, *which[:1], ["section"], others, *which[1:], *([each] for each in figures)]
        for fields in spare:
            if _names_a_row(own) and self._is_unique(name, own + setting):
                break
            own += [fact for fact in facts(fields) if fact not in own]
        if _names_a_row(own) and self._is_unique(name, own + setting):
            return own + setting
        if self._asked:
            message = f"The key column does not tell row {row + 1} from the others."
            raise AdapterError("key_column_invalid", message, "Name more columns, with commas between.")
        return [*own, *setting, f"at {row}"]


def _heading_fact(table: SheetTable, column: int) -> str:
    return f"over {table.names[column]} in {table.titles['title']}"


def _names_a_row(facts: list[str]) -> bool:
    """Whether one of them is a cell of the row itself."""
    return any("\0" in fact or fact.startswith("column ") for fact in facts)


def _guess_key(table: SheetTable, cells: list[str], column: int) -> tuple[list[str], list[str], list[str]]:
    """The labels that a row is known by; its other labels; and what may tell it apart if they do not."""
    roles = table.roles
    filled = [each for each in roles if cells[each] and roles[each] != "counter"]
    first = filled[0] if filled else column
    leads = roles[first] in ("name", "prose") and table.is_distinct(first)
    coded = roles[first] == "code" and table.is_distinct(first)
    if first == column and (leads or coded) and not NUMBER.fullmatch(cells[column]):  # a figure is never its own key
        labels = [column]
    else:
        labels = [each for each in filled if each < column and roles[each] in ("name", "code")]
        if leads:
            # After a row's own name, words in lower case describe it, as `paid` does. Others name it further.
            labels = [first, *(each for each in labels if each != first and not cells[each].islower())]
            labels += [
                each for each in filled if first < each < column and roles[each] == "code" and each not in labels
            ]
        elif not any(roles[each] == "name" for each in labels):
            # A date or an ID does not say whose row it is.
            names = [each for each in filled if each != column and roles[each] == "name"]
            labels += names or [each for each in filled if each != column and roles[each] == "prose"][:1]
    rest = [each for each in roles if cells[each] and each != column]
    others = [each for each in rest if roles[each] in ("name", "code")]
    last = [each for role in ("prose", "counter", "figure", "notes") for each in rest if roles[each] == role]
    known, more, spare = ([table.fields[each] for each in some[:_MOST_KEYS]] for some in (labels, others, last))
    return known, more, spare
