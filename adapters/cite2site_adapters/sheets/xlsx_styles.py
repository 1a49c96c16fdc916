"""The styles of an XLSX workbook's cells, which calamine does not give."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial

from ..parts.archive import Archive
from ..parts.elements import Element, attribute, child, children, number, stream
from ..parts.runs import struck_spans
from .cell_styles import WHOLLY_STRUCK, NumberFormat, StyledCell, excel_format
from .layout import column_index

_Runs = list[tuple[str, bool | None]]
"""None for a run that has the cell's font."""
_STRIKE = re.compile(rb"""[<:]strike(?:\s*/?>|\s+val=["'](?:1|true))""")


def sheet_parts(archive: Archive) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and the member that holds it."""
    targets = {each.get("Id"): each.get("Target", "") for each in archive.xml("xl/_rels/workbook.xml.rels")}
    for sheet in archive.xml("xl/workbook.xml").iter("{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        if (part := posixpath.normpath(posixpath.join("xl", target))) in archive:
            yield sheet.get("name", ""), part


def sheet_cells(xml: bytes) -> Iterator[tuple[int, int, Element]]:
    """Each cell with its row and column, from 0."""
    row, index = -1, cache(column_index)
    for line in stream(xml, "{*}row"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        for cell in line.iterchildren("{*}c"):
            column = index(place[:16].rstrip("0123456789")) if (place := cell.get("r")) else column + 1
            yield row, column, cell


def _is_struck(font: Element | None) -> bool:
    return (strike := child(font, "strike")) is not None and strike.get("val") not in ("0", "false")


def _runs(string: Element | None) -> _Runs:
    fonts = ((run.findtext("{*}t") or "", child(run, "rPr")) for run in children(string, "r"))
    return [(text, None if font is None else _is_struck(font)) for text, font in fonts]


class XlsxStyles:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._parts = archive, dict(sheet_parts(archive))
        self.from_1904 = attribute(child(archive.xml("xl/workbook.xml"), "workbookPr"), "date1904") in ("1", "true")
        root = archive.xml("xl/styles.xml") if "xl/styles.xml" in archive else None
        codes = {number(e.get("numFmtId", "")): e.get("formatCode", "") for e in children(child(root, "numFmts"))}
        struck = {at for at, font in enumerate(children(child(root, "fonts"), "font")) if _is_struck(font)}
        shown = cache(partial(excel_format, codes=codes))  # thousands of styles may share a format
        self._styles = {
            str(at): (shown(number(xf.get("numFmtId", ""))), number(xf.get("fontId", "")) in struck)
            for at, xf in enumerate(children(child(root, "cellXfs"), "xf"))
        }
        self._marked = {at for at, (shown, struck) in self._styles.items() if shown.units or struck}
        self._rich: dict[str, _Runs] = {}
        xml = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in archive else b""
        if xml and (struck or _STRIKE.search(xml)):
            self._rich = {str(at): runs for at, runs in enumerate(map(_runs, stream(xml, "{*}si"))) if runs}

    def cells(self, sheet: str, size: tuple[int, int], times: set[tuple[int, int]]) -> Iterator[StyledCell]:
        xml = self._archive.read(self._parts[sheet])
        rich = bool(self._rich or _STRIKE.search(xml))
        if not (rich or times or self._marked):
            return
        for row, column, cell in sheet_cells(xml):
            style, timed = cell.get("s", "0"), (row, column) in times
            runs = None
            if rich and cell.get("t") in ("s", "inlineStr"):
                runs = self._rich.get(cell.findtext("{*}v") or "") or _runs(child(cell, "is"))
            if runs or timed or style in self._marked:
                shown, struck = self._styles.get(style, (NumberFormat(), False))
                stored = float(cell.findtext("{*}v") or 0) if timed and cell.get("t") != "d" else None
                if runs:
                    spans = struck_spans([(text, struck if own is None else own) for text, own in runs])
                else:
                    spans = WHOLLY_STRUCK if struck else []
                yield StyledCell(row, column, shown, stored, spans)
