"""What a person or an agent needs in order to mend the failing citations. It only reads."""

from ..answers import ReviewAnswer, ReviewItem
from ..publish.disclosure import OWNER, disclose
from ..replay.problems import citation_findings
from ..citations.accept import offers
from ..operations.filters import covers
from ..workspace.snapshot import Session
from ..workspace.survey import survey
from ..writing.questions import claim_records

# Accepting or retracting settles these. The others need a root mapped, or a choice between two citations.
_NOT_REVIEWED = {"not_checked", "citation_duplicate", "reader_changed"}


def review(session: Session, artifact: str | None) -> ReviewAnswer:
    citations = session.state.citations
    wanted = None if artifact is None else filter(covers(session, artifact), session.state.by_artifact())
    outcomes = session.outcomes(wanted)
    items: dict[str, ReviewItem] = {}
    for finding in citation_findings(session.state, outcomes, session.policy.check):
        if finding.code in _NOT_REVIEWED or finding.citation_id is None or finding.citation_id in items:
            continue
        citation, outcome = citations[finding.citation_id], outcomes[finding.citation_id]
        text = outcome.accepted_text or outcome.text or session.files.quotes.get(citation.receipt.content_hash)
        record = disclose(citation, outcome, OWNER)
        items[citation.id] = ReviewItem(record, finding, text, offers(citation, outcome), [])
    if items:
        found = survey(session)
        for claim in claim_records(session, found, (c for c in found.claims if c.citation and c.citation.id in items)):
            items[claim.citation_id or ""].impact.append(claim)
    return ReviewAnswer(items=sorted(items.values(), key=lambda i: (i.citation.artifact, i.citation.locator.start)))
