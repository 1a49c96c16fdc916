"""Events that were here, or at a commit, and are gone; and those that no clone has yet."""

from collections.abc import Iterator, Sequence

from ..errors import C2SError
from ..findings import Finding, Severity, new_finding
from ..ledger.events import LossRecorded
from ..ledger.ledger import Ledger
from ..ledger.segments import Segment, first_clock, is_segment, named_event, parse
from ..workspace.git import NO_ANSWER_HINT, Git
from ..workspace.snapshot import Snapshot


def missing_parents(ledger: Ledger) -> Iterator[Finding]:
    for parent in ledger.missing_parents:
        message = f"The event {parent[:12]} is gone, though later events name it: a segment was deleted or left out."
        yield new_finding("parent_missing", message, subject=parent)


def ledger_findings(snapshot: Snapshot, since: str | None, expect_heads: Sequence[str]) -> Iterator[Finding]:
    ledger, git = snapshot.ledger, snapshot.git
    yield from missing_parents(ledger)
    for head in expect_heads:
        if not ledger.starting_with(head):
            yield new_finding("head_missing", f"The expected event {head} is not in the ledger.", subject=head)
    for segment, _ in segments_at(git, since, ledger) if since is not None else ():
        count = len(ledger.lacks(event.id for event in segment.events)) or "The"
        message = f"{count} event(s) that {segment.name} held at {since} are gone."
        yield new_finding("events_removed", message, subject=since)
    # Some events going may be a rollback that someone meant. All of them going leaves nothing to check.
    severity: Severity | None = None if ledger.events else "error"
    tracked = git.tracked("events") if git.present else set()
    for head in heads_gone(git, snapshot.folder.store.heads_seen(), ledger) if tracked is not None else ():
        why = "no commit or stash holds it" if git.present else "the newest segments were removed"
        message = f"The event {head[:12]} was written here and is gone: {why}."
        yield new_finding("head_gone", message, subject=head, severity=severity)
    if tracked is None:
        message = "Git cannot say which segments it tracks, so untracked or deleted ones would go unseen."
        yield new_finding("segments_untracked", message, hint=NO_ANSWER_HINT)
    elif git.present:
        if untracked := set(ledger.segments) - tracked:
            message = f"Git does not track {len(untracked)} segment(s) yet, so no clone has their events."
            ignored = git.ignores(f"events/{min(untracked)}")
            hint = "An ignore rule hides them: find it with `git check-ignore -v .c2s/events/*`, and remove it."
            yield new_finding("segments_untracked", message, hint=hint if ignored else None)
        if deleted := deleted_segments(tracked, ledger):
            message = f"{len(deleted)} segment(s) that Git tracks are deleted, such as {deleted[0]}."
            yield new_finding("segments_deleted", message, severity=severity)


def segments_at(git: Git, ref: str, ledger: Ledger) -> list[tuple[Segment, bytes | None]]:
    """The segments at a commit that hold events which the ledger lacks, with their bytes if Git can read them."""
    here = {name for name in ledger.segments if named_event(name) and name not in ledger.damage}
    tree = {name: blob for name, blob in git.tree(ref, "events").items() if is_segment(name) and name not in here}
    found, unread = list[tuple[Segment, bytes | None]](), []
    for name, data in zip(tree, git.blobs(list(tree.values())), strict=True):
        segment = parse(name, data or b"")
        if data is None:
            unread.append(name)
        elif ledger.lacks(event.id for event in segment.events):
            found.append((segment, data))
    if unread := _not_held(unread, ledger):
        if (unnamed := [name for name in unread if not named_event(name)]) and git.partial:
            raise unfetched(unnamed[0])
        found += [(parse(name, b""), None) for name in unread]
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
