"""Events that were here, or at a commit, and are gone."""

from typing import NamedTuple

from ..errors import C2SError
from ..ledger.events import LossRecorded
from ..ledger.ledger import Ledger
from ..ledger.segments import Segment, first_clock, is_segment, named_event, parse
from ..workspace.git import Git


class Removed(NamedTuple):
    segment: Segment
    data: bytes | None
    """None where Git cannot read it."""


def segments_at(git: Git, ref: str, ledger: Ledger) -> list[Removed]:
    """The segments at a commit that hold events which the ledger lacks. Names may differ; events count."""
    here = {name for name in ledger.segments if named_event(name) and name not in ledger.damage}
    tree = {name: blob for name, blob in git.tree(ref, "events").items() if is_segment(name) and name not in here}
    found, unread = [], []
    for name, data in zip(tree, git.blobs(list(tree.values())), strict=True):
        segment = parse(name, data or b"")
        if data is None:
            unread.append(name)
        elif ledger.lacks(event.id for event in segment.events):
            found.append(Removed(segment, data))
    if unread := _not_held(unread, ledger):
        if (unnamed := [name for name in unread if not named_event(name)]) and git.partial:
            raise unfetched(unnamed[0])
        found += [Removed(parse(name, b""), None) for name in unread]
    return found


def _not_held(names: list[str], ledger: Ledger) -> list[str]:
    """Judge segments by name alone. It gives their last event, whose hash covers those before it."""
    if not names:
        return []
    ends = {event.id[:24]: event for event in ledger.events}
    lost = {each[:24] for event in ledger.events if isinstance(event, LossRecorded) for each in event.events}

    def held(name: str) -> bool:
        event = ends.get(named_event(name) or "")
        while event and event.clock > first_clock(name) and len(event.parents) == 1:
            if not (parent := ledger.by_id.get(event.parents[0])):
                return event.parents[0][:24] in lost
            event = parent
        return event is not None or named_event(name) in lost

    written_off = ledger.written_off
    return [name for name in names if name not in written_off and not held(name)]


def unfetched(name: str) -> C2SError:
    return C2SError(
        "git_object_unfetched",
        f"This partial clone has not fetched {name}, so there is no telling whether its events are lost.",
        "Fetch it with `git log --all -p -- .c2s/events`, and try again.",
    )


def deleted_segments(tracked: set[str], ledger: Ledger) -> list[str]:
    if not (gone := tracked - set(ledger.segments)):
        return []
    here = {event_id[:24] for event_id in ledger.by_id}
    return sorted(name for name in gone - ledger.written_off if named_event(name) and named_event(name) not in here)


def heads_gone(git: Git, noted: list[str], ledger: Ledger) -> list[str]:
    """Those written here that neither the ledger has nor Git, which keeps them through a switch or a stash."""
    if (absent := ledger.lacks(noted)) and git.present:
        kept = {named_event(name) for name, _ in git.versions("events")}
        return [head for head in absent if head[:24] not in kept]
    return absent
