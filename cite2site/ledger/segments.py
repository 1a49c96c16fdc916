"""Segments as bytes: sealing events into one, and verifying one. No I/O."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256, shake_128
from io import BytesIO
from typing import NamedTuple

import msgspec

from ..errors import C2SError
from .events import FORMAT, Actor, AnyEvent

SMALL = 100
"""`pack` gathers the segments that have fewer events."""
_BLANKS = b" \t" * 128
_NAME = re.compile(r"(\d{10,})-([0-9a-f]{24})")
_LAST_CLOCK = 1 << 40  # readers refuse a higher one
_OPENING = b'{"id":"'
_BODY = len(_OPENING) + 64 + len(b'",')
_decoder: msgspec.json.Decoder[AnyEvent] = msgspec.json.Decoder(AnyEvent)
_encoder = msgspec.json.Encoder()


class Segment(NamedTuple):
    name: str
    events: list[AnyEvent]
    """Those that verified."""
    damage: str | None = None
    chained: bool = False
    """Each event follows the one before, as a writer leaves them. Then only the two ends matter to the graph."""


def seal(events: Sequence[AnyEvent], heads: Sequence[str], clock: int, time: str, actor: Actor) -> tuple[str, bytes]:
    """Chain new events onto `heads`, giving each its ID. Returns the segment's name and bytes."""
    if clock + len(events) > _LAST_CLOCK:
        raise C2SError(
            "repository_invalid",
            f"An event has the clock {clock}, which leaves no room for more.",
            "Cite2Site did not write it. Find it with `c2s log`, and remove its segment.",
        )
    lines, parents = [], tuple(heads)
    for event in events:
        clock += 1
        event.id, event.v, event.clock, event.parents = "", FORMAT, clock, parents
        event.time, event.actor = event.time or time, event.actor or actor
        body = _encoder.encode(event)
        if len(events) < SMALL:
            body = _unlike_others(body)
        event.id = sha256(body).hexdigest()
        lines.append(b'%s%s",%s\n' % (_OPENING, event.id.encode(), body[1:]))
        parents = (event.id,)
    return segment_name(events), b"".join(lines)


def _unlike_others(body: bytes) -> bytes:
    """Pad an event with blanks of its own, until no other can have half of its line in common.

    Git takes a new file that is half like a deleted one for its rename, which conflicts with a branch that deleted it
    too. It compares blocks of 64 bytes, and the first two of a line hold the ID.
    """
    line = _BODY + len(body)
    blanks = shake_128(body).digest(max(0, (line - 128) * 11 // 5 - line)).translate(_BLANKS)
    return body[:-1] + blanks + b"}"


def segment_name(events: Sequence[AnyEvent]) -> str:
    return f"{events[0].clock:010}-{events[-1].id[:24]}.jsonl"


def is_segment(name: str) -> bool:
    # macOS leaves `._NAME` files beside their originals on foreign disks.
    return name.endswith(".jsonl") and name[0] != "."


def named_event(name: str) -> str | None:
    """The start of the ID of the event that a segment of this name ends with."""
    match = _NAME.match(name)
    return match[2] if match else None


def first_clock(name: str) -> int:
    match = _NAME.match(name)
    return int(match[1]) if match else 0


def lines_of(data: bytes) -> Iterable[bytes]:
    data = data.removeprefix(b"\xef\xbb\xbf")
    return data.splitlines() if b"\r" in data else BytesIO(data)


def parse(name: str, data: bytes) -> Segment:
    events: list[AnyEvent] = []
    damage, chained, last = None, True, None
    for number, raw in enumerate(lines_of(data), 1):
        if not (line := raw.strip()):
            continue
        actual = sha256(b"{" + line[_BODY:]).hexdigest()
        if line[:_BODY] != b'{"id":"%s",' % actual.encode():
            damage = damage or f"line {number} does not match its hash"
            continue
        try:
            # The decoder is slow over mixed blanks.
            event = _decoder.decode(line if line[-2] > 32 else line[:-1].rstrip() + line[-1:])
        except msgspec.ValidationError as error:
            # Its hash is right, so it was written this way: skipping it could hide a retraction.
            raise _newer(name, number, str(error)) from None
        except (ValueError, RecursionError):
            event = None
        if event and event.v > FORMAT:
            raise _newer(name, number, f"it has format {event.v}, and this release reads {FORMAT}")
        if event is None or event.id != actual or event.v < 1:
            damage = damage or f"line {number} is not a valid event"
            continue
        if last:
            chained = chained and event.parents == (last.id,) and event.clock == last.clock + 1
        events.append(last := event)
    chained = chained and bool(events)
    intact = chained and name == segment_name(events)
    return Segment(name, events, damage or (None if intact else _cut(name, events)), chained)


def _newer(name: str, number: int, why: str) -> C2SError:
    return C2SError(
        "format_newer",
        f"Line {number} of events/{name} is an event of a newer format or another program: {why}.",
        "Upgrade Cite2Site. Events are never skipped.",
    )


def _cut(name: str, events: list[AnyEvent]) -> str | None:
    """A segment's name gives its first clock and last event, so any lost line shows."""
    if not (match := _NAME.match(name)):
        return None
    last = next((event for event in reversed(events) if event.id.startswith(match[2])), None)
    if last is None:
        return "it was cut short: its last event is gone"
    clocks = {event.clock for event in events if int(match[1]) <= event.clock <= last.clock}
    return None if len(clocks) == last.clock - int(match[1]) + 1 else "lines were cut out of it"
