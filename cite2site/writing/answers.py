"""What the operations on the user's writing return."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ..ledger.receipt import Place
from ..operation import Answer, Rejected
from ..publish.records import ClaimRecord, FactRecord


class Linked(Struct):
    client_item_id: str
    claim_id: str
    citation_id: str
    existing: bool
    place: Place
    text: str
    skipped: Sequence[str] = ()
    """What the row's quote passed over in its source."""


class LinkAnswer(Answer, kw_only=True):
    claim_id: str
    citation_id: str
    existing: bool
    place: Place
    text: str
    """The claim's own words."""
    warnings: list[str]


class LinkBatchAnswer(Answer, kw_only=True):
    batch_id: str | None
    created: list[Linked]
    rejected: list[Rejected]
    warnings: list[str]


class UnlinkAnswer(Answer, kw_only=True):
    claim_ids: list[str]


class ImpactAnswer(Answer, kw_only=True):
    kind: Literal["citation", "source", "fact", "file"]
    target: str
    claims: list[ClaimRecord]
    """Those that stand on it."""
    evidence: list[ClaimRecord]
    """For a note: its own claims, each with what it stands on."""


class PageCoverage(Struct):
    path: str
    footnotes: int
    with_source: int
    with_receipt: int
    with_judgement: int
    unchecked: list[str]
    """The labels of the footnotes that name a work, and have no receipt that holds."""


class CoverageAnswer(Answer, kw_only=True):
    pages: list[PageCoverage]


class BibChange(Struct):
    path: str
    line: int
    key: str
    problem: str
    right: str


class BibAnswer(Answer, kw_only=True):
    changes: list[BibChange]
    written: list[str]


class FactsAnswer(Answer, kw_only=True):
    facts: list[FactRecord]
