"""Citing, one passage or many. Each artifact is read once, however many rows name it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..answers import BatchAnswer, CiteAnswer, Created, Rejected
from ..errors import C2SError
from ..ledger.events import CitationAccepted, HandleBound, new_key
from ..ledger.receipt import Receipt
from ..replay.projection import resolve
from ..replay.state import Citation
from ..requests import BatchMode, CiteRequest
from . import handles as names, remarks
from .reading import Reading, options_of
from ..workspace.snapshot import Session

_Spot = tuple[str, int, int]


class Row(NamedTuple):
    number: int
    id: str
    request: CiteRequest | C2SError


class _Found(NamedTuple):
    receipt: Receipt
    text: str
    skipped: list[str]


class Citing:
    def __init__(self, session: Session, requests: Sequence[CiteRequest]) -> None:
        self._session = session
        self._cited: dict[_Spot, Citation] = {}
        self.warnings: list[str] = []
        self.found: dict[int, _Found | C2SError] = {}
        """By the request's index."""
        readings: dict[tuple[str, str | None, frozenset[tuple[str, str]]], dict[int, CiteRequest]] = defaultdict(dict)
        artifacts: dict[str, str] = {}
        for index, request in enumerate(requests):
            try:
                if request.artifact not in artifacts:
                    artifacts[request.artifact] = session.files.roots.name_of(request.artifact)
                key = (artifacts[request.artifact], request.adapter, frozenset(options_of(request).items()))
                readings[key][index] = request
            except C2SError as error:
                self.found[index] = error
        known = session.state.by_artifact(set(artifacts.values()))
        order = sorted(readings, key=lambda key: key[0])
        session.files.read_ahead((artifact, adapter, dict(options)) for artifact, adapter, options in order)
        for done, key in enumerate(order):
            if session.progress:
                session.progress("Citing", done, len(readings))
            try:
                reading = Reading(session.files, key[0], key[1], dict(key[2]))
            except C2SError as error:
                self.found.update(dict.fromkeys(readings[key], error))
            else:
                self._read(reading, readings[key], known.get(key[0], []))

    def _read(self, reading: Reading, requests: dict[int, CiteRequest], known: list[Citation]) -> None:
        reading.expect(list(requests.values()))
        regions = {}
        for index, request in requests.items():
            try:
                regions[index] = reading.select(request)
            except C2SError as error:
                self.found[index] = error
        receipts = reading.receipts([(region, requests[index]) for index, region in regions.items()])
        for (index, region), receipt in zip(regions.items(), receipts, strict=True):
            self.found[index] = _Found(receipt, reading.text(region), reading.skipped(region, requests[index]))
        self.warnings += reading.warnings
        probes = {receipt.fingerprint.probes for receipt in receipts}
        # Active citations last, so that one of them answers for a passage that also has a retracted one.
        alike = sorted((c for c in known if c.receipt.fingerprint.probes in probes), key=lambda c: not c.retracted)
        outcomes = resolve(reading.artifact, reading.document, alike, self._session.files)
        for citation, outcome in zip(alike, outcomes, strict=True):
            if outcome.current and not outcome.candidates:
                self._cited[reading.artifact, outcome.current.start, outcome.current.end] = citation

    def cite(self, index: int, request: CiteRequest) -> tuple[Citation, bool, _Found]:
        """Add one request's events, or raise having added none."""
        found, session = self.found[index], self._session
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
        tags = remarks.clean_tags(request.tags)
        handle = request.handle
        if handle is None and request.handle_from_first_line:
            handle = names.from_first_line(found.text)
        if handle is not None:
            handle = names.available(session.state, citation.id if citation else None, handle)
        if citation is None:
            while (key := new_key()) in session.state.citations or key.lower() in session.state.holders:
                pass
            session.add(CitationAccepted(key, "cite", found.receipt))
            citation = self._cited[spot] = session.state.citations[key]
        session.keep(found.receipt, found.text)
        if handle and citation.id not in session.state.owners(handle):
            session.add(HandleBound(citation.id, handle, "alias" if citation.preferred_handle else "bind"))
        if tags or request.note is not None or request.label is not None:
            note = None if any(noted.note == request.note for noted in citation.notes) else request.note
            session.add(*remarks.tagging(citation, tags), *remarks.noting(citation, note, request.label))
        return citation, existing, found


def _focus(session: Session, requests: Sequence[CiteRequest]) -> None:
    # A name from the first line is not known until the file is read.
    if not any(request.handle_from_first_line for request in requests):
        session.focus(paths=[each.artifact for each in requests], names=[each.handle for each in requests])


def cite_one(session: Session, request: CiteRequest, dry_run: bool) -> CiteAnswer:
    _focus(session, [request])
    citing = Citing(session, [request])
    citation, existing, found = citing.cite(0, request)
    return CiteAnswer(
        citation_id=citation.id if existing or not dry_run else None,
        existing=existing,
        text=found.text,
        current=found.receipt.place,
        content_hash=found.receipt.content_hash,
        preferred_handle=citation.preferred_handle,
        dry_run=dry_run,
        warnings=citing.warnings,
        skipped=found.skipped,
    )


def all_or_nothing(rejected: list[Rejected], rows: int, mode: BatchMode) -> None:
    if rejected and mode == "all_or_nothing":
        raise C2SError(
            "batch_rejected",
            f"{len(rejected)} of {rows} rows failed, so nothing was recorded. {rejected[0].message}",
            "Correct them, or use --mode partial to record the rest.",
            rejected=rejected,
        )


def cite_many(session: Session, rows: Sequence[Row], mode: BatchMode, dry_run: bool) -> BatchAnswer:
    requests = [row.request for row in rows if isinstance(row.request, CiteRequest)]
    _focus(session, requests)
    recorded = set(session.state.citations) if dry_run else None
    citing = Citing(session, requests)
    created, rejected, index = [], [], -1
    for row in rows:
        try:
            if isinstance(row.request, C2SError):
                raise row.request
            citation, existing, found = citing.cite(index := index + 1, row.request)
        except C2SError as error:
            message = f"Row {row.number}: {error.message}"
            rejected.append(Rejected(row.id, row.number, error.code, message, error.hint, error.details))
        else:
            real = recorded is None or citation.id in recorded
            created.append(Created(row.id, citation.id if real else None, existing, found.receipt.place, found.skipped))
    all_or_nothing(rejected, len(rows), mode)
    batch_id = new_key() if session.events and not dry_run else None
    for event in session.events:
        event.batch_id = batch_id
    return BatchAnswer(batch_id=batch_id, created=created, rejected=rejected, dry_run=dry_run, warnings=citing.warnings)
