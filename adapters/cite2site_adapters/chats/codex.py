"""A Codex session: JSON Lines that grow. Most messages stand twice, as an item and as an event, and have no ID."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from .records import Record, record_at, text_at
from .shapes import Conversation, Message, Role, content_text, role_named

KEY = "payload"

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
    if kind == "session_meta":
        return "timestamp" in record and "id" in payload
    return kind in ("response_item", "event_msg") and text_at(payload, "type") in ("message", *_EVENTS)


def conversations(records: Iterable[Record]) -> Iterator[Conversation]:
    session, entries = "", []
    for line, record in enumerate(records):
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
            messages[name], last = Message(last, entry.role, entry.text), name
            if entry.role == "user":
                turns.append(name)
    yield Conversation(session, "", messages, last)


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
