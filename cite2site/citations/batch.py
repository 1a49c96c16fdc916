"""Turn the rows of a batch into requests. A bad row becomes that row's refusal."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, get_args

import msgspec

from ..errors import C2SError
from ..operation import BatchMode, Rejected, Request
from .requests import BatchRequest, CiteRequest
from .rows import RawRow, Table, column_name, limit_rows, read_table

_Request = TypeVar("_Request", bound=Request)
_COLUMNS = tuple(dict.fromkeys(["artifact", *CiteRequest.__struct_fields__, "tag"]))
_TEXT = {
    "client_item_id",
    "lines",
    "quote",
    "handle",
    "label",
    "note",
    "sheet",
    "cell",
    "conversation",
    "key_column",
    "time",
}
_NUMBERS = ("occurrence", "start", "end")
# Data frames write 12 as 12.0, but 1.000 may be a thousand.
_WHOLE = re.compile(r"(-?\d+)(?:[.,]00?)?")
_DATE = re.compile(r"\d+([-/.])\d+\1\d+.*|\d+/\d+|\d+[-. ]+[^\W\d]{3,}.*|[^\W\d]{3,4}[-.]\d+")
_YES_NO = {"yes": True, "y": True, "x": True, "no": False, "n": False}


class Row(NamedTuple, Generic[_Request]):
    number: int
    id: str
    request: _Request | C2SError


def read_rows(
    given: Sequence[_Request] | bytes,
    mode: BatchMode | None,
    kind: type[_Request],
    columns: Sequence[str],
    flatten: Callable[[dict[str, Any]], dict[str, Any]],
) -> tuple[list[Row[_Request]], BatchMode]:
    """The first of `columns` is the one that every row needs."""
    if isinstance(given, bytes):
        table = read_table(given, columns[0], columns)
    else:
        limit_rows(len(given))
        if not all(isinstance(item, msgspec.Struct) for item in given):
            raise C2SError("usage", f"Each row must be a {kind.__name__}.", "Or give the bytes of a JSON or CSV file.")
        table = Table([RawRow(number, msgspec.structs.asdict(item)) for number, item in enumerate(given, 1)], {})
    return [_row(row, kind, flatten) for row in table.rows], _mode(table.settings, mode)


def read_batch(
    given: BatchRequest | Sequence[CiteRequest] | bytes, mode: BatchMode | None
) -> tuple[list[Row[CiteRequest]], BatchMode]:
    if isinstance(given, BatchRequest):
        return read_rows(given.items, mode or given.mode, CiteRequest, _COLUMNS, _flat)
    return read_rows(given, mode, CiteRequest, _COLUMNS, _flat)


def rejection(row: Row[Any], error: C2SError) -> Rejected:
    return Rejected(row.id, row.number, error.code, f"Row {row.number}: {error.message}", error.hint, error.details)


def all_or_nothing(rejected: list[Rejected], rows: int, mode: BatchMode) -> None:
    if rejected and mode == "all_or_nothing":
        raise C2SError(
            "batch_rejected",
            f"{len(rejected)} of {rows} rows failed, so nothing was recorded. {rejected[0].message}",
            "Correct them, or use --mode partial to record the rest.",
            rejected=rejected,
        )


def _mode(settings: dict[str, Any], mode: BatchMode | None) -> BatchMode:
    chosen: BatchMode = mode or settings.get("mode", "all_or_nothing")
    if chosen not in get_args(BatchMode):
        raise C2SError("batch_invalid", f"{chosen!r} is not a mode.", "Use all_or_nothing or partial.")
    if unknown := settings.keys() - {"mode", "schema_version"}:
        raise C2SError("batch_invalid", f"The request has an unknown key {min(unknown)!r}.", "Use mode and items.")
    return chosen


def _row(raw: RawRow, kind: type[_Request], flatten: Callable[[dict[str, Any]], dict[str, Any]]) -> Row[_Request]:
    given = raw.fields.get("client_item_id") if isinstance(raw.fields, dict) else None
    row_id = str(raw.number if given is None else given).encode(errors="replace").decode()
    try:
        if not isinstance(raw.fields, dict):
            raise ValueError(raw.problem or "It is not an object.")
        request = msgspec.convert(flatten(raw.fields), kind, strict=False)
        msgspec.json.encode(request)  # JSON can spell half of a surrogate pair, which no file can hold
    except (ValueError, msgspec.ValidationError) as error:
        why = str(error).replace("Object contains unknown", "Unknown").replace("Object missing required", "Missing")
        why = why.replace("`$.", "`").replace(" | null", "").rstrip(".")
        return Row(raw.number, row_id, C2SError("row_invalid", f"{why}.", "The command's --help names the fields."))
    return Row(raw.number, row_id, request)


def _flat(fields: dict[str, Any]) -> dict[str, Any]:
    flat = {column_name(name): value for name, value in fields.items() if value is not None}
    if isinstance(artifact := flat.get("artifact"), dict):
        flat |= {"artifact": artifact.get("uri"), "adapter": artifact.get("adapter") or flat.get("adapter")}
    if isinstance(locator := flat.get("locator"), dict):
        del flat["locator"]
        flat |= {name: value for name, value in locator.items() if name in _COLUMNS and name != "encoding"}
    if isinstance(flat.get("metadata"), dict):
        flat |= {name: value for name, value in flat.pop("metadata").items() if value is not None}
    tags: list[object] = []
    for value in (flat.pop("tags", ()), flat.pop("tag", ())):
        if isinstance(value, str):
            value = [tag for tag in re.split("[,;\n]", value) if tag.strip()]
        tags += value if isinstance(value, list | tuple) else [value]
    for name in _NUMBERS:
        if type(flat.get(name)) in (str, float):
            flat[name] = _number(name, str(flat[name]).strip())
    for name in _TEXT & flat.keys():
        if type(flat[name]) is int:
            flat[name] = str(flat[name])
    for name in ("handle_from_first_line", "whole"):
        if isinstance(answer := flat.get(name), str):
            flat[name] = _YES_NO.get(answer.lower(), answer)
    for name in ("lines", "page", "slide", "chapter", "paragraph", "footnote"):
        if type(flat.get(name)) in (str, float):
            flat[name] = range_in(name, str(flat[name]).strip())
    return flat | {"tags": tags}


def _number(name: str, value: str) -> int:
    if whole := _WHOLE.fullmatch(value):
        return int(whole[1])
    raise ValueError(f"`{name}` is {value!r}. Write it as a whole number, in digits alone.")


def range_in(name: str, value: str) -> str:
    if whole := _WHOLE.fullmatch(value):
        return whole[1]
    if _DATE.fullmatch(value):
        raise ValueError(f"`{name}` is {value!r}: a spreadsheet took the range for a date. Format the column as text.")
    return value
