"""One record as a `KEY.txt` file of `name = value` lines."""

import re
from pathlib import PurePath
from typing import Any

from ...ledger.source import SourceFields
from . import Entry
from .dates import read_year
from .own import FIELDS
from .plain import one_line
from .refusal import BadEntry, naming, text_of

# What separates the values of a plural. A name holds commas, and so may a path.
_LISTS = {"authors": ";", "tags": "[,;]", "artifacts": ";"}
_TRUTH = {**dict.fromkeys(("yes", "y", "true", "1"), True), **dict.fromkeys(("no", "n", "false", "0"), False)}
_NAMES = ", ".join(name.removesuffix("s") if name in _LISTS else name for name in FIELDS)


def read_record(name: str, data: bytes) -> Entry:
    key = PurePath(name).stem.upper()
    values: dict[str, Any] = {}
    for number, line in enumerate(text_of(data, name).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            with naming(f"{name}, line {number}"):
                _add(values, line, key)
    values |= {field: tuple(values[field]) for field in _LISTS if field in values}
    return Entry(name, SourceFields(**values), key)


def _add(values: dict[str, Any], line: str, key: str) -> None:
    label, equals, text = (part.strip() for part in line.partition("="))
    if not equals:
        raise BadEntry(f"{label[:60]!r} has no `=`", "Write each field on one line, as `name = value`.")
    name = re.sub(r"[\s_-]+", "_", label.lower()).strip("_")
    field = f"{name}s" if f"{name}s" in _LISTS else name
    if field not in (*FIELDS, "key"):
        raise BadEntry(f"{label[:60]!r} is not a field", f"The fields are {_NAMES}.")
    if not text:
        return
    if field == "key":
        if text.upper() != key:
            raise BadEntry(f"the key {text!r} is not the file's name", "Rename the file, or remove the line.")
    elif field in _LISTS:
        parts = re.split(_LISTS[field], text) if name == field else [text]
        clean = str.strip if field == "artifacts" else one_line
        values.setdefault(field, []).extend(filter(None, map(clean, parts)))
    elif field in values:
        raise BadEntry(f"`{field}` is given twice", "Keep one. Only author, tag and artifact may repeat.")
    else:
        values[field] = _single(field, one_line(text))


def _single(field: str, text: str) -> object:
    if field == "year":
        return read_year(text)
    if field == "peer_reviewed":
        if text.lower() not in _TRUTH:
            raise BadEntry(f"`peer_reviewed` is {text[:60]!r}", "Write yes or no, or leave it empty.")
        return _TRUTH[text.lower()]
    return text.lower() if field in ("type", "retrieval_status") else text
