"""Follows the tables of a page as its elements are entered, those made with ARIA roles included."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..parts.cells import Header
from ..parts.structure import Table, TableCell

_ROLES = {"table": "table", "grid": "table", "treegrid": "table", "row": "tr", "cell": "td", "gridcell": "td"}
_ROLES |= {"columnheader": "th", "rowheader": "th"}
_HEADS: dict[str, Header] = {"col": "column", "colgroup": "column", "columnheader": "column"}
_HEADS |= {"row": "row", "rowgroup": "row", "rowheader": "row"}
_NUMBER = re.compile(r"\s*\+?(\d{1,9})")
_MOST_ROWS, _MOST_COLUMNS = 65534, 1000
"""What a cell may span in a browser."""


class Tables(NamedTuple):
    """Where an element stands."""

    place: TableCell | None = None
    table: Table | None = None
    """None in a table that is declared to be layout."""
    in_head: bool = False

    def inside(self, name: str, attributes: Mapping[str, str | None]) -> "Tables":
        role = (attributes.get("role") or "").lower()
        name = _ROLES.get(role, name)
        if name == "table":
            return Tables(self.place, None if role in ("presentation", "none") else Table(self.place))
        if self.table is None:
            return self
        if name == "thead":
            return self._replace(in_head=True)
        if name == "tr":
            self.table.rows += 1
        if name not in ("td", "th"):
            return self
        header = _HEADS.get((attributes.get("scope") or role).lower(), "either" if name == "th" else "")
        rows = _span(attributes.get("rowspan"), _MOST_ROWS) or _MOST_ROWS
        columns = _span(attributes.get("colspan"), _MOST_COLUMNS) or 1
        place = self.table.add(self.table.rows, None, rows, columns, "column" if self.in_head else header)
        return Tables(place)


def _span(value: str | None, most: int) -> int:
    return min(int(match[1]), most) if value and (match := _NUMBER.match(value)) else 1
