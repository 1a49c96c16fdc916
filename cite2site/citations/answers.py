"""What the operations about citations return."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ..ledger.events import AnyEvent
from ..ledger.receipt import Place
from ..operation import Answer, Rejected
from ..publish.records import CandidateRecord, CitationRecord, NameRecord, ReceiptRecord
from ..replay.outcome import Status
from ..replay.policy import Privacy

MatchKind = Literal["exact", "contains", "contained_by", "overlaps"]


class CiteAnswer(Answer, kw_only=True):
    citation_id: str | None
    """None in a dry run that would make a new citation."""
    existing: bool
    text: str
    """The source's own words."""
    current: Place
    content_hash: str
    preferred_handle: str | None
    dry_run: bool
    warnings: list[str]
    skipped: Sequence[str] = ()
    """What the quote passed over at a page break: running heads, page numbers and footnotes."""


class Created(Struct):
    client_item_id: str
    citation_id: str | None
    existing: bool
    current: Place
    skipped: Sequence[str] = ()
    text: str = ""
    """The source's own words."""


class BatchAnswer(Answer, kw_only=True):
    batch_id: str | None
    """None if nothing was recorded."""
    created: list[Created]
    rejected: list[Rejected]
    dry_run: bool
    warnings: list[str]


HighlightsKind = Literal["pdf", "word", "zotero", "hypothesis"]


class CitedHighlight(Struct):
    """One passage. A highlight that other text interrupts has several."""

    client_item_id: str
    """The highlight's name, such as "page 2, highlight 1"."""
    citation_id: str | None
    """None in a dry run that would make a new citation."""
    existing: bool
    retracted: bool
    place: Place
    """Where the citation was last accepted."""
    widened: bool = False
    """Whether it cut a word, all of which was cited."""


class HighlightsAnswer(Answer, kw_only=True):
    kind: HighlightsKind
    batch_id: str | None
    """None if nothing was recorded."""
    created: list[CitedHighlight]
    rejected: list[Rejected]
    skipped: int
    """Annotations that mark no words, such as replies and drawings."""
    notes: int
    """How many comments became notes."""
    dry_run: bool
    warnings: list[str]


class ChangeAnswer(Answer, kw_only=True):
    citation_id: str
    recorded: bool
    """False if it was so already."""
    preferred_handle: str | None
    aliases: list[str]
    tags: Sequence[str]
    retracted: bool


class AcceptAnswer(ChangeAnswer, kw_only=True):
    text: str
    current: Place
    content_hash: str
    warnings: list[str]
    skipped: Sequence[str] = ()


class Move(Struct):
    citation_id: str
    preferred_handle: str | None
    was: Place
    current: Place


class AcceptBatchAnswer(Answer, kw_only=True):
    accepted: list[Move]


class MovesAnswer(Answer, kw_only=True):
    moves: list[Move]
    recorded: bool
    token: str
    """Confirms exactly these moves."""
    warnings: Sequence[str] = ()


class NotRenewed(Struct):
    citation_id: str
    preferred_handle: str | None
    reason: str


class RenewAnswer(Answer, kw_only=True):
    renewed: list[str]
    left: list[NotRenewed]
    """Those that a person must look at first. They keep their old receipts."""
    dry_run: bool


class StatusAnswer(Answer, kw_only=True):
    privacy: Privacy
    summary: dict[Status, int]
    citations: list[CitationRecord]


class ShowAnswer(Answer, kw_only=True):
    citation: CitationRecord
    text: str | None
    """The accepted words, where they stand or could be recovered."""
    candidates: list[CandidateRecord]
    receipts: list[ReceiptRecord]
    names: list[NameRecord]


class LogAnswer(Answer, kw_only=True):
    heads: list[str]
    events: list[AnyEvent]
    citations: list[CitationRecord] | None = None
    """With `at`: the ledger as it then stood, replayed against the files as they are now."""


class Match(Struct):
    citation_id: str
    preferred_handle: str | None
    status: Status
    match_kind: MatchKind
    """How the citation relates to the range asked about."""
    place: Place
    actions: list[str]


class LookupAnswer(Answer, kw_only=True):
    range: Place
    matches: list[Match]
    requires_picker: bool
    actions: list[str]
    """What can be done with the range itself."""


class Excerpt(Struct):
    address: str
    start: int
    end: int
    text: str


class ReadAnswer(Answer, kw_only=True):
    artifact: str
    adapter: str
    parts: list[Excerpt]
    next_skip: int | None
    """Where the limit cut it short: the `skip` that reads on."""
    warnings: list[str]


class Hit(Excerpt):
    line: int | None
    before: str
    after: str
    occurrence: int | None
    """What `--occurrence` calls it. None where the case differs, or it is part of a longer word."""


class FindAnswer(Answer, kw_only=True):
    artifact: str
    total: int
    matches: list[Hit]
    warnings: list[str]


class Rechecking(Struct):
    citation_id: str
    preferred_handle: str | None
    url: str
    status: Status
    reason: str | None


class RecheckAnswer(Answer, kw_only=True):
    results: list[Rechecking]
    summary: dict[Status, int]
    skipped: int
    """Seen lately, done before a run was stopped, or saved from a browser."""


class ForgetAnswer(Answer, kw_only=True):
    citation_ids: list[str]
    """Every citation of the erased words."""
    erased: int
    warnings: list[str]
