"""JSON whose strings remember where they stand in the file."""

import json
import re
from json import decoder, scanner
from typing import Any

_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


class Located(str):
    start: int
    end: int
    """Of what stands between its quotation marks."""

    def edges(self, source: str) -> list[int]:
        """Where each character begins, and where the last one ends. An escape is longer than its character."""
        return [*(each.start() for each in _CHARACTER.finditer(source, self.start, self.end)), self.end]


def _string(source: str, start: int, strict: bool) -> tuple[Located, int]:
    words, end = decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
    found = Located(re.sub("[\ud800-\udfff]", "\ufffd", words))
    found.start, found.end = start, end - 1
    return found, end


def load(source: str) -> Any:
    reader: Any = json.JSONDecoder()
    reader.parse_string = _string
    reader.scan_once = scanner.py_make_scanner(reader)  # type: ignore[attr-defined]  # the one in C has no such hook
    return reader.decode(source)
