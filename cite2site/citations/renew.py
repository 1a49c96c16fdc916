"""`renew`: give the resolved citations of format 1 receipts under today's rules. No words are accepted anew."""

from msgspec.structs import replace

from cite2site_adapters import TEXT_ADAPTERS, Region

from ..errors import C2SError
from ..ledger.subjects.citations import by_reading
from ..replay.outcome import Outcome
from ..replay.problems import acceptances_disagree
from ..replay.projection import resolve
from ..replay.state import Citation
from ..workspace.snapshot import Workspace
from ..workspace.transaction import Transaction, begin
from .accept import acceptance, new_receipts, reading_for
from .answers import NotRenewed, RenewAnswer
from .reading import Reading
from .requests import Renew, Selection

_DOUBTS = {
    "rest_changed": "the rest of its sentence has changed",
    "read_differently": "its words were misread when they were accepted",
    "scattered": "other cells or messages now stand among its own",
    "new_surroundings": "it has new text beside it, which the policy reports",
}


def renew(workspace: Workspace, request: Renew) -> RenewAnswer:
    with begin(workspace, dry_run=request.dry_run) as transaction:
        citations = transaction.state.citations.values()
        old = [c for c in citations if c.receipt.fingerprint.format == 1 and not c.retracted]
        outcomes = transaction.outcomes({citation.artifact for citation in old}, explaining=False)
        doubts = {citation.id: _doubt(transaction, citation, outcomes[citation.id]) for citation in old}
        for group in by_reading(citation for citation in old if not doubts[citation.id]):
            try:
                doubts |= _renew(transaction, reading_for(transaction, group[0], None, Selection()), group)
            except C2SError as error:
                doubts |= {citation.id: error.message.rstrip(".") for citation in group}
        transaction.commit()
    return RenewAnswer(
        renewed=[citation.id for citation in old if not doubts[citation.id]],
        left=[NotRenewed(c.id, c.preferred_handle, reason) for c in old if (reason := doubts[c.id])],
        dry_run=transaction.dry_run,
    )


def _doubt(transaction: Transaction, citation: Citation, outcome: Outcome) -> str | None:
    """Why a person must look first. A new receipt would take things as they are for the way they were cited."""
    if outcome.status != "resolved":
        return f"it is {outcome.status}"
    if acceptances_disagree(citation):
        return "it was accepted with different words on different branches"
    flags = set(outcome.flags) - ({"new_surroundings"} if transaction.policy.check.new_surroundings == "off" else set())
    return next((reason for flag, reason in _DOUBTS.items() if flag in flags), None)


def _renew(transaction: Transaction, reading: Reading, citations: list[Citation]) -> dict[str, str | None]:
    doubts, regions = {}, {}
    outcomes = resolve(reading.artifact, reading.document, citations, transaction.files)
    for citation, outcome in zip(citations, outcomes, strict=True):
        doubts[citation.id] = _doubt(transaction, citation, outcome)
        if outcome.current and not doubts[citation.id]:
            region = Region(outcome.current.start, outcome.current.end)
            # Where a comment's marks are a part of the text, unchanged sides show that they were there before.
            known = citation.receipt.adapter in (*TEXT_ADAPTERS, "notebook") and (
                "new_surroundings" not in outcome.flags or not _lies_in_one(reading, region)
            )
            if reading.document.inactive(region.start, region.end) and not known:
                doubts[citation.id] = "it is struck out, commented out or hidden, and may not have been when cited"
            else:
                regions[citation.id] = region
    sound = [citation for citation in citations if citation.id in regions]
    receipts = new_receipts(transaction, sound, reading, list(regions.values()), Selection(), same_words=True)
    for citation, receipt in zip(sound, receipts, strict=True):
        # Judgements name the words by their digest, which for a block of cells depends on the order of its rows.
        was = citation.receipt.fingerprint
        mark = replace(receipt.fingerprint, digest=was.digest) if was.parts else receipt.fingerprint
        if mark.digest == was.digest:
            transaction.add(acceptance(transaction, citation, replace(receipt, fingerprint=mark), "relocate"))
        else:
            doubts[citation.id] = "its words have moved into or out of a block of code"
    return doubts


def _lies_in_one(reading: Reading, region: Region) -> bool:
    """Whether a strike or comment reaches beyond a passage, so that its marks are no part of the accepted words."""
    spans = reading.document.inactive(region.start, region.end)
    return any(start < region.start or region.end < end for start, end, _ in spans)
