"""The sentences that point at a citation with `[cite:]`."""

from ..anchoring.forms import digest
from ..notes.note import reading
from ..replay.state import Citation
from .session import Session
from .survey import survey


def sentences_pointing_at(session: Session, citation: Citation) -> tuple[str, ...]:
    """A hash of each, as the notes have them now."""
    found = survey(session)
    claims = (claim for claim in found.claims if claim.kind == "cite" and claim.citation is citation)
    return tuple(sorted({digest(reading(found.words(claim) or ""))[:32] for claim in claims}))
