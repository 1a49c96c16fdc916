"""A workbook's values through calamine, written alike in every format. It runs only in an isolated worker."""

import datetime as dt
import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from importlib.metadata import version

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from .archive import Archive
from .grid import column_index
from .protocol import damaged, encrypted
from .signatures import ZIP
from .table import MOST_CELLS, too_many_cells

_KIND = "a workbook"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_Oddity = tuple[str, int, int, str | None]
"""A sheet, row and column that calamine shows as blank: with its error, or None for a formula without a value."""


def extract(data: bytes) -> tuple[str, list[tuple[str, list[list[str]], list[tuple[int, int]]]]]:
    oddities = defaultdict(list)
    if data.startswith(ZIP):
        archive = Archive(data, _KIND)
        for name in archive.names:
            if name.endswith((".xml", ".rels", ".bin")):
                archive.claim(name)
        archive = Archive(data, _KIND, count_tags=False)  # cells are counted instead
        for sheet, row, column, error in _in_ods(archive) if "content.xml" in archive else _in_xlsx(archive):
            oddities[sheet].append((row, column, error))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if len(set(names)) < len(names):  # a sheet is fetched by its name, and would stand for its namesake
            raise damaged(_KIND)
        sheets = [_sheet(book, name, oddities[name]) for name in names]
    except PasswordError:
        raise encrypted() from None
    except CalamineError:
        raise damaged(_KIND) from None
    return f"calamine{version('python-calamine')}", sheets


def _sheet(
    book: CalamineWorkbook, name: str, oddities: list[tuple[int, int, str | None]]
) -> tuple[str, list[list[str]], list[tuple[int, int]]]:
    sheet = book.get_sheet_by_name(name)
    bottom, right = sheet.end or (0, 0)
    if (bottom + 1) * (right + 1) > MOST_CELLS:
        raise too_many_cells()
    values = sheet.to_python(skip_empty_area=False)
    rows = [[value if isinstance(value, str) else written(value) for value in row] for row in values]
    for row, column, error in oddities:
        if error and 0 <= row < len(rows) and 0 <= column < len(rows[row]):
            rows[row][column] = error
    return name, rows, [(row, column) for row, column, error in oddities if error is None]


def written(value: object) -> str:
    """Numbers to the 15 digits that a spreadsheet keeps, and dates as ISO 8601 has them."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        figure = f"{value + 0:.15g}"
        return f"{Decimal(figure):f}" if "e" in figure and 1e-20 < abs(value) < 1e21 else figure
    if isinstance(value, dt.timedelta):
        seconds = abs(round(value.total_seconds()))
        return f"{'-' * (value.days < 0)}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if isinstance(value, dt.datetime | dt.time):
        text = str(value)
        return text.rstrip("0") if value.microsecond else text.removesuffix(" 00:00:00")
    return str(value)


def _in_xlsx(archive: Archive) -> Iterator[_Oddity]:
    from lxml import etree

    if "xl/workbook.xml" not in archive:
        raise damaged(_KIND)
    targets = {each.get("Id"): each.get("Target", "") for each in archive.xml("xl/_rels/workbook.xml.rels")}
    for sheet in archive.xml("xl/workbook.xml").iter("{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        part = posixpath.normpath(posixpath.join("xl", target))
        if part not in archive or not re.search(rb"""[<:]f[ />]|t=["']e["']""", xml := archive.read(part)):
            continue
        row = -1
        try:
            for _, line in etree.iterparse(io.BytesIO(xml), tag="{*}row", resolve_entities=False):
                row, column = int(line.get("r", row + 2)) - 1, -1
                for cell in line.iterfind("{*}c"):
                    column = column_index(cell.get("r", "")[:16].rstrip("0123456789")) if cell.get("r") else column + 1
                    value = cell.findtext("{*}v")
                    if value and cell.get("t") == "e":
                        yield sheet.get("name", ""), row, column, value
                    elif not value and cell.find("{*}f") is not None and (value is None or cell.get("t") != "str"):
                        yield sheet.get("name", ""), row, column, None
                line.clear()
        except (etree.XMLSyntaxError, ValueError):
            raise damaged(_KIND) from None


def _in_ods(archive: Archive) -> Iterator[_Oddity]:
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise encrypted()
    if b":formula=" not in archive.read("content.xml"):
        return
    from .elements import number

    for table in archive.xml("content.xml").iter(f"{_TABLE}table"):
        row = 0
        for line in table.iter(f"{_TABLE}table-row"):
            column = 0
            for cell in line:
                if cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                    yield table.get(f"{_TABLE}name", ""), row, column, None
                column += number(cell.get(f"{_TABLE}number-columns-repeated", ""), 1)
            row += number(line.get(f"{_TABLE}number-rows-repeated", ""), 1)
