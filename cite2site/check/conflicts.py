"""Place the conflicts between branches: a claim's in its note, and any other in its segment."""

from collections.abc import Iterator
from functools import cache

from ..findings import Finding
from ..notes.claims import Claim
from ..notes.note import Note
from ..replay.conflicts import ClaimPlace, conflict_findings
from ..workspace.snapshot import Snapshot
from ..workspace.survey import survey


def conflicts(snapshot: Snapshot) -> Iterator[Finding]:
    homes = cache(lambda: {event.id: home for event, home in snapshot.ledger.placed()})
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
