"""`repair`: restore segments from Git, and record what cannot be restored. Nothing is thrown away."""

from collections.abc import Iterator

from ..ledger.events import AnyEvent, LossRecorded
from ..ledger.ledger import Ledger
from ..ledger.segments import Segment, lines_of, named_event, parse, segment_name
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from .answers import RepairAnswer
from .losses import deleted_segments, heads_gone, segments_at, unfetched
from .requests import Repair


class _Repair:
    """Works out the ledger as it should be, before anything is written."""

    def __init__(self, transaction: Transaction, restore: bool) -> None:
        self.store, self._git, self._restore = transaction.folder.store, transaction.git, restore
        self.segments = {name: parse(name, self.store.bytes_of(name)) for name in self.store.names()}
        self.damaged = sorted(name for name, segment in self.segments.items() if segment.damage)
        self.restored: dict[str, bytes] = {}
        self.salvaged: dict[str, bytes] = {}
        self._versions = self._git.versions("events") if restore else []
        self.unread: list[str] = []
        """The segments that Git lists and cannot give."""

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.segments.values())

    def take(self, name: str, data: bytes | None) -> bool:
        if not (self._restore and data and named_event(name)) or (segment := parse(name, data)).damage:
            return False
        self.segments[name], self.restored[name] = segment, data
        return True

    def from_git(self, name: str) -> bool:
        blobs = [blob for known, blob in self._versions if known == name]
        unread = False
        for data in self._git.blobs(blobs):
            if self.take(name, data):
                return True
            unread = unread or data is None
        self.unread += [name] * unread
        return False

    def parents_from_git(self) -> None:
        """A parent is the last event of its segment, whose name therefore shows it."""
        by_event = {named_event(name): name for name, _ in self._versions}
        wanted = self.ledger.missing_parents
        # It may also lie inside a pack that ends as the child's segment does.
        missing = set(wanted)
        ends = {
            named_event(name)
            for name, each in self.segments.items()
            if each.events and missing.intersection(each.events[0].parents)
        }
        packs = dict.fromkeys(name for name, _ in self._versions if named_event(name) in ends)
        if [name for name in packs if name not in self.segments and self.from_git(name)]:
            wanted = self.ledger.missing_parents
        while wanted:
            name = by_event.pop(wanted.pop()[:24], None)
            if name and name not in self.segments and self.from_git(name):
                wanted += self.segments[name].events[0].parents

    def salvage(self, names: list[str]) -> None:
        """Keep each unbroken run of these damaged segments' events as a segment of its own."""
        # Take all out first: a run from one copy of a segment can have the name of another.
        for name, events, *_ in [self.segments.pop(name) for name in names]:
            data = self.store.bytes_of(name)
            lines = {event.id: line.strip() for line in lines_of(data) for event in parse("", line).events}
            for run in _runs(events):
                part = segment_name(run)
                self.salvaged[part] = b"".join(lines[event.id] + b"\n" for event in run)
                self.segments[part] = Segment(part, run)


def _runs(events: list[AnyEvent]) -> Iterator[list[AnyEvent]]:
    run: list[AnyEvent] = []
    for event in Ledger([Segment("", events)]).events:
        if run and (event.parents != (run[-1].id,) or event.clock != run[-1].clock + 1):
            yield run
            run = []
        run.append(event)
    if run:
        yield run


def repair(workspace: Workspace, request: Repair) -> RepairAnswer:
    since, restore, dry_run = request.since, request.restore, request.dry_run
    # It writes segments itself, since a commit needs a ledger that is whole.
    with begin(workspace, dry_run=dry_run) as transaction:
        work, git = _Repair(transaction, restore), transaction.git
        set_aside = [name for name in work.damaged if not work.from_git(name)]
        work.salvage(set_aside)
        removed, gone = [], []
        for segment, data in segments_at(git, since, work.ledger) if since is not None else ():
            if not (work.take(segment.name, data) or work.from_git(segment.name)):
                removed += [event.id for event in segment.events]
                gone += [segment.name] if data is None else []
                work.unread += [segment.name] if data is None else []
        deleted = deleted_segments((tracked := git.tracked("events")) or set(), work.ledger)
        gone += [name for name in deleted if name not in (*set_aside, *gone) and not work.from_git(name)]
        work.parents_from_git()
        ledger, store = work.ledger, work.store
        # Where Git cannot answer, another branch may well hold what was written here.
        noted = [] if git.present and tracked is None else heads_gone(git, store.heads_noted(), ledger)
        lost = ledger.lacks([*ledger.missing_parents, *removed, *noted])
        if restore and (lost or gone or set_aside) and git.partial:
            if work.unread:
                raise unfetched(f"events/{work.unread[0]}")
            if not git.lists_history("events"):
                raise unfetched("the history of events/")
        if not dry_run:
            for name in work.damaged:
                store.keep_damaged(name)
            for name, data in (work.salvaged | work.restored).items():
                store.put(name, data)
            # One that is whole again under its own name lost nothing, and must still be missed if it goes.
            dropped = [name for name in set_aside if name not in work.segments]
            if lost or dropped or gone:
                names = tuple(name.encode(errors="replace").decode() for name in (*dropped, *gone))
                store.append([LossRecorded(tuple(lost), names)], ledger.heads, ledger.clock, transaction.actor)
            # Last, so that a repair which is killed leaves the damage in sight.
            for name in dropped:
                (store.events / name).unlink(missing_ok=True)
    return RepairAnswer(restored=sorted(work.restored), set_aside=set_aside, lost=[*lost, *gone], dry_run=dry_run)
