"""Names the cells of a table in a document by their column's header and their row's label.

A name must stay the same through sorting, new rows and columns, and edits to other values, so none is a position.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Literal, NamedTuple

from .values import NO_VALUE, NUMBER, PERIOD_HEADER, ROW_NUMBER, UNIT_HEADER, counts_rows, mostly

_FIGURE = re.compile(rf"{NUMBER.pattern}|[^\w]{{0,4}}\d[\d\W]*(?:[^\W\d]{{1,4}}\W{{0,2}})?|[A-Z]{{3}} ?\d[\d\W]*")
"""A number, or one with a short unit or other marks, such as `10 kg`, `USD 5` and `3–4`."""
_DATE = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?|\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?:\d\d.*")
_COUNT_HEADER = re.compile(r"#|№|n[or°º]\.?", re.IGNORECASE)
_TOTAL = re.compile(r"total\b|\b(?:sum|average|mean)\b", re.IGNORECASE)
# Note marks get renumbered, and a page moves its arrow to the column that it is sorted by.
_MARK_OR_ARROW = re.compile(r"(?<=..[a-z)%.])(?:\[(?:[nN]ote )?[1-9]\d{0,2}\]|\[[a-z]\])+$| [▲▼▴▾⇅↕]$")
_PLAIN_CHARACTERS = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "\xad": None, "\u200b": None})
_LONGEST_GUESS = 80
"""A longer text is not guessed to be a header."""
_LONGEST_NAME = 200
"""A longer one is hashed, as each cell repeats it, and is no label in a table without a header."""
_PAGE_SIZE = 1000
"""A cell with more text is a part of a page."""
_MOST_NAMES = 8
"""Header rows, and cells of a label, that are looked at."""
_MOST_SPANNING = 256

Header = Literal["", "column", "row", "either"]


class Cell(NamedTuple):
    text: str
    rows: int = 1
    columns: int = 1
    header: Header = ""
    """What the file declares it to head. An HTML `th` may be `either`."""
    bold: bool = False
    page: bool = False
    """Whether it holds a heading or a table, as the cells of a page's layout do."""
    left: int | None = None
    """Its column from 0, where the file tells it. Empty cells may then be left out."""


class Names(NamedTuple):
    column: tuple[str, ...] = ()
    """Its headers, from the top."""
    row: tuple[str, ...] = ()

    def joined(self) -> tuple[str, ...]:
        """As a setting has them. The bar keeps a header from passing for a label with the same words."""
        return (*self.column, "|", *self.row) if self.column or self.row else ()


class _Placed(NamedTuple):
    row: int
    place: int
    """In the row as it was given."""
    left: int
    right: int
    text: str
    cell: Cell


_Line = list[_Placed]
"""The cells with text that a row shows, those that reach down into it included."""


def name_cells(rows: Sequence[Sequence[Cell]]) -> list[list[Names]]:
    """The names of each cell. As in HTML, a row lists its empty cells, but not those that a merged cell covers.

    Empty cells, titles across the table, and all cells of a table that only lays out a page have no names.
    """
    names = [[Names()] * len(row) for row in rows]
    lines = _without_marks(list(_lines(rows)))
    edges = sorted({each.left for line in lines for each in line})
    if not edges:
        return names
    full = _without_titles([line for line in lines if not _is_title(line, edges)], edges)
    declared = _declared_header_rows(full)
    if not declared and _is_layout(rows, full[0] if full else []):
        return names
    # An empty header row, as in Markdown, says that there is no header.
    headless = bool(rows[0]) and all(cell.header == "column" and not cell.text.strip() for cell in rows[0])
    head = full[: declared or (0 if headless else _guessed_header_rows(full))]
    if head and _begins_with_units(full[len(head) :], edges):
        head = full[: len(head) + 1]
    head, body = head[:_MOST_NAMES], full[len(head) :]
    for depth, line in enumerate(head):
        for each in line:
            names[each.row][each.place] = Names(_headers(head[:depth], each))
    labels = _Labels(head, body)
    below = {id(line) for line in body}
    group: tuple[str, ...] = ()
    above: tuple[str, ...] = ()
    named = {each[:2] for line in head for each in line}
    for line in lines:
        if id(line) not in below:
            group = (line[0].text,) if _is_title(line, edges) else ()
            continue
        label, before = labels.of(line), -1
        above = (line[0].text,) if line[0].left == edges[0] else above
        # A label that is written once stands for the rows below it too.
        carried = above if head and _lacks_own_label(line, edges) else ()
        periods, units = _periods_and_units(head, line)
        for each in line:
            if each[:2] not in named:
                named.add(each[:2])
                # With no header, only the empty cells before a value show that it slid sideways.
                blanks = bisect_right(edges, each.left - 1) - bisect_right(edges, before)
                column = _headers(head, each) or ((f"after {blanks} empty",) if blanks else ())
                row = tuple(part.text for part in label if part.left < each.left or _heads_row(part, each))
                row = carried + (group + row if labels.repeats(row) else row)
                more = [part for part in periods if part.left < each.left]
                more += units if _is_amount(each.text) or each.text.isdigit() else []  # `2000` may be no year
                names[each.row][each.place] = Names(column, row + tuple(p.text for p in more if p.text not in row))
            before = each.right - 1
    return names


def _lines(rows: Sequence[Sequence[Cell]]) -> Iterator[_Line]:
    spanning: _Line = []
    for at, row in enumerate(rows):
        spanning = [each for each in spanning if each.row + each.cell.rows > at][:_MOST_SPANNING]
        line, waiting, left = [], spanning[::-1], 0
        for place, cell in enumerate(row):
            left = max(left, cell.left or 0)
            while waiting and waiting[-1].left <= left:
                line.append(waiting.pop())
                left = max(left, line[-1].right)
            line.append(_Placed(at, place, left, left + max(1, cell.columns), _name(cell.text), cell))
            left = line[-1].right
        spanning = line + waiting[::-1]
        if any(each.text and each.row == at for each in line):
            yield [each for each in spanning if each.text]


def _name(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN_CHARACTERS).split())
    return text if len(text) <= _LONGEST_NAME else f"text {sha256(text.encode(errors='replace')).hexdigest()}"


def _without_marks(lines: list[_Line]) -> list[_Line]:
    """A mark that tells two cells apart stays, as in `Data[1]` and `Data[2]`."""
    bare = {text: _MARK_OR_ARROW.sub("", text) for text in {each.text for line in lines for each in line}}
    counts = Counter(bare.values())
    plain = {text: short for text, short in bare.items() if short != text and counts[short] == 1}
    return [[each._replace(text=plain[each.text]) if each.text in plain else each for each in line] for line in lines]


def _is_title(line: _Line, edges: list[int]) -> bool:
    return len(line) == 1 and line[0].cell.columns > 1 and line[0].left <= edges[0] and edges[-1] < line[0].right


def _without_titles(lines: list[_Line], edges: list[int]) -> list[_Line]:
    """A title is often typed into the first cell above the header, and not merged across."""
    first = next((at for at, line in enumerate(lines) if len(line) > 1 or line[0].left > edges[0]), 0)
    rest = lines[first:]
    plain = all(line[0].cell.rows == 1 for line in lines[:first])
    return rest if first and plain and (_declared_header_rows(rest) or _guessed_header_rows(rest)) else lines


def _begins_with_units(body: list[_Line], edges: list[int]) -> bool:
    """Whether the first row has no label of its own, and only words where the others have amounts."""
    if len(body) < 2:
        return False
    label, units = body[0][0], [each for each in body[0] if each.left > edges[0] and each.row == body[0][-1].row]
    if label.left == edges[0] and label.cell.rows == 1 and not UNIT_HEADER.fullmatch(label.text):
        return False
    if any(_is_amount(each.text) and "000" not in each.text for each in units):
        return False
    lefts = {each.left for each in units}
    return mostly(_is_amount(each.text) for line in body[1:] for each in line if each.left in lefts)


def _lacks_own_label(line: _Line, edges: list[int]) -> bool:
    return line[0].left > edges[0] and not (_is_amount(line[0].text) or _TOTAL.search(line[0].text))


def _periods_and_units(head: list[_Line], line: _Line) -> tuple[_Line, _Line]:
    """The cells that say when a row's values held, and in what unit. They count even where its label is unique."""
    titles = [(each, title) for each in line for title in _headers(head, each)[-1:]]
    periods = [each for each, title in titles if PERIOD_HEADER.fullmatch(title) and not _is_amount(each.text)]
    units = [each for each, title in titles if UNIT_HEADER.fullmatch(title) and not _is_amount(each.text)]
    return periods[:_MOST_NAMES], units[:_MOST_NAMES]


def _is_layout(rows: Sequence[Sequence[Cell]], first: _Line) -> bool:
    cells = [cell for row in rows for cell in row]
    headed = len(first) > 1 and all(each.cell.bold and len(each.cell.text) <= _LONGEST_GUESS for each in first)
    if headed or any(cell.header for cell in cells):
        return False
    pages = [cell for cell in cells if cell.page or len(cell.text) > _PAGE_SIZE]
    return bool(pages) and 2 * sum(len(cell.text) for cell in pages) >= sum(len(cell.text) for cell in cells)


def _declared_header_rows(lines: list[_Line]) -> int:
    """How many rows the file declares to be the header. The corner is often an ordinary cell."""
    for at, line in enumerate(lines):
        kinds = [each.cell.header for each in line]
        if not (kinds[-1] == "column" or {*kinds[len(kinds) > 1 :]} <= {"column", "either"}):
            return at
        # A lone `th` at the left is a label whose value is empty, or heads a group of rows.
        if kinds == ["either"] and not line[0].left and (at or any(len(other) > 1 for other in lines)):
            return at
    # Word lets every row repeat as a header, and then none does.
    return min(1, len(lines))


def _guessed_header_rows(lines: list[_Line]) -> int:
    """How many rows look like a header, as few files declare one."""
    if len(lines) < 2 or not _looks_like_header(lines[0], lines[1:]):
        return 0
    first, second = lines[:2]
    # A header that is merged across columns has their own headers under it.
    lefts = [each.left for each in second]
    split = any(bisect_right(lefts, each.right - 1) - bisect_right(lefts, each.left - 1) > 1 for each in first)
    return 2 if split and len(lines) > 2 and not any(_is_amount(each.text) for each in second) else 1


def _looks_like_header(first: _Line, body: list[_Line]) -> bool:
    values = [each for each in first if each.left > min(line[0].left for line in (first, body[0]))]
    if not values or first[0].cell.header in ("row", "either"):
        return False
    if all(each.cell.bold for each in values) and not all(each.cell.bold for line in body for each in line):
        return True
    if any(_is_amount(each.text) for each in values):
        return len(values) == len(first) > 1 and first[0].left == body[0][0].right  # only the corner is empty
    under: dict[int, list[str]] = {each.left: [] for each in values}
    for each in (each for line in body for each in line if each.left in under and each.row > first[0].row):
        if not NO_VALUE.fullmatch(each.text):
            under[each.left].append(each.text)
    for each in values:
        texts = under[each.left]
        dates = _DATE.fullmatch(each.text) and mostly(map(_DATE.fullmatch, texts))
        if dates or _shape(each.text) in map(_shape, texts) or len(each.text) > _LONGEST_GUESS:
            return False
    if len(values) > 1:
        return not first[0].text.endswith(":")
    # Two columns are more often a list of labels and values.
    return len(values) == len(first) or mostly(map(_FIGURE.fullmatch, under[values[0].left]))


def _shape(text: str) -> str:
    """The same for "10 days" and "5 days", but not for a year and an amount."""
    return re.sub(r"\d+", "0", text) if any(map(str.isalpha, text)) else text


def _is_amount(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) and not _DATE.fullmatch(text)


def _headers(head: list[_Line], cell: _Placed) -> tuple[str, ...]:
    found: dict[tuple[int, int], str] = {}
    for line in head:
        first = bisect_right(line, cell.left, key=lambda each: each.right)
        last = bisect_right(line, cell.right - 1, key=lambda each: each.left)
        # A merged cell is known by the first and last columns that it covers.
        for each in (line[first], line[last - 1]) if first < last else ():
            if each is not cell:
                found[each[:2]] = each.text
    return tuple(found.values())


def _heads_row(part: _Placed, cell: _Placed) -> bool:
    return part.cell.header in ("row", "either") and not cell.cell.header


class _Labels:
    """A row's label is its first cells, up to one that has words, and more of them while another row has the same."""

    def __init__(self, head: list[_Line], body: list[_Line]) -> None:
        self._headed = bool(head)
        self._left = min((line[0].left for line in body), default=0)
        column = [line[0] for line in body if line[0].left == self._left]
        titled = column and any(map(_COUNT_HEADER.fullmatch, _headers(head, column[0])))
        self._counts_rows = titled or counts_rows(each.text for each in column)
        self._seen = Counter(
            tuple(each.text for each in parts[:size])
            for parts in map(self._parts, body)
            for size in range(1, len(parts) + 1)
        )

    def of(self, line: _Line) -> _Line:
        parts = self._parts(line)
        texts = tuple(each.text for each in parts)
        for size in range(1, len(parts)):
            # A merged cell names a group of rows, and a declared label may have several cells.
            goes_on = parts[size - 1].cell.rows > 1 or parts[size].cell.header
            if not (goes_on or self.repeats(texts[:size]) or all(map(_FIGURE.fullmatch, texts[:size]))):
                return parts[:size]
        return parts

    def repeats(self, label: tuple[str, ...]) -> bool:
        return self._seen[label] > 1

    def _parts(self, line: _Line) -> _Line:
        parts = line[:_MOST_NAMES]
        if self._counts_rows and parts[0].left == self._left and ROW_NUMBER.fullmatch(parts[0].text):
            if not all(_is_amount(each.text) for each in parts):
                parts = parts[1:]
        elif declared := [each for each in parts if each.cell.header in ("row", "either")]:
            parts = declared + [each for each in parts if each.left > declared[-1].left]
        parts = parts[:1] + [each for each in parts[1:] if each.cell.header or not _is_amount(each.text)]
        return [each for each in parts if self._headed or len(each.cell.text) <= _LONGEST_NAME]
