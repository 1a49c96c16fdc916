"""The operations that only read: status, show, log and lookup."""

from collections.abc import Iterable, Mapping

from ..answers import LogAnswer, LookupAnswer, Match, MatchKind, ShowAnswer, StatusAnswer
from ..errors import C2SError
from ..ledger.events import HandleRetired
from ..ledger.receipt import Place
from ..publish.disclosure import OWNER, Disclosure, disclose
from ..publish.records import CitationRecord, NameRecord, ReceiptRecord
from ..replay.outcome import STATUSES, Outcome, Status, place_in, summarise
from ..replay.policy import Privacy
from ..replay.projection import project, resolve
from ..replay.state import Citation, State
from ..requests import Selection
from ..workspace.permalinks import Permalinks
from .accept import offers
from .browse import reading_of
from ..operations.filters import covers
from .remarks import clean_tags
from ..workspace.snapshot import Session

_ALWAYS = ["show", "set-handle", "note", "tag"]


def records(
    session: Session, citations: Iterable[Citation], outcomes: Mapping[str, Outcome], privacy: Privacy | None
) -> list[CitationRecord]:
    """In the order in which they were first cited."""
    policy = disclosure(session, privacy)
    if policy.rules.mode in ("metadata_only", "hash_only") and not session.policy.publish.rules:
        terms = policy.rules.of("", ())
        return [disclose(citation, outcomes[citation.id], terms) for citation in citations]
    return [record_of(session, policy, citation, outcomes[citation.id]) for citation in citations]


def disclosure(session: Session, privacy: Privacy | None) -> Disclosure:
    links = Permalinks(session.folder.project, session.files.roots, session.policy.publish.link_base)
    return Disclosure(session.state, session.policy.publish, privacy, links.of)


def record_of(session: Session, policy: Disclosure, citation: Citation, outcome: Outcome) -> CitationRecord:
    terms = policy.terms(citation, outcome)
    if terms.mode in ("snippet", "private_link"):
        _recover(session, citation, outcome, search_git=False)
    return policy.citation(citation, outcome, terms)


def _recover(session: Session, citation: Citation, outcome: Outcome, search_git: bool) -> None:
    """The accepted words of a citation whose file could not be looked at."""
    if outcome.text is None and outcome.accepted_text is None:
        files, receipt = session.files, citation.receipt
        outcome.accepted_text = (
            files.accepted_texts([receipt])[0] if search_git else files.quotes.get(receipt.content_hash)
        )


def status(
    session: Session,
    privacy: Privacy | None,
    artifact: str | None = None,
    handle: str | None = None,
    tag: str | None = None,
    wanted: Status | None = None,
    batch: str | None = None,
) -> StatusAnswer:
    mode = session.policy.publish.choose(privacy)
    if wanted is not None and wanted not in STATUSES:
        raise C2SError("usage", f"{wanted!r} is not a status.", f"Use one of: {', '.join(STATUSES)}.")
    if artifact is not None and session.files.is_file(artifact):
        session.focus(paths=[artifact], names=[handle])
    citations = list(session.state.citations.values())
    if artifact is not None:
        covered = covers(session, artifact)
        citations = [citation for citation in citations if covered(citation.artifact)]
    if handle is not None:
        owners = session.state.owners(handle.strip())
        citations = [citation for citation in citations if citation.id in owners]
    if tag is not None:
        tags = clean_tags([tag])
        citations = [citation for citation in citations if tags.issubset(citation.tags)]
    if batch is not None:
        batch = batch.strip().upper()
        citations = [citation for citation in citations if citation.acceptances[0].batch_id == batch]
    everything = len(citations) == len(session.state.citations)
    outcomes = session.outcomes(None if everything else {citation.artifact for citation in citations})
    found = records(session, (c for c in citations if wanted in (None, outcomes[c.id].status)), outcomes, privacy)
    return StatusAnswer(privacy=mode, summary=summarise([record.status for record in found]), citations=found)


def show(session: Session, ref: str) -> ShowAnswer:
    citation = session.find(ref)
    outcome = session.outcome(citation)
    _recover(session, citation, outcome, search_git=True)
    record = disclose(citation, outcome, OWNER)
    receipts = [(e.clock, ReceiptRecord(e.id, e.time, e.actor, e.action, e.receipt)) for e in citation.acceptances]
    receipts += [
        (e.clock, ReceiptRecord(e.id, e.time, e.actor, "recheck", e.receipt, e.result)) for e in citation.rechecks
    ]
    return ShowAnswer(
        citation=record,
        text=record.text,
        candidates=offers(citation, outcome) if outcome.status != "resolved" else [],
        receipts=[record for _, record in sorted(receipts, key=lambda pair: pair[0])],
        names=names(citation),
    )


def names(citation: Citation) -> list[NameRecord]:
    return [
        NameRecord(event.handle, "retired", event.time)
        if isinstance(event, HandleRetired)
        else NameRecord(event.handle, "preferred" if event.handle == citation.preferred_handle else "alias", event.time)
        for event in (citation.names or {}).values()
    ]


def log(session: Session, ref: str | None, at: str | None, limit: int | None) -> LogAnswer:
    events, heads, found = list(session.ledger.events), list(session.ledger.heads), None
    only = None if ref is None else session.state.find(ref).id
    if at is not None:
        heads = session.ledger.starting_with(at)
        if len(heads) != 1:
            what = "More than one event begins" if heads else "No event begins"
            raise C2SError("event_not_found", f"{what} with {at!r}.", "`c2s log` lists them.")
        events = session.ledger.history_of(heads[0])
        then = State(events)
        outcomes = project(then.by_artifact(), session.files, session.progress)
        citations = [citation for citation in then.citations.values() if only in (None, citation.id)]
        found = records(session, citations, outcomes, None)
    if only:
        events = [event for event in events if getattr(event, "citation_id", None) == only]
    return LogAnswer(
        heads=heads, events=events if limit is None else events[max(0, len(events) - limit) :], citations=found
    )


def lookup(session: Session, path: str, selection: Selection) -> LookupAnswer:
    reading = reading_of(session, path, selection)
    artifact = reading.artifact
    citations = session.state.by_artifact({artifact}).get(artifact, [])
    region = reading.range(selection)
    citable = bool(reading.text(region).strip())
    region = reading.select(selection) if citable else region
    matches = []
    for citation, outcome in zip(
        citations, resolve(artifact, reading.document, citations, session.files, True), strict=True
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
