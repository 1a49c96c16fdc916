"""CSV and TSV. A cell reads exactly as it is written."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from .decoding import GUESSED, decode
from .protocol import AdapterError, Document, Options
from .table import Sheet, TableDocument

_DELIMITERS = "\t;,|"
_SAMPLE = 100


@dataclass
class DelimitedAdapter:
    name: str = "delimited"
    version: str = "1"
    family: str = "table"

    def read(self, data: bytes, name: str, options: Options) -> Document:
        decoded = decode(data, options.get("encoding"))
        text = decoded.text
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        if declared := re.match(r'"?sep=(.)"?\n', text):
            delimiter, text = declared[1], text[declared.end() :]
        else:
            delimiter = "\t" if name.lower().endswith(".tsv") else max(_DELIMITERS, key=lambda each: _fit(text, each))
        document = TableDocument([Sheet("", _rows(text, delimiter))], options)
        document.options = {"encoding": decoded.encoding} if decoded.encoding else {}
        document.warnings = [GUESSED] if decoded.guessed else []
        return document


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows it parts into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(text[: 1 << 20]), delimiter=delimiter, skipinitialspace=True), _SAMPLE)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except (csv.Error, ValueError):
        # Tab-separated text is often written without any quoting.
        if delimiter == "\t":
            return [line.split("\t") for line in text.split("\n")]
        message = f"Row {len(rows) + 1} has a stray or unclosed quotation mark."
        raise AdapterError("artifact_damaged", message, "Correct it, or cite lines with --adapter code.") from None
    return rows


ADAPTER = DelimitedAdapter()
