"""A Claude Code session: JSON Lines that grow, each naming its parent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from .records import Record, record_at, text_at
from .shapes import Conversation, Message, content_text, role_named

KEY = "parentUuid"

_INJECTED = ("<system-reminder>",)
_TITLES = ("customTitle", "aiTitle", "summary")
# Lines of the user's type that the program wrote.
_NOT_TYPED = ("isMeta", "isCompactSummary")


def recognises(record: Record) -> bool:
    said = record.get("type") in ("user", "assistant") and bool(record_at(record, "message"))
    return "parentUuid" in record and (said or {"sessionId", "isSidechain"} <= record.keys())


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    sessions: dict[str, dict[str, Message]] = defaultdict(dict)
    current: dict[str, str] = {}
    titles: dict[str, str] = {}
    for record in records:
        if name := text_at(record, "uuid"):
            session = text_at(record, "sessionId")
            message = sessions[session][name] = _message(record)
            if message.text and not record.get("isSidechain"):
                current[session] = name
        else:
            titles |= {key: title for key in _TITLES if (title := text_at(record, key))}
    title = next((titles[key] for key in _TITLES if key in titles), "")
    for session, messages in sessions.items():
        yield Conversation(session, title, messages, current.get(session))


def _message(record: Record) -> Message:
    # Compaction starts a new tree, which names the message that it continues.
    parent = text_at(record, "parentUuid") or text_at(record, "logicalParentUuid")
    kind, attachment = text_at(record, "type"), record_at(record, "attachment")
    # What is typed while the assistant works is logged only as an attachment.
    if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
        return Message(parent, "user", content_text(attachment.get("prompt")))
    if kind not in ("user", "assistant"):
        return Message(parent)
    role = "system" if any(map(record.get, _NOT_TYPED)) else role_named(kind)
    return Message(
        parent, role, content_text(record_at(record, "message").get("content"), _INJECTED * (kind == "user"))
    )
