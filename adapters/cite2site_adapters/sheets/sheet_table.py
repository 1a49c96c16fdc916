"""One table of a sheet: the names of its columns, and what can be said of each row."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Literal

from ..parts.values import NUMBER, PERIOD_HEADER, ROW_NUMBER, UNIT_HEADER, counts_rows, mostly
from ..protocol import AdapterError
from .layout import (
    PERIOD,
    Area,
    Rows,
    column_index,
    holds_figures,
    is_quantity,
    is_word,
    numbered,
    out_of_style,
)

Role = Literal["name", "code", "counter", "figure", "prose", "notes"]
"""A `code` is a date, a year or an ID: it helps to name a row, and does not say whose it is."""

_SAMPLE = 200
_PROSE_WORDS = 6
_REMARKS = re.compile(
    r"\b(?:(?:foot)?notes?|remarks?|comments?|memo|status|updated|modified|checked|revised"
    r"|bemerkung(?:en)?|anmerkung(?:en)?|kommentare?|remarques?|commentaires?|notas?|observaciones)\b|備考|备注",
    re.IGNORECASE,
)
_ID = re.compile(
    r"(?:\b|_)(?:id|code|sku|isbn|zip|account|\w+[ _](?:no|nr|number))\.?$|(?-i:[a-z]I[dD])$", re.IGNORECASE
)
# Narrower than a document's figure, since `18-24` and `ABC123` help to name a sheet's row.
_MEASURE = re.compile(r"\W*\d[\d.,]* ?[^\W\d]{0,3}\W*")
_CALENDAR = re.compile(f"{PERIOD_HEADER.pattern}|date|day|weekday|week|time", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d./-])(?:19|20)\d\d(?!\d|[-./]\d\d?[-./])")
_SCALE = re.compile(r"\b(?:thousand|million|billion|trillion|lakh|crore)(?=s?\b)|(?<![\d,.])000(?=s?\b)|[$€£¥]")


def _or_left(left: str, cell: str) -> str:
    return cell or left


class SheetTable:
    """A fact is a field and its value, on two lines. A field is a column's header, or something above the row."""

    def __init__(self, rows: Rows, area: Area, across: Callable[[int], dict[str, int]]) -> None:
        """`across` names the columns of the whole sheet by one of its rows."""
        self._rows, self.area, self._across = rows, area, across
        self.data = range(area.header.stop if area.header else area.rows.start, area.rows.stop)
        self.number = ""
        """Its place among the tables that have the same header."""

    def _cells(self, row: int) -> list[str]:
        return self._rows[row][self.area.columns.start : self.area.columns.stop]

    @cached_property
    def _paths(self) -> list[str]:
        """Each column's headers from the top. An empty one continues the one to its left, as a merged cell does."""
        rows = [self._cells(row) for row in self.area.header]
        spread = [list(accumulate(row, _or_left)) for row in rows[: max(1, len(rows) - 1)]]
        paths = ["\t".join(filter(None, path)) for path in zip(*spread, *rows[len(spread) :], strict=True)]
        return paths or [""] * len(self.area.columns)

    @cached_property
    def _titled(self) -> list[bool]:
        return [any(self._rows[row][column] for row in self.area.header) for column in self.area.columns]

    @cached_property
    def names(self) -> dict[int, str]:
        own = numbered(
            [p if t else "" for p, t in zip(self._paths, self._titled, strict=True)], self.area.columns.start
        )
        each = zip(self.area.columns, own, self._paths, self._titled, strict=True)
        return {column: name if titled else f"{path}\t{name}".lstrip() for column, name, path, titled in each}

    @cached_property
    def fields(self) -> dict[int, str]:
        """What facts call each column: by one row of the header where that is enough."""
        titles = self._cells(self.area.main) if self.area.header else self._paths
        if len(self.area.header) > 1:
            counts = Counter(titles)
            each = zip(titles, self._paths, self._titled, strict=True)
            titles = [title if not titled or (title and counts[title] == 1) else path for title, path, titled in each]
        return dict(zip(self.area.columns, numbered(titles, self.area.columns.start), strict=True))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {field: column for column, field in self.fields.items()}

    @property
    def _sheet_columns(self) -> dict[str, int]:
        """The columns as the sheet's whole row names them. A key outlasts a new empty column or row of units."""
        plain = len(self.area.columns) == len(self._rows[0]) and len(self.area.header) < 2
        return {} if plain else self._across(self.area.main if self.area.header else -1)

    def value(self, row: int, field: str) -> str:
        if (column := self._columns.get(field, self._sheet_columns.get(field))) is not None:
            return self._rows[row][column]
        if field.startswith("below "):
            column, at = self._columns.get(field.removeprefix("below ")), bisect_left(self._possible_headers, row)
            return self._rows[self._possible_headers[at - 1]][column] if at and column is not None else ""
        return self._above(row).get(field, "")

    def facts(self, row: int, column: int) -> Iterator[str]:
        cells, below = self._rows[row], f"below {self.fields[column]}"
        yield from (f"{field}\n{cells[each]}" for field, each in self._columns.items() if cells[each])
        yield from (
            f"{a}\n{cells[each]}" for a, each in self._sheet_columns.items() if cells[each] and a not in self._columns
        )
        around = {**self._above(row), below: self.value(row, below)}
        yield from (f"{field}\n{value}" for field, value in around.items() if value)

    def _above(self, row: int) -> dict[str, str]:
        sections, groups = self._outline
        section, group = bisect_left(sections, row), bisect_right(groups, row)
        return {
            **self.titles,
            "table": self.number,
            "section": self._rows[sections[section - 1]][self.left] if section else "",
            "group": self._rows[groups[group - 1]][self.left] if group else "",
        }

    @cached_property
    def titles(self) -> dict[str, str]:
        """The lines nearest to the header, the years and the scale in them, and all the lines."""
        above = range(self.area.rows.start, self.area.header.start) if self.area.header else ()
        lines = [" ".join(filter(None, self._cells(row))) for row in above]
        nearest = list(takewhile(bool, reversed("\n".join(lines).strip().split("\n"))))
        years = {year for line in nearest if not _REMARKS.search(line) for year in _YEAR.findall(line)}
        return {
            "title": "\t".join(nearest),
            "years": " ".join(sorted(years)),
            "scale": " ".join(sorted(set(_SCALE.findall(" ".join(nearest).lower())))),
            "titles": "\t".join(filter(None, lines)),
        }

    @cached_property
    def units(self) -> list[str]:
        """The fields that give the unit or currency of each row's figures."""
        named = (column for column in self.area.columns if UNIT_HEADER.fullmatch(self._rows[self.area.main][column]))
        return [self.fields[each] for each in named if self.roles[each] != "figure"] if self.area.header else []

    @cached_property
    def is_grouped(self) -> bool:
        """Whether a name at the left is written once for several rows."""
        groups = self._outline[1]
        return bool(groups) and groups[0] == self.data.start and self.roles[self.left] == "name"

    @cached_property
    def left(self) -> int:
        """The first column that has data."""
        return next((column for column, cells in self._sample.items() if cells), self.area.columns.start)

    @cached_property
    def _outline(self) -> tuple[list[int], list[int]]:
        """The rows that have nothing but a first cell, and all that have one. Either may speak for the rows below."""
        left, stop = self.left, self.area.columns.stop
        groups = [row for row in self.data if self._rows[row][left]]
        alone = [row for row in groups if not any(self._rows[row][left + 1 : stop])]
        return alone if len(alone) < len(groups) else [], groups

    @cached_property
    def _possible_headers(self) -> list[int]:
        """Rows that may be data, and may be the header of another table."""
        rows, columns = self._rows, [column for column, cells in self._sample.items() if cells]
        figures = [column for column in columns if holds_figures(self._sample[column])]
        amounts = [column for column in figures if any(map(is_quantity, self._sample[column]))]
        counts: dict[int, Counter[str]] = {}

        def stands_out(row: int, column: int) -> bool:
            if column not in counts:
                counts[column] = Counter(rows[each][column] for each in self.data)
            return counts[column][rows[row][column]] == 1

        found, apart = [], False
        for row in self.data[1:] if self.area.header or figures else self.data:
            if amounts and NUMBER.fullmatch(cell := rows[row][amounts[-1]]) and not (apart and PERIOD.fullmatch(cell)):
                apart = False
                continue
            cells = self._cells(row)
            if len(cells) - cells.count("") < min(2, len(columns)):
                apart = apart or not any(cells)
                continue
            if apart:
                fits = all(is_word(rows[row][c]) or (c in amounts and PERIOD.fullmatch(rows[row][c])) for c in figures)
            else:
                titles = rows[self.area.main]
                fits = bool(amounts) and all(
                    is_word(rows[row][c]) and not out_of_style(rows[row][c], titles[c]) for c in figures
                )
            if fits and all(stands_out(row, column) for column in columns if rows[row][column]):
                found.append(row)
            apart = False
        return found

    @cached_property
    def _sample(self) -> dict[int, list[str]]:
        data = self._rows[self.data.start : min(self.data.stop, self.data.start + _SAMPLE)]
        return {column: [row[column] for row in data if row[column]] for column in self.area.columns}

    @cached_property
    def roles(self) -> dict[int, Role]:
        return {column: self._role(column, path) for column, path in zip(self.area.columns, self._paths, strict=True)}

    def _role(self, column: int, path: str) -> Role:
        cells, title = self._sample[column], path if self._titled[column - self.area.columns.start] else ""
        words = title.replace("_", " ")
        if _ID.search(title):
            return "code"
        if column != self.left and _REMARKS.search(words) and not holds_figures(filter(is_quantity, cells)):
            return "notes"
        if len(set(cells)) == len(cells) > 1 and all(map(ROW_NUMBER.fullmatch, cells)) and counts_rows(cells):
            return "code" if _CALENDAR.fullmatch(words) else "counter"
        if holds_figures(cells):
            dates = all(map(PERIOD.fullmatch, cells)) and not PERIOD.fullmatch(title)
            # Whole numbers of one length at the left are IDs, where those of any length may be quantities.
            leads = column == self.left and all(cell.isdigit() and len(cell) == len(cells[0]) > 2 for cell in cells)
            return "code" if dates or leads or _CALENDAR.fullmatch(words) else "figure"
        if sum(cell.count(" ") + 1 for cell in cells) > _PROSE_WORDS * len(cells):
            return "prose"
        if mostly(map(_MEASURE.fullmatch, cells)):
            return "code" if column == self.left else "figure"
        coded = mostly(any(map(str.isdigit, cell)) for cell in cells)
        return "code" if coded or _CALENDAR.fullmatch(words) else "name"

    def is_distinct(self, column: int) -> bool:
        """Whether nearly every row has a value of its own."""
        return 10 * len(set(self._sample[column])) >= 9 * len(self._sample[column])

    def chosen_fields(self, asked: str) -> list[str]:
        """The fields that `--key-column` names."""
        whole = asked.strip().casefold()
        return [
            self._chosen_field(name.strip()) for name in ([whole] if self._columns_headed(whole) else whole.split(","))
        ]

    def _columns_headed(self, name: str) -> set[int]:
        return self._by_title[0].get(name) or self._by_title[1].get(name, set())

    @cached_property
    def _by_title(self) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
        """Its own columns, and the others of the sheet."""
        own: dict[str, set[int]] = {}
        others: dict[str, set[int]] = {}
        for row in self.area.header:
            for column, title in enumerate(self._rows[row]):
                if title:
                    (own if column in self.area.columns else others).setdefault(title.casefold(), set()).add(column)
        return own, others

    def _chosen_field(self, name: str) -> str:
        if len(headed := self._columns_headed(name)) == 1:
            (column,) = headed
        elif not re.fullmatch("[a-z]{1,3}", name) or (column := column_index(name)) >= len(self._rows[0]):
            raise AdapterError("key_column_invalid", f"No one column is headed {name!r}.", "Give its letter.")
        return self.fields.get(column) or list(self._sheet_columns)[column]
