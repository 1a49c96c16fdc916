"""A Codex session: JSON Lines that grow. Most messages stand twice, as an item and as an event, and have no ID."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from .records import Record, list_at, record_at, text_at
from .shapes import Conversation, Message, Role, content_text, has_unknown_block, role_named

KEYS = ("payload", "record_type", "instructions")

_EVENTS: dict[str, Role] = {"user_message": "user", "agent_message": "assistant"}
_INJECTED = (
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<turn_aborted>",
    "<skill>",
    "<image>",
    "<image ",
    "</image>",
)
# What the program writes in the user's name.
_NOT_TYPED: dict[str, Role] = {"<user_shell_command>": "tool", "<subagent_notification>": "system"}
_BOOKKEEPING = ("session_meta", "turn_context", "event_msg", "compacted", "state", "world_state")
# The endings of the kinds of item that are thinking, tools and bookkeeping.
_LEFT_OUT = ("reasoning", "_call", "_output", "ghost_snapshot", "compaction", "compaction_summary")
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")


class _Entry(NamedTuple):
    line: int
    time: str
    role: Role
    text: str = ""
    event: bool = False
    undone: int = 0
    """Set when this is no message, but takes back so many turns."""


def recognises(record: Record) -> bool:
    kind, payload = text_at(record, "type"), record_at(record, "payload")
    if record == {"record_type": "state"} or _is_early_header(record_at(record, "session") or record):
        return True
    if kind == "session_meta":
        return "timestamp" in record and "id" in payload
    return kind in ("response_item", "event_msg") and text_at(payload, "type") in ("message", *_EVENTS)


def _is_early_header(record: Record) -> bool:
    return record.keys() - {"git"} == {"id", "timestamp", "instructions"} and bool(_UUID.match(text_at(record, "id")))


def _wrapped(records: Iterable[Record]) -> Iterator[Record]:
    """Early logs have a bare header and bare items, and the earliest are one object that holds them all."""
    for whole in records:
        header = record_at(whole, "session")
        for record in [header, *map(record_at, list_at(whole, "items"))] if header else [whole]:
            if "payload" in record:
                yield record
            elif "record_type" in record:
                yield {"type": record["record_type"]}
            elif not {"type", "role"} & record.keys() and {"id", "timestamp"} <= record.keys():
                yield {"type": "session_meta", "payload": record}
            else:
                # An item's own ID stands in for the time, where it has one.
                time = text_at(record, "id") or text_at(record, "timestamp")
                yield {"type": "response_item", "timestamp": time, "payload": {"type": "message"} | record}


def _is_understood(record: Record) -> bool:
    if record.get("type") != "response_item":
        return record.get("type") in _BOOKKEEPING
    payload = record_at(record, "payload")
    if payload.get("type") == "message":
        return role_named(text_at(payload, "role")) != "other" and not has_unknown_block(payload.get("content"))
    return text_at(payload, "type").endswith(_LEFT_OUT)


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    session, entries, unknown = "", [], 0
    for line, record in enumerate(_wrapped(records)):
        unknown += not _is_understood(record)
        # A forked session repeats its parent's header after its own.
        if record.get("type") == "session_meta":
            session = session or text_at(record, "payload", "id")
        elif entry := _entry(line, record):
            entries.append(entry)

    messages: dict[str, Message] = {}
    seen: Counter[str] = Counter()
    turns: list[str] = []
    last = ""
    for _, run in groupby(entries, lambda entry: entry.role):
        for entry in _once(list(run)):
            if entry.undone:
                last = messages[turns[-entry.undone :][0]].parent if turns else last
                del turns[-entry.undone :]
                continue
            # Unlike a position, a time cannot pass to another message when lines are removed.
            stamp = f"{entry.time}-{entry.role}"
            seen[stamp] += 1
            name = f"{stamp}-{seen[stamp]}"
            messages[name], last = Message(last, _writer(entry), entry.text), name
            if entry.role == "user":
                turns.append(name)
    yield Conversation(session, "", messages, last, unknown=unknown)


def _writer(entry: _Entry) -> Role:
    tag = entry.text.lstrip().partition(">")[0] + ">"
    return _NOT_TYPED.get(tag, "user") if entry.role == "user" else entry.role


def _entry(line: int, record: Record) -> _Entry | None:
    payload, time = record_at(record, "payload"), text_at(record, "timestamp")
    kind, event = text_at(payload, "type"), record.get("type") == "event_msg"
    if event and kind == "thread_rolled_back":
        count = payload.get("num_turns")
        return _Entry(line, time, "other", undone=count) if isinstance(count, int) and count > 0 else None
    if event and kind in _EVENTS:
        role, content = _EVENTS[kind], payload.get("message")
    elif record.get("type") == "response_item" and kind == "message":
        role, content = role_named(text_at(payload, "role")), payload.get("content")
    else:
        return None
    text = content_text(content, _INJECTED * (role == "user"))
    return _Entry(line, time, role, text, event) if role in _EVENTS.values() and text.strip() else None


def _once(run: list[_Entry]) -> list[_Entry]:
    """Merge the two copies of each message in one speaker's turn."""
    waiting: dict[tuple[bool, str], deque[_Entry]] = defaultdict(deque)
    merged = []
    for entry in run:
        words = "".join(entry.text.split())
        if twins := waiting.get((not entry.event, words)):
            merged.append(_merged(twins.popleft(), entry))
        else:
            waiting[entry.event, words].append(entry)
    single = sorted(entry for entries in waiting.values() for entry in entries)
    events, items = [entry for entry in single if entry.event], [entry for entry in single if not entry.event]
    # Copies that differ are still one message, or an untouched event would vouch for an edited item.
    return sorted([*merged, *(map(_merged, events, items) if len(events) == len(items) else single)])


def _merged(one: _Entry, other: _Entry) -> _Entry:
    """The item's words under the earlier copy's time, which is known before the later copy is written."""
    return min(one, other)._replace(text=other.text if one.event else one.text)
