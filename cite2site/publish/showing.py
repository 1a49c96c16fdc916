"""A snapshot's citations, claims and facts as the records that callers see."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ..ledger.events import FactSet, HandleRetired
from ..replay.outcome import Outcome
from ..replay.policy import Privacy
from ..replay.state import Citation
from ..workspace.permalinks import Permalinks
from ..workspace.snapshot import Snapshot
from .disclosure import Disclosure, disclose, disclose_claim
from .records import CitationRecord, ClaimRecord, FactRecord, NameRecord

if TYPE_CHECKING:
    from ..notes.claims import Claim, Survey


def citation_records(
    snapshot: Snapshot, citations: Iterable[Citation], outcomes: Mapping[str, Outcome], privacy: Privacy | None
) -> list[CitationRecord]:
    """In the order in which they were first cited."""
    policy = disclosure(snapshot, privacy)
    if policy.rules.mode in ("metadata_only", "hash_only") and not snapshot.policy.publish.rules:
        terms = policy.rules.of("", ())
        return [disclose(citation, outcomes[citation.id], terms) for citation in citations]
    return [record_of(snapshot, policy, citation, outcomes[citation.id]) for citation in citations]


def disclosure(snapshot: Snapshot, privacy: Privacy | None) -> Disclosure:
    links = Permalinks(snapshot.folder.project, snapshot.files.roots, snapshot.policy.publish.link_base)
    return Disclosure(snapshot.state, snapshot.policy.publish, privacy, links.of)


def record_of(snapshot: Snapshot, policy: Disclosure, citation: Citation, outcome: Outcome) -> CitationRecord:
    terms = policy.terms(citation, outcome)
    if terms.mode in ("snippet", "private_link"):
        recover(snapshot, citation, outcome, search_git=False)
    return policy.citation(citation, outcome, terms)


def recover(snapshot: Snapshot, citation: Citation, outcome: Outcome, search_git: bool) -> None:
    """The accepted words of a citation whose file could not be looked at."""
    if outcome.text is None and outcome.accepted_text is None:
        files, receipt = snapshot.files, citation.receipt
        outcome.accepted_text = (
            files.accepted_texts([receipt])[0] if search_git else files.quotes.get(receipt.content_hash)
        )


def name_records(citation: Citation) -> list[NameRecord]:
    return [
        NameRecord(event.handle, "retired", event.time)
        if isinstance(event, HandleRetired)
        else NameRecord(event.handle, "preferred" if event.handle == citation.preferred_handle else "alias", event.time)
        for event in (citation.names or {}).values()
    ]


def fact_record(found: Survey, fact: FactSet) -> FactRecord:
    return FactRecord.of(fact, found.of_fact(fact).state)


def claim_records(snapshot: Snapshot, found: Survey, claims: Iterable[Claim]) -> list[ClaimRecord]:
    """With their words: those that stand, or else those that were linked."""
    stored = snapshot.files.quotes.get
    return [
        disclose_claim(
            claim, found, found.words(claim) or (stored(claim.link.receipt.content_hash) if claim.link else None)
        )
        for claim in claims
    ]
