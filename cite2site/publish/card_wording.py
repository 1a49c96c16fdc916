"""Why a claim has its state, for a reader who has never heard of citations' IDs, statuses or commands."""

from ..ledger.receipt import is_url
from ..notes.claim import Claim, Doubt
from ..notes.claims import REWORDED
from ..notes.placing import FOOTNOTE_CHANGED
from ..replay.outcome import Status
from .cautions import CAUTIONS
from .records import ClaimRecord

_STATUSES: dict[Status | None, str] = {
    "changed": "The cited passage has changed.",
    "ambiguous": "The cited words are still in the {0}, but may no longer be the passage that was meant.",
    "moved": "The cited {0} has moved, and its new place is not confirmed.",
    "missing": "The cited {0} is gone.",
    "unavailable": "The cited {0} was out of reach when this site was built.",
    "unsupported": "The cited {0} can no longer be read.",
    "retracted": "The author has withdrawn this evidence.",
}
_DOUBTS: dict[Doubt, str] = {
    "absent": "The quotation is not in the cited passage.",
    "doubtful": "An ellipsis or a bracket in the quotation may change what the source means.",
    "unrecorded": "The quotation has not been compared with the cited page.",
    "unread": "The quotation may come from another source of this sentence, which could not be checked.",
    "unplaced": "This sentence has a quotation that is not in the cited passage.",
}


def explanation(claim: Claim, published: ClaimRecord) -> str:
    """For a claim that is published with a reason."""
    citation, status = claim.citation, published.citation_status
    if claim.source and claim.source.withdrawn:
        return "The author has withdrawn this source."
    if not citation:
        lost = claim.state == "failing"
        return "The record of its evidence is lost." if lost else "No passage of the source is on record for this."
    if status in _STATUSES and claim.state != "out_of_date":
        return _STATUSES[status].format("page" if is_url(citation.artifact) else "document")
    if published.reason and published.reason in CAUTIONS.values():
        return f"{published.reason.capitalize()}."
    if claim.doubt:
        return _DOUBTS[claim.doubt]
    if claim.state == "out_of_date":
        if (claim.reason or "").endswith(REWORDED):
            return "The cited passage has been reworded since this sentence was checked against it."
        part = "footnote" if claim.reason == FOOTNOTE_CHANGED else "sentence"
        return f"This {part} has been edited since it was checked."
    if claim.state == "checked":
        return "The evidence is from another work than the one that the footnote names."
    return "The evidence has not been confirmed for this sentence."
