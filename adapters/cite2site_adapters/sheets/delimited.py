"""CSV and TSV. A cell reads exactly as it is written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ..decoding import decode
from ..protocol import AdapterError, Document, Options
from .document import MOST_CELLS, Sheet, TableDocument, too_many_cells

_DELIMITERS = "\t;,|"
_SAMPLE = 100


class DelimitedAdapter:
    name = "delimited"
    version = "2"
    former_version = "1"
    family = "table"

    def read(self, data: bytes, name: str, options: Options) -> Document:
        decoded = decode(data, options)
        text = decoded.text
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        if declared := re.match(r'"?sep=(.)"?\n', text):
            delimiter, text = declared[1], text[declared.end() :]
        else:
            delimiter = "\t" if name.lower().endswith(".tsv") else max(_DELIMITERS, key=lambda each: _fit(text, each))
        document = TableDocument([Sheet("", _rows(text, delimiter))], options)
        document.options, document.warnings = decoded.options, decoded.warnings
        return document


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows it parts into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(text[: 1 << 20]), delimiter=delimiter, skipinitialspace=True), _SAMPLE)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    def reader() -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)

    rows: list[list[str]] = []
    large = len(text) > MOST_CELLS and text.count(delimiter) + text.count("\n") > MOST_CELLS
    try:
        if large:
            _measure(reader())
        rows.extend(reader())
    except (csv.Error, ValueError):
        # Tab-separated text is often written without any quoting.
        if delimiter == "\t":
            _measure(line.split("\t") for line in io.StringIO(text) if large)
            return [line.split("\t") for line in text.split("\n")]
        message = f"{'A row' if large else f'Row {len(rows) + 1}'} has a stray or unclosed quotation mark."
        raise AdapterError("artifact_damaged", message, "Correct it, or cite lines with --adapter code.") from None
    return rows


def _measure(rows: Iterable[list[str]]) -> None:
    """Refuse too many cells before they are all held."""
    width = 1
    for height, row in enumerate(rows, 1):
        while len(row) > width and not row[-1].strip():
            row.pop()
        if len(row) > width:
            width = len(row)
        if width * height > MOST_CELLS:
            raise too_many_cells()


ADAPTER = DelimitedAdapter()
