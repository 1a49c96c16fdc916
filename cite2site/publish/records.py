"""A citation as callers and exports see it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ..ledger.events import Actor, Confidence, FactSet, Judgement
from ..ledger.receipt import Place, Receipt
from ..ledger.source import Origin, SourceFields
from ..notes import ClaimState
from ..replay.outcome import Status


class NoteRecord(Struct):
    time: str
    text: str
    actor: Actor | None


class CitationRecord(Struct, gc=False, omit_defaults=True):
    citation_id: str
    status: Status
    preferred_handle: str | None
    aliases: Sequence[str]
    artifact: str
    locator: Place
    """Where it was when last accepted."""
    current: Place | None
    candidates: Sequence[Place]
    """What it may have become, best first."""
    elsewhere: Sequence[Place]
    """Other files that hold the words."""
    flags: Sequence[str]
    reason: str | None
    tags: Sequence[str]
    batch_id: str | None
    created_at: str
    accepted_at: str
    checked_at: str | None = None
    """When a web page was last fetched."""
    # The policy decides whether the rest are present.
    content_hash: str | None = None
    length: int | None = None
    text: str | None = None
    changed_to: str | None = None
    """The words of its first candidate."""
    link: str | None = None
    label: str | None = None
    notes: Sequence[NoteRecord] | None = None


def name_of(record: CitationRecord) -> str:
    return record.preferred_handle or record.citation_id


def place_of(record: CitationRecord) -> Place:
    return record.current or record.locator


class CandidateRecord(Struct):
    artifact: str
    start: int
    end: int
    address: str
    line: int | None
    text: str
    content_hash: str
    token: str
    """Accepts these words, for as long as the file and the citation stay as they are."""

    @property
    def place(self) -> Place:
        return Place(self.artifact, self.start, self.end, self.address, self.line)


class ReceiptRecord(Struct):
    event_id: str
    time: str
    actor: Actor | None
    action: str
    receipt: Receipt
    result: str | None = None
    """What a recheck found."""


class NameRecord(Struct):
    handle: str
    role: Literal["preferred", "alias", "retired"]
    since: str


class SourceRecord(SourceFields, frozen=True, kw_only=True, omit_defaults=True):
    key: str
    origin: Origin
    withdrawn: bool
    replaced_by: str | None
    bibliography_line: str


class FactRecord(Struct):
    name: str
    value: str
    unit: str | None
    as_of: str
    citation_id: str
    state: ClaimState

    @classmethod
    def of(cls, fact: FactSet, state: ClaimState) -> "FactRecord":
        return cls(fact.name, fact.value, fact.unit, fact.as_of, fact.citation_id, state)

    @property
    def amount(self) -> str:
        return f"{self.value} {self.unit}" if self.unit else self.value


class ClaimRecord(Struct):
    claim_id: str | None
    """None for a pointer or footnote that no one has linked."""
    kind: str
    """passage, footnote, src, cite or fact."""
    path: str
    line: int | None
    footnote: str | None
    state: ClaimState
    reason: str | None
    citation_id: str | None
    citation_status: Status | None
    source_key: str | None
    fact: str | None
    judgement: Judgement | None
    confidence: Confidence | None
    judged_by: str | None
    judged_at: str | None
    out_of_date: bool
    """Its words, or its citation's, have changed since it was linked. Its judgement was of the old ones."""
    text: str | None
    """Its own words, where the policy allows."""
