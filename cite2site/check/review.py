"""What a person or an agent needs in order to mend the failing citations. It only reads."""

from ..citations.accept import offers
from ..findings import KINDS
from ..publish.disclosure import OWNER, disclose
from ..publish.showing import claim_records
from ..replay.problems import citation_findings
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import survey
from .answers import ReviewAnswer, ReviewItem
from .requests import Review


def review(workspace: Workspace, request: Review) -> ReviewAnswer:
    snapshot, artifact = Snapshot(workspace), request.artifact
    citations = snapshot.state.citations
    wanted = None if artifact is None else filter(snapshot.files.roots.covers(artifact), snapshot.state.by_artifact())
    outcomes = snapshot.outcomes(wanted)
    items: dict[str, ReviewItem] = {}
    for finding in citation_findings(snapshot.state, outcomes, snapshot.policy.check):
        if not KINDS[finding.code].reviewed or finding.citation_id is None or finding.citation_id in items:
            continue
        citation, outcome = citations[finding.citation_id], outcomes[finding.citation_id]
        text = outcome.accepted_text or outcome.text or snapshot.files.quotes.get(citation.receipt.content_hash)
        record = disclose(citation, outcome, OWNER)
        items[citation.id] = ReviewItem(record, finding, text, offers(citation, outcome), [])
    if items:
        found = survey(snapshot)
        for claim in claim_records(snapshot, found, (c for c in found.claims if c.citation and c.citation.id in items)):
            items[claim.citation_id or ""].impact.append(claim)
    return ReviewAnswer(items=sorted(items.values(), key=lambda i: (i.citation.artifact, i.citation.locator.start)))
