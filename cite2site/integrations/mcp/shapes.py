"""Keep schemas and answers short: an agent pays for every word of them."""

from typing import Any

import msgspec

from ...citations.requests import CiteSelection, Selection
from ...repository import OPERATIONS
from .tools import Tool

MOST_CHARACTERS = 2000
MOST_ITEMS = 20
Json = dict[str, Any]

_UNTOLD = {"fingerprint", "request_hash", "document_hash", "normaliser"}
"""A receipt's workings, which no tool takes."""
_OBVIOUS = {"slide", "chapter", "paragraph", "footnote", "sheet", "conversation", "message", "end", "encoding"}
_OBVIOUS |= {"adapter", "reason", "citation", "offset", "tag", "tags", "label", "year", "peer_reviewed", "batch"}
"""Their help is not worth its words."""
_USUAL = {"quote", "lines", "symbol", "page"}
"""The ways to select that a brief list names for every tool. It names the others once."""
_RARE = {"encoding", "adapter", "handle_from_first_line", "privacy", "batch", "previous_handle", "reuse", "since"}
_RARE |= {"date", "pages", "retrieved_on", "peer_reviewed", "credibility", "replaces", "judged_by", "client_item_id"}
_RARE |= {"brief", "strict", "older_than", "key_column", "summary", "label", "confidence", "publisher", "container"}
"""A brief list leaves these out. They are still taken."""
_BOUNDS = ("minimum", "maximum", "minItems")
_NULL = {"type": "null"}
_CUT = {
    "type": "object",
    "additionalProperties": {"type": "integer"},
    "description": "The full length of each text or list that was cut short, by its path.",
}


def input_schema(tool: Tool, brief: bool) -> Json:
    """Only `cite_selection` explains how to select. A refusal tells of a bound or an unknown argument."""
    schema = _schema(tool.arguments(), answer=False)
    selects = issubclass(tool.request, Selection) and tool.request is not CiteSelection
    rows = schema["properties"].get("items", {}).get("items")
    for node in filter(None, [schema, rows]):
        repeats = (
            set(Selection.__struct_fields__) if selects or ("symbol" in node["properties"] and node is rows) else set()
        )
        unlisted = _RARE | (repeats - _USUAL) if brief else set()
        node["properties"] = {
            name: _plain_input(name, field, explained=name not in repeats and not brief)
            for name, field in node["properties"].items()
            if name not in unlisted
        }
        del node["additionalProperties"]
        if not node["required"]:
            del node["required"]
    return schema


def _plain_input(name: str, field: Json, explained: bool) -> Json:
    """Gemini is reported to refuse a property without one `type`. A number is still taken where text is listed."""
    if field.pop("anyOf", None):
        field["type"] = "integer" if name == "year" else "string"
    if not explained or "enum" in field:
        field.pop("description", None)
    return {key: value for key, value in field.items() if key not in _BOUNDS}


def output_schema(tool: Tool) -> Json:
    schema = _schema(OPERATIONS[tool.request].answer, answer=True)
    schema["properties"]["cut"] = _CUT
    if tool.paged:
        schema["properties"] |= {"total": {"type": "integer"}, "next_offset": {"type": "integer"}}
    return schema


def _schema(kind: type, answer: bool) -> Json:
    """With no reference, which some clients cannot follow, and no null, which answers leave out."""
    whole = msgspec.json.schema(kind)

    def plain(node: Json, within: tuple[str, ...]) -> Json:
        if ref := node.get("$ref"):
            if ref in within:
                return {"type": "object"}
            named = whole["$defs"][ref.rpartition("/")[2]]
            return plain({key: named[key] for key in named if key not in ("title", "description")}, (*within, ref))
        node = {key: value for key, value in node.items() if key != "default" or (value and not answer)}
        if "anyOf" in node:
            kinds = [plain(each, within) for each in node.pop("anyOf") if each != _NULL]
            return node | (kinds[0] if len(kinds) == 1 else {"anyOf": kinds})
        if "enum" in node and all(isinstance(each, str) for each in node["enum"]):
            node["type"] = "string"
        for key in ("items", "additionalProperties"):
            if isinstance(node.get(key), dict):
                node[key] = plain(node[key], within)
        if "prefixItems" in node:
            return {"type": "array"}
        if fields := node.get("properties"):
            node["properties"] = {name: plain(field, within) for name, field in fields.items() if name not in _UNTOLD}
            if answer:
                told = [name for name in node["required"] if name not in _UNTOLD]
                node["required"] = [name for name in told if not _may_be_left_out(fields[name], within)]
            for name, field in node["properties"].items():
                if len(within) > 1 or name in _OBVIOUS:
                    field.pop("description", None)
        return node

    return plain({"$ref": whole["$ref"]}, ())


def _may_be_left_out(field: Json, within: tuple[str, ...]) -> bool:
    nullable = _NULL in field.get("anyOf", ()) or None in field.get("enum", ())
    return nullable or (field.get("type") == "array" and len(within) > 1)


def shortened(answer: Any, tool: Tool | None = None, offset: int = 0, limit: int = 0) -> Json:
    """One page of an answer. What is cut stays a verbatim beginning, and `cut` says so."""
    paging: Json = {}
    if tool and tool.paged:
        total = max(len(getattr(answer, name)) for name in tool.paged)
        paging = {"total": total, "next_offset": offset + limit if offset + limit < total else None}
        pages = {name: getattr(answer, name)[offset : offset + limit] for name in tool.paged}
        answer = msgspec.structs.replace(answer, **pages)
    bounded = (*tool.paged, *tool.whole) if tool else ()
    cut: dict[str, int] = {}

    def short(value: Any, path: str) -> Any:
        if isinstance(value, dict):
            kept = {key: each for key, each in value.items() if each is not None and not (path and each in ([], ()))}
            return {
                key: short(each, f"{path}.{key}" if path else key) for key, each in kept.items() if key not in _UNTOLD
            }
        # `read` counts its page in characters.
        if isinstance(value, str) and len(value) > MOST_CHARACTERS and not path.startswith("parts."):
            cut[path], value = len(value), value[:MOST_CHARACTERS]
        elif isinstance(value, list | tuple):
            if len(value) > MOST_ITEMS and path not in bounded:
                cut[path], value = len(value), value[:MOST_ITEMS]
            return [short(each, f"{path}.{index}") for index, each in enumerate(value)]
        return value

    page: Json = short(msgspec.to_builtins(answer, str_keys=True) | paging, "")
    return page | {"cut": cut} if cut else page
