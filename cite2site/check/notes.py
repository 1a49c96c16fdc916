"""The findings about notes, claims, sources and facts."""

from collections import defaultdict
from collections.abc import Mapping

from ..findings import Finding
from ..ledger.events import FactSet, SourceEvent
from ..notes.findings import writing_findings
from ..replay.outcome import Outcome
from ..workspace.notes import note_names
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey
from .shards import Part


def note_findings(snapshot: Snapshot, outcomes: Mapping[str, Outcome], part: Part | None = None) -> list[Finding]:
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
    found = survey(snapshot, names, outcomes, unreadable, part)
    homes = {}
    if state.sources.by_key or state.sources.orphans or state.facts:
        for event, home in snapshot.ledger.placed():
            if isinstance(event, SourceEvent | FactSet):
                homes[f"fact {event.name.lower()}" if isinstance(event, FactSet) else event.key] = home
    return writing_findings(found, unreadable, homes)
