"""The ledger, the policy and the files as one operation sees them. A snapshot only reads."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..errors import C2SError
from ..ledger import index
from ..ledger.events import Actor
from ..ledger.ledger import Ledger
from ..ledger.receipt import is_url
from ..ledger.subjects.sources import Source
from ..operation import StrPath
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import Progress, Settled, project
from ..replay.state import Citation, State
from .evidence import Files
from .folder import Folder
from .git import Git
from .pages import Page
from .roots import Roots


class Workspace:
    """An open repository: where it is, and who works in it. Operations take snapshots and transactions of it."""

    def __init__(
        self, folder: Folder, cwd: Path | None = None, actor: Actor | None = None, progress: Progress | None = None
    ) -> None:
        self.folder, self.cwd, self.actor, self.progress = folder, cwd, actor or Actor("user"), progress
        self._replayed: tuple[Ledger, State, dict[bool, Settled]] | None = None

    def roots(self) -> Roots:
        return Roots(self.folder, self.cwd)

    def path(self, typed: StrPath) -> Path:
        return (self.cwd or self.folder.project) / typed

    def replayed(self, ledger: Ledger) -> tuple[State, dict[bool, Settled]]:
        """Readers share these for as long as the ledger is the same. A server then answers five times as fast."""
        if (known := self._replayed) is None or known[0] is not ledger:
            known = self._replayed = ledger, State(ledger.events), {}
        return known[1:]


class About(NamedTuple):
    """What an operation is about. Of a large ledger, its state then holds only these citations."""

    ref: str | None = None
    """This one, and the others of its file."""
    paths: Sequence[StrPath | None] = ()
    names: Sequence[str | None] = ()


class Snapshot:
    saves_index = True

    def __init__(
        self,
        workspace: Workspace,
        about: About | None = None,
        pages: Mapping[str, Page | Unreadable] = {},
        unsaved: Mapping[str, str] = {},
    ) -> None:
        """`pages` were fetched for this operation. `unsaved` is an editor's text, by artifact."""
        self.workspace, self.folder, self.progress = workspace, workspace.folder, workspace.progress
        # A checkout may have changed the folder since a server opened it.
        self.policy = self.folder.checked().policy()
        self.files = Files(self.folder, workspace.cwd, lambda url: self.state.last_fetch(url), pages, unsaved)
        self.git = Git(self.folder.path)
        self._about = about

    @cached_property
    def ledger(self) -> Ledger:
        return self.folder.store.read().require_whole()

    @cached_property
    def state(self) -> State:
        return State(self._part.events) if self._part else self.workspace.replayed(self.ledger)[0]

    @cached_property
    def _part(self) -> index.Part | None:
        """None where the whole ledger must be read."""
        if self._about is None:
            return None
        ref, paths, names = self._about
        keys = [index.name_key(name) for name in (ref, *names) if name]
        for path in set(filter(None, paths)):
            with suppress(C2SError):
                keys.append(index.artifact_key(name := self.files.roots.name_of(path)))
                if self._may_be_key(name):
                    return None
        # The whole ledger gives the better refusal, and serves where a segment goes meanwhile.
        with suppress(C2SError, OSError, ValueError):
            if index.is_large(stamps := self.folder.store.stamps()):
                file = (self.folder.private("local") if self.saves_index else self.folder.local) / "index"
                part = index.read_part(self.folder.store, stamps, file, keys, ref is not None, self.saves_index)
                if ref is not None:
                    State(part.events).find(ref)
                return part
        return None

    def artifact_of(self, typed: StrPath) -> str:
        """The ledger's name for a path, or for the copy of the work that has this citation key or source key."""
        name = self.files.roots.name_of(typed)
        if not self._may_be_key(name) or len(works := self.state.sources.named(os.fspath(typed))) != 1:
            return name
        files, url = self.copies_of(works[0]), works[0].fields.url
        copies = [*(each for each in files if is_url(each) or self._is_here(each)), *files]
        if not copies and not (url and is_url(url)):
            hint = f"Name its file with `c2s source amend {works[0].key} --artifact PATH`."
            raise C2SError("artifact_missing", f"The source {typed} has no copy.", hint)
        return copies[0] if copies else self.files.roots.name_of(url or "")

    def copies_of(self, source: Source) -> list[str]:
        """Those that its record lists. For a file that is gone, the files that its citations went to."""
        names = []
        for name in source.fields.artifacts:
            later = () if is_url(name) or self._is_here(name) else self.state.later_names(name)
            names += [each for each in later if not is_url(each)] or [name]
        return list(dict.fromkeys(names))

    def _may_be_key(self, name: str) -> bool:
        return not is_url(name) and not self._is_here(name)

    def _is_here(self, name: str) -> bool:
        with suppress(C2SError):
            return os.path.lexists(self.files.roots.path_of(name))
        return False

    def outcomes(self, artifacts: Iterable[str] | None = None, explaining: bool = True) -> dict[str, Outcome]:
        groups = self.state.by_artifact(None if artifacts is None else set(artifacts))
        with self.files.history.kept_running():
            return project(groups, self.files, self.progress, explaining, explaining, self._settled(explaining))

    def outcome(self, citation: Citation) -> Outcome:
        return self.outcomes([citation.artifact])[citation.id]

    def _settled(self, explaining: bool) -> Settled | None:
        """Kept from a state's second replay on: a process that asks once has no use for it."""
        state, known = (None, {}) if self._part else self.workspace.replayed(self.ledger)
        settled = known.get(explaining) if state is self.state else None
        known.setdefault(explaining, {})
        return settled
