"""ChatGPT's `conversations.json`: an array of trees."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from .branches import missing_parents
from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, role_named

KEYS = ("mapping",)

# U+E200 and U+E201 enclose a widget, whose fields U+E202 separates. U+E203 and U+E204 enclose words that have a source.
_WIDGET = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
_MARK = re.compile("[\ue200-\ue204]")
_SOURCES = ("cite", "filecite", "i", "navlist", "filenavlist", "image_group")
_NUMBERED_SOURCE = re.compile(r" ?【\d+(?::\d+)?†[^【】\n]*】")
# Kinds of content that may have no text: thinking, settings, pictures, and what a tool showed only to the model.
_KNOWN = {
    *("text", "multimodal_text", "code", "execution_output", "thoughts", "reasoning_recap", "system_error"),
    *("user_editable_context", "model_editable_context", "tether_browsing_display", "tether_quote", "computer_output"),
}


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
        former = Conversation(identity, title, messages, text_at(record, "current_node") or None)
        unknown = sum(not _is_understood(nodes[name], message) for name, message in messages.items())
        unknown += not isinstance(record.get("mapping"), dict)
        gaps = missing_parents(messages)
        messages, current = _with_reports(messages | gaps, nodes, former.current)
        messages = {name: _without_sources(message) for name, message in messages.items()}
        yield Conversation(identity, title, messages, current, unknown=unknown, gaps=len(gaps)).replacing(former)


def _is_understood(node: object, message: Message) -> bool:
    if not isinstance(node, dict):
        return False
    hidden = record_at(node, "message", "metadata").get("is_visually_hidden_from_conversation")
    kind = text_at(node, "message", "content", "content_type")
    return bool(message.text or hidden or node.get("message") is None or kind in _KNOWN)


def _with_reports(
    messages: dict[str, Message], nodes: Record, current: str | None
) -> tuple[dict[str, Message], str | None]:
    """A research report is kept in the state of a widget. It becomes a message after the one that holds it."""
    reports: dict[str, tuple[str, Record]] = {}
    for holder, node in nodes.items():
        if holder and (report := _report(record_at(node, "message", "metadata", "chatgpt_sdk"))):
            reports[text_at(report, "id") or f"{holder}-report"] = holder, report
    after = {holder: name for name, (holder, _) in reports.items() if name not in messages}
    if not after:
        return messages, current
    moved = {name: each._replace(parent=after.get(each.parent, each.parent)) for name, each in messages.items()}
    added = {name: _message(holder, reports[name][1]) for holder, name in after.items()}
    return moved | added, after.get(current or "", current)


def _report(widget: Record) -> Record:
    for state in (widget.get("widget_state"), record_at(widget, "tool_response_metadata").get("venus_widget_state")):
        with suppress(ValueError, RecursionError):
            if report := record_at(json.loads(state) if isinstance(state, str) else state, "report_message"):
                return report
    return {}


def _without_sources(message: Message) -> Message:
    if message.role != "assistant" or message.code or "†" not in message.text:
        return message
    return message._replace(text=_NUMBERED_SOURCE.sub(_gap, message.text))


def _gap(mark: re.Match[str]) -> str:
    """The space before a mark stays if a word follows it."""
    return " " if mark[0][0] == " " and mark.string[mark.end() : mark.end() + 1].isalnum() else ""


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
