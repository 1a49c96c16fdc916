"""One day of one Slack channel: an array of messages, each known by its `ts`."""

import re
from collections.abc import Iterable, Iterator

from ..protocol import Span
from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, Role

KEY = "ts"

_TS = re.compile(r"\d{9,10}\.\d{6}")
_MEMBER = re.compile(r"[UW][A-Z\d]+")
_MARKUP = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_FENCED = re.compile(r"```.+?```", re.DOTALL)
_NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "tombstone")


def recognises(record: Record) -> bool:
    # A log may have a time, a user and a text too, but not in Slack's spelling.
    slack_like = record.get("type") == "message" or _MEMBER.fullmatch(text_at(record, "user"))
    return bool(slack_like and "text" in record and _TS.fullmatch(text_at(record, "ts")))


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    posts: dict[str, Message] = {}
    edits: list[tuple[str, str, Message]] = []
    for record in records:
        ts, kind = text_at(record, "ts"), text_at(record, "subtype")
        if kind in ("message_changed", "message_deleted"):
            edited = _post(record_at(record, "message") or record)
            edits.append((ts, _target(record), edited if kind == "message_changed" else edited._replace(text="")))
        elif ts:
            posts[ts] = _post(record)
    # An export with edit logs may hold the old wording too, which must not pass.
    for _, ts, edited in sorted(edits):
        if ts:
            posts[ts] = posts.get(ts, edited)._replace(text=edited.text)

    messages: dict[str, Message] = {}
    ends: dict[str, str] = {}
    for ts in sorted(posts):
        thread = "" if posts[ts].parent == ts else posts[ts].parent
        messages[ts], ends[thread] = posts[ts]._replace(parent=ends.get(thread, thread)), ts
    yield Conversation("", "", messages, ends.get("", ""), "in a thread", _fences)


def _target(edit: Record) -> str:
    paths = (("original_ts",), ("deleted_ts",), ("original", "ts"), ("message", "ts"), ("ts",))
    return next(filter(None, (text_at(edit, *path) for path in paths)), "")


def _post(record: Record) -> Message:
    """Its parent is its thread, until the messages are put in order."""
    kind = text_at(record, "subtype")
    role: Role = "bot" if record.get("bot_id") or kind == "bot_message" else "user"
    # Beside a text, attachments are previews of links, which Slack refreshes. Without one, they are the message.
    text = text_at(record, "text") or "\n\n".join(filter(None, map(_attached, list_at(record, "attachments"))))
    text = _MARKUP.sub(_shown, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return Message(text_at(record, "thread_ts"), "system" if kind.startswith(_NOTICES) else role, text)


def _attached(attachment: object) -> str:
    parts = (text_at(attachment, key) for key in ("pretext", "title", "text"))
    return "\n".join(filter(None, parts)) or text_at(attachment, "fallback")


def _shown(markup: re.Match[str]) -> str:
    target, label = markup[1], markup[2]
    if target[0] in "@#":
        return target[0] + (label or target[1:])
    if target[0] == "!":
        return label or f"@{target[1:]}"
    return label or target.removeprefix("mailto:")


def _fences(text: str) -> list[Span]:
    """Unlike Markdown's, they may open and close anywhere in a line."""
    return [match.span() for match in _FENCED.finditer(text)]
