"""The styles of an XLS workbook's cells, which calamine does not give. [MS-CFB] and [MS-XLS] describe the records."""

from collections.abc import Iterator, Sequence
from struct import iter_unpack, pack, unpack, unpack_from

from .cell_styles import WHOLLY_STRUCK, NumberFormat, StyledCell, excel_format

_BEGIN, _END, _SHEET, _CODE_PAGE, _DATE_1904, _FONT, _FORMAT, _STYLE = 0x809, 0xA, 0x85, 0x42, 0x22, 0x31, 0x41E, 0xE0
_NUMBER, _FORMULA, _PACKED, _MANY_PACKED = 0x203, 0x6, 0x27E, 0xBD
_OTHER_CELLS = (0xFD, 0x204, 0x205, 0xD6)
_NO_SECTOR = 0xFFFFFFFA
_SMALL_STREAM = 4096


def _numbers(data: bytes) -> list[int]:
    return [number for (number,) in iter_unpack("<I", data[: len(data) & ~3])]


def _chain(data: bytes, size: int, table: Sequence[int], sector: int) -> bytes:
    pieces: list[bytes] = []
    while sector < _NO_SECTOR:
        if len(pieces) * size > len(data):
            raise ValueError("sectors in a circle")
        pieces.append(data[sector * size : (sector + 1) * size])
        sector = table[sector]
    return b"".join(pieces)


def _workbook_stream(file: bytes) -> bytes:
    size = 1 << unpack_from("<H", file, 30)[0]
    directory, _, _, small_table, _, more, _ = unpack_from("<7I", file, 48)
    data, places = file[size:], _numbers(file[76:512])
    while more < _NO_SECTOR and len(places) * size < len(data):
        *listed, more = _numbers(data[more * size : (more + 1) * size])
        places += listed
    table = _numbers(b"".join(data[at * size : (at + 1) * size] for at in places if at < _NO_SECTOR))
    entries = list(iter_unpack("<64sH50xII4x", _chain(data, size, table, directory)))
    streams = {name[: max(0, used - 2)].decode("utf-16-le", "replace").lower(): at for name, used, *at in entries[::-1]}
    start, length = streams.get("workbook") or streams["book"]
    if length >= _SMALL_STREAM:
        return _chain(data, size, table, start)[:length]
    small = _chain(data, size, table, entries[0][2])
    return _chain(small, 64, _numbers(_chain(data, size, table, small_table)), start)[:length]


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
        self._stream = _workbook_stream(data)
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
        self._styles = {
            at: (excel_format(code, codes), any(fonts[font : font + 1])) for at, (font, code) in enumerate(styles)
        }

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
