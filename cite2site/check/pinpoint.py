"""Move a failing citation's finding from the line that was recorded to the line where its passage is now."""

from collections.abc import Sequence
from contextlib import suppress

from ..findings import KINDS, Finding
from ..ledger.receipt import is_url
from ..ledger.subjects.citations import by_reading
from ..replay.outcome import Outcome, Unreadable
from ..replay.projection import resolve
from ..workspace.snapshot import Snapshot

# Enough of a passage to know its beginning by, and how alike (of 100) that must still be.
_OPENING, _ALIKE = 64, 70


def pinpoint(snapshot: Snapshot, findings: Sequence[Finding]) -> None:
    """Only lines change. A passage of which nothing is left keeps the recorded one."""
    codes = {code for code, kind in KINDS.items() if (kind.about, kind.remedy) == ("status", "accept")}
    failing = {f.citation_id: f for f in findings if f.code in codes and f.line and not is_url(f.path or "")}
    # The citations that still stand show where to look for the others.
    cited = snapshot.state.by_artifact({each.path or "" for each in failing.values()})
    for group in by_reading(each for citations in cited.values() for each in citations if not each.retracted):
        with suppress(Unreadable):
            artifact = group[0].artifact
            document = snapshot.files.document(artifact, group[0].receipt)
            for citation, outcome in zip(group, resolve(artifact, document, group, snapshot.files, True), strict=True):
                if (finding := failing.get(citation.id)) and outcome.candidates:
                    finding.line = document.line(_start(outcome)) or finding.line


def _start(outcome: Outcome) -> int:
    """A candidate takes in all that stands between the old surroundings, such as a new heading."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    candidate = outcome.candidates[0]
    match = partial_ratio_alignment((outcome.accepted_text or "")[:_OPENING], candidate.text, score_cutoff=_ALIKE)
    rest = candidate.text[match.dest_start if match else 0 :].lstrip()
    return candidate.place.start + len(candidate.text) - len(rest)
