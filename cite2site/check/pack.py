"""`pack`: gather runs of small segments. Each event stays as it is, so a pack is a segment like any other."""

import time
from collections.abc import Iterable, Iterator
from hashlib import shake_128

from ..errors import C2SError
from ..ledger.segments import SMALL, Segment, lines_of, segment_name
from ..workspace.git import NO_ANSWER_HINT
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from .answers import PackAnswer
from .requests import Pack

_MOST = 20_000
# Git would take a pack that is much like one of its parts for a rename, and two branches' packs would then conflict.
_LEAST_PARTS = 4
# Readers notice a pack by the folder's time, which moves in ticks of up to 16 ms.
_TICK = 0.02


def pack(workspace: Workspace, request: Pack) -> PackAnswer:
    with begin(workspace, dry_run=request.dry_run) as transaction:
        store = transaction.folder.store
        chains = [each for each in transaction.ledger.parts if each.chained and each.name == segment_name(each.events)]
        spare, kept = _left_over(chains), _newest_tracked(transaction)
        packs, earlier = 0, len(spare & kept)
        for whole in _runs([each for each in chains if len(each.events) < SMALL and each.name not in spare]):
            lines = {each.name: [line.strip() for line in lines_of(store.bytes_of(each.name))] for each in whole}
            for run in _even(whole, {name: sum(map(len, each)) for name, each in lines.items()}):
                spare.update(each.name for each in run)
                packs += 1
                if not request.dry_run:
                    # The pack first: a kill in between leaves events twice, which is harmless.
                    name = segment_name([run[0].events[0], run[-1].events[-1]])
                    store.put(name, _staggered(name, [line for each in run for line in lines[each.name] if line]))
        if spare - kept and not request.dry_run:
            store.sync()  # a killed run may have left its pack unconfirmed
            time.sleep(_TICK)
            for name in sorted(spare - kept):
                (store.events / name).unlink()
        return PackAnswer(packed=len(spare) - earlier, packs=packs, dry_run=request.dry_run)


def _newest_tracked(transaction: Transaction) -> set[str]:
    """The segments that must stay until Git tracks their pack.

    `git commit -a` takes the deletions and leaves the packs out. A clone then finds that these lack their parents.
    """
    if not transaction.git.present:
        return set()
    if (names := transaction.git.tracked("events")) is None:
        message = "Git cannot say which segments it tracks, so a commit could lose those that were packed."
        raise C2SError("repository_invalid", message, NO_ANSWER_HINT)
    tracked = sorted(
        (each for each in transaction.ledger.parts if each.name in names), key=lambda each: len(each.events)
    )
    parents = {parent for each in tracked for event in each.events for parent in event.parents}
    # Of two that end alike, the longer holds the other.
    ends = {each.events[-1].id: each.name for each in tracked if each.events}
    return {name for end, name in ends.items() if end not in parents}


def _even(whole: list[Segment], sizes: dict[str, int]) -> Iterator[list[Segment]]:
    """The stretches of a run in which no part is too large a share."""
    waiting = [whole]
    while waiting:
        if len(run := waiting.pop()) >= _LEAST_PARTS:
            weights = [sizes[each.name] for each in run]
            if sum(weights) >= _LEAST_PARTS * max(weights):
                yield run
            else:
                largest = weights.index(max(weights))
                waiting += run[:largest], run[largest + 1 :]


def _staggered(name: str, lines: list[bytes]) -> bytes:
    """Git compares blocks of 64 bytes from each line's start, so these indents keep it from pairing two packs."""
    indents = shake_128(name.encode()).digest(len(lines))
    return b"".join(b" " * (indent % 64) + line + b"\n" for indent, line in zip(indents, lines, strict=True))


def _left_over(chains: list[Segment]) -> set[str]:
    """The segments that a pack holds already, as after a kill."""
    ends = {each.events[-1].id: each for each in chains if len(each.events) < SMALL}
    return {
        part.name
        for whole in chains
        for count, event in enumerate(whole.events, 1)
        if (part := ends.get(event.id)) and len(part.events) <= min(count, len(whole.events) // _LEAST_PARTS)
    }


def _runs(segments: Iterable[Segment]) -> list[list[Segment]]:
    runs: list[list[Segment]] = []
    open_ends: dict[tuple[tuple[str, ...], int], tuple[list[Segment], int]] = {}
    for segment in segments:
        first, last = segment.events[0], segment.events[-1]
        run, size = open_ends.pop((first.parents, first.clock), ([], 0))
        if not run:
            runs.append(run)
        run.append(segment)
        if (size := size + len(segment.events)) < _MOST:
            open_ends[(last.id,), last.clock + 1] = run, size
    return runs
