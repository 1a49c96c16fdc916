"""One day of one Slack channel: an array of messages, each known by its `ts`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from ..protocol import Span
from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, Role
from .slack_blocks import blocks_text, is_known

KEYS = ("ts",)

_TS = re.compile(r"\d{9,10}\.\d{6}")
_MEMBER = re.compile(r"[UW][A-Z\d]+")
_MARKUP = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_FENCED = re.compile(r"```.+?```", re.DOTALL)
# Code is matched only to be passed over.
_STRUCK = re.compile(r"```(?s:.+?)```|`[^`\n]++`|(?P<struck>(?<![^\W_])~(?![\s~])[^~\n]++(?<!\s)~(?![^\W_]))")
_NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "tombstone")


def recognises(record: Record) -> bool:
    # A log may have a time, a user and a text too, but not in Slack's spelling.
    slack_like = record.get("type") == "message" or _MEMBER.fullmatch(text_at(record, "user"))
    return bool(slack_like and {"text", "blocks"} & record.keys() and _TS.fullmatch(text_at(record, "ts")))


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    day = list(records)
    read = _conversation(day, _words, _names(day))._replace(unknown=sum(not _is_understood(each) for each in day))
    yield read.replacing(_conversation(day, _words_in_version_1, {}))


def _is_understood(record: Record) -> bool:
    blocks = list_at(record, "blocks")
    known = {"text", "files", "attachments", "subtype"} & record.keys() or blocks
    return bool(text_at(record, "ts") and known) and all(map(is_known, blocks))


def _names(records: Iterable[Record]) -> dict[str, str]:
    """Members' names, as far as this file tells them. The export's list of members is another file."""
    names = {}
    for record in records:
        profile = record_at(record, "user_profile")
        if name := text_at(profile, "display_name") or text_at(profile, "real_name") or text_at(profile, "name"):
            names[text_at(record, "user")] = name.replace("&", "&amp;")
    return names


def _conversation(records: Iterable[Record], words: Callable[[Record], str], names: Mapping[str, str]) -> Conversation:
    post = partial(_post, words=words, names=names)
    posts: dict[str, Message] = {}
    edits: list[tuple[str, str, Message]] = []
    for record in records:
        ts, kind = text_at(record, "ts"), text_at(record, "subtype")
        if kind in ("message_changed", "message_deleted"):
            edited = post(record_at(record, "message") or record)
            edits.append((ts, _target(record), edited if kind == "message_changed" else edited._replace(text="")))
        elif ts:
            posts[ts] = post(record)
    # An export with edit logs may hold the old wording too, which must not pass.
    for _, ts, edited in sorted(edits):
        if ts:
            posts[ts] = posts.get(ts, edited)._replace(text=edited.text)

    messages: dict[str, Message] = {}
    ends: dict[str, str] = {}
    for ts in sorted(posts):
        thread = "" if posts[ts].parent == ts else posts[ts].parent
        messages[ts], ends[thread] = posts[ts]._replace(parent=ends.get(thread, thread)), ts
    return Conversation("", "", messages, ends.get("", ""), "in a thread", _fences, _strikes)


def _target(edit: Record) -> str:
    paths = (("original_ts",), ("deleted_ts",), ("original", "ts"), ("message", "ts"), ("ts",))
    return next(filter(None, (text_at(edit, *path) for path in paths)), "")


def _post(record: Record, words: Callable[[Record], str], names: Mapping[str, str]) -> Message:
    """Its parent is its thread, until the messages are put in order."""
    kind = text_at(record, "subtype")
    role: Role = "bot" if record.get("bot_id") or kind == "bot_message" else "user"
    text = _MARKUP.sub(partial(_shown, names), words(record))
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return Message(text_at(record, "thread_ts"), "system" if kind.startswith(_NOTICES) else role, text)


def _words(record: Record) -> str:
    blocks, text = list_at(record, "blocks"), text_at(record, "text")
    # `text` repeats what a person typed. Beside an app's layout it is only a notification, which readers do not see.
    if not text or any(text_at(block, "type") != "rich_text" for block in blocks):
        text = blocks_text(blocks) or text
    # Beside a text, attachments are previews of links, which Slack refreshes. Without one, they are the message.
    attached = (blocks_text(list_at(each, "blocks")) or _attached(each) for each in list_at(record, "attachments"))
    return text or "\n\n".join(filter(None, attached))


def _words_in_version_1(record: Record) -> str:
    return text_at(record, "text") or "\n\n".join(filter(None, map(_attached, list_at(record, "attachments"))))


def _attached(attachment: object) -> str:
    parts = (text_at(attachment, key) for key in ("pretext", "title", "text"))
    return "\n".join(filter(None, parts)) or text_at(attachment, "fallback")


def _shown(names: Mapping[str, str], markup: re.Match[str]) -> str:
    target, label = markup[1], markup[2]
    if target[0] in "@#":
        return target[0] + (label or names.get(target[1:], target[1:]))
    if target[0] == "!":
        return label or f"@{target[1:]}"
    return label or target.removeprefix("mailto:")


def _fences(text: str) -> list[Span]:
    """Unlike Markdown's, they may open and close anywhere in a line."""
    return [match.span() for match in _FENCED.finditer(text)]


def _strikes(text: str) -> list[Span]:
    return [match.span() for match in _STRUCK.finditer(text) if match["struck"]] if "~" in text else []
