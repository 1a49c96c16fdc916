"""What each tool takes. No argument names a file to be read or written, other than an artifact or a note."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from ...ledger.events import HandleAction
from ...ledger.source import RetrievalStatus, SourceType
from ...replay.outcome import Status
from ...replay.policy import Privacy
from ...requests import BatchMode, CiteRequest, LinkRequest, Selection

PAGE = 20
MOST_ROWS = 200
Count = Annotated[int, Meta(ge=0, le=1 << 40)]
Limit = Annotated[int, Meta(ge=1, le=MOST_ROWS)]

DESCRIPTIONS = {
    "artifact": "A path from the project's folder, ROOT:PATH, or a URL.",
    "citation": "Its ID, handle or alias.",
    "quote": "The source's exact words. Wrapping and curly quotes may differ.",
    "occurrence": "Which of several equal quotes, from 1.",
    "lines": "Such as 12-15, from 1. With quote, where to look.",
    "symbol": "A definition in code, such as Class.method.",
    "cell": "Sheet!B2 or B2:C4; in a notebook, 3 or 3:output.",
    "start": "Code points from 0, as read and find give them. Needs end.",
    "expected_content_hash": "Refuse words that have another hash.",
    "handle": "Up to 64 of a-z, 0-9, '-', '_' and '.'.",
    "offset": "The next_offset of the page before.",
    "skip": "The next_skip of the page before.",
    "fetch": "Get a URL afresh, in place of its stored snapshot.",
    "dry_run": "Say what would happen, and record nothing.",
    "older_than": "In days.",
    "since": "A Git ref. Also fail if events that it had are gone.",
    "judgement": "supports, partly or contradicts.",
    "confidence": "0 to 1, or low, medium or high.",
}


class Arguments(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Paged(Arguments, kw_only=True):
    offset: Count = 0
    limit: Limit = PAGE


class Named(Arguments, kw_only=True):
    citation: str


class Located(Selection, kw_only=True):
    artifact: str


class Cite(Located, kw_only=True):
    handle: str | None = None
    tags: Sequence[str] = ()
    label: str | None = None
    note: str | None = None
    dry_run: bool = False


class CiteBatch(Arguments, kw_only=True):
    items: Annotated[list[CiteRequest], Meta(min_length=1, max_length=MOST_ROWS)]
    mode: BatchMode = "all_or_nothing"
    dry_run: bool = False


class SetHandle(Named, kw_only=True):
    handle: str
    action: HandleAction = "bind"


class Lookup(Located, kw_only=True):
    offset: Count = 0
    limit: Limit = PAGE


class Filters(Paged, kw_only=True):
    artifact: str | None = None
    handle: str | None = None
    tag: str | None = None
    status: Status | None = None
    batch: str | None = None
    privacy: Privacy | None = None


class Check(Paged, kw_only=True):
    since: str | None = None


class Export(Arguments, kw_only=True):
    privacy: Privacy | None = None


class Read(Located, kw_only=True):
    skip: Count = 0
    limit: Annotated[int, Meta(ge=1, le=40_000, description="In characters.")] = 6000
    fetch: bool = False


class Find(Lookup, kw_only=True):
    text: str
    fetch: bool = False


class Link(Named, kw_only=True):
    note: Annotated[str, Meta(description="The path of the Markdown file that makes the claim.")]
    quote: Annotated[str, Meta(description="The claim, in the note's words.")] | None = None
    footnote: str | None = None
    lines: str | None = None
    occurrence: int | None = None
    judgement: str | None = None
    confidence: float | str | None = None
    judged_by: str | None = None


class LinkBatch(Arguments, kw_only=True):
    items: Annotated[list[LinkRequest], Meta(min_length=1, max_length=MOST_ROWS)]
    mode: BatchMode = "all_or_nothing"


class Unlink(Arguments, kw_only=True):
    claim_id: str
    reason: str | None = None


class Impact(Paged, kw_only=True):
    target: str


class Review(Paged, kw_only=True):
    artifact: str | None = None
    limit: Limit = 5


class Relocate(Selection, kw_only=True):
    citation: str
    artifact: str | None = None


class Accept(Relocate, kw_only=True):
    token: str | None = None


class Standing(Named, kw_only=True):
    reason: str | None = None


class Recheck(Arguments, kw_only=True):
    citations: Sequence[str] = ()
    artifact: str | None = None
    older_than: Annotated[float, Meta(ge=0, le=100_000)] = 0


class AddSource(Arguments, kw_only=True):
    type: SourceType
    title: str
    retrieval_status: RetrievalStatus
    authors: Sequence[str] | None = None
    year: int | None = None
    container: str | None = None
    publisher: str | None = None
    url: str | None = None
    doi: str | None = None
    summary: str | None = None
    artifacts: Sequence[str] | None = None
