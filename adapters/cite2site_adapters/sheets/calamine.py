"""A workbook's values through calamine, written alike in every format. It runs only in an isolated worker."""

import datetime as dt
import io
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from importlib.metadata import version
from typing import Any

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from ..parts.archive import Archive
from ..parts.elements import number
from ..parts.signatures import ZIP
from ..protocol import AdapterError, damaged, encrypted
from .cell_styles import duration, moment
from .document import MOST_CELLS, Sheet, too_many_cells
from .ods_styles import OFFICE, TABLE, OdsStyles
from .xls_styles import XlsStyles
from .xlsx_styles import XlsxStyles, sheet_cells, sheet_parts

_KIND = "a workbook"
_Blank = tuple[str, int, int, str | None]
"""A sheet, row and column that calamine shows as blank: with its error, or None for a formula without a value."""
_Styles = XlsxStyles | OdsStyles | XlsStyles
_UNREADABLE = (
    AdapterError,
    etree.XMLSyntaxError,
    struct.error,
    ValueError,
    LookupError,
    OverflowError,
    OSError,
    RecursionError,
)


def extract(data: bytes) -> tuple[str, list[tuple[Any, ...]]]:
    """The extractor's version, and the fields of each `Sheet`."""
    blanks = defaultdict(list)
    if data.startswith(ZIP):
        archive = Archive(data, _KIND)
        for name in archive.names:
            if name.endswith((".xml", ".rels", ".bin")):
                archive.claim(name)
        archive = Archive(data, _KIND, count_tags=False)  # cells are counted instead
        for sheet, row, column, error in (
            _blanks_in_ods(archive) if "content.xml" in archive else _blanks_in_xlsx(archive)
        ):
            blanks[sheet].append((row, column, error))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if len(set(names)) < len(names):  # a sheet is fetched by its name, and would stand for its namesake
            raise damaged(_KIND)
        styles = _styles(data)
        sheets = [tuple(_sheet(book, name, blanks[name], styles)) for name in names]
    except PasswordError:
        raise encrypted() from None
    except CalamineError:
        raise damaged(_KIND) from None
    return f"calamine{version('python-calamine')}", sheets


def _styles(data: bytes) -> _Styles | None:
    """None if they are damaged: the values can still be cited."""
    try:
        if not data.startswith(ZIP):
            return XlsStyles(data)
        archive = Archive(data, _KIND, count_tags=False)
        return OdsStyles(archive) if "content.xml" in archive else XlsxStyles(archive)
    except _UNREADABLE:
        return None


def _sheet(
    book: CalamineWorkbook, name: str, blanks: list[tuple[int, int, str | None]], styles: _Styles | None
) -> Sheet:
    sheet = book.get_sheet_by_name(name)
    bottom, right = sheet.end or (0, 0)
    if (bottom + 1) * (right + 1) > MOST_CELLS:
        raise too_many_cells()
    values = sheet.to_python(skip_empty_area=False)
    rows = [[value if isinstance(value, str) else _written(value) for value in row] for row in values]
    for row, column, error in blanks:
        if error and 0 <= row < len(rows) and 0 <= column < len(rows[row]):
            rows[row][column] = error
    found = Sheet(name, rows, [(row, column) for row, column, error in blanks if error is None], {}, {}, {})
    try:
        return _styled(found, values, styles) if styles else found._replace(units=None)
    except _UNREADABLE:
        return found._replace(units=None)


def _may_be_misread(value: object) -> bool:
    """Whether calamine could have made this of more than one stored value, or of a long time."""
    return value.year < 1915 if isinstance(value, dt.date) else isinstance(value, dt.time | dt.timedelta)


def _styled(sheet: Sheet, values: list[list[Any]], styles: _Styles) -> Sheet:
    height, width = len(values), len(values[0]) if values else 0
    times = {
        (row, column)
        for row, line in enumerate(values)
        for column, value in enumerate(line)
        if type(value) not in (str, float) and _may_be_misread(value)
    }
    units: dict[int, list[str]] = defaultdict(lambda: [""] * width)
    struck, corrected = {}, {}
    for row, column, shown, stored, spans in styles.cells(sheet.name, (height, width), times):
        if not (0 <= row < height and 0 <= column < width and sheet.rows[row][column]):
            continue
        value = values[row][column]
        if spans:
            struck[row, column] = spans
        if stored is not None:
            if isinstance(styles, OdsStyles):
                text: str | None = duration(stored, digits=6)
            else:
                text = duration(stored) if isinstance(value, dt.timedelta) else moment(stored, shown, styles.from_1904)
            if text and text != sheet.rows[row][column]:
                corrected[row, column] = text
        elif shown.units and type(value) in (int, float):
            units[row][column] = shown.unit(value)
    misread = {(row, column): sheet.rows[row][column] for row, column in corrected}
    for (row, column), text in corrected.items():
        sheet.rows[row][column] = text
    # Most rows have the same units, and can share one list.
    alike: dict[tuple[str, ...], list[str]] = {}
    shared = {row: alike.setdefault(tuple(line), line) for row, line in units.items()}
    return sheet._replace(units=shared, struck=struck, misread=misread)


def _written(value: object) -> str:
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


def _blanks_in_xlsx(archive: Archive) -> Iterator[_Blank]:
    if "xl/workbook.xml" not in archive:
        raise damaged(_KIND)
    for name, part in sheet_parts(archive):
        if not re.search(rb"""[<:]f[ />]|t=["']e["']""", xml := archive.read(part)):
            continue
        try:
            for row, column, cell in sheet_cells(xml):
                value = cell.findtext("{*}v")
                if value and cell.get("t") == "e":
                    yield name, row, column, value
                elif not value and cell.find("{*}f") is not None and (value is None or cell.get("t") != "str"):
                    yield name, row, column, None
        except (etree.XMLSyntaxError, ValueError):
            raise damaged(_KIND) from None


def _blanks_in_ods(archive: Archive) -> Iterator[_Blank]:
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise encrypted()
    if b":formula=" not in archive.read("content.xml"):
        return
    for table in archive.xml("content.xml").iter(f"{TABLE}table"):
        row = 0
        for line in table.iter(f"{TABLE}table-row"):
            column = 0
            for cell in line:
                if cell.get(f"{TABLE}formula") and not cell.get(f"{OFFICE}value-type") and not len(cell):
                    yield table.get(f"{TABLE}name", ""), row, column, None
                column += number(cell.get(f"{TABLE}number-columns-repeated", ""), 1)
            row += number(line.get(f"{TABLE}number-rows-repeated", ""), 1)
