"""The styles of an XLS workbook's cells, which calamine does not give. [MS-XLS] describes the records.

xlrd reads them too, but refuses some files that calamine reads, such as those that miscount their strings.
"""

import io
from collections.abc import Iterator
from struct import iter_unpack, pack, unpack, unpack_from

from olefile import OleFileIO

from .cell_styles import WHOLLY_STRUCK, NumberFormat, StyledCell, excel_format

_BEGIN, _END, _SHEET, _CODE_PAGE, _DATE_1904, _FONT, _FORMAT, _STYLE = 0x809, 0xA, 0x85, 0x42, 0x22, 0x31, 0x41E, 0xE0
_NUMBER, _FORMULA, _PACKED, _MANY_PACKED = 0x203, 0x6, 0x27E, 0xBD
_OTHER_CELLS = (0xFD, 0x204, 0x205, 0xD6)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of the part that begins here, without the charts inside it."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        depth += (kind == _BEGIN) - (kind == _END)
        if depth < 1:
            return
        if depth == 1:
            yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def _unpacked(packed: int) -> float:
    value: float = packed >> 2 if packed & 2 else unpack("<d", pack("<Ii", 0, packed & ~3))[0]
    return value / 100 if packed & 1 else value


class XlsStyles:
    def __init__(self, data: bytes) -> None:
        with OleFileIO(io.BytesIO(data)) as file:
            self._stream: bytes = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        self.from_1904, self._unicode, self._encoding = False, True, "cp1252"
        self._sheets: dict[str, int] = {}
        codes, fonts, styles = {}, list[bool](), []
        for kind, record in _records(self._stream, 0):
            first = int.from_bytes(record[:2], "little")
            if kind == _BEGIN:
                self._unicode = first >= 0x600
            elif kind == _CODE_PAGE:
                self._encoding = {10000: "mac-roman", 1200: "cp1252", 367: "ascii"}.get(first, f"cp{first}")
            elif kind == _DATE_1904:
                self.from_1904 = first == 1
            elif kind == _FONT:
                fonts += [bool(record[2] & 8)] * (2 if len(fonts) == 3 else 1)  # no font has the number 4
            elif kind == _FORMAT:
                codes[first] = self._string(record[2:], 2 if self._unicode else 1)
            elif kind == _STYLE:
                styles.append(unpack_from("<HH", record))
            elif kind == _SHEET:
                self._sheets[self._string(record[6:], 1).replace("\0", "")] = unpack_from("<I", record)[0]
        formats = {code: excel_format(code, codes) for code in {code for _, code in styles}}
        self._styles = {at: (formats[code], any(fonts[font : font + 1])) for at, (font, code) in enumerate(styles)}

    def _string(self, data: bytes, width: int) -> str:
        length, data = int.from_bytes(data[:width], "little"), data[width:]
        if not self._unicode:
            return data[:length].decode(self._encoding, "replace")
        if data[:1] and data[0] & 1:
            return data[1 : 1 + 2 * length].decode("utf-16-le", "replace")
        return data[1 : 1 + length].decode("latin-1")

    def cells(self, sheet: str, size: tuple[int, int], times: set[tuple[int, int]]) -> Iterator[StyledCell]:
        for kind, record in _records(self._stream, self._sheets[sheet]):
            values: list[tuple[int, float | None]]
            if kind in (_PACKED, _MANY_PACKED):
                packed = record[4 : 4 + (len(record) - 4) // 6 * 6]
                values = [(style, _unpacked(value)) for style, value in iter_unpack("<Hi", packed)]
            elif kind in (_NUMBER, _FORMULA):
                values = [unpack_from("<Hd", record, 4)]
            elif kind in _OTHER_CELLS:
                values = [(unpack_from("<H", record, 4)[0], None)]
            else:
                continue
            row, first = unpack_from("<HH", record)
            for column, (style, value) in enumerate(values, first):
                shown, struck = self._styles.get(style, (NumberFormat(), False))
                if (timed := (row, column) in times) or struck or shown.units:
                    yield StyledCell(row, column, shown, value if timed else None, WHOLLY_STRUCK if struck else [])
