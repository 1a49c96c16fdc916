"""The public API. Every surface, the command line included, is a thin layer over this class."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Unpack

from . import answers, operations
from .api.base import StrPath, as_text, refusing
from .api.editing import Editing
from .api.upgrading import Upgrading
from .api.verifying import Verifying
from .api.writing import Writing
from .errors import C2SError
from .ledger.events import Actor, HandleAction, HandleBound
from .workspace.snapshot import Session
from .replay.outcome import Status
from .replay.policy import Privacy
from .requests import BatchMode, BatchRequest, CiteArgs, CiteRequest, Selection, SelectionArgs
from .workspace.folder import NAME, Folder

if TYPE_CHECKING:
    from .publish.page_cards import PageCarder


class Repository(Editing, Upgrading, Verifying, Writing):
    """A `.c2s/` folder and the files it cites.

    Each call reads the ledger afresh, so one instance may serve threads and see other processes' writes.
    A refusal raises `C2SError` and records nothing. `ref` is a citation's ID, handle or alias.
    """

    @classmethod
    def init(cls, path: StrPath = ".", *, policy: str = "metadata_only", actor: Actor | None = None) -> "Repository":
        """Make a repository in a folder, or open the one that is there. `policy` names a shipped policy."""
        return cls(cls.create(path, policy=policy).path, actor=actor)

    @staticmethod
    def create(path: StrPath = ".", *, policy: str = "metadata_only") -> answers.InitAnswer:
        """As `init`, but say what was done."""
        with refusing():
            real = Path(os.path.realpath(path))
            folder = Folder(real if real.name == NAME else real / NAME)
            return answers.InitAnswer(path=str(folder.path), created=folder.create(policy))

    def cite_selection(
        self, artifact: StrPath, *, dry_run: bool = False, snapshot: bytes | None = None, **args: Unpack[CiteArgs]
    ) -> answers.CiteAnswer:
        """Cite a passage. One that is cited already returns its citation, so a retry is safe.

        A URL is fetched, unless `snapshot` is the page as it was saved from a browser.
        """
        with self._writing(dry_run, [as_text(artifact)], snapshot) as session:
            return operations.cite.cite_one(session, CiteRequest(artifact=os.fspath(artifact), **args), dry_run)

    def preflight_selection(
        self, artifact: StrPath, *, snapshot: bytes | None = None, **args: Unpack[CiteArgs]
    ) -> answers.CiteAnswer:
        """What `cite_selection` would do. Writes nothing."""
        return self.cite_selection(artifact, dry_run=True, snapshot=snapshot, **args)

    def cite_batch(
        self, request: BatchRequest | bytes, *, mode: BatchMode | None = None, dry_run: bool = False
    ) -> answers.BatchAnswer:
        """Cite many passages as one operation. Bytes are JSON, JSON Lines or CSV."""
        from .citations.batch import read_batch

        rows, mode = read_batch(request, mode)
        artifacts = (row.request.artifact for row in rows if isinstance(row.request, CiteRequest))
        with self._writing(dry_run, artifacts) as session:
            return operations.cite.cite_many(session, rows, mode, dry_run)

    def set_handle(
        self,
        ref: str,
        handle: str,
        *,
        action: HandleAction = "bind",
        previous_handle: str | None = None,
        reuse: bool = False,
    ) -> answers.ChangeAnswer:
        """Bind, rename, alias or retire a name. `reuse` allows one that another citation retired."""
        with self._writing() as session:
            citation = session.find(ref, handle)
            events = operations.names.naming(session.state, citation, handle, action, previous_handle, reuse)
            return operations.remarks.record(session, citation, events)

    def accept_current(
        self, ref: str, *, artifact: StrPath | None = None, token: str | None = None, **args: Unpack[SelectionArgs]
    ) -> answers.AcceptAnswer:
        """Accept new words, named by a selection, a candidate's token or an expected content hash.

        With none of them it raises `confirmation_required`, whose details hold the candidates.
        """
        with self._writing(fetch=[as_text(artifact)]) as session:
            return operations.accept.accept_current(session, ref, as_text(artifact), Selection(**args), token)

    def relocate(
        self, ref: str, *, artifact: StrPath | None = None, **args: Unpack[SelectionArgs]
    ) -> answers.AcceptAnswer:
        """Record a new place for the same words: the given one, or the one that replay found."""
        with self._writing(fetch=[as_text(artifact)]) as session:
            return operations.accept.relocate(session, ref, as_text(artifact), Selection(**args))

    def relocate_moved(self, *, token: str | None = None, dry_run: bool = False) -> answers.MovesAnswer:
        """Confirm every `moved` citation. A dry run's token confirms exactly what it listed."""
        with self._writing(dry_run) as session:
            return operations.accept.relocate_moved(session, token, dry_run)

    def renew(self, *, dry_run: bool = False) -> answers.RenewAnswer:
        """Give the resolved citations of format 1 new receipts, for today's rules. No judgement goes out of date."""
        from .citations.renew import renew

        with self._writing(dry_run) as session:
            return renew(session, dry_run)

    def retract(self, ref: str, *, reason: str | None = None) -> answers.ChangeAnswer:
        """Withdraw a citation. Its receipts and names stay."""
        return self._stand(ref, True, reason)

    def restore(self, ref: str, *, reason: str | None = None) -> answers.ChangeAnswer:
        """Undo a retraction."""
        return self._stand(ref, False, reason)

    def _stand(self, ref: str, retract: bool, reason: str | None) -> answers.ChangeAnswer:
        with self._writing() as session:
            citation = session.find(ref)
            return operations.remarks.record(session, citation, operations.remarks.standing(citation, retract, reason))

    def note(self, ref: str, note: str | None = None, *, label: str | None = None) -> answers.ChangeAnswer:
        """Add a note, or replace the label. An empty label removes it."""
        if not (note or "").strip() and label is None:
            raise C2SError("note_empty", "The note is empty.", "Give --note or --label.")
        with self._writing() as session:
            citation = session.find(ref)
            return operations.remarks.record(session, citation, operations.remarks.noting(citation, note, label))

    def tag(self, ref: str, add: Sequence[str] = (), *, remove: Sequence[str] = ()) -> answers.ChangeAnswer:
        """Add and remove tags."""
        if not add and not remove:
            raise C2SError("tag_invalid", "No tag was given.", "Give --tag or --remove.")
        with self._writing() as session:
            citation = session.find(ref)
            return operations.remarks.record(session, citation, operations.remarks.tagging(citation, add, remove))

    def status(self, *, privacy: Privacy | None = None) -> answers.StatusAnswer:
        """Every citation against the files as they are now."""
        return self.citations(privacy=privacy)

    def citations(
        self,
        *,
        artifact: StrPath | None = None,
        handle: str | None = None,
        tag: str | None = None,
        status: Status | None = None,
        batch: str | None = None,
        privacy: Privacy | None = None,
    ) -> answers.StatusAnswer:
        """The citations that match every filter. `artifact` may be a folder."""
        with self._reading() as session:
            return operations.views.status(session, privacy, as_text(artifact), handle, tag, status, batch)

    def names(self) -> list[str]:
        """Every handle and alias in use, and the ID of each citation that has none. Reads no artifact."""
        with self._reading() as session:
            return [
                name for each in session.state.citations.values() for name in each.handles(HandleBound) or [each.id]
            ]

    def show(self, ref: str) -> answers.ShowAnswer:
        """One citation in full, with its words whatever the policy."""
        with self._reading() as session:
            return operations.views.show(session, ref)

    def log(self, ref: str | None = None, *, at: str | None = None, limit: int | None = None) -> answers.LogAnswer:
        """The events, oldest first. `at` stops at an event, and adds the state as its writer left it."""
        with self._reading() as session:
            return operations.views.log(session, ref, at, limit)

    def lookup_actions(self, artifact: StrPath, **args: Unpack[SelectionArgs]) -> answers.LookupAnswer:
        """What is cited at a range, which may be empty, and what can be done there."""
        with self._reading() as session:
            return operations.views.lookup(session, os.fspath(artifact), Selection(**args))

    def read(
        self,
        artifact: StrPath,
        *,
        skip: int = 0,
        limit: int | None = None,
        fetch: bool = False,
        **args: Unpack[SelectionArgs],
    ) -> answers.ReadAnswer:
        """The canonical text with its addresses. `skip` and `limit` count characters; `fetch` gets a URL afresh."""
        with self._reading([as_text(artifact)] * fetch) as session:
            return operations.browse.read(
                session, os.fspath(artifact), Selection(**args), max(0, skip), limit and max(1, limit)
            )

    def find(
        self, artifact: StrPath, text: str, *, limit: int = 50, fetch: bool = False, **args: Unpack[SelectionArgs]
    ) -> answers.FindAnswer:
        """Where an artifact has these words, in any case. A selection narrows the search."""
        with self._reading([as_text(artifact)] * fetch) as session:
            return operations.browse.find(session, os.fspath(artifact), text, Selection(**args), max(0, limit))

    def recheck(
        self,
        refs: Sequence[str] = (),
        *,
        artifact: str | None = None,
        older_than: float = 0,
        snapshot: bytes | None = None,
    ) -> answers.RecheckAnswer:
        """Fetch cited pages again, and record what each has now. `older_than` is in days."""
        from .citations.recheck import recheck

        with refusing():
            return recheck(self._session, [refs] if isinstance(refs, str) else refs, artifact, older_than, snapshot)

    def review(self, *, artifact: StrPath | None = None) -> answers.ReviewAnswer:
        """The failing citations, with their words, and a token for each candidate that `accept_current` takes."""
        from .check.review import review

        with self._reading() as session:
            return review(session, as_text(artifact))

    def watch(self, stop: Event | None = None) -> Iterator[answers.WatchAnswer]:
        """One answer when watching has begun, and one for each save that changes a status, until `stop` is set."""
        from .check.watch import watch

        with refusing():
            yield from watch(lambda: Session(self._folder, self._cwd, self._actor, None), stop)

    def forget(self, ref: str | None = None, *, artifact: StrPath | None = None) -> answers.ForgetAnswer:
        """Erase the stored text of a citation, a file or a folder. Statuses stay as they are."""
        from .citations.forget import forget

        with self._writing() as session:
            return forget(session, ref, as_text(artifact))

    def export(
        self, out: StrPath | None = None, *, privacy: Privacy | None = None, dry_run: bool = False
    ) -> answers.ExportAnswer:
        """Write JSON and a MkDocs site, by default to `.c2s/site/`."""
        from .publish.export import export

        with self._reading() as session:
            return export(session, out, privacy, dry_run)

    def cards(self) -> "PageCarder":
        """A function from a page's Markdown to its references and cards, as things stand now, behind the policy."""
        from .publish.page_cards import PageCarder

        with self._reading() as session:
            return PageCarder(session)

    def repair(self, *, since: str | None = None, restore: bool = True, dry_run: bool = False) -> answers.RepairAnswer:
        """Restore damaged and missing segments from Git, and record the rest as lost."""
        from .check.repair import repair

        with self._writing(dry_run) as session:
            return repair(session, since, restore, dry_run)

    def pack(self, *, dry_run: bool = False) -> answers.PackAnswer:
        """Gather small segments into larger ones. No event changes."""
        from .check.pack import pack

        with self._writing(dry_run) as session:
            return pack(session, dry_run)

    def roots(self) -> answers.RootsAnswer:
        """The named roots that are mapped on this machine."""
        with self._reading() as session:
            return answers.RootsAnswer(roots={name: str(path) for name, path in session.files.roots.mapped.items()})

    def add_root(self, name: str, path: StrPath) -> answers.RootsAnswer:
        """Map a name to a folder on this machine, so that `name:file` can be cited."""
        with self._writing() as session:
            session.files.roots.map(name, path)
        return self.roots()

    def remove_root(self, name: str) -> answers.RootsAnswer:
        """Unmap a root. Its citations become `unavailable` here."""
        with self._writing() as session:
            session.files.roots.map(name, None)
        return self.roots()
