"""A citation can be resolved and still be in doubt, as when the rest of its sentence has changed. It earns no tick."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..findings import Finding
from ..replay.problems import citation_findings, stale_findings

if TYPE_CHECKING:
    from ..notes.claims import Claim, Survey

CAUTIONS = {
    "rest_changed": "the cited words are still there, but the rest of their sentence has changed",
    "new_surroundings": "the cited words are still there, but the text beside them has changed",
    "read_differently": "the cited words were recorded in a way that could miss a change",
    "receipt_stale": "the cited page has not been looked at for too long",
    "acceptance_conflict": "the authors have not agreed on which words are cited",
    "retraction_conflict": "the authors have not agreed on whether this evidence is withdrawn",
}
"""For each code of `check`, the reason that a reader is given."""


def is_caution(finding: Finding) -> bool:
    return finding.code in CAUTIONS and finding.severity != "info"


def cautioned(claim: Claim, survey: Survey) -> Claim:
    """The claim as it is published."""
    if not claim.has_tick or not claim.citation:
        return claim
    about = survey.state, {claim.citation.id: survey.outcomes[claim.citation.id]}, survey.policy
    found = next(filter(is_caution, [*citation_findings(*about), *stale_findings(*about, datetime.now(UTC))]), None)
    return replace(claim, state="out_of_date", reason=CAUTIONS[found.code]) if found else claim
