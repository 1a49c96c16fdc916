"""`watch`: replay what each save touched, and report the changes of status. It writes nothing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import C2SError
from ..operation import Problem
from ..publish.records import CitationRecord
from ..publish.showing import citation_records
from ..replay.outcome import summarise
from ..replay.state import State
from ..workspace.snapshot import Snapshot, Workspace
from .answers import StatusChange, WatchAnswer

# These follow from files other than the citation's own.
_SEARCHED = ("missing", "moved", "unavailable")


def watch(workspace: Workspace, saves: Iterable[set[str]]) -> Iterator[WatchAnswer]:
    watcher, begun = _Watcher(), False
    for paths in saves:
        problem, changes = None, []
        try:
            changes = watcher.replay(Snapshot(workspace), {Path(path) for path in paths})
        except (C2SError, OSError) as error:
            # A merge or a switch of branches may be half done. The next save replays everything.
            refusal = error if isinstance(error, C2SError) else C2SError("io_error", f"{error}.")
            problem, watcher.state = Problem.of(refusal), None
        if changes or not begun or problem != watcher.problem:
            summary = summarise([record.status for record in watcher.records.values()])
            yield WatchAnswer(ok=problem is None, changes=changes if begun else [], summary=summary, error=problem)
        begun, watcher.problem = True, problem


class _Watcher:
    def __init__(self) -> None:
        self.state: State | None = None
        self.problem: Problem | None = None
        self.records: dict[str, CitationRecord] = {}

    def replay(self, snapshot: Snapshot, paths: set[Path]) -> list[StatusChange]:
        known = self.state
        groups = snapshot.state.by_artifact()
        before = known.by_artifact() if known else {}
        unsettled = {
            record.artifact
            for record in self.records.values()
            if record.status in _SEARCHED or "artifact_moved" in record.flags
        }
        stale = {
            artifact
            for artifact, citations in groups.items()
            if artifact in unsettled or citations != before.get(artifact) or _touched(snapshot, artifact, paths)
        }
        citations = [citation for artifact in groups if artifact in stale for citation in groups[artifact]]
        changes = []
        for record in citation_records(snapshot, citations, snapshot.outcomes(stale), None):
            old = self.records.get(record.citation_id)
            if old is None or old.status != record.status:
                changes.append(StatusChange(record.citation_id, old.status if old else None, record.status, record))
            self.records[record.citation_id] = record
        for gone in sorted(self.records.keys() - snapshot.state.citations.keys()):
            old = self.records.pop(gone)
            changes.append(StatusChange(gone, old.status, None, old))
        self.state = snapshot.state
        return changes


def _touched(snapshot: Snapshot, artifact: str, paths: set[Path]) -> bool:
    """A folder that is renamed gives one event, and a link gives one for itself or for its target."""
    with suppress(C2SError):
        roots = snapshot.files.roots
        spellings = {roots.path_of(artifact), roots.spelled(artifact)}
        return any(not paths.isdisjoint([path, *path.parents]) for path in spellings)
    return True
