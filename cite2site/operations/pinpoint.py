"""Move a failing citation's finding from the line that was recorded to the line where its passage is now."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from ..findings import Finding
from ..ledger.receipt import is_url
from ..replay.outcome import Unreadable
from ..replay.projection import resolve
from ..replay.state import Citation
from .session import Session


def pinpoint(session: Session, findings: Sequence[Finding]) -> None:
    """Only lines change. A passage of which nothing is left keeps the recorded one."""
    failing = {
        each.citation_id: each
        for each in findings
        if each.code in ("citation_changed", "citation_ambiguous") and each.line and not is_url(each.path or "")
    }
    # The citations that still stand show where to look for the others.
    readings: dict[object, list[Citation]] = defaultdict(list)
    for artifact, citations in session.state.by_artifact({each.path or "" for each in failing.values()}).items():
        for citation in citations:
            if not citation.retracted:
                receipt = citation.receipt
                readings[artifact, receipt.adapter, frozenset((receipt.options or {}).items())].append(citation)
    for group in readings.values():
        with suppress(Unreadable):
            artifact = group[0].artifact
            document = session.files.document(artifact, group[0].receipt)
            for citation, outcome in zip(group, resolve(artifact, document, group, session.files, True), strict=True):
                if (finding := failing.get(citation.id)) and outcome.candidates:
                    finding.line = outcome.candidates[0].place.line or finding.line
