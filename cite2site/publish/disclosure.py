"""The one place where the policy decides what a citation gives away."""

from typing import Literal
from urllib.parse import quote

from msgspec.structs import asdict

from ..ledger.events import HandleBound
from ..ledger.receipt import Place, is_url
from ..notes.bibliography import bibliography_line
from ..notes.claims import Claim, Survey
from ..replay.outcome import Outcome
from ..replay.policy import Privacy, PublishPolicy
from ..replay.problems import root_of
from ..replay.sources import Source, Sources
from ..replay.state import Citation
from .records import CitationRecord, ClaimRecord, NoteRecord, SourceRecord

Audience = Privacy | Literal["owner"]
"""`owner` is the person who asked for one citation's words, and can read its file anyway."""


def disclose(citation: Citation, outcome: Outcome, policy: PublishPolicy, audience: Audience) -> CitationRecord:
    first, last = citation.acceptances[0], citation.acceptances[-1]
    place = last.receipt.place
    record = CitationRecord(
        citation.id,
        outcome.status,
        citation.preferred_handle,
        [name for name in citation.handles(HandleBound) if name != citation.preferred_handle],
        place.artifact,
        place,
        outcome.current,
        [candidate.place for candidate in outcome.candidates],
        outcome.elsewhere,
        (*outcome.flags, "image") if last.receipt.extent == "image" else outcome.flags,
        outcome.reason,
        citation.tags,
        first.batch_id,
        first.time,
        last.time,
        outcome.checked_at,
    )
    if audience == "metadata_only":
        return record
    owner = audience == "owner"
    if audience != "owner":
        policy.choose(audience)
    record.content_hash, record.length = last.receipt.content_hash, place.end - place.start
    if owner or audience == "snippet":
        record.text = outcome.text or outcome.accepted_text
    if audience == "private_link" and outcome.current:
        record.link = _link(outcome.current, policy.link_base)
    if owner or policy.allow_labels:
        record.label = citation.label
    if owner or policy.allow_notes:
        record.notes = [NoteRecord(event.time, event.note or "", event.actor) for event in citation.notes]
    return record


def disclose_claim(claim: Claim, survey: Survey, words: str | None) -> ClaimRecord:
    """`words` are the claim's own, where its reader may see them."""
    link, citation, marker = claim.link, claim.citation, claim.marker
    judged = link if link and link.judgement else None
    return ClaimRecord(
        link.claim_id if link else None,
        claim.kind,
        claim.path,
        claim.line,
        marker.name if marker and marker.kind == "footnote" else link.footnote if link else None,
        claim.state,
        claim.reason,
        citation.id if citation else None,
        survey.outcomes[citation.id].status if citation else None,
        claim.source.key if claim.source else None,
        claim.fact.name if claim.fact else None,
        judged.judgement if judged else None,
        judged.confidence if judged else None,
        judged.judged_by or (judged.actor.id if judged.actor else None) if judged else None,
        judged.time if judged else None,
        claim.outdated,
        words,
    )


def disclose_source(source: Source, sources: Sources) -> SourceRecord:
    return SourceRecord(
        **asdict(source.fields),
        key=source.key,
        origin=source.origin,
        withdrawn=source.withdrawn,
        replaced_by=sources.replacements.get(source.key),
        bibliography_line=bibliography_line(source.key, source.fields),
    )


def _link(place: Place, base: str) -> str | None:
    if is_url(place.artifact):
        return place.artifact
    if root_of(place.artifact):
        return None
    return (base and f"{base.rstrip('/')}/") + quote(place.artifact) + (f"#L{place.line}" if place.line else "")
