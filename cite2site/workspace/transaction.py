"""A change to the ledger. It is validated under the lock, and `commit` records all of it or none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property

from ..ledger.events import Actor, AnyEvent, new_key
from ..ledger.receipt import Receipt
from ..replay.outcome import Unreadable
from ..replay.state import State
from .pages import Page
from .pointers import Pointers
from .snapshot import About, Snapshot, Workspace


@contextmanager
def begin(
    workspace: Workspace, about: About | None = None, dry_run: bool = False, pages: Mapping[str, Page | Unreadable] = {}
) -> Iterator["Transaction"]:
    """A dry run takes no lock and writes nothing."""
    transaction = Transaction(workspace, about, dry_run, pages)
    with nullcontext() if dry_run else workspace.folder.locked():
        yield transaction


class Transaction(Snapshot):
    """Its state shows each event as soon as it is added. Nothing is recorded without `commit`."""

    def __init__(
        self, workspace: Workspace, about: About | None, dry_run: bool, pages: Mapping[str, Page | Unreadable]
    ) -> None:
        super().__init__(workspace, about, pages)
        self.dry_run, self.saves_index = dry_run, not dry_run
        self.events: list[AnyEvent] = []
        self.texts: dict[str, str | bytes] = {}

    @cached_property
    def state(self) -> State:
        """Its own, since it changes it."""
        return State((self._part or self.ledger).events)

    def _settled(self, explaining: bool) -> None:
        return None

    @cached_property
    def actor(self) -> Actor:
        """A person goes by their Git name, which their commits publish anyway."""
        given = self.workspace.actor
        return Actor("user", self.git.user_name()) if given == Actor("user") else given

    @cached_property
    def pointers(self) -> Pointers:
        return Pointers(self.files)

    def add(self, *events: AnyEvent) -> None:
        for event in events:
            for each in (*self.state.claims.unlinks_before(event), event):
                self.state.apply(each)
                self.events.append(each)

    def fresh_key(self) -> str:
        """One that names no citation, source or claim."""
        state = self.state
        taken = (state.citations, state.sources.by_key, state.claims)
        while True:
            key = new_key()
            if key.lower() not in state.holders and not any(key in each for each in taken):
                return key

    def keep(self, receipt: Receipt, text: str | None) -> None:
        """Store a receipt's words, and the page that they were read from."""
        if text is not None:
            self.texts[receipt.content_hash] = text
        page = self.files.pages.get(receipt.place.artifact)
        if isinstance(page, Page) and page.fetch.snapshot:
            self.texts[page.fetch.snapshot] = page.data

    def commit(self) -> None:
        if self.dry_run:
            return
        if self.progress:
            self.progress("Recording", 0, 1)  # the last moment at which a caller can cancel
        with self.files.quotes.adding(self.texts, self.policy.publish.push_quotes):
            if self.events:
                read = self._part or self.ledger
                self.folder.store.append(self.events, read.heads, read.clock, self.actor)

    def commit_batch(self) -> str | None:
        """As `commit`. Returns the ID that the events share, if any were recorded."""
        batch_id = new_key() if self.events and not self.dry_run else None
        for event in self.events:
            event.batch_id = batch_id
        self.commit()
        return batch_id
