"""Claude.ai's `conversations.json`: each conversation is a flat list that holds all its branches."""

import re
from collections.abc import Iterable, Iterator

from ..protocol import touched
from .branches import missing_parents
from .fences import markdown_fences
from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, content_text, has_unknown_block, role_named

KEYS = ("chat_messages",)

# Old exports keep thinking in the text. An answer that was cut off may leave its tag open.
_THINKING = re.compile(
    r"(?<!`)<antThinking>(?:(?!<antThinking>).)*?</antThinking>\n*|^ ?<antThinking>(?:(?!<antThinking>).)*+\Z",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)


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
        previous, unknown = "", int(not isinstance(record.get("chat_messages"), list))
        for message in map(record_at, list_at(record, "chat_messages")):
            if not (name := text_at(message, "uuid")):
                unknown += 1
                continue
            # Older exports name no parents.
            parent = text_at(message, "parent_message_uuid") if "parent_message_uuid" in message else previous
            # `text` repeats the blocks, with thinking and stand-ins for tools mixed in.
            content = message.get("content") or message.get("text", message.get("content"))
            text, unknown = content_text(content), unknown + has_unknown_block(content)
            role = role_named(text_at(message, "sender"))
            messages[name], previous = Message(parent, role, text, time=text_at(message, "created_at")), name
        title = text_at(record, "name")
        identity = text_at(record, "uuid") or f"{text_at(record, 'created_at')} {title}"
        former = Conversation(identity, title, messages, text_at(record, "current_leaf_message_uuid") or None)
        gaps = missing_parents(messages)
        messages = {name: _without_thinking(message) for name, message in messages.items()} | gaps
        yield former._replace(messages=messages, unknown=unknown, gaps=len(gaps)).replacing(former)


def _without_thinking(message: Message) -> Message:
    if message.role != "assistant" or "<ant" not in message.text:
        return message
    code = markdown_fences(message.text)
    text = _THINKING.sub(lambda tags: tags[0] if touched(code, tags.start(), tags.start() + 1) else "", message.text)
    return message._replace(text=text)
