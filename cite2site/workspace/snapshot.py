"""What one operation works with: the ledger as read, the files, the policy, and the events it will add."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ..errors import C2SError
from ..ledger.events import Actor, AnyEvent, ClaimLinked, ClaimUnlinked
from ..ledger.ledger import Ledger
from ..ledger.receipt import Receipt
from ..replay.outcome import Outcome
from ..replay.projection import Progress, Settled, project
from ..replay.state import Citation, State
from .evidence import Files
from .folder import Folder
from .forking import in_two
from .git import Git
from .pages import Page

if TYPE_CHECKING:
    from ..ledger.index import Index

# Below both, reading the whole ledger costs no more than opening an index.
INDEX_SEGMENTS = 200
INDEX_BYTES = 1 << 20
# Fewer citations do not repay a fork, and with more the copied pages would cost too much memory.
TWO_PROCESSES = range(20_000, 400_000)
_SAMPLE = 100
_STATES: WeakKeyDictionary[Ledger, State] = WeakKeyDictionary()
_SETTLED: WeakKeyDictionary[State, dict[bool, Settled]] = WeakKeyDictionary()


class Session:
    def __init__(self, folder: Folder, cwd: Path | None, actor: Actor, progress: Progress | None) -> None:
        self.folder, self.cwd, self.progress = folder, cwd, progress
        # A checkout may have changed the folder since a server opened it.
        self.policy = folder.checked().policy()
        self.files = Files(folder, cwd, lambda url: self.state.fetches(url))
        self.git = Git(folder.path)
        self.events: list[AnyEvent] = []
        self.texts: dict[str, str | bytes] = {}
        self.buffers: Mapping[str, str] = {}
        """Notes as an editor holds them, saved or not."""
        self._actor = actor
        self._writer = False
        self._index: Index | None = None

    @cached_property
    def ledger(self) -> Ledger:
        return self.folder.store.read().require_whole()

    @cached_property
    def state(self) -> State:
        """Readers of one ledger share it. A writer changes it, and so has its own."""
        if self._writer:
            return State(self.ledger.events)
        if (state := _STATES.get(self.ledger)) is None:
            state = _STATES[self.ledger] = State(self.ledger.events)
        return state

    def focus(self, ref: str | None = None, paths: Iterable[str | None] = (), names: Iterable[str | None] = ()) -> None:
        """In a large ledger, let `state` hold only one citation and its fellows, and those of some files and names."""
        if self._index:
            # An earlier focus would hide what this one is about.
            del self.state
            self._index = None
            for event in self.events:
                self.state.apply(event)
        if self.events or not (index := self._open_index()):
            return
        from ..ledger.index import Unusable, artifact_key, name_key

        keys = [name_key(name) for name in (ref, *names) if name]
        for path in set(filter(None, paths)):
            with suppress(C2SError):
                keys.append(artifact_key(self.files.roots.name_of(path)))
        with suppress(Unusable, C2SError):
            state = State(index.events(keys, fellows=ref is not None))
            if ref is not None:
                state.find(ref)  # a refusal suggests names from the whole ledger
            self.state, self._index = state, index

    def find(self, ref: str, *names: str) -> Citation:
        """For an operation on one citation, which may also ask who has these names."""
        self.focus(ref, names=names)
        return self.state.find(ref)

    def _open_index(self) -> "Index | None":
        with suppress(OSError):
            stamps = self.folder.store.stamps()
            if stamps and (len(stamps) >= INDEX_SEGMENTS or sum(stamp[1] for stamp in stamps) >= INDEX_BYTES):
                from ..ledger.index import Index

                return Index(self.folder.store, self.folder.private("local") / "index", stamps)
        return None

    @cached_property
    def actor(self) -> Actor:
        """A person goes by their Git name, which their commits publish anyway."""
        unnamed = self._actor.kind == "user" and self._actor.id is None
        return Actor("user", self.git.user_name()) if unnamed else self._actor

    def outcomes(self, artifacts: Iterable[str] | None = None, explaining: bool = True) -> dict[str, Outcome]:
        groups = self.state.by_artifact(None if artifacts is None else set(artifacts))
        # Kept from a state's second replay on: a process that asks once has no use for it.
        known = None if self._writer else _SETTLED.setdefault(self.state, {})
        settled = None if known is None else known.get(explaining)
        if known is not None:
            known.setdefault(explaining, {})

        def replay(names: Sequence[str], progress: Progress | None = None) -> dict[str, Outcome]:
            return project(
                {name: groups[name] for name in names}, self.files, progress, explaining, explaining, settled
            )

        names = list(groups)
        if sum(map(len, groups.values())) not in TWO_PROCESSES:
            return replay(names, self.progress)
        outcomes, rest = replay(names[: len(names) // _SAMPLE + 1]), names[len(names) // _SAMPLE + 1 :]
        # Passages that are where they were cost less to check than to send back.
        searched = sum(bool(outcome.flags) or outcome.status != "resolved" for outcome in outcomes.values())
        shared = 4 * searched > len(outcomes)
        for part in in_two(rest, replay, dict[str, Outcome]) if shared else [replay(rest, self.progress)]:
            outcomes |= part
        return outcomes

    def outcome(self, citation: Citation) -> Outcome:
        return self.outcomes([citation.artifact])[citation.id]

    def add(self, *events: AnyEvent) -> None:
        for event in events:
            for each in (*self._overruled(event), event):
                self.state.apply(each)
                self.events.append(each)

    def _overruled(self, event: AnyEvent) -> list[ClaimUnlinked]:
        """A link that settles a dispute ends the other IDs that the claim got on other branches."""
        if not isinstance(event, ClaimLinked):
            return []
        rivals = {each.claim_id for each in self.state.claim_disputes.get(event.claim_id, ())} - {event.claim_id}
        return [
            ClaimUnlinked(key, f"judged again as {event.claim_id}")
            for key in sorted(rivals)
            if key in self.state.claims
        ]

    def keep(self, receipt: Receipt, text: str | None) -> None:
        """Store a receipt's words, and the page that they were read from."""
        if text is not None:
            self.texts[receipt.content_hash] = text
        page = self.files.pages.get(receipt.place.artifact)
        if isinstance(page, Page) and page.fetch.snapshot:
            self.texts[page.fetch.snapshot] = page.data

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.folder.private("local")
        with self.folder.store.locked():
            yield

    @contextmanager
    def writing(self, dry_run: bool = False) -> Iterator["Session"]:
        """Validate under the lock; then all that was added is recorded, or on an error none of it."""
        self._writer, self._index = True, None
        for name in ("ledger", "state"):
            self.__dict__.pop(name, None)  # what was read before the lock may be out of date
        if dry_run:
            yield self
            return
        with self.locked():
            yield self
            with self.files.quotes.adding(self.texts, self.policy.publish.push_quotes):
                if not self.events:
                    return
                heads, clock = self._index.tip if self._index else (self.ledger.heads, self.ledger.clock)
                written = self.folder.store.append(self.events, heads, clock, self.actor)
            if self._index:
                self._index.note(*written)
            elif len(written[1]) >= INDEX_BYTES and (index := self._open_index()):
                index.note(*written)
