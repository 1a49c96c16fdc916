"""What the operations on the user's writing return."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ..findings import Finding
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


class ClaimCoverage(Struct):
    """The claims of one kind in one note. A footnote that is called twice makes two."""

    path: str
    kind: Literal["src", "cite", "fact", "footnote", "passage"]
    claims: int = 0
    with_source: int = 0
    with_receipt: int = 0
    with_judgement: int = 0


class CoverageAnswer(Answer, kw_only=True):
    pages: list[PageCoverage]
    """Those that have footnotes."""
    claims: list[ClaimCoverage] = []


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


Verdict = Literal["verbatim", "faithful", "doubtful", "unchecked", "wrong_page", "wrong_source", "altered", "not_found"]


class Passage(Struct):
    """Words of a source. Citing `start` and `end` with `content_hash` cites exactly these."""

    artifact: str
    start: int
    end: int
    address: str
    text: str
    line: int | None
    content_hash: str
    before: str
    after: str


class Item(Struct, omit_defaults=True):
    """A quotation, or another sentence that has a reference. A sentence with several works has an item for each."""

    note: str
    line: int | None
    kind: Literal["quotation", "claim"]
    source: str | None
    """The work's citation key, or else its key in the ledger, its URL or its file."""
    verdict: Verdict | None
    """None for a claim, which only a reader can judge."""
    unsupported_figures: list[str]
    passages: list[Passage]
    """Where a quotation is, or what is nearest to it. For a claim, what may support it, best first."""
    text: str
    start: int
    end: int
    address: str
    sentence: tuple[int, int]
    """The offsets of what would be linked."""
    sentence_hash: str
    locator: str | None = None
    page: str | None = None
    """Where the words are."""
    hidden: Sequence[str] = ()
    """What a doubtful ellipsis or bracket leaves out."""
    found_in: str | None = None
    """The other work that has the words."""
    reason: str | None = None
    """Why no copy was read."""
    citation_id: str | None = None
    claim_id: str | None = None
    """With `record`, for a quotation; and for a claim that has been linked and judged."""
    cause: str | None = None
    """The reason without the file, page or key that it names, to group items by."""


class WorkUsed(Struct):
    name: str
    title: str | None
    key: str | None
    copy: str | None
    how: str | None
    """How the copy was found."""
    matched: bool = False
    """The copy is a loose file, which was taken for the work."""


class Recorded(Struct):
    """How many of each are new."""

    batch_id: str | None
    sources: int
    citations: int
    claims: int


class VerifyAnswer(Answer, kw_only=True):
    findings: list[Finding]
    items: list[Item]
    summary: dict[Verdict, int]
    works: list[WorkUsed]
    warnings: list[str]
    recorded: Recorded | None = None
