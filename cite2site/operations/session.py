"""What one operation works with: the ledger as read, the files, the policy, and the events it will add."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from ..ledger.events import Actor, AnyEvent
from ..ledger.ledger import Ledger
from ..ledger.receipt import Receipt
from ..replay.outcome import Outcome
from ..replay.projection import Progress, project
from ..replay.state import Citation, State
from ..workspace.evidence import Files
from ..workspace.folder import Folder
from ..workspace.git import Git
from ..workspace.pages import Page


class Session:
    def __init__(self, folder: Folder, cwd: Path | None, actor: Actor, progress: Progress | None) -> None:
        self.folder, self.cwd, self.progress = folder, cwd, progress
        self.policy = folder.policy()
        self.files = Files(folder, cwd, lambda url: self.state.fetches(url))
        self.git = Git(folder.path)
        self.events: list[AnyEvent] = []
        self.texts: dict[str, str | bytes] = {}
        self.buffers: Mapping[str, str] = {}
        """Notes as an editor holds them, saved or not."""
        self._actor = actor

    @cached_property
    def ledger(self) -> Ledger:
        return self.folder.store.read().require_whole()

    @cached_property
    def state(self) -> State:
        return State(self.ledger.events)

    @cached_property
    def actor(self) -> Actor:
        """A person goes by their Git name, which their commits publish anyway."""
        unnamed = self._actor.kind == "user" and self._actor.id is None
        return Actor("user", self.git.user_name()) if unnamed else self._actor

    def outcomes(self, artifacts: Iterable[str] | None = None, explaining: bool = True) -> dict[str, Outcome]:
        groups = self.state.by_artifact(None if artifacts is None else set(artifacts))
        return project(groups, self.files, self.progress, explaining)

    def outcome(self, citation: Citation) -> Outcome:
        return self.outcomes([citation.artifact])[citation.id]

    def reread(self) -> None:
        """Forget a ledger that was read before the lock was taken."""
        for name in ("ledger", "state"):
            self.__dict__.pop(name, None)

    def add(self, *events: AnyEvent) -> None:
        for event in events:
            self.state.apply(event)
            self.events.append(event)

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
        if dry_run:
            yield self
            return
        with self.locked():
            yield self
            with self.files.quotes.adding(self.texts, self.policy.publish.push_quotes):
                if self.events:
                    self.folder.store.append(self.events, self.ledger.heads, self.ledger.clock, self.actor)
