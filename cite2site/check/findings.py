"""What is wrong with the citations and the notes, and where branches disagree about them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache

from ..findings import Finding
from ..ledger.events import FactSet, SourceEvent
from ..notes.claims import Claim, Survey
from ..notes.findings import writing_findings
from ..notes.note import Note
from ..replay.conflicts import ClaimPlace, conflict_findings
from ..replay.outcome import Outcome
from ..replay.problems import citation_findings, handle_findings, stale_findings
from ..workspace.notes import note_names
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey
from .shards import Part, home
from .unread import unread_pointers


def replayed(snapshot: Snapshot, part: Part | None) -> tuple[list[Finding], dict[str, Outcome]]:
    """The findings about citations and notes, and the outcomes behind them."""
    state = snapshot.state
    outcomes = snapshot.outcomes(filter(part, state.by_artifact()) if part else None, explaining=False)
    findings = findings_in(snapshot, outcomes, *_surveyed(snapshot, outcomes, part), part)
    findings += snapshot.policy.check.applied(unread_pointers(snapshot, part))
    return [each for each in findings if part is None or part(home(each, state))], outcomes


def findings_in(
    snapshot: Snapshot,
    outcomes: Mapping[str, Outcome],
    found: Survey,
    unreadable: Mapping[str, str],
    part: Part | None = None,
) -> list[Finding]:
    state, policy = snapshot.state, snapshot.policy.check
    findings = [*handle_findings(state), *citation_findings(state, outcomes, policy)]
    findings += stale_findings(state, outcomes, policy, datetime.now(UTC))
    return [*findings, *_note_findings(snapshot, found, unreadable, part), *_conflicts(snapshot)]


def passes(findings: Sequence[Finding]) -> bool:
    return all(finding.severity != "error" for finding in findings)


def _surveyed(snapshot: Snapshot, outcomes: Mapping[str, Outcome], part: Part | None) -> tuple[Survey, dict[str, str]]:
    """With a part, `outcomes` are its own, and only the findings that belong to it are to be believed."""
    state, names = snapshot.state, None
    if part:
        # Another part's note concerns this one only through a record, or a pointer at a citation that fails or changed.
        records = state.sources.by_key or state.claims or state.facts
        reworded = any(event.outdates for key in outcomes for event in state.citations[key].acceptances)
        if not (records or reworded) and all(outcome.status == "resolved" for outcome in outcomes.values()):
            names = filter(part, note_names(snapshot.folder))
        outcomes = defaultdict(lambda: Outcome("unavailable"), outcomes)
    unreadable: dict[str, str] = {}
    return survey(snapshot, names, outcomes, unreadable, part), unreadable


def _note_findings(
    snapshot: Snapshot, found: Survey, unreadable: Mapping[str, str], part: Part | None
) -> list[Finding]:
    state, homes = snapshot.state, {}
    if state.sources.by_key or state.sources.orphans or state.facts:
        for event, place in snapshot.ledger.placed():
            if isinstance(event, SourceEvent | FactSet):
                homes[f"fact {event.name.lower()}" if isinstance(event, FactSet) else event.key] = place
    findings = writing_findings(found, unreadable, homes)
    if verified := [c for c in found.claims if c.link and c.link.verified and (not part or part(c.path))]:
        from .quotations import quotation_findings

        findings += snapshot.policy.check.applied(quotation_findings(snapshot, verified))
    return findings


def _conflicts(snapshot: Snapshot) -> Iterator[Finding]:
    """A claim's is placed in its note, and any other in its segment."""
    homes = cache(lambda: {event.id: place for event, place in snapshot.ledger.placed()})
    places = {}
    if snapshot.state.claims.disputes:
        found = survey(snapshot)
        for claim in found.claims:
            if claim.link and snapshot.state.disputed(claim.link.claim_id):
                selection = _selection(snapshot, claim, found.notes.get(claim.path), found.words(claim))
                places[claim.link.claim_id] = ClaimPlace(claim.path, claim.line, selection)
    return conflict_findings(snapshot.state, places, lambda event: homes()[event.id])


def _selection(snapshot: Snapshot, claim: Claim, note: Note | None, words: str | None) -> list[str]:
    """The options that name just this claim. A finding cannot hold its words, so the user may have to give them."""
    marker = claim.marker
    if note and marker and claim.kind == "footnote":
        uses = [each for each in note.markers if (each.kind, each.name) == (marker.kind, marker.name)]
        if words not in (None, note.text[slice(*note.claim_at(marker))].strip()):
            return ["--footnote", marker.name, "--quote", "WORDS"]
        return ["--footnote", marker.name, *(["--occurrence", str(uses.index(marker) + 1)] if len(uses) > 1 else [])]
    if claim.link and claim.span and claim.line:
        text, (start, end) = snapshot.files.document(claim.path, claim.link.receipt).text, claim.span
        beside = text[text.rfind("\n", 0, start) + 1 : start] + text[end : text.find("\n", end) + 1 or None]
        if not beside.strip():
            last = claim.line + text.count("\n", start, end)
            return ["--lines", f"{claim.line}-{last}"]
    return ["--quote", "WORDS"]
