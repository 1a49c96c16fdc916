"""`pack`: gather runs of small segments. Each line stays as it is, so a pack is a segment like any other."""

from ..answers import PackAnswer
from ..ledger.segments import Segment, lines_of, segment_name
from .session import Session

_SMALL = 100
_MOST = 20_000
# Git would take a pack that is much like one of its parts for a rename, and two branches' packs would then conflict.
_LEAST_PARTS = 4


def pack(session: Session, dry_run: bool) -> PackAnswer:
    store, runs = session.folder.store, list[list[Segment]]()
    open_ends: dict[tuple[tuple[str, ...], int], tuple[list[Segment], int]] = {}
    for segment in session.ledger.parts:
        if segment.chained and len(segment.events) < _SMALL and segment.name == segment_name(segment.events):
            first, last = segment.events[0], segment.events[-1]
            run, size = open_ends.pop((first.parents, first.clock), ([], 0))
            if not run:
                runs.append(run)
            run.append(segment)
            if (size := size + len(segment.events)) < _MOST:
                open_ends[(last.id,), last.clock + 1] = run, size
    packed, packs = 0, 0
    for run in runs:
        parts = [
            b"".join(line.strip() + b"\n" for line in lines_of(store.bytes_of(each.name)) if line.strip())
            for each in run
        ]
        if sum(map(len, parts)) < _LEAST_PARTS * max(map(len, parts)):
            continue
        packed, packs = packed + len(run), packs + 1
        if not dry_run:
            # The pack first: a kill in between leaves events twice, which is harmless.
            store.put(segment_name([run[0].events[0], run[-1].events[-1]]), b"".join(parts))
            for each in run:
                (store.events / each.name).unlink()
    return PackAnswer(packed=packed, packs=packs, dry_run=dry_run)
