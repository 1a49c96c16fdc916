"""Read rows from JSON, JSON Lines or CSV, as programs write them and as spreadsheets save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from cite2site_adapters import AdapterError
from cite2site_adapters.decoding import decode

from ..errors import C2SError

MOST_ROWS = 1_000_000
# A row, with its artifact, locator and metadata.
_OBJECTS_A_ROW = 4
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_DELIMITERS = ",;\t|"
# Spreadsheets are often given a title and a blank line or two above the header.
_HEADER_WITHIN = 20
# A spreadsheet's title may begin with a bracket too.
_JSON_START = re.compile(r'\s*(\{|\[\s*([\[\]{"]|$))')


class RawRow(NamedTuple):
    number: int
    """An item's position in JSON, a line in JSON Lines, a spreadsheet's row in CSV."""
    fields: object
    problem: str | None = None


class Table(NamedTuple):
    rows: list[RawRow]
    settings: dict[str, Any]
    """The other keys of a JSON object that has `items`."""


def column_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", header.strip().lstrip("-").lower())


def read_table(data: bytes, key_column: str, columns: Collection[str]) -> Table:
    """The content shows the format. A CSV's header is the first row that has `key_column`."""
    try:
        text = decode(data).text
    except AdapterError as error:
        raise _invalid(error.message, "Save it as JSON, JSON Lines or CSV, in UTF-8.") from None
    if not text.strip():
        raise _invalid("It is empty.")
    if _JSON_START.match(text):
        return _json(text)
    rows = list(islice(_csv(text, key_column, columns), MOST_ROWS + 1))
    limit_rows(len(rows))
    return Table(rows, {})


def limit_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise C2SError("batch_too_large", f"The request has more than {MOST_ROWS:,} rows.", "Split it.")


def _json(text: str) -> Table:
    if text.count("{") > _OBJECTS_A_ROW * MOST_ROWS:  # before they are all built
        limit_rows(_STRING.sub("", text).count("{") // _OBJECTS_A_ROW)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip()[0] == "{" and _one_a_line(text):
            filled = ((number, line) for number, line in enumerate(io.StringIO(text), 1) if line.strip())
            limit_rows(len(lines := list(islice(filled, MOST_ROWS + 1))))
            rows = [_json_line(number, line.removesuffix("\n")) for number, line in lines]
            if any(isinstance(row.fields, dict) for row in rows):
                return Table(rows, {})
        raise _invalid(f"It is not valid JSON: {error}.") from None
    settings = {}
    if isinstance(whole, dict):
        settings, whole = (whole, whole.pop("items")) if "items" in whole else ({}, [whole])
    if not isinstance(whole, list):
        raise _invalid("Its `items` is not a list.")
    limit_rows(len(whole))
    return Table([RawRow(number, item) for number, item in enumerate(whole, 1)], settings)


def _one_a_line(text: str) -> bool:
    """Tells JSON Lines with a broken row from one broken document, whose inner lines may parse."""
    first = text.lstrip().partition("\n")[0].rstrip()
    return first != "{" and '"items"' not in first


def _json_line(number: int, line: str) -> RawRow:
    try:
        return RawRow(number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return RawRow(number, None, f"It is not valid JSON: {getattr(error, 'msg', 'nested too deeply')}.")


def _csv(text: str, key_column: str, columns: Collection[str]) -> Iterator[RawRow]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    text = re.sub(r'\A"?sep=.+\n', "", text)
    lines = text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    for skipped, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            header = [
                column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if key_column in header and sum(map(bool, header)) > 1:
                named = Counter(filter(None, header))
                if wrong := [name for name in named if name not in columns or named[name] > 1]:
                    hint = f"Each column stands once, and is one of: {', '.join(columns)}."
                    raise _invalid(f"Its column {wrong[0]!r} is unknown or repeated.", hint)
                yield from _csv_rows(text.split("\n", skipped + 1)[skipped + 1 :], delimiter, header, skipped + 1)
                return
    raise _invalid(f"It is not JSON, and as CSV it has no header row with an {key_column!r} column and another.")


def _csv_rows(rest: list[str], delimiter: str, header: list[str], number: int) -> Iterator[RawRow]:
    reader = csv.reader(io.StringIO("".join(rest)), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number += 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            # Where an open quotation mark ends is anyone's guess, so the rows after it cannot be trusted.
            raise _invalid(f"Row {number} has a stray or unclosed quotation mark ({error}).") from None
        if cells is None:
            return
        filled = {index: cell.strip() for index, cell in enumerate(cells) if cell.strip()}
        if any(index >= len(header) or not header[index] for index in filled):
            yield RawRow(number, None, f"It has a value under no header. Is a {delimiter!r} in a cell not quoted?")
        elif filled and [column_name(cell) for cell in cells] != header:
            yield RawRow(number, {header[index]: cell for index, cell in filled.items()})


def _invalid(why: str, hint: str = "`c2s cite-batch --help` shows the forms.") -> C2SError:
    return C2SError("batch_invalid", f"The request cannot be read. {why}", hint)
