"""ChatGPT's `conversations.json`: an array of trees."""

import json
import re
from collections.abc import Iterable, Iterator

from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, role_named

KEY = "mapping"

# U+E200 and U+E201 enclose a widget, whose fields U+E202 separates. U+E203 and U+E204 enclose words that have a source.
_WIDGET = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
_MARK = re.compile("[\ue200-\ue204]")
_SOURCES = ("cite", "filecite", "i", "navlist", "filenavlist", "image_group")


def recognises(record: Record) -> bool:
    return any(
        isinstance(node, dict) and {"author", "content"} <= record_at(node, "message").keys()
        for node in record_at(record, "mapping").values()
    )


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    for record in records:
        nodes, title = record_at(record, "mapping"), text_at(record, "title")
        listed = {c: name for name, node in nodes.items() for c in list_at(node, "children") if isinstance(c, str)}
        messages = {
            name: _message(text_at(node, "parent") or listed.get(name, ""), record_at(node, "message"))
            for name, node in nodes.items()
            if name
        }
        identity = text_at(record, "conversation_id") or text_at(record, "id") or f"{record.get('create_time')} {title}"
        yield Conversation(identity, title, messages, text_at(record, "current_node") or None)


def _message(parent: str, message: Record) -> Message:
    time = message.get("create_time")
    time = time if isinstance(time, int | float) else 0
    if record_at(message, "metadata").get("is_visually_hidden_from_conversation"):
        return Message(parent, time=time)
    # Of the objects among the parts, only a transcription of speech has text.
    parts = [part if isinstance(part, str) else text_at(part, "text") for part in list_at(message, "content", "parts")]
    text = "\n\n".join(filter(None, parts)) or text_at(message, "content", "text")
    role = role_named(text_at(message, "author", "role"))
    if role == "assistant" and text_at(message, "recipient") not in ("", "all"):
        role = "tool call"
    code = text_at(message, "content", "content_type") in ("code", "execution_output")
    return Message(parent, role, _MARK.sub("", _WIDGET.sub(_shown, text)) if _MARK.search(text) else text, code, time)


def _shown(widget: re.Match[str]) -> str:
    """The words that a widget puts in its sentence. An unknown one keeps its fields, so that a change in them shows."""
    kind, *fields = widget[2].split("\ue202")
    if kind in _SOURCES or not fields:
        following = widget.string[widget.end() : widget.end() + 1]
        return widget[1] if following.isalnum() else ""
    if kind.endswith("entity"):
        return widget[1] + _entity(fields[0])
    return widget[1] + (fields[0] if kind in ("url", "link_title", "video") else " ".join(fields))


def _entity(field: str) -> str:
    """It is `[category, name, ...]`, or a bare name."""
    try:
        value = json.loads(field)
    except (ValueError, RecursionError):
        return field
    return value[1] if isinstance(value, list) and len(value) > 1 and isinstance(value[1], str) else field
