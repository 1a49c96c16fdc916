"""Slack's layout blocks, written out in the markup that a message's `text` has."""

import re
from html import escape

from .records import list_at, record_at, text_at

_WORDLESS = ("divider", "image", "actions", "input", "file", "call", "video")
_WORDED = ("rich_text", "section", "header", "context", "markdown", "table")
_MENTIONS = {"user": ("@", "user_id"), "channel": ("#", "channel_id"), "broadcast": ("!", "range")}
_MENTIONS["usergroup"] = ("@", "usergroup_id")
_DEEPEST = 8


def is_known(block: object) -> bool:
    return text_at(block, "type") in (*_WORDED, *_WORDLESS)


def blocks_text(blocks: list[object]) -> str:
    return "\n\n".join(filter(None, (_block(block).strip() for block in blocks)))


def _block(block: object) -> str:
    match text_at(block, "type"):
        case "rich_text":
            return _rich(block)
        case "markdown":
            return escape(text_at(block, "text"), quote=False)
        case "section" | "header" | "context":
            parts = [record_at(block, "text"), *list_at(block, "fields"), *list_at(block, "elements")]
            return "\n".join(filter(None, (text_at(part, "text") for part in parts)))
        case "table":
            return "\n".join("\t".join(map(_rich, list_at(row))) for row in list_at(block, "rows"))
    return ""


def _rich(element: object, depth: int = _DEEPEST) -> str:
    kind = text_at(element, "type")
    inner = [_rich(each, depth - 1) for each in list_at(element, "elements")] if depth else []
    if kind in ("rich_text", "rich_text_list"):
        return "\n".join(each.rstrip("\n") for each in inner)
    if kind == "rich_text_preformatted":
        return f"```{''.join(inner)}```"
    if kind == "rich_text_quote":
        return "\n".join(f"&gt; {line}" for line in "".join(inner).split("\n"))
    if kind in _MENTIONS:
        return f"<{_MENTIONS[kind][0]}{text_at(element, _MENTIONS[kind][1])}>"
    if kind == "emoji":
        return f":{text_at(element, 'name')}:"
    words = text_at(element, "text") or text_at(element, "url") or text_at(element, "fallback")
    words = "".join(inner) or escape(words, quote=False)
    # As Slack writes it: line by line, with the spaces outside the marks.
    return re.sub(r"\S(?:.*\S)?", r"~\g<0>~", words) if record_at(element, "style").get("strike") else words
