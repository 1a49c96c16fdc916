"""Citing, one passage or many. Each artifact is read once, however many rows name it."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from msgspec.structs import asdict

from ..errors import C2SError
from ..ledger.events import CitationAccepted, HandleBound
from ..ledger.receipt import Place, Receipt
from ..ledger.subjects.citations import clean_tags, noting, tagging
from ..replay.projection import counted, resolve
from ..replay.state import Citation
from ..workspace.fetching import fetch_named
from ..workspace.snapshot import About, Workspace
from ..workspace.transaction import Transaction, begin
from . import handles
from .answers import BatchAnswer, CiteAnswer, Created
from .batch import all_or_nothing, read_batch, rejection
from .reading import Reading, adapter_of, options_of
from .requests import CiteBatch, CiteRequest, CiteSelection, Described, PreflightSelection

_Spot = tuple[str, int, int]


class _Found(NamedTuple):
    receipt: Receipt
    text: str
    skipped: list[str]


def _probes(receipt: Receipt) -> set[tuple[int, int]]:
    mark = receipt.fingerprint
    return {mark.probes, mark.loose.mark.probes} if mark.loose else {mark.probes}


class Citing:
    def __init__(self, transaction: Transaction, requests: Sequence[CiteRequest]) -> None:
        self._transaction = transaction
        self._compare = transaction.files.folder.config().code.compare
        self._cited: dict[_Spot, Citation] = {}
        self.warnings: list[str] = []
        self.found: dict[int, _Found | C2SError] = {}
        """By the request's index."""
        readings: dict[tuple[str, str | None, frozenset[tuple[str, str]]], dict[int, CiteRequest]] = defaultdict(dict)
        artifacts: dict[str, str] = {}
        for index, request in enumerate(requests):
            try:
                if request.artifact not in artifacts:
                    artifacts[request.artifact] = transaction.artifact_of(request.artifact)
            except C2SError as error:
                self.found[index] = error
        known = transaction.state.by_artifact(set(artifacts.values()))
        for index, request in enumerate(requests):
            if index not in self.found:
                cited = known.get(artifact := artifacts[request.artifact])
                adapter = adapter_of(artifact, request, cited[-1].receipt if cited else None)
                readings[artifact, adapter, frozenset(options_of(request).items())][index] = request
        order = sorted(readings, key=lambda key: key[0])
        transaction.files.read_ahead((artifact, adapter, dict(options)) for artifact, adapter, options in order)
        for key in counted(order, "Citing", transaction.progress):
            try:
                reading = Reading(transaction.files, key[0], key[1], dict(key[2]))
            except C2SError as error:
                self.found.update(dict.fromkeys(readings[key], error))
            else:
                self.read(reading, readings[key], known.get(key[0], []))

    def read(self, reading: Reading, requests: dict[int, CiteRequest], known: list[Citation]) -> None:
        """Find the requests of one artifact, whose citations so far are `known`."""
        reading.expect(list(requests.values()))
        regions = {}
        for index, request in requests.items():
            try:
                regions[index] = reading.select(request)
            except C2SError as error:
                self.found[index] = error
        by_syntax = [(requests[index].compare or self._compare) == "syntax" for index in regions]
        chosen = [(region, requests[index]) for index, region in regions.items()]
        receipts = reading.receipts(chosen, by_syntax=by_syntax)
        for (index, region), receipt in zip(regions.items(), receipts, strict=True):
            self.found[index] = _Found(receipt, reading.text(region), reading.skipped(region, requests[index]))
        self.warnings += reading.warnings
        probes = {probe for receipt in receipts for probe in _probes(receipt)}
        # Active citations last, so that one of them answers for a passage that also has a retracted one.
        alike = sorted((c for c in known if probes & _probes(c.receipt)), key=lambda c: not c.retracted)
        outcomes = resolve(reading.artifact, reading.document, alike, self._transaction.files)
        for citation, outcome in zip(alike, outcomes, strict=True):
            if outcome.current and not outcome.candidates:
                self._cited[reading.artifact, outcome.current.start, outcome.current.end] = citation

    def cited_at(self, place: Place) -> Citation | None:
        return self._cited.get((place.artifact, place.start, place.end))

    def cite(self, index: int, request: CiteRequest) -> tuple[Citation, bool, _Found]:
        """Add one request's events, or raise having added none."""
        found, transaction = self.found[index], self._transaction
        if isinstance(found, C2SError):
            raise found
        place = found.receipt.place
        citation = self._cited.get(spot := (place.artifact, place.start, place.end))
        existing = citation is not None
        if citation and citation.retracted:
            raise C2SError(
                "citation_retracted",
                f"This passage was cited as {citation.name}, and that citation was retracted.",
                f"To bring it back, run `c2s restore {citation.id}`.",
                citation_id=citation.id,
            )
        if citation and request.compare not in (None, compare := citation.receipt.fingerprint.compare):
            how = f"c2s accept-current {citation.id} --compare {request.compare}"
            self.warnings.append(f"{citation.name} is compared by its {compare}. To change that, run `{how}`.")
        tags = clean_tags(request.tags)
        handle = request.handle
        if handle is None and request.handle_from_first_line:
            handle = handles.from_first_line(found.text)
        if handle is not None:
            handle = handles.available(transaction.state, citation.id if citation else None, handle)
        if citation is None:
            transaction.add(CitationAccepted(key := transaction.fresh_key(), "cite", found.receipt))
            citation = self._cited[spot] = transaction.state.citations[key]
        transaction.keep(found.receipt, found.text)
        if handle and citation.id not in transaction.state.owners(handle):
            transaction.add(HandleBound(citation.id, handle, "alias" if citation.preferred_handle else "bind"))
        if tags or request.note is not None or request.label is not None:
            note = None if any(noted.note == request.note for noted in citation.notes) else request.note
            transaction.add(*tagging(citation, tags), *noting(citation, note, request.label))
        return citation, existing, found


def _begin(
    workspace: Workspace, requests: Sequence[CiteRequest], dry_run: bool, saved: bytes | None = None
) -> AbstractContextManager[Transaction]:
    paths, names = [each.artifact for each in requests], [each.handle for each in requests]
    # A name from the first line is not known until the file is read.
    about = None if any(each.handle_from_first_line for each in requests) else About(None, paths, names)
    return begin(workspace, about, dry_run, fetch_named(workspace, paths, saved))


def preflight_selection(workspace: Workspace, request: PreflightSelection) -> CiteAnswer:
    return cite_selection(workspace, CiteSelection(**asdict(request), dry_run=True))


def cite_selection(workspace: Workspace, request: CiteSelection) -> CiteAnswer:
    described = {name: getattr(request, name) for name in Described.__struct_fields__}
    row = CiteRequest(artifact=os.fspath(request.artifact), **described)
    with _begin(workspace, [row], request.dry_run, request.snapshot) as transaction:
        citing = Citing(transaction, [row])
        citation, existing, found = citing.cite(0, row)
        transaction.commit()
    return CiteAnswer(
        citation_id=citation.id if existing or not request.dry_run else None,
        existing=existing,
        text=found.text,
        current=found.receipt.place,
        content_hash=found.receipt.content_hash,
        preferred_handle=citation.preferred_handle,
        dry_run=request.dry_run,
        warnings=citing.warnings,
        skipped=found.skipped,
    )


def cite_batch(workspace: Workspace, request: CiteBatch) -> BatchAnswer:
    (rows, mode), dry_run = read_batch(request.request, request.mode), request.dry_run
    requests = [row.request for row in rows if isinstance(row.request, CiteRequest)]
    created, rejected, index = [], [], -1
    with _begin(workspace, requests, dry_run) as transaction:
        recorded = set(transaction.state.citations) if dry_run else None
        citing = Citing(transaction, requests)
        for row in rows:
            try:
                if isinstance(row.request, C2SError):
                    raise row.request
                citation, existing, found = citing.cite(index := index + 1, row.request)
            except C2SError as error:
                rejected.append(rejection(row, error))
            else:
                key = citation.id if recorded is None or citation.id in recorded else None
                created.append(Created(row.id, key, existing, found.receipt.place, found.skipped, found.text))
        all_or_nothing(rejected, len(rows), mode)
        batch_id = transaction.commit_batch()
    return BatchAnswer(batch_id=batch_id, created=created, rejected=rejected, dry_run=dry_run, warnings=citing.warnings)
