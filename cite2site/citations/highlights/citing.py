"""Cite a file's highlights as one operation. Each document is read once, and only if it has a new highlight."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import get_args

from msgspec.structs import replace

from ...errors import C2SError
from ...ledger.events import Noted
from ...ledger.receipt import is_url
from ...ledger.subjects.citations import clean_tags, noting, tagging
from ...operation import BatchMode, Rejected
from ...replay.projection import counted
from ...replay.state import Citation
from ...workspace.snapshot import Snapshot, Workspace
from ...workspace.transaction import Transaction, begin
from ..answers import CitedHighlight, HighlightsAnswer
from ..batch import all_or_nothing
from ..cite import Citing
from ..reading import Reading
from ..requests import CiteRequest, Highlights
from . import files
from .documents import Documents, name_within_roots
from .highlight import Highlight
from .history import History
from .placing import Placer

_Artifacts = dict[str, str | C2SError]
"""By a highlight's source."""


def highlights(workspace: Workspace, request: Highlights) -> HighlightsAnswer:
    if request.mode not in get_args(BatchMode):
        raise C2SError("usage", f"{request.mode!r} is not a mode.", "Use partial or all_or_nothing.")
    before, typed = Snapshot(workspace), os.fspath(request.file)
    roots = before.files.roots
    kind = files.kind_of(typed, path := roots.typed_path(typed))
    if kind != "zotero" and (request.storage is not None or request.linked is not None):
        raise C2SError("usage", f"{typed} is not Zotero's database.", "Leave out --storage and --linked.")
    if kind in files.ADAPTERS:
        if request.artifacts:
            raise C2SError("usage", f"The highlights of {typed} are on the file itself.", "Leave out --artifact.")
        own, pages = name_within_roots(roots, str(path)), {}
        artifacts: _Artifacts = {own: own}
    else:
        listing = files.read_list(kind, typed, path)
        sources = dict.fromkeys(each.source for each in listing.highlights if not each.problem)
        artifacts = dict(_artifacts(Documents(roots, request, sources), list(sources)))
        pages = files.pages_of(before, _new_urls(before, listing.highlights, artifacts), request.fetch)
    with begin(workspace, None, request.dry_run, pages) as transaction:
        if kind in files.ADAPTERS:
            listing = files.read_own(transaction, kind, own)
        run = _Run(transaction, request, listing.highlights)
        run.cite_all(artifacts, files.ADAPTERS.get(kind))
        rejected = [run.rejected[index] for index in sorted(run.rejected)]
        all_or_nothing(rejected, len(listing.highlights), request.mode)
        batch_id = transaction.commit_batch()
    return HighlightsAnswer(
        kind=kind,
        batch_id=batch_id,
        created=[each for index in sorted(run.cited) for each in run.cited[index]],
        rejected=rejected,
        skipped=listing.skipped,
        notes=sum(isinstance(event, Noted) for event in transaction.events),
        dry_run=request.dry_run,
        warnings=run.citing.warnings,
    )


def _artifacts(documents: Documents, sources: list[str]) -> Iterator[tuple[str, str | C2SError]]:
    for source in sources:
        try:
            yield source, documents.artifact(source)
        except C2SError as error:
            yield source, error


def _new_urls(snapshot: Snapshot, listed: list[Highlight], artifacts: _Artifacts) -> dict[str, None]:
    """The pages that have a highlight which no earlier run cited."""
    on_pages = [(url, each) for each in listed if isinstance(url := artifacts.get(each.source), str) and is_url(url)]
    history = History(snapshot.state.citations.values() if on_pages else (), ())
    return {url: None for url, each in on_pages if not history.of_highlight(url, each.identity)}


class _Run:
    def __init__(self, transaction: Transaction, request: Highlights, listed: list[Highlight]) -> None:
        self._transaction, self._request, self._listed = transaction, request, listed
        self._recorded = set(transaction.state.citations)
        self._history = History(transaction.state.citations.values(), transaction.ledger.events)
        self._keys = count()
        self.citing = Citing(transaction, [])
        self.cited: dict[int, list[CitedHighlight]] = defaultdict(list)
        self.rejected: dict[int, Rejected] = {}
        """Both are by the highlight's index."""

    def cite_all(self, artifacts: _Artifacts, adapter: str | None) -> None:
        transaction = self._transaction
        new: dict[str, list[int]] = defaultdict(list)
        for index, highlight in enumerate(self._listed):
            if isinstance(artifact := highlight.problem or artifacts[highlight.source], C2SError):
                self._reject(index, artifact)
            elif earlier := self._history.of_highlight(artifact, highlight.identity):
                for citation in earlier:
                    self._accept(index, citation, existing=True)
            else:
                new[artifact].append(index)
        known = transaction.state.by_artifact(new)
        transaction.files.read_ahead((artifact, adapter, {}) for artifact in new)
        for artifact, indexes in counted(new.items(), "Citing", transaction.progress):
            try:
                reading = Reading(transaction.files, artifact, adapter, {})
                placer = Placer(reading.passages, [self._listed[index] for index in indexes])
            except C2SError as error:
                for index in indexes:
                    self._reject(index, error)
            else:
                self._cite_in(reading, placer, indexes, known.get(artifact, []))

    def _cite_in(self, reading: Reading, placer: Placer, indexes: list[int], known: list[Citation]) -> None:
        requests, origins = {}, {}
        for index in indexes:
            try:
                pieces = placer.place(self._listed[index])
            except C2SError as error:
                self._reject(index, error, reading.artifact)
                continue
            if len(pieces) > 1:
                self._warn(index, f"other text interrupts it in {reading.artifact}, so it is {len(pieces)} passages.")
            for piece, key in zip(pieces, self._keys, strict=False):
                requests[key] = CiteRequest(artifact=reading.artifact, start=piece.start, end=piece.end)
                origins[key] = index, piece.widened
        self.citing.read(reading, requests, known)
        for key, (index, widened) in origins.items():
            try:
                self._accept(index, *self._cite(key, requests[key], self._listed[index]), widened)
            except C2SError as error:
                self._reject(index, error, reading.artifact)

    def _cite(self, key: int, request: CiteRequest, highlight: Highlight) -> tuple[Citation, bool]:
        if isinstance(found := self.citing.found[key], C2SError):
            raise found
        if earlier := self.citing.cited_at(found.receipt.place) or self._history.of_passage(found.receipt):
            return earlier, True
        self.citing.found[key] = found._replace(receipt=replace(found.receipt, request_hash=highlight.identity))
        return self.citing.cite(key, request)[0], False

    def _accept(self, index: int, citation: Citation, existing: bool, widened: bool = False) -> None:
        highlight = self._listed[index]
        if not citation.retracted:
            comment = highlight.comment.strip()
            if self._request.comments and all(noted.note != comment for noted in citation.notes):
                self._transaction.add(*noting(citation, comment, None))
            if self._request.tags:
                self._transaction.add(*tagging(citation, self._tags(index, citation)))
        key = citation.id if citation.id in self._recorded or not self._request.dry_run else None
        place = citation.receipt.place
        self.cited[index].append(CitedHighlight(highlight.name, key, existing, citation.retracted, place, widened))

    def _tags(self, index: int, citation: Citation) -> list[str]:
        tags: set[str] = set()
        for tag in self._listed[index].tags:
            try:
                tags |= clean_tags([tag])
            except C2SError as error:
                self._warn(index, f"{error.message} It was left out.")
        return [tag for tag in tags if (citation.id, tag) not in self._history.removed_tags]

    def _warn(self, index: int, warning: str) -> None:
        self.citing.warnings.append(f"{self._listed[index].name}: {warning}")

    def _reject(self, index: int, error: C2SError, artifact: str = "") -> None:
        highlight = self._listed[index]
        message = f"{highlight.name}{artifact and f' of {artifact}'}: {error.message}"
        details = {"source": highlight.source, "quote": highlight.quote, **error.details}
        self.rejected[index] = Rejected(highlight.name, index + 1, error.code, message, error.hint, details)
