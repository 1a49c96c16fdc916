"""The styles of an ODS workbook's cells, which calamine does not give."""

import re
from collections.abc import Iterator
from itertools import product

from ..parts.archive import Archive
from ..parts.elements import Element, attribute, child, children, number, stream, tag
from ..parts.odf_styles import Styles
from ..parts.runs import Look, struck_spans
from .cell_styles import WHOLLY_STRUCK, NumberFormat, StyledCell, sections, unit_in

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_NUMBER_STYLES = ("number-style", "currency-style", "percentage-style", "text-style")
_TIME = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(-?\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
_MARKS = re.compile(rb"""time-value=|:currency=|line-through-style=["'](?!none)""")


def _days(value: str) -> float | None:
    if not (match := _TIME.fullmatch(value)):
        return None
    days, hours, minutes, seconds = (abs(float(part or 0)) for part in match.groups()[1:])
    return (-1 if "-" in value else 1) * (days + hours / 24 + minutes / 1440 + seconds / 86400)


def _unit(style: Element | None) -> str:
    # An empty symbol is the reader's own currency, as in Excel's built-in formats.
    unnamed = {"text": "", "currency-symbol": "$"}
    text = "".join(each.text or unnamed[tag(each)] for each in children(style) if tag(each) in unnamed)
    text += "".join(each.text or "" for each in children(child(style, "number"), "embedded-text"))
    return unit_in(text.replace("%", "", 1) if style is not None and tag(style) == "percentage-style" else text)


class OdsStyles:
    from_1904 = False

    def __init__(self, archive: Archive) -> None:
        xml = archive.read("content.xml")
        first = next(stream(xml, f"{OFFICE}automatic-styles", f"{TABLE}table-row"), None)
        groups = child(archive.xml("styles.xml") if "styles.xml" in archive else None, "styles"), first
        styles = [style for group in groups for style in children(group)]
        self._styles = Styles(*groups)
        self._numbers = {attribute(style, "name"): style for style in styles if tag(style) in _NUMBER_STYLES}
        names = (attribute(style, "name") for style in styles if attribute(style, "family") == "table-cell")
        self._shown = {name: (self._format(name), self._styles.look("table-cell", name).struck) for name in names}
        self._plain = not (_MARKS.search(xml) or any(shown.units or struck for shown, struck in self._shown.values()))
        self._rows = stream(xml, f"{TABLE}table", f"{TABLE}table-column", f"{TABLE}table-row")

    def _format(self, style: str) -> NumberFormat:
        names = (attribute(each, "data-style-name") for each in self._styles.chain("table-cell", style))
        main = self._numbers.get(next(filter(None, names), ""))
        mapped = [
            (attribute(each, "condition"), _unit(self._numbers.get(attribute(each, "apply-style-name"))))
            for each in children(main, "map")
        ]
        return sections([*mapped, ("", _unit(main))])

    def _runs(self, element: Element, struck: bool) -> Iterator[tuple[str, bool]]:
        if tag(element) == "span":
            struck = self._styles.look("text", attribute(element, "style-name"), Look(struck=struck)).struck
        yield element.text or "", struck
        for each in element:
            yield from self._runs(each, struck)
            yield each.tail or "", struck

    def cells(self, sheet: str, size: tuple[int, int], times: set[tuple[int, int]]) -> Iterator[StyledCell]:
        """Sheets must be asked for in order, since they share one pass through the file."""
        row, defaults = 0, list[str]()
        for element in () if self._plain else self._rows:
            default = element.get(f"{TABLE}default-cell-style-name", "")
            if element.tag == f"{TABLE}table":
                if element.get(f"{TABLE}name") == sheet:
                    return
                raise ValueError("a table that is no sheet")
            if element.tag == f"{TABLE}table-column":
                count = number(element.get(f"{TABLE}number-columns-repeated", ""), 1)
                defaults += [default] * min(count, size[1] - len(defaults))
                continue
            top, row = row, row + number(element.get(f"{TABLE}number-rows-repeated", ""), 1)
            column = 0
            for cell in element if top < size[0] else ():
                repeated = cell.get(f"{TABLE}number-columns-repeated")
                left, column = column, column + (number(repeated, 1) if repeated else 1)
                if len(cell) or cell.get(f"{OFFICE}value-type"):
                    own = cell.get(f"{TABLE}style-name") or default
                    for down, across in product(range(top, min(row, size[0])), range(left, min(column, size[1]))):
                        name = own or (defaults[across] if across < len(defaults) else "") or "Default"
                        yield self._cell(down, across, cell, name)

    def _cell(self, row: int, column: int, cell: Element, style: str) -> StyledCell:
        shown, struck = self._shown.get(style, (NumberFormat(), False))
        if not shown.units and (currency := cell.get(f"{OFFICE}currency")):
            shown = sections([("", currency)])
        spans = []
        if struck or any(map(len, cell)):
            runs = [run for each in children(cell, "p") for run in self._runs(each, struck)]
            spans = WHOLLY_STRUCK if struck and all(each for _, each in runs) else struck_spans(runs)
        time = cell.get(f"{OFFICE}time-value")
        return StyledCell(row, column, shown, _days(time) if time else None, spans)
