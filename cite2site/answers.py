"""What operations return, and what `--json` prints. `schemas/` is generated from these types."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from .findings import Finding
from .ledger.events import AnyEvent
from .ledger.receipt import Place
from .publish.records import (
    CandidateRecord,
    CitationRecord,
    ClaimRecord,
    FactRecord,
    NameRecord,
    ReceiptRecord,
    SourceRecord,
)
from .replay.outcome import Status
from .replay.policy import Privacy

MatchKind = Literal["exact", "contains", "contained_by", "overlaps"]


class Answer(Struct, kw_only=True):
    ok: bool = True


class Problem(Struct):
    code: str
    message: str
    hint: str
    details: dict[str, Any]


class Refusal(Struct):
    ok: Literal[False]
    error: Problem


class InitAnswer(Answer, kw_only=True):
    path: str
    created: bool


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


class Rejected(Struct):
    client_item_id: str
    row: int
    code: str
    message: str
    hint: str
    details: dict[str, Any]


class BatchAnswer(Answer, kw_only=True):
    batch_id: str | None
    """None if nothing was recorded."""
    created: list[Created]
    rejected: list[Rejected]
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


class MovesAnswer(Answer, kw_only=True):
    moves: list[Move]
    recorded: bool
    token: str
    """Confirms exactly these moves."""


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


class CheckAnswer(Answer, kw_only=True):
    findings: list[Finding]
    summary: dict[Status, int]
    not_checked: int
    events: int
    heads: list[str]


class ReviewItem(Struct):
    citation: CitationRecord
    finding: Finding
    text: str | None
    """The accepted words, where they could be recovered."""
    candidates: list[CandidateRecord]
    impact: list[ClaimRecord]
    """The claims that stand on it."""


class ReviewAnswer(Answer, kw_only=True):
    items: list[ReviewItem]


class StatusChange(Struct):
    citation_id: str
    was: Status | None
    """None for a citation that is new to the ledger."""
    status: Status | None
    """None for one that has left it, as on a switch of branches."""
    citation: CitationRecord


class WatchAnswer(Answer, kw_only=True):
    changes: list[StatusChange]
    summary: dict[Status, int]
    error: Problem | None
    """Why the replay failed this time. Watching goes on."""


class ForgetAnswer(Answer, kw_only=True):
    citation_ids: list[str]
    """Every citation of the erased words."""
    erased: int
    warnings: list[str]


class Exposure(Struct):
    citation_id: str | None
    """None for a note, a fact or a source record."""
    artifact: str
    mode: Privacy | Literal["hidden"]
    public: list[str]
    rules: list[str]
    """Those that matched. With none, the default applies."""


class ExportAnswer(Answer, kw_only=True):
    out: str
    privacy: Privacy
    citations: int
    files: int
    dry_run: bool
    exposures: list[Exposure]
    """In a dry run: what would become public, and by which rule."""
    warnings: list[str]


class RepairAnswer(Answer, kw_only=True):
    restored: list[str]
    """Segments brought back from Git."""
    set_aside: list[str]
    """Damaged segments, moved to `local/damaged/`. Their intact events stay in the ledger."""
    lost: list[str]
    """Events recorded as gone."""
    dry_run: bool


class PackAnswer(Answer, kw_only=True):
    packed: int
    """Small segments, whose events the packs now hold."""
    packs: int
    dry_run: bool


class RootsAnswer(Answer, kw_only=True):
    roots: dict[str, str]


class SourceAnswer(Answer, kw_only=True):
    key: str
    bibliography_line: str
    source: SourceRecord
    recorded: bool
    warnings: list[str]


class SourcesAnswer(Answer, kw_only=True):
    sources: list[SourceRecord]


class SourceImportAnswer(Answer, kw_only=True):
    new: int
    known: int
    keys: list[str]
    """Of every record that was read, in its order."""
    warnings: list[str]


class RegisterAnswer(SourceImportAnswer, kw_only=True):
    fetched: int
    unreachable: int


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


class ChangesAnswer(CheckAnswer, kw_only=True):
    """`findings` are the new ones. `summary` still counts every citation."""

    merge_bases: list[str]
    left_out: int
    """How many findings held at the merge base too."""
    warnings: list[str]


class Imported(Struct):
    former_id: str
    citation_id: str
    preferred_handle: str | None
    artifact: str
    status: Status
    existing: bool


class ImportAnswer(Answer, kw_only=True):
    events: int
    """How many were added. None are, when the same history is imported again."""
    citations: list[Imported]
    summary: dict[Status, int]
    dry_run: bool
    warnings: list[str]


class BrowserAnswer(Answer, kw_only=True):
    manifests: list[str]
    """Those written, or removed."""
    extension: str
    """The folder to load in the browser."""
    extension_id: str
