"""What a person or an agent needs in order to mend the failing citations. It only reads."""

from cite2site_adapters.protocol import Change

from ..citations.accept import offers
from ..findings import KINDS
from ..publish.diff import brief_words, changed_lines
from ..publish.disclosure import OWNER, disclose
from ..publish.showing import claim_records
from ..replay.kinds import kind_of_change
from ..replay.outcome import Unreadable
from ..replay.problems import citation_findings
from ..replay.state import Citation
from ..workspace.snapshot import Snapshot, Workspace
from ..workspace.survey import survey
from .answers import Edit, ReviewAnswer, ReviewItem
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
        items[citation.id].change = _change(snapshot, citation, items[citation.id])
    if items:
        found = survey(snapshot)
        for claim in claim_records(snapshot, found, (c for c in found.claims if c.citation and c.citation.id in items)):
            items[claim.citation_id or ""].impact.append(claim)
    ordered = sorted(items.values(), key=lambda item: (item.citation.artifact, item.citation.locator.start))
    return ReviewAnswer(items=[], edits=list(map(_edit, ordered))) if request.brief else ReviewAnswer(items=ordered)


def _change(snapshot: Snapshot, citation: Citation, item: ReviewItem) -> Change | None:
    receipt = citation.receipt
    if not item.candidates or receipt.fingerprint.form != "code" or item.candidates[0].artifact != citation.artifact:
        return None
    try:
        document = snapshot.files.document(citation.artifact, receipt)
    except Unreadable:
        return None
    return kind_of_change(document, receipt.fingerprint, item.text, (item.candidates[0].start, item.candidates[0].end))


def _edit(item: ReviewItem) -> Edit:
    record, first = item.citation, next(iter(item.candidates), None)
    diff = first.text if first else None
    if first and item.text and item.text != first.text:
        lines = (sign + line for sign, line in changed_lines(item.text, first.text, 0))
        diff = "\n".join(lines) if item.change else brief_words(item.text, first.text)
    plain = item.finding.code == "citation_changed" and first and item.text not in (None, first.text)
    return Edit(
        record.preferred_handle or record.citation_id,
        str(first.place if first else record.locator),
        item.change,
        None if plain else item.finding.code,
        diff,
        first.token if first else None,
        tuple(f"{claim.path}:{claim.line}" for claim in item.impact),
    )
