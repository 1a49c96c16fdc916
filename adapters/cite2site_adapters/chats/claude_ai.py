"""Claude.ai's `conversations.json`: each conversation is a flat list that holds all its branches."""

from collections.abc import Iterable, Iterator

from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, content_text, role_named

KEY = "chat_messages"


def recognises(record: Record) -> bool:
    # An empty list counts: an export may begin with a conversation that was never used.
    messages = record.get("chat_messages")
    if not (isinstance(messages, list) and text_at(record, "uuid")):
        return False
    return (not messages and "name" in record) or any(
        text_at(message, "uuid") and {"sender", "content", "text"} & record_at(message).keys() for message in messages
    )


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    for record in records:
        messages: dict[str, Message] = {}
        previous = ""
        for message in map(record_at, list_at(record, "chat_messages")):
            if not (name := text_at(message, "uuid")):
                continue
            # Older exports name no parents.
            parent = text_at(message, "parent_message_uuid") if "parent_message_uuid" in message else previous
            # `text` repeats the blocks, with thinking and stand-ins for tools mixed in.
            text = content_text(message.get("content") or message.get("text"))
            role = role_named(text_at(message, "sender"))
            messages[name], previous = Message(parent, role, text, time=text_at(message, "created_at")), name
        title = text_at(record, "name")
        identity = text_at(record, "uuid") or f"{text_at(record, 'created_at')} {title}"
        yield Conversation(identity, title, messages, text_at(record, "current_leaf_message_uuid") or None)
