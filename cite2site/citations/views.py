"""The operations that only read: status, show, log and lookup."""

from typing import Any

import msgspec

from ..errors import C2SError
from ..ledger.events import AnyEvent, HandleBound
from ..ledger.receipt import Place
from ..ledger.subjects.citations import clean_tags
from ..publish.disclosure import OWNER, disclose
from ..publish.records import ReceiptRecord
from ..publish.showing import citation_records, name_records, recover
from ..replay.outcome import STATUSES, place_in, summarise
from ..replay.projection import project, resolve
from ..replay.state import Citation, State
from ..workspace.snapshot import About, Snapshot, Workspace
from .accept import offers
from .answers import LogAnswer, LookupAnswer, Match, MatchKind, ShowAnswer, StatusAnswer
from .browse import file_snapshot, reading_of
from .requests import AllCitations, Citations, Log, LookupActions, Names, Show

_ALWAYS = ["show", "set-handle", "note", "tag"]


def status(workspace: Workspace, request: AllCitations) -> StatusAnswer:
    return citations(workspace, Citations(privacy=request.privacy))


def citations(workspace: Workspace, request: Citations) -> StatusAnswer:
    one_file = request.artifact is not None and workspace.roots().is_file(request.artifact)
    snapshot = Snapshot(workspace, About(None, [request.artifact], [request.handle]) if one_file else None)
    mode, wanted = snapshot.policy.publish.choose(request.privacy), request.status
    if wanted is not None and wanted not in STATUSES:
        raise C2SError("usage", f"{wanted!r} is not a status.", f"Use one of: {', '.join(STATUSES)}.")
    chosen = _matching(snapshot, request)
    everything = len(chosen) == len(snapshot.state.citations)
    outcomes = snapshot.outcomes(None if everything else {citation.artifact for citation in chosen})
    chosen = [citation for citation in chosen if wanted in (None, outcomes[citation.id].status)]
    found = citation_records(snapshot, chosen, outcomes, request.privacy)
    return StatusAnswer(privacy=mode, summary=summarise([record.status for record in found]), citations=found)


def _matching(snapshot: Snapshot, request: Citations) -> list[Citation]:
    found = list(snapshot.state.citations.values())
    if request.artifact is not None:
        covered = snapshot.files.roots.covers(request.artifact, snapshot.artifact_of(request.artifact))
        found = [citation for citation in found if covered(citation.artifact)]
    if request.handle is not None:
        owners = snapshot.state.owners(request.handle.strip())
        found = [citation for citation in found if citation.id in owners]
    if request.tag is not None:
        tags = clean_tags([request.tag])
        found = [citation for citation in found if tags.issubset(citation.tags)]
    if request.batch is not None:
        found = [citation for citation in found if citation.acceptances[0].batch_id == request.batch.strip().upper()]
    return found


def names(workspace: Workspace, _: Names) -> list[str]:
    known = Snapshot(workspace).state.citations.values()
    return [name for each in known for name in each.handles(HandleBound) or [each.id]]


def show(workspace: Workspace, request: Show) -> ShowAnswer:
    snapshot = Snapshot(workspace, About(request.ref))
    citation = snapshot.state.find(request.ref)
    outcome = snapshot.outcome(citation)
    recover(snapshot, citation, outcome, search_git=True)
    record = disclose(citation, outcome, OWNER)
    receipts = [(e.clock, ReceiptRecord(e.id, e.time, e.actor, e.action, e.receipt)) for e in citation.acceptances]
    receipts += [
        (e.clock, ReceiptRecord(e.id, e.time, e.actor, "recheck", e.receipt, e.result)) for e in citation.rechecks
    ]
    return ShowAnswer(
        citation=record,
        text=record.text,
        candidates=offers(citation, outcome) if outcome.status != "resolved" else [],
        receipts=_copies([record for _, record in sorted(receipts, key=lambda pair: pair[0])], ReceiptRecord),
        names=name_records(citation),
    )


def _copies(values: list[Any], kind: Any) -> Any:
    """Later calls share the ledger's events, so a caller must not get hold of them."""
    return msgspec.convert(msgspec.to_builtins(values), list[kind])


def log(workspace: Workspace, request: Log) -> LogAnswer:
    snapshot, ref, at, limit = Snapshot(workspace), request.ref, request.at, request.limit
    events, heads, found = list(snapshot.ledger.events), list(snapshot.ledger.heads), None
    only = None if ref is None else snapshot.state.find(ref).id
    if at is not None:
        heads = snapshot.ledger.starting_with(at)
        if len(heads) != 1:
            what = "More than one event begins" if heads else "No event begins"
            raise C2SError("event_not_found", f"{what} with {at!r}.", "`c2s log` lists them.")
        events = snapshot.ledger.history_of(heads[0])
        then = State(events)
        outcomes = project(then.by_artifact(), snapshot.files, snapshot.progress)
        citations = [citation for citation in then.citations.values() if only in (None, citation.id)]
        found = citation_records(snapshot, citations, outcomes, None)
    if only:
        events = [event for event in events if getattr(event, "citation_id", None) == only]
    events = events if limit is None else events[max(0, len(events) - limit) :]
    return LogAnswer(heads=heads, events=_copies(events, AnyEvent), citations=found)


def lookup_actions(workspace: Workspace, selection: LookupActions) -> LookupAnswer:
    snapshot = file_snapshot(workspace, selection.artifact)
    reading = reading_of(snapshot, selection.artifact, selection)
    artifact = reading.artifact
    citations = snapshot.state.by_artifact({artifact}).get(artifact, [])
    region = reading.range(selection)
    citable = bool(reading.text(region).strip())
    region = reading.select(selection) if citable else region
    matches = []
    for citation, outcome in zip(
        citations, resolve(artifact, reading.document, citations, snapshot.files, True), strict=True
    ):
        places = [outcome.current] if outcome.current else [candidate.place for candidate in outcome.candidates]
        for place in places or [citation.receipt.place]:
            if kind := _relation(place, region.start, region.end):
                state = "retracted" if citation.retracted else outcome.status
                repairs = {"retracted": ["restore"], "resolved": ["relocate", "retract"]}
                actions = _ALWAYS + repairs.get(state, ["accept-current", "relocate", "retract"])
                matches.append(Match(citation.id, citation.preferred_handle, state, kind, place, actions))
                break
    matches.sort(
        key=lambda match: (match.match_kind != "exact", match.place.end - match.place.start, match.citation_id)
    )
    cited = any(match.match_kind == "exact" and match.status in ("resolved", "retracted") for match in matches)
    return LookupAnswer(
        range=place_in(artifact, reading.document, (region.start, region.end)),
        matches=matches,
        requires_picker=len(matches) > 1,
        actions=["cite-selection"] if citable and not cited else [],
    )


def _relation(place: Place, start: int, end: int) -> MatchKind | None:
    if (place.start, place.end) == (start, end):
        return "exact"
    if place.start <= start and end <= place.end:
        return "contains"
    if start <= place.start and place.end <= end:
        return "contained_by"
    return "overlaps" if place.start < end and start < place.end else None
